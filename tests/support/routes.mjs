// The ways a pair can go through the library. Each takes pairs of one dimension and margin, and gives an answer for each.
import { poseOf, readManifolds } from './contacts.mjs';
import { checkContact, checkDistance, checkOverlap } from './reference.mjs';

const LAYERS = 32;
const SENSOR = 2;

export async function loadWorld(dim) {
  return (await (dim === 3 ? import('flatcollide') : import('flatcollide/2d'))).World;
}

/** Returns `description => id`, creating each shape in the world once. */
export function shapeIds(world) {
  const ids = new Map();
  return (shape) => {
    if (!ids.has(shape)) ids.set(shape, world.createShape(shape));
    return ids.get(shape);
  };
}

function writePose(world, dim, slot, { position, rotation }) {
  world.bodies.position.set(position, dim * slot);
  if (dim === 3) world.bodies.rotation.set(rotation, 4 * slot);
  else world.bodies.rotation[slot] = rotation;
}

/**
 * Collides the pairs 32 at a time, each on a layer of its own, so that they keep their true positions and still share SIMD lanes.
 * Where pairs have `earlier` poses of B, a frame is run at each of those first.
 */
export function collidePairs(world, pairs, flags = 0) {
  const idOf = shapeIds(world);
  const answers = pairs.map(() => null);
  const { dim } = pairs[0];
  const add = ({ shape, position, rotation, scale }, layer, flags) =>
    world.add(idOf(shape), { position, rotation, scale, layer, mask: layer, flags });
  for (let first = 0; first < pairs.length; first += LAYERS) {
    const group = pairs.slice(first, first + LAYERS);
    world.clear();
    group.forEach(({ a, b }, i) => {
      const layer = 2 ** i;
      add(a, layer, flags);
      add(b, layer, 0);
    });
    for (let frame = 0; frame < (group[0].earlier?.length ?? 0); frame++) {
      for (const [i, pair] of group.entries()) writePose(world, dim, 2 * i + 1, pair.earlier[frame]);
      world.collide();
      for (const [i, pair] of group.entries()) writePose(world, dim, 2 * i + 1, pair.b);
    }
    for (const manifold of readManifolds(world.collide(), dim)) {
      const at = first + manifold.bodyA / 2;
      if (manifold.bodyB !== manifold.bodyA + 1 || answers[at] !== null) {
        throw new Error(`stray manifold between bodies ${manifold.bodyA} and ${manifold.bodyB}`);
      }
      answers[at] = manifold;
    }
  }
  return answers;
}

const oneByOne = (method) => (world, pairs) => {
  const idOf = shapeIds(world);
  return pairs.map(({ a, b }) => world[method](idOf(a.shape), poseOf(a), idOf(b.shape), poseOf(b)));
};

/** `warm` is `collide` after frames at nearby poses, so that caches are at work. */
export const ROUTES = {
  collide: { ask: collidePairs, check: checkContact },
  warm: { ask: collidePairs, check: checkContact, hasEarlier: true },
  sensor: { ask: (world, pairs) => collidePairs(world, pairs, SENSOR), check: checkOverlap },
  contact: { ask: oneByOne('contact'), check: checkContact },
  distance: { ask: oneByOne('distance'), check: checkDistance },
};
