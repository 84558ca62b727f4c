// A run with enough bodies that every stage is shared out, boiled down to a hash. Browsers load this too.
import { anyRotation, compoundOf, convexShapes, levelShapes, spread } from '../robustness/catalog.mjs';
import { makeRandom } from '../robustness/recording.mjs';

export const CROWD = { capacity: 4200 };

/** FNV-1a by words, over the used part of every array of a result. */
function mix(hash, array, length = array.length) {
  const words = array.BYTES_PER_ELEMENT === 4 ? new Uint32Array(array.buffer, array.byteOffset) : array;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ words[i], 0x01000193);
  return Math.imul(hash ^ (hash >>> 15) ^ length, 0x01000193);
}

export function hashContacts(contacts, dim, hash = 1) {
  const { count, endedCount } = contacts;
  const points = count && contacts.pointStart[count - 1] + contacts.pointCount[count - 1];
  const rowsOf = (name) => (/^point(Depth|Id)?$/.test(name) ? points : name.startsWith('ended') ? endedCount : count);
  for (const [name, array] of Object.entries(contacts)) {
    if (typeof array === 'object') hash = mix(hash, array, rowsOf(name) * (/^(point|normal)$/.test(name) ? dim : 1));
  }
  return hash;
}

/** Fills an empty world with bodies of every kind, in layers over tiled levels. Returns the slots that move. */
export function fillCrowd(world, { STATIC, SENSOR, FAST }, random, count = 4000) {
  const dim = world.dimension;
  const convex = convexShapes(random, dim).map((shape) => world.createShape(shape));
  const compound = world.createShape(compoundOf(random, dim, convex.slice(0, 3)));
  const levels = levelShapes(random, dim).map((shape) => world.createShape(shape));
  const [across, deep] = dim === 3 ? [36, 36] : [600, 1];
  for (let x = 0; x < 1.1 * across; x += 6) {
    for (let z = 0; z < 1.1 * deep; z += 6) {
      const position = dim === 3 ? [x, 0, z] : [x, x % 12 ? -3 : 0];
      world.add(levels[((x + z) / 6) % 2], { position, flags: STATIC });
    }
  }
  return Array.from({ length: count }, (_, i) => {
    const place = [i % across, 0.8 + Math.floor(i / (across * deep)), Math.floor(i / across) % deep];
    const flags = i % 53 === 0 ? SENSOR : i % 7 === 0 ? FAST : 0;
    return world.add(i % 31 ? convex[Math.floor(random() ** 2 * convex.length)] : compound, {
      position: place.slice(0, dim).map((x) => 1.1 * x + 0.1 * random()),
      rotation: anyRotation(random, dim),
      velocity: spread(random, dim, flags === FAST ? 40 : 1),
      restitution: i % 11 ? 0 : 0.5,
      inverseMass: i % 97 ? 1 : 0.01,
      flags,
    });
  });
}

/** Plays on an empty world that was made with CROWD. Returns the hash, and counts which show that it was eventful. */
export function playCrowd(world, flags, { seed = 1, rounds = 2 } = {}) {
  const dim = world.dimension;
  const random = makeRandom(seed);
  const bodies = fillCrowd(world, flags, random);
  const { position } = world.bodies;
  world.setGravity([0, -10, 0].slice(0, dim));
  const seen = { hash: 1, manifolds: 0, sweptHits: 0, rayHits: 0 };
  const see = (contacts) => {
    seen.hash = hashContacts(contacts, dim, seen.hash);
    seen.manifolds += contacts.count;
    seen.sweptHits += contacts.time.subarray(0, contacts.count).filter((time) => time < 1).length;
  };
  for (let round = 0; round < rounds; round++) {
    // All move, and then only some, so that pairs are kept too.
    for (const share of [1, 0.6]) {
      for (const body of bodies) {
        if (random() < share) position[dim * body] += (body % 7 ? 0.05 : 3) * (random() - 0.5);
      }
      see(world.collide());
    }
    for (let i = 0; i < 3; i++) see(world.step(1 / 60));
    world.remove(bodies.pop());
    const origins = position.slice(0, dim * 1000).map((x, k) => x + (k % dim === 1 ? 9 : 0));
    const hits = world.raycastMany(
      origins,
      origins.map((_, k) => (k % dim === 1 ? -1 : random() - 0.5)),
    );
    seen.rayHits += hits.body.filter((body) => body >= 0).length;
    for (const array of [hits.body, hits.part, hits.distance, hits.normal, ...Object.values(world.bodies)])
      seen.hash = mix(seen.hash, array);
  }
  return seen;
}
