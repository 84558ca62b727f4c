import { importFlatcollide } from '../harness/engines.mjs';
import { loadEngine, makeWorld } from '../harness/solvers.mjs';
import { mean, median, time } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { terrainMesh } from '../levels/generated.mjs';
import { raised, Surface } from '../levels/surface.mjs';
import { hull } from '../props.mjs';
import { between, direction, makeRandom, times } from '../random.mjs';
import { DT } from '../step-scenes.mjs';

export const about = 'projectiles thrown at a mesh level with continuous collision on: time, and how many get through';

const STORM_PEERS = ['rapier', 'jolt'];
const PROJECTILES = 2000;
const BULLETS = 20_000;

/** In metres. Projectiles start over its middle third, so that few fly off it. */
const GROUND_SIZE = 180;

/** Each engine first runs a storm that is not timed, to warm its code. */
const WARM_UP = { projectiles: 300, steps: 40 };

/** The engines take turns this many steps at a time, so that a busy machine slows them alike. */
const TURN = 10;

/**
 * Pellets, arrows, planks, coins and stones, thrown down from 2 to 12 m up, at 10 to 100 m/s.
 * @param {number} count @param {number} seed
 */
function stormOf(count, seed) {
  const random = makeRandom(seed);
  const level = terrainMesh({ seed, size: GROUND_SIZE });
  const surface = new Surface(level);
  const shapes = [
    { type: 'sphere', radius: 0.02 },
    { type: 'capsule', radius: 0.01, halfHeight: 0.35 },
    { type: 'box', halfExtents: [0.5, 0.02, 0.1] },
    { type: 'cylinder', radius: 0.1, halfHeight: 0.01 },
    hull(random, 0.2),
  ];
  const [low, high] = [surface.bounds.min[1] - 1, surface.bounds.max[1] + 1];
  const projectiles = times(count, (i) => {
    const [x, z] = times(2, () => (GROUND_SIZE * between(random, 1, 2)) / 3);
    const [ground] = surface.crossings([x, low, z], [x, high, z]);
    const [speed, heading] = [between(random, 10, 100), direction(random, 3)];
    return {
      shape: shapes[i % shapes.length],
      position: raised([x, low + ground.fraction * (high - low), z], between(random, 2, 12)),
      rotation: direction(random, 4),
      velocity: heading.with(1, -Math.abs(heading[1])).map((share) => share * speed),
    };
  });
  const bodies = [{ shape: level.shape, position: level.position, isStatic: true }, ...projectiles];
  return { dim: 3, bodies, surface, isStorm: true };
}

/** @param {string} name @param {ReturnType<typeof stormOf>} scene */
async function engineFor(name, scene) {
  if (name !== 'flatcollide, no flag') return loadEngine(name, scene);
  const world = await makeWorld(scene);
  world.bodies.flags.fill(0, 1);
  return { step: () => world.step(DT), poses: () => world.bodies };
}

/**
 * Adds the projectiles whose middle is under the ground, and that have not been past its edge.
 * @param {{ through: Set<number>, gone: Set<number> }} fates @param {ArrayLike<number>} position @param {Surface} surface
 */
function judge({ through, gone }, position, surface) {
  const { min, max } = surface.bounds;
  for (let body = 1; 3 * body < position.length; body++) {
    const at = times(3, (k) => position[3 * body + k]);
    if (at.some((x, k) => k !== 1 && (x < min[k] + 2 || x > max[k] - 2))) gone.add(body);
    if (gone.has(body)) continue;
    if (surface.crossings(at, at.with(1, Math.max(at[1], max[1]) + 1)).length > 0) through.add(body);
    else through.delete(body);
  }
}

/** @param {{ peers: string[], steps: number, seed: number }} settings */
export async function storm({ peers, steps, seed }) {
  const [practice, scene] = [stormOf(WARM_UP.projectiles, seed), stormOf(PROJECTILES, seed)];
  /** @type {{ name: string, engine: Awaited<ReturnType<typeof engineFor>>, ms: number[], through: Set<number>, gone: Set<number> }[]} */
  const runs = [];
  for (const name of ['flatcollide', 'flatcollide, no flag', ...peers]) {
    times(WARM_UP.steps, (await engineFor(name, practice)).step);
    const engine = await engineFor(name, scene);
    runs.push({ name, engine, ms: [], through: new Set(), gone: new Set() });
  }
  for (let left = steps; left > 0; left -= TURN) {
    for (const run of runs) {
      run.ms.push(...times(Math.min(TURN, left), () => time(run.engine.step)));
      judge(run, run.engine.poses().position, scene.surface);
    }
  }
  return runs.map(({ name, ms, through }) => ({
    engine: name,
    mean: mean(ms),
    most: Math.max(...ms),
    ratio: mean(ms) / mean(runs[0].ms),
    'let through': through.size,
  }));
}

/**
 * Bullets from one muzzle, masked from each other, which fly between targets that they could hit.
 * @param {{ dim: number, steps: number, seed: number }} settings
 */
export async function misses({ dim, steps, seed }) {
  const { World, FAST, STATIC } = await importFlatcollide(dim);
  const runs = [0, FAST].map((flags) => {
    const random = makeRandom(seed);
    const world = new World({ capacity: BULLETS + 200 });
    const target = world.createShape({ type: 'box', halfExtents: times(dim, () => 0.5) });
    for (let i = 0; i < 200; i++) {
      const position = times(dim, (k) => (k === 1 ? (i % 2 ? 20 : -20) : between(random, 0, 300)));
      world.add(target, { position, flags: i < 100 ? STATIC : 0 });
    }
    const bullet = world.createShape({ type: /** @type {'sphere'} */ (dim === 3 ? 'sphere' : 'circle'), radius: 0.02 });
    const spread = 15 / (steps * DT);
    for (let i = 0; i < BULLETS; i++) {
      const velocity = times(dim, (k) => (k === 1 ? between(random, -spread, spread) : between(random, 100, 300)));
      world.add(bullet, { velocity, flags, layer: 2, mask: 1 });
    }
    return { world, ms: /** @type {number[]} */ ([]) };
  });
  for (let step = 0; step < steps; step++) for (const { world, ms } of runs) ms.push(time(() => world.step(DT)));
  const [plain, fast] = runs.map(({ ms }) => median(ms));
  return { scene: `${dim}D`, plain, FAST: fast, ratio: fast / plain };
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, frames: steps, seed, isolate, progress, table }) {
  const settings = { peers: STORM_PEERS.filter((peer) => peers.includes(peer)), steps, seed };
  const rows = await isolate(import.meta.url, 'storm', settings);
  progress(`storm: ${format(rows[0].mean)} ms`);
  table(`A step of ${PROJECTILES} projectiles on a mesh, in ms, over ${steps} steps`, rows);
  const bullets = [];
  for (const dim of [3, 2]) bullets.push(await isolate(import.meta.url, 'misses', { dim, steps, seed }));
  table(`A step of ${BULLETS} bullets that hit nothing, in ms`, bullets);
}
