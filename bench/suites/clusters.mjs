import { importPeer, loadFlatcollide } from '../harness/engines.mjs';
import { median, time } from '../harness/statistics.mjs';
import { makeScene, poseAt } from '../scenes.mjs';

export const about = '`world.clusters()` on `swarms`, beside density-clustering and ml-kmeans';

const OUR_RUNS = 21;

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, seed, progress, table }) {
  const scene = makeScene('swarms', { seed });
  const { world, frame } = await loadFlatcollide(scene);
  const { position, rotation } = poseAt(scene, 10);
  frame(position, rotation);
  const points = Array.from(scene.shape, (_, i) => [...position.subarray(3 * i, 3 * i + 3)]);
  const theirs = peers.length > 0 ? await importPeer('clustering') : undefined;

  /** The median time, and the number of clusters. @param {number} runs @param {() => number} cluster */
  function measure(runs, cluster) {
    let clusters = 0;
    const once = () => {
      clusters = cluster();
    };
    return { ms: median(Array.from({ length: runs }, () => time(once))), clusters };
  }

  const races = /** @type {const} */ ([
    { options: { type: 'dbscan', eps: 2, minPoints: 4 }, peer: 'density-clustering', peerRuns: 1 },
    { options: { type: 'kmeans', k: 40, seed }, peer: 'ml-kmeans', peerRuns: 3 },
  ]);
  const rows = races.map(({ options, peer, peerRuns }) => {
    progress(options.type);
    const ours = { method: options.type, ...measure(OUR_RUNS, () => world.clusters(options).count) };
    if (!theirs) return ours;
    const { ms, clusters } = measure(peerRuns, () => theirs[options.type](points, options));
    return { ...ours, peer, 'peer ms': ms, 'peer clusters': clusters, ratio: ms / ours.ms };
  });
  table(`Clustering ${scene.count} bodies`, rows);
}
