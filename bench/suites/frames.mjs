import { dimOf } from '../catalog.mjs';
import { PEERS } from '../harness/engines.mjs';
import { format } from '../harness/table.mjs';

/** @typedef {import('../harness/duel.mjs').DuelResult} DuelResult */

export const about = 'a whole frame of each scene, beside each peer';

/** @param {DuelResult} result */
function describe({ scene, mean, pairs, peer }) {
  const ours = `${scene}: ${format(mean)} ms, ${format(pairs)} pairs`;
  if (!peer) return ours;
  return `${ours}; ${peer.name} ${format(peer.mean)} ms, ${format(peer.pairs)} pairs; ${format(peer.mean / mean)}×`;
}

/** @param {DuelResult} result */
function frameRow({ scene, bodies, mean, median, p95, pairs, peer }) {
  const ours = { scene, bodies, mean, median, p95, pairs };
  if (!peer) return ours;
  const theirs = { 'peer mean': peer.mean, 'peer core': peer.core, 'peer pairs': peer.pairs };
  return { ...ours, peer: peer.name, ...theirs, ratio: peer.mean / mean };
}

/** @param {DuelResult} result */
function stageRow({ scene, movers, candidates, mean, stages }) {
  const rest = mean - Object.values(stages).reduce((sum, ms) => sum + ms, 0);
  const share = (/** @type {number} */ ms) => `${ms.toFixed(2)} (${Math.round((100 * ms) / mean)}%)`;
  const shares = Object.entries({ ...stages, 'poses and copies': rest }).map(([stage, ms]) => [stage, share(ms)]);
  return { scene, candidates, ...Object.fromEntries(shares), 'µs a moving body': (1000 * mean) / movers };
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ scenes, peers, duel, progress, table }) {
  const all = [];
  const fastest = [];
  for (const scene of scenes) {
    const dim = dimOf(scene);
    const rivals = peers.filter((peer) => dim in PEERS[peer]);
    const results = [];
    for (const peer of rivals.length > 0 ? rivals : [undefined]) {
      const result = await duel({ scene, peer });
      progress(describe(result));
      results.push(result);
    }
    all.push(...results);
    // By ratio, since the machine's pace may differ between one peer's run and the next.
    fastest.push(results.toSorted((a, b) => (a.peer?.mean ?? 0) / a.mean - (b.peer?.mean ?? 0) / b.mean)[0]);
  }
  table(`A frame, in ms${peers.length > 0 ? ', beside the fastest peer' : ''}`, fastest.map(frameRow));
  if (all.length > fastest.length) table('Beside every peer; "core" is its detection alone', all.map(frameRow));
  table("Each stage's mean, in ms", fastest.map(stageRow));
}
