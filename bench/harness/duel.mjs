// The frame measurement: flatcollide and one peer take turns on a scene, frame by frame, so that each
// finds the caches as cold as in a game, and a slow spell of the machine falls on both.
import { loadScene } from '../catalog.mjs';
import { moversOf, poseAt } from '../scenes.mjs';
import { loadFlatcollide, peerLoader } from './engines.mjs';
import { mean, median, summarise, time } from './statistics.mjs';

const WARM_UP_FRAMES = 30;
const CORE_FRAMES = 11;
/** Time for the optimising compiler, on its own thread, to finish what the warm-up asked of it. */
const COMPILER_PAUSE_MS = 150;
const STAGES = /** @type {const} */ (['load', 'broad', 'narrow', 'manifolds']);
const NO_STATS = { candidates: 0, manifolds: 0, milliseconds: { load: 0, broad: 0, narrow: 0, manifolds: 0 } };

const pause = (ms = 0) => new Promise((resume) => setTimeout(resume, ms));

/**
 * @typedef {object} DuelSettings
 * @property {string} scene
 * @property {number} frames
 * @property {number} seed
 * @property {number} [count] bodies, if not the scene's own number
 * @property {string} [peer] with none, flatcollide runs alone
 * @property {object} [world] options for `new World`
 * @property {number} [warmUp] frames
 * @property {boolean} [skipStats] reading `world.stats` turns on its clocks, which would show in a tiny frame
 */

/**
 * Times are in milliseconds, and counts are means over the timed frames.
 * @param {DuelSettings} settings
 */
export async function duel(settings) {
  const { scene: name, frames, seed, count, peer: peerName, world, warmUp = WARM_UP_FRAMES } = settings;
  const scene = await loadScene(name, { count, seed });
  const ours = await loadFlatcollide(scene, world);
  const peer = peerName ? await (await peerLoader(peerName, scene.dim))(scene) : undefined;
  const { position, rotation } = poseAt(scene, 0);
  let frame = 0;

  /** @param {boolean} read whether the peer's contacts are copied out */
  async function takeTurns(read) {
    scene.pose(frame++, position, rotation);
    const ms = time(() => ours.frame(position, rotation));
    const { candidates, manifolds, milliseconds } = settings.skipStats ? NO_STATS : ours.world.stats;
    const start = performance.now();
    const { pairs = 0, coreMs = 0 } = peer?.frame(position, rotation, read) ?? {};
    const peerMs = performance.now() - start;
    if (peer) await pause(); // A turn of the event loop, as in a game, lets the peer's finalizers run.
    return { ms, candidates, manifolds, stages: { ...milliseconds }, peerMs, pairs, coreMs };
  }

  /** @param {number} length */
  async function play(length, read = true) {
    const samples = [];
    while (samples.length < length) samples.push(await takeTurns(read));
    return samples;
  }

  await play(warmUp);
  await pause(COMPILER_PAUSE_MS);
  await play(2);
  const samples = await play(frames);
  const unread = peer ? await play(CORE_FRAMES, false) : [];
  peer?.destroy();
  ours.world.dispose();

  return {
    scene: name,
    dim: scene.dim,
    bodies: scene.count,
    movers: moversOf(scene).length,
    ...summarise(samples.map((s) => s.ms)),
    candidates: Math.round(mean(samples.map((s) => s.candidates))),
    pairs: Math.round(mean(samples.map((s) => s.manifolds))),
    stages: Object.fromEntries(STAGES.map((stage) => [stage, mean(samples.map((s) => s.stages[stage]))])),
    peer: peer && {
      name: /** @type {string} */ (peerName),
      ...summarise(samples.map((s) => s.peerMs)),
      pairs: Math.round(mean(samples.map((s) => s.pairs))),
      core: median(unread.map((s) => s.coreMs)),
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof duel>>} DuelResult */
