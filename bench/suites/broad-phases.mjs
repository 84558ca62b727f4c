import { dimOf } from '../catalog.mjs';
import { format } from '../harness/table.mjs';

export const about = 'a whole frame with each broad phase, beside Rapier';

/** `brute` is the tests' reference, and takes too long at these sizes. */
const BROAD_PHASES = ['auto', 'bvh', 'grid', 'octree', 'kmeans', 'dbscan'];

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ scenes, peers, broadPhase, duel, progress, table }) {
  const peer = peers.find((name) => name === 'rapier');
  /** @type {Record<'frame' | 'broad', import('../harness/table.mjs').Row[]>} */
  const rows = { frame: [], broad: [] };
  for (const scene of scenes) {
    const dim = dimOf(scene);
    const names = BROAD_PHASES.map((name) => (name === 'octree' && dim === 2 ? 'quadtree' : name));
    const [frameRow, broadRow] = [{ scene }, { scene }];
    for (const name of broadPhase ? [broadPhase] : names) {
      const { mean, stages, peer: rival } = await duel({ scene, peer, world: { broadPhase: name } });
      const column = name.endsWith('tree') ? 'octree, quadtree' : name;
      const cell = rival ? `${format(mean)} (${format(rival.mean / mean)}×)` : mean;
      Object.assign(frameRow, { [column]: cell });
      Object.assign(broadRow, { [column]: stages.broad });
      progress(`${scene}, ${name}: ${format(cell)}`);
    }
    rows.frame.push(frameRow);
    rows.broad.push(broadRow);
  }
  table(`A frame, in ms${peer ? ", and how many times faster that is than Rapier's" : ''}`, rows.frame);
  table('The broad phase alone, in ms', rows.broad);
}
