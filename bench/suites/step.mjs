import { loadDrop } from '../drop.mjs';
import { loadEngine, makeWorld, SOLVERS } from '../harness/solvers.mjs';
import { mean, percentile, time } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { STEP_SCENES } from '../step-scenes.mjs';

export const about =
  'step on a pyramid, a pile and props dropped on each level, sleep off: time, drift and penetration';

/** Jolt's build has a fixed arena, which the contacts of 5,000 stacked bodies overflow. */
const STACK_PEERS = ['rapier', 'box2d'];

/** Every engine runs this many steps for each frame that is asked for, after some that are not timed. */
const STEPS_A_FRAME = 5;
const WARM_UP = 20;

/** The engines take turns this many steps at a time, so that a busy machine slows them alike. */
const TURN = 10;

/** A pyramid's drift is from its start. Any other scene's is how far it still moves in so many last steps. */
const LAST_STEPS = 30;

/**
 * @typedef {import('../step-scenes.mjs').StepScene} StepScene
 * @typedef {import('../harness/solvers.mjs').Poses} Poses
 */

/**
 * In millimetres. Every engine's overlaps are measured by the same `collide`, at its last poses.
 * @param {StepScene & Partial<import('../drop.mjs').DropScene>} scene @param {Poses} from @param {Poses} to
 */
async function quality(scene, from, to) {
  const { dim, bodies } = scene;
  const world = await makeWorld(scene);
  world.bodies.position.set(to.position);
  world.bodies.rotation.set(to.rotation);
  const { count, depth } = world.collide();
  // What has fallen off a level would swamp the drift of the rest.
  const lowest = scene.surface?.bounds.min[1] ?? -Infinity;
  const moved = bodies.flatMap(({ position }, i) =>
    to.position[dim * i + 1] < lowest
      ? []
      : Math.hypot(...position.map((_, k) => to.position[dim * i + k] - from.position[dim * i + k])),
  );
  const depths = Array.from(depth.subarray(0, count));
  return {
    'mean drift': 1000 * mean(moved),
    'most drift': 1000 * Math.max(...moved),
    'mean depth': 1000 * mean(depths),
    'most depth': 1000 * Math.max(...depths),
  };
}

/** @param {{ name: string, dim?: number, peers: string[], steps: number, seed: number }} settings */
export async function race({ name, dim, peers, steps, seed }) {
  const scene = dim ? STEP_SCENES[name](dim, seed) : await loadDrop(name, seed);
  const runs = [];
  for (const engineName of ['flatcollide', ...SOLVERS[scene.dim].filter((peer) => peers.includes(peer))]) {
    const engine = await loadEngine(engineName, scene);
    runs.push({ engineName, engine, from: engine.poses(), times: /** @type {number[]} */ ([]) });
  }
  for (let left = WARM_UP + steps; left > 0; left -= TURN) {
    for (const run of runs) {
      if (name !== 'pyramid' && left >= LAST_STEPS && left < LAST_STEPS + TURN) run.from = run.engine.poses();
      for (let i = 0; i < Math.min(TURN, left); i++) run.times.push(time(run.engine.step));
    }
  }
  const ours = mean(runs[0].times.slice(WARM_UP));
  const rows = [];
  for (const { engineName, engine, from, times } of runs) {
    const timed = times.slice(WARM_UP);
    rows.push({
      scene: `${scene.dim}D ${name}`,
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
export async function run({ stacks, drops, peers, frames, seed, isolate, progress, table }) {
  const steps = STEPS_A_FRAME * frames;
  const rows = [];
  const stackPeers = peers.filter((peer) => STACK_PEERS.includes(peer));
  const races = [
    ...[3, 2].flatMap((dim) => stacks.map((name) => ({ name, dim, peers: stackPeers }))),
    ...drops.map((name) => ({ name, peers })),
  ];
  for (const settings of races) {
    const results = await isolate(import.meta.url, 'race', { ...settings, steps, seed });
    progress(`${results[0].scene}: ${format(results[0].mean)} ms`);
    rows.push(...results);
  }
  table(`A step, in ms, over ${steps} steps; drift and depth of overlap at the end, in mm`, rows);
}
