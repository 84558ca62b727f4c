// Reading a world's flat results into plain objects, which later calls leave alone.
import { times } from './vector.mjs';

const vectorAt = (array, dim, i) => times(dim, (k) => array[dim * i + k]);

/** Manifold `i` of `world.collide()`, in the form that checkContact takes. */
export function readManifold(contacts, dim, i) {
  const points = times(contacts.pointCount[i], (offset) => {
    const at = contacts.pointStart[i] + offset;
    return { point: vectorAt(contacts.point, dim, at), depth: contacts.pointDepth[at], id: contacts.pointId[at] };
  });
  return {
    bodyA: contacts.bodyA[i],
    bodyB: contacts.bodyB[i],
    partA: contacts.partA[i],
    partB: contacts.partB[i],
    began: contacts.began[i],
    normal: vectorAt(contacts.normal, dim, i),
    depth: contacts.depth[i],
    points,
  };
}

export const readManifolds = (contacts, dim) => times(contacts.count, (i) => readManifold(contacts, dim, i));

/** `[bodyA, bodyB]` of each manifold or candidate. */
export const pairsOf = ({ count, bodyA, bodyB }) => times(count, (i) => [bodyA[i], bodyB[i]]);
export const beganOf = (contacts) => pairsOf(contacts).filter((_, i) => contacts.began[i]);
export const endedOf = ({ endedCount, endedA, endedB }) => times(endedCount, (i) => [endedA[i], endedB[i]]);

/** The pose of a placed shape, as `world.add` and `world.contact` take it. */
export const poseOf = ({ position, rotation, scale }) => ({ position, rotation, scale });

/** A body as a placed shape, from the world's live columns. */
export function placedBody(world, dim, slot, shape) {
  const { position, rotation, scale } = world.bodies;
  return {
    shape,
    position: vectorAt(position, dim, slot),
    rotation: dim === 3 ? vectorAt(rotation, 4, slot) : rotation[slot],
    scale: scale[slot],
  };
}

/** A detached array is empty, and refuses to be sliced. */
const cut = (array, length) => (array.length > 0 ? array.slice(0, length) : new array.constructor(0));

/** All that a frame's result says, in arrays of its own that are cut to their counts. */
export function copyContacts(contacts, dim) {
  const { count, endedCount, pointStart, pointCount } = contacts;
  const points = count > 0 ? pointStart[count - 1] + pointCount[count - 1] : 0;
  const lengths = {
    normal: dim * count,
    point: dim * points,
    pointDepth: points,
    pointId: points,
    endedA: endedCount,
    endedB: endedCount,
  };
  const copy = ([name, value]) => [name, typeof value === 'number' ? value : cut(value, lengths[name] ?? count)];
  return Object.fromEntries(Object.entries(contacts).map(copy));
}
