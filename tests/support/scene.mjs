// The benchmark scenes as worlds, and a whole frame judged by the reference.
import assert from 'node:assert/strict';
import { makeScene } from '../../bench/scenes.mjs';
import { assertAccurate } from './assert.mjs';
import { placedBody, readManifolds } from './contacts.mjs';
import { Solid } from './solid.mjs';
import { times, vector } from './vector.mjs';

const STATIC = 1;

/** A world that holds a benchmark scene, body i in slot i. `setFrame(n)` writes that frame's poses. */
export function sceneWorld(World, name, { count, seed = 1, ...options }) {
  const scene = makeScene(name, { count, seed });
  const world = new World({ capacity: count, ...options });
  const ids = scene.shapes.map((shape) => world.createShape(shape));
  world.addMany(
    scene.shape.map((index) => ids[index]),
    { flags: Uint32Array.from(scene.isStatic, (isStatic) => isStatic * STATIC) },
  );
  const setFrame = (frame) => scene.pose(frame, world.bodies.position, world.bodies.rotation);
  setFrame(0);
  return { world, scene, setFrame };
}

/** The exact bounding box of a placed shape, as `{ min, max }`. */
export function boundsOf(dim, placed) {
  const solid = new Solid(dim, placed);
  const reach = (sign) => times(dim, (k) => solid.support(vector(dim, ...times(3, (j) => (j === k ? sign : 0))))[k]);
  return { min: reach(-1), max: reach(1) };
}

/** The width of the widest gap between two bounding boxes along an axis; negative if they overlap. */
export function boundsGap(p, q) {
  let gap = -Infinity;
  for (let k = 0; k < p.min.length; k++) gap = Math.max(gap, p.min[k] - q.max[k], q.min[k] - p.max[k]);
  return gap;
}

/** Asserts that the contacts of a scene's frame are the touching pairs, each within the accuracy promise. */
export function assertFrameAccurate(world, scene, contacts, margin = 0) {
  const { dim, count, isStatic } = scene;
  const bodies = times(count, (slot) => placedBody(world, dim, slot, scene.shapes[scene.shape[slot]]));
  const bounds = bodies.map((body) => boundsOf(dim, body));
  const manifolds = readManifolds(contacts, dim);
  let next = 0;
  for (let a = 0; a < count; a++) {
    for (let b = a + 1; b < count; b++) {
      if (isStatic[a] && isStatic[b]) continue;
      const isReported = manifolds[next]?.bodyA === a && manifolds[next].bodyB === b;
      if (!isReported && boundsGap(bounds[a], bounds[b]) > margin) continue;
      assertAccurate({ dim, margin, a: bodies[a], b: bodies[b] }, isReported ? manifolds[next++] : null);
    }
  }
  assert.equal(next, manifolds.length, 'a manifold is repeated, out of order, or between two static bodies');
}
