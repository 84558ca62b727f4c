import { DROP_COUNT, loadDrop, REST_SECONDS, settle } from '../drop.mjs';
import { loadEngine, SOLVERS } from '../harness/solvers.mjs';

export const about = 'props dropped on each level, sleep on: how many still tremble, and how many fell through';

/** @param {{ name: string, peers: string[], seed: number }} settings */
export async function trial({ name, peers, seed }) {
  const scene = await loadDrop(name, seed);
  const rows = [];
  for (const engine of ['flatcollide', ...SOLVERS[scene.dim].filter((peer) => peers.includes(peer))]) {
    const { trembling, awake, moving, fellThrough, fellOff } = settle(await loadEngine(engine, scene, true), scene);
    rows.push({
      level: name,
      engine,
      trembling: trembling.length,
      'awake in place': awake.length,
      moving: moving.length,
      'fell through': fellThrough.length,
      'fell off': fellOff.length,
    });
  }
  return rows;
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ drops, peers, seed, isolate, progress, table }) {
  const rows = [];
  for (const name of drops) {
    const results = await isolate(import.meta.url, 'trial', { name, peers, seed });
    progress(`${name}: ${results[0].trembling} trembling`);
    rows.push(...results);
  }
  table(`Of ${DROP_COUNT} crates, planks and rocks, after ${REST_SECONDS} s`, rows);
}
