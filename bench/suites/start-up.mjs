import { PEERS } from '../harness/engines.mjs';
import { median } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';

export const about = 'setting up `level`, and the time from import to a first contact';

const COLD_START = new URL('../harness/cold-start.mjs', import.meta.url);

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, seed, isolate, progress, table }) {
  /**
   * The engines take turns, and each gets a row with its median.
   * @type {(measurement: string, rivals: string[], rounds: number, ...args: unknown[]) => Promise<{}[]>}
   */
  async function race(measurement, rivals, rounds, ...args) {
    const engines = ['flatcollide', ...rivals];
    const samples = engines.map(() => /** @type {number[]} */ ([]));
    for (let round = 0; round < rounds; round++) {
      for (const [i, engine] of engines.entries())
        samples[i].push(await isolate(COLD_START, measurement, engine, ...args));
      progress(engines.map((engine, i) => `${engine} ${format(samples[i][round])} ms`).join(', '));
    }
    return engines.map((engine, i) => ({
      engine,
      ms: median(samples[i]),
      ratio: median(samples[i]) / median(samples[0]),
    }));
  }

  const peers3d = peers.filter((peer) => 3 in PEERS[peer]);
  table('Setting up `level`, first frame included', await race('setUp', peers3d, 3, 'level', seed));
  const rivals = ['flatcollide/core', ...peers.filter((peer) => peer === 'rapier')];
  for (const dim of [3, 2]) table(`Import to first contact, ${dim}D`, await race('firstContact', rivals, 7, dim));
}
