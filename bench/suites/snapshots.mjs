import { importPeer } from '../harness/engines.mjs';
import { nodeHost } from '../harness/hosts.mjs';
import { makeWorld } from '../harness/solvers.mjs';
import { median, time } from '../harness/statistics.mjs';
import { format } from '../harness/table.mjs';
import { DT, FRICTION, GRAVITY, pile, pyramid } from '../step-scenes.mjs';

export const about = 'save and restore of 1,000 bodies, a frame of rollback, and 500 small rooms (always in Node)';

const BODIES = 1000;
const ROLLED_BACK = 8;
const ROOMS = 500;
const ROOM_BODIES = 30;

/** Steps before anything is timed: enough for a pile to settle, and for a pyramid to fall asleep. */
const SETTLING = 180;

/** Saves and restores before any is timed, by which the engine has optimised their code. */
const WARM_UP = 100;

/**
 * @typedef {import('../step-scenes.mjs').StepScene} StepScene
 * @typedef {{ step: () => unknown, save: () => Uint8Array, restore: (bytes: Uint8Array) => unknown }} Engine
 */

/** @type {Record<string, (dim: number, seed: number) => StepScene>} */
const SCENES = {
  pile: (dim, seed) => pile(dim, seed, BODIES, dim === 3 ? 12 : 50),
  pyramid: (dim, seed) => pyramid(dim, seed, dim === 3 ? 14 : 44),
};

/** @param {string} name @param {StepScene} scene @param {boolean} sleep @returns {Promise<Engine>} */
async function load(name, scene, sleep) {
  if (name === 'rapier') {
    return (await importPeer('step-rapier')).load(scene, { gravity: GRAVITY, friction: FRICTION, dt: DT, sleep });
  }
  const world = await makeWorld(scene, sleep);
  let room = new Uint8Array(0);
  function save() {
    const bytes = world.save(room);
    if (bytes.length > room.length) room = new Uint8Array(Math.ceil(1.25 * bytes.length));
    return bytes;
  }
  return { step: () => world.step(DT), save, restore: (bytes) => world.restore(bytes) };
}

/** @param {{ name: string, dim: number, sleep: boolean, engines: string[], seed: number, rounds: number }} settings */
export async function race({ name, dim, sleep, engines, seed, rounds }) {
  /** @type {{ engineName: string, engine: Engine, bytes: Uint8Array, samples: number[][] }[]} */
  const runs = [];
  for (const engineName of engines) {
    const engine = await load(engineName, SCENES[name](dim, seed), sleep);
    for (let i = 0; i < SETTLING; i++) engine.step();
    for (let i = 0; i < WARM_UP; i++) engine.restore(engine.save());
    runs.push({ engineName, engine, bytes: engine.save().slice(), samples: [] });
  }
  // The engines take turns, so that a busy machine slows them alike. Each round returns to the same moment.
  for (let round = 0; round < rounds; round++) {
    for (const { engine, bytes, samples } of runs) {
      const restore = time(() => engine.restore(bytes));
      const steps = Array.from({ length: ROLLED_BACK }, () => time(engine.step));
      const rollback = steps.reduce((sum, step) => sum + step, restore);
      samples.push([time(engine.save), restore, steps[0], steps[ROLLED_BACK - 1], rollback]);
    }
  }
  const medians = runs.map(({ samples }) => samples[0].map((_, k) => median(samples.map((sample) => sample[k]))));
  return runs.map(({ engineName, bytes }, i) => {
    const [save, restore, first, later, rollback] = medians[i];
    return {
      scene: `${dim}D ${name}${sleep ? ', asleep' : ''}`,
      engine: engineName,
      kB: bytes.length / 1000,
      'size ratio': bytes.length / runs[0].bytes.length,
      save,
      restore,
      'time ratio': (save + restore) / (medians[0][0] + medians[0][1]),
      'first step': first,
      'later step': later,
      rollback,
    };
  });
}

function residentBytes() {
  for (let i = 0; i < 3; i++) globalThis.gc?.();
  return process.memoryUsage.rss();
}

/** @param {{ engineName: string, dim: number, seed: number, ticks: number }} settings */
export async function serve({ engineName, dim, seed, ticks }) {
  const open = (/** @type {number} */ i) =>
    load(engineName, pile(dim, seed + i, ROOM_BODIES, dim === 3 ? 4 : 10), false);
  (await open(0)).step();
  const before = residentBytes();
  /** @type {Engine[]} */
  const rooms = [];
  const start = performance.now();
  for (let i = 0; i < ROOMS; i++) rooms.push(await open(i));
  const opening = performance.now() - start;
  const timeAll = (/** @type {'step' | 'save'} */ call) => time(() => rooms.map((room) => room[call]()));
  const samples = Array.from({ length: ticks }, () => [timeAll('step'), timeAll('save')]).slice(ticks / 2);
  return {
    scene: `${dim}D`,
    engine: engineName,
    'open all': opening,
    'step all': median(samples.map(([step]) => step)),
    'save all': median(samples.map(([, save]) => save)),
    'snapshot kB': rooms[0].save().length / 1000,
    'resident kB a room': (residentBytes() - before) / ROOMS / 1000,
  };
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, frames, seed, progress, table }) {
  const { isolate } = nodeHost(['--expose-gc']);
  const engines = ['flatcollide', ...peers.filter((peer) => peer === 'rapier')];
  const [races, rooms] = [[], []].map(() => /** @type {import('../harness/table.mjs').Row[]} */ ([]));
  for (const dim of [3, 2]) {
    for (const scene of [{ name: 'pile' }, { name: 'pyramid' }, { name: 'pyramid', sleep: true }]) {
      const rows = await isolate(import.meta.url, 'race', {
        sleep: false,
        ...scene,
        dim,
        engines,
        seed,
        rounds: frames,
      });
      progress(`${rows[0].scene}: ${format(rows[0].save + rows[0].restore)} ms`);
      races.push(...rows);
    }
    for (const engineName of engines)
      rooms.push(await isolate(import.meta.url, 'serve', { engineName, dim, seed, ticks: 60 }));
  }
  table(`About 1,000 bodies in contact, in median ms. A rollback is a restore and ${ROLLED_BACK} steps`, races);
  table(`${ROOMS} rooms of ${ROOM_BODIES} bodies in one process, sleep off, in ms`, rooms);
}
