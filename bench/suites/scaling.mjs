import { median } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { SCENES } from '../scenes.mjs';

export const about = '10,000 against 100,000 bodies; a million spheres; 100 bodies in a world of any capacity';

/** @typedef {import('../harness/suite.mjs').Context} Context */

/** The two sizes cannot share a process without sharing caches, so they take turns by whole runs. */
const ROUNDS = 3;

/** @param {Context} context */
async function tenfold({ scenes, duel, progress, table }) {
  const rows = [];
  // Most levels have a size of their own, so ten times the props would crowd them.
  for (const scene of scenes.filter((name) => name in SCENES)) {
    /** @type {number[][]} */
    const means = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, count] of [10_000, 100_000].entries()) means[i].push((await duel({ scene, count })).mean);
    }
    const [small, large] = means.map(median);
    progress(`${scene}: ${format(small)} ms, then ${format(large)} ms`);
    rows.push({ scene, '10,000': small, '100,000': large, ratio: large / small });
  }
  table('Ten times the bodies: mean frame, in ms', rows);
}

/** @param {Context} context */
async function million({ duel, table }) {
  const { scene, bodies, mean, p95, pairs } = await duel({ scene: 'spheres', count: 1e6, frames: 10, warmUp: 3 });
  table('A million bodies: a frame, in ms', [{ scene, bodies, mean, p95, pairs }]);
}

/** @param {Context} context */
async function hundred({ scenes, peers, duel, progress, table }) {
  const peer = peers.find((name) => name === 'rapier');
  const rows = [];
  for (const scene of scenes.filter((name) => ['spheres', 'mixed', 'polygons'].includes(name))) {
    for (const capacity of [100, 1e6]) {
      // Frames this short need many more turns before the compilers have finished with them.
      const result = await duel({
        scene,
        count: 100,
        peer,
        world: { capacity },
        frames: 1000,
        warmUp: 2000,
        skipStats: true,
      });
      const [ours, rapier] = [1000 * result.mean, result.peer && 1000 * result.peer.mean];
      progress(`100 of ${scene} in ${format(capacity)} slots: ${format(ours)} µs`);
      rows.push({ scene, capacity, flatcollide: ours, rapier, ratio: rapier && rapier / ours });
    }
  }
  table('100 bodies: mean frame, in µs', rows);
}

/** @param {Context} context */
export async function run(context) {
  await tenfold(context);
  if (context.scenes.includes('spheres')) await million(context);
  await hundred(context);
}
