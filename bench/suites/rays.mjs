import { importFlatcollide, importPeer, loadFlatcollide } from '../harness/engines.mjs';
import { median, time } from '../harness/statistics.mjs';
import { makeRandom, makeScene, poseAt } from '../scenes.mjs';

export const about = '100,000 rays in `level`, and on a mesh of a million triangles';

const RAYS = 100_000;
const ROUNDS = 5;
const FRAMES = 11;
const RAY_LENGTH = 50;

/** @typedef {{ engine: string, cast: () => number }} Caster its `cast` returns the number of hits */

/** @param {() => number} random */
function randomDirection(random) {
  const [y, angle] = [2 * random() - 1, 2 * Math.PI * random()];
  const flat = Math.sqrt(1 - y * y);
  return [flat * Math.cos(angle), y, flat * Math.sin(angle)];
}

/** @param {() => number[][]} makeRay */
function makeRays(makeRay) {
  const [origins, directions] = [new Float32Array(3 * RAYS), new Float32Array(3 * RAYS)];
  for (let i = 0; i < RAYS; i++) {
    const [origin, direction] = makeRay();
    origins.set(origin, 3 * i);
    directions.set(direction, 3 * i);
  }
  return { origins, directions };
}

/**
 * @param {import('flatcollide').World} world
 * @param {ReturnType<typeof makeRays>} rays
 * @param {number} maxDistance
 * @returns {Caster[]}
 */
function ownCasters(world, { origins, directions }, maxDistance) {
  const batch = { maxDistance, out: {} };
  const single = { maxDistance };
  const [origin, direction] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  function oneByOne() {
    let hits = 0;
    for (let i = 0; i < origins.length; i += 3) {
      for (let k = 0; k < 3; k++) {
        origin[k] = origins[i + k];
        direction[k] = directions[i + k];
      }
      if (world.raycast(origin, direction, single)) hits++;
    }
    return hits;
  }
  function together() {
    const { body } = world.raycastMany(origins, directions, batch);
    let hits = 0;
    for (let i = 0; i < RAYS; i++) if (body[i] >= 0) hits++;
    return hits;
  }
  return [
    { engine: 'flatcollide raycastMany', cast: together },
    { engine: 'flatcollide raycast', cast: oneByOne },
  ];
}

/** The engines take turns, and each gets a row with its median. @param {Caster[]} casters */
function race(casters) {
  const hits = casters.map(({ cast }) => cast());
  const rounds = Array.from({ length: ROUNDS }, () => casters.map(({ cast }) => time(cast)));
  const ms = casters.map((_, i) => median(rounds.map((round) => round[i])));
  return casters.map(({ engine }, i) => ({ engine, hits: hits[i], ms: ms[i], ratio: ms[i] / ms[0] }));
}

/** Rays from anywhere in the level's slab, in any direction. @param {number} seed @param {boolean} withPeer */
export async function inLevel(seed, withPeer) {
  const scene = makeScene('level', { seed });
  const poses = Array.from({ length: FRAMES }, (_, frame) => {
    const { position, rotation } = poseAt(scene, frame);
    return { position: position.slice(), rotation: rotation.slice() };
  });
  const { world, frame } = await loadFlatcollide(scene);
  for (const { position, rotation } of poses) frame(position, rotation);
  const random = makeRandom(seed + 1);
  const side = Math.sqrt(scene.count * 10);
  const rays = makeRays(() => [
    [side * (random() - 0.5), 8 * random(), side * (random() - 0.5)],
    randomDirection(random),
  ]);
  const casters = ownCasters(world, rays, RAY_LENGTH);
  if (withPeer) {
    const { rapierRays } = await importPeer('rays');
    casters.push({ engine: 'rapier', cast: await rapierRays(scene, poses, rays.origins, rays.directions, RAY_LENGTH) });
  }
  return race(casters);
}

/** Rays from all around a torus knot, toward points near it. @param {number} seed @param {boolean} withPeer */
export async function onMesh(seed, withPeer) {
  const { millionTriangles, meshBvhBuilder } = await importPeer('rays');
  const { positions, indices } = await millionTriangles();
  const random = makeRandom(seed);
  const rays = makeRays(() => {
    const origin = randomDirection(random).map((x) => 4 * x);
    const way = randomDirection(random).map((x, k) => 1.2 * x - origin[k]);
    return [origin, way.map((x) => x / Math.hypot(...way))];
  });

  const { World } = await importFlatcollide(3);
  const world = new World();
  const casters = ownCasters(world, rays, Infinity);
  const buildPeer = withPeer ? await meshBvhBuilder(positions, indices, rays.origins, rays.directions) : undefined;
  /** @type {[number[], number[]]} */
  const samples = [[], []];
  let shape = 0;
  for (let round = 0; round < 3; round++) {
    if (shape) world.destroyShape(shape);
    samples[0].push(
      time(() => {
        shape = world.createShape({ type: 'mesh', positions, indices });
      }),
    );
    if (buildPeer)
      samples[1].push(
        time(() => {
          casters[2] = { engine: 'three-mesh-bvh', cast: buildPeer() };
        }),
      );
  }
  world.add(shape);
  const builds = ['flatcollide', ...(withPeer ? ['three-mesh-bvh'] : [])].map((engine, i) => ({
    engine,
    ms: median(samples[i]),
    ratio: median(samples[i]) / median(samples[0]),
  }));
  return { builds, casts: race(casters) };
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, seed, isolate, table }) {
  const self = new URL(import.meta.url);
  table('100,000 rays in `level`', await isolate(self, 'inLevel', seed, peers.includes('rapier')));
  const { builds, casts } = await isolate(self, 'onMesh', seed, peers.length > 0);
  table('Building a mesh of a million triangles', builds);
  table('100,000 rays on that mesh', casts);
}
