// The most that two threads can gain on this machine: two plain worlds of half the size, one on each, frame by frame.
import { once } from 'node:events';
import { Worker, workerData } from 'node:worker_threads';
import { BUILT_IN, loadScene } from '../catalog.mjs';
import { poseAt } from '../scenes.mjs';
import { DT, STEP_SCENES } from '../step-scenes.mjs';
import { loadFlatcollide } from './engines.mjs';
import { makeWorld } from './solvers.mjs';

/**
 * @typedef {{ name: string, seed: number, dim?: number }} Job a scene to collide, or with `dim` the pile to step
 * @typedef {{ prepare: () => void, frame: () => unknown }} Player only `frame` is timed
 */

/** Steps until the pile has landed. */
const FALLING_STEPS = 120;

/**
 * The bodies of a pile that are left of its middle, with the right wall brought up to them.
 * @param {import('../step-scenes.mjs').StepScene} pile
 */
function leftHalf({ dim, bodies }) {
  const kept = bodies.filter(({ position, isStatic }) => isStatic || position[0] < 0);
  const moved = kept.map((body) => (body.position[0] > 0 ? { ...body, position: body.position.with(0, 1) } : body));
  return { dim, bodies: moved };
}

/** @param {Job} job @param {{ isHalf?: boolean, threads?: number }} [options] */
export async function loadPlayer({ name, seed, dim }, { isHalf = false, ...options } = {}) {
  if (dim) {
    const pile = STEP_SCENES.pile(dim, seed);
    const world = await makeWorld(isHalf ? leftHalf(pile) : pile, false, options);
    for (let i = 0; i < FALLING_STEPS; i++) world.step(DT);
    return { world, prepare() {}, frame: () => world.step(DT) };
  }
  const scene = await loadScene(name, { seed, count: BUILT_IN[name].count / (isHalf ? 2 : 1) });
  const { world, frame } = await loadFlatcollide(scene, options);
  const { position, rotation } = poseAt(scene, 0);
  let next = 0;
  return { world, prepare: () => scene.pose(next++, position, rotation), frame: () => frame(position, rotation) };
}

/** Each counts the frames that have reached it. */
const [ASKED, PREPARED, STARTED, FINISHED] = [0, 1, 2, 3];

/** @param {Int32Array} counts @param {number} index @param {number} frame */
function spinUntil(counts, index, frame) {
  while (Atomics.load(counts, index) < frame);
}

/** @param {Job} job @returns {Promise<Player>} */
export async function loadLockstep(job) {
  const counts = new Int32Array(new SharedArrayBuffer(16));
  const worker = new Worker(new URL(import.meta.url), { workerData: { job: { ...job, seed: job.seed + 1 }, counts } });
  await once(worker, 'online');
  worker.unref();
  const half = await loadPlayer(job, { isHalf: true });
  let frame = 0;
  return {
    prepare() {
      Atomics.store(counts, ASKED, ++frame);
      Atomics.notify(counts, ASKED);
      half.prepare();
      spinUntil(counts, PREPARED, frame);
    },
    frame() {
      Atomics.store(counts, STARTED, frame);
      half.frame();
      spinUntil(counts, FINISHED, frame);
    },
  };
}

/** The worker's side. It sleeps while the others have their turns. @param {{ job: Job, counts: Int32Array }} data */
async function follow({ job, counts }) {
  const half = await loadPlayer(job, { isHalf: true });
  for (let frame = 1; ; frame++) {
    Atomics.wait(counts, ASKED, frame - 1);
    half.prepare();
    Atomics.store(counts, PREPARED, frame);
    spinUntil(counts, STARTED, frame);
    half.frame();
    Atomics.store(counts, FINISHED, frame);
  }
}

if (workerData?.job) await follow(workerData);
