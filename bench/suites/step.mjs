import { importFlatcollide, importPeer } from '../harness/engines.mjs';
import { mean, percentile, time } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { DT, FRICTION, GRAVITY, STEP_SCENES, volumeOf } from '../step-scenes.mjs';

export const about = 'step on a pyramid and a pile of 5,000 bodies, sleep off: time, drift and penetration';

/** The peers with a solver adapter, by dimension. @type {Record<number, string[]>} */
const SOLVERS = { 3: ['rapier'], 2: ['rapier', 'box2d'] };

/** Every engine runs this many steps for each frame that is asked for, after some that are not timed. */
const STEPS_A_FRAME = 5;
const WARM_UP = 20;

/** The engines take turns this many steps at a time, so that a busy machine slows them alike. */
const TURN = 10;

/** A pile's drift is how far it still moves in so many last steps. */
const LAST_STEPS = 30;

/**
 * @typedef {import('../step-scenes.mjs').StepScene} StepScene
 * @typedef {{ position: ArrayLike<number>, rotation: ArrayLike<number> }} Poses
 * @typedef {{ step: () => unknown, poses: () => Poses }} Engine
 */

/** @param {StepScene} scene */
export async function makeWorld({ dim, bodies }, sleep = false) {
  const { World, STATIC } = await importFlatcollide(dim);
  const world = new World({ capacity: bodies.length, gravity: [0, -GRAVITY, 0].slice(0, dim), sleep });
  const ids = new Map();
  for (const { shape, position, isStatic } of bodies) {
    if (!ids.has(shape)) ids.set(shape, world.createShape(/** @type {any} */ (shape)));
    const inverseMass = 1 / volumeOf(dim, shape);
    world.add(ids.get(shape), { position, inverseMass, friction: FRICTION, flags: isStatic ? STATIC : 0 });
  }
  return world;
}

/** @param {string} name @param {StepScene} scene @returns {Promise<Engine>} */
async function loadEngine(name, scene) {
  if (name !== 'flatcollide') {
    return (await importPeer(`step-${name}`)).load(scene, { gravity: GRAVITY, friction: FRICTION, dt: DT });
  }
  const world = await makeWorld(scene);
  const { position, rotation } = world.bodies;
  return { step: () => world.step(DT), poses: () => ({ position: position.slice(), rotation: rotation.slice() }) };
}

/**
 * In millimetres. Every engine's overlaps are measured by the same `collide`, at its last poses.
 * @param {StepScene} scene @param {Poses} from @param {Poses} to
 */
async function quality(scene, from, to) {
  const { dim, bodies } = scene;
  const moved = bodies.map(({ position }, i) =>
    Math.hypot(...position.map((_, k) => to.position[dim * i + k] - from.position[dim * i + k])),
  );
  const world = await makeWorld(scene);
  world.bodies.position.set(to.position);
  world.bodies.rotation.set(to.rotation);
  const { count, depth } = world.collide();
  const depths = Array.from(depth.subarray(0, count));
  return {
    'mean drift': 1000 * mean(moved),
    'most drift': 1000 * Math.max(...moved),
    'mean depth': 1000 * mean(depths),
    'most depth': 1000 * Math.max(...depths),
  };
}

/** @param {{ name: string, dim: number, peers: string[], steps: number, seed: number }} settings */
export async function race({ name, dim, peers, steps, seed }) {
  const scene = STEP_SCENES[name](dim, seed);
  const runs = [];
  for (const engineName of ['flatcollide', ...peers]) {
    const engine = await loadEngine(engineName, scene);
    runs.push({ engineName, engine, from: engine.poses(), times: /** @type {number[]} */ ([]) });
  }
  for (let left = WARM_UP + steps; left > 0; left -= TURN) {
    for (const run of runs) {
      if (name === 'pile' && left >= LAST_STEPS && left < LAST_STEPS + TURN) run.from = run.engine.poses();
      for (let i = 0; i < Math.min(TURN, left); i++) run.times.push(time(run.engine.step));
    }
  }
  const ours = mean(runs[0].times.slice(WARM_UP));
  const rows = [];
  for (const { engineName, engine, from, times } of runs) {
    const timed = times.slice(WARM_UP);
    rows.push({
      scene: `${dim}D ${name}`,
      engine: engineName,
      mean: mean(timed),
      p95: percentile(timed, 0.95),
      ratio: mean(timed) / ours,
      ...(await quality(scene, from, engine.poses())),
    });
  }
  return rows;
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, frames, seed, isolate, progress, table }) {
  const steps = STEPS_A_FRAME * frames;
  const rows = [];
  for (const dim of [3, 2]) {
    for (const name of Object.keys(STEP_SCENES)) {
      const settings = { name, dim, peers: SOLVERS[dim].filter((peer) => peers.includes(peer)), steps, seed };
      const results = await isolate(import.meta.url, 'race', settings);
      progress(`${dim}D ${name}: ${format(results[0].mean)} ms`);
      rows.push(...results);
    }
  }
  table(`A step, in ms, over ${steps} steps; drift and depth of overlap at the end, in mm`, rows);
}
