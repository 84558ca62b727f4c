import { dimOf, loadScene } from '../catalog.mjs';
import { importPeer } from '../harness/engines.mjs';
import { nodeHost } from '../harness/hosts.mjs';
import { loadLockstep, loadPlayer } from '../harness/lockstep.mjs';
import { median, time } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { poseAt, SCENES } from '../scenes.mjs';

export const about = "two threads beside one, the machine's ceiling and Jolt's workers; the serial share. Node only";

const WARM_UP_FRAMES = 30;
const COMPILER_PAUSE_MS = 300;
const JOLT_FRAMES = 8;

const pause = () => new Promise((resume) => setTimeout(resume, COMPILER_PAUSE_MS));

/**
 * Medians, in milliseconds. The three take turns frame by frame, so each finds its caches cold and its worker asleep.
 * @param {import('../harness/lockstep.mjs').Job} job @param {number} frames
 */
export async function measure(job, frames) {
  const threaded = await loadPlayer(job, { threads: 2 });
  const players = [await loadPlayer(job), threaded, await loadLockstep(job)];
  const inJobs = () => /** @type {any} */ (threaded.world.stats).threads.milliseconds;
  const takeTurns = () => {
    const before = inJobs();
    const [one, two, halves] = players.map(({ prepare, frame }) => {
      prepare();
      return time(frame);
    });
    return { one, two, halves, shared: inJobs() - before };
  };
  for (let i = 0; i < WARM_UP_FRAMES; i++) takeTurns();
  await pause();
  const samples = Array.from({ length: frames }, takeTurns);
  return {
    one: median(samples.map(({ one }) => one)),
    two: median(samples.map(({ two }) => two)),
    halves: median(samples.map(({ halves }) => halves)),
    serial: median(samples.map(({ two, shared }) => two - shared)),
  };
}

/** Its step alone, on one thread and on two, with no poses written and no contacts read. @param {string} name @param {number} seed */
export async function measureJolt(name, seed) {
  const scene = await loadScene(name, { seed });
  const { position, rotation } = poseAt(scene, 0);
  const times = [];
  for (const workers of [0, 1]) {
    const peer = await (await importPeer('jolt')).load(scene, { workers });
    await pause();
    const samples = Array.from({ length: JOLT_FRAMES }, (_, frame) => {
      scene.pose(frame, position, rotation);
      return peer.frame(position, rotation, false).coreMs;
    });
    times.push(median(samples.slice(JOLT_FRAMES / 2)));
    peer.destroy();
  }
  return times;
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ scenes, stacks, peers, frames, seed, progress, table }) {
  const { isolate } = nodeHost();
  /** @type {import('../harness/lockstep.mjs').Job[]} */
  const jobs = [
    ...scenes.filter((name) => name in SCENES || name === 'terrain').map((name) => ({ name, seed })),
    ...(stacks.includes('pile') ? [3, 2] : []).map((dim) => ({ name: `step, ${dim}D pile`, seed, dim })),
  ];
  const rows = [];
  for (const job of jobs) {
    const { one, two, halves, serial } = await isolate(import.meta.url, 'measure', job, frames);
    // Jolt's build has a fixed arena, which the pile's contacts overflow.
    const hasJolt = peers.includes('jolt') && !job.dim && dimOf(job.name) === 3;
    const jolt = hasJolt ? await isolate(import.meta.url, 'measureJolt', job.name, seed) : [];
    progress(`${job.name}: ${format(one / two)} times`);
    rows.push({
      scene: job.name,
      '1 thread': one,
      '2 threads': two,
      gain: one / two,
      ceiling: one / halves,
      'serial %': (100 * serial) / one,
      'estimate for 8': one / (serial + (two - serial) / 4),
      'Jolt, 1': jolt[0],
      'Jolt, 2': jolt[1],
    });
  }
  const title = `The median frame, in ms. The ceiling is the gain of two half-size worlds in lockstep. The serial share is the
time outside shared jobs with two threads, over the frame with one. The estimate is the gain if the jobs took a quarter
as long as with two. Jolt's time is its step alone.`;
  table(title, rows);
}
