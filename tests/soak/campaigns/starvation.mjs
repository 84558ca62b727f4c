// A world's wasm memory runs out at a random moment: a clear error, nothing lost, and the same results once there is room.

import assert from 'node:assert/strict';
import { makeStage, survive } from '../../robustness/junk.mjs';
import { meter, smallModule } from '../../robustness/metered.mjs';
import { copyContacts } from '../../support/contacts.mjs';
import { logBetween, makeRandom, pick } from '../../support/random.mjs';

export const description = 'worlds whose wasm memory is all but used up';
export const size = 5000;

const HUNGRY_CALLS = 22;
const FED_CALLS = 8;

/** Takes all of the memory but `spare` bytes. Returns what gives it back. */
function hog(exports, dim, spare) {
  const [alloc, free] = ['alloc', 'free'].map((name) => exports[`fc${dim}_${name}`]);
  const spared = alloc(spare);
  const blocks = [];
  for (let bytes = 2 ** 30; bytes >= 8; bytes /= 2)
    for (let block = alloc(bytes); block; block = alloc(bytes)) blocks.push(block);
  free(spared);
  return () => blocks.map((block) => free(block));
}

/** Returns how many calls were refused. The twin has all the memory it wants, and gets only the calls that worked. */
export function starve(dim, seed, wasm) {
  const { value: stage, exports } = meter(() => makeStage(dim, makeRandom(seed), { wasm }));
  const [{ world, calls }, twin] = [stage, makeStage(dim, makeRandom(seed)).world];
  const random = makeRandom(seed + 1);
  const outcome = (target, [name, ...args]) => {
    const read = (result) => (result?.endedA ? copyContacts(result, dim) : structuredClone(result));
    const { result, error } = survive(dim, () => read(target[name](...args)));
    return error?.code ?? result;
  };
  // The two worlds would share the array that reserve is given, and each draws its own broad phase's cells.
  const usable = calls.filter(([name]) => !['reserve', 'clear', 'debugLines'].includes(name));
  const frames = [['collide'], ['step', 1 / 60], ['reserve', 64]];
  let [refused, release] = [0, undefined];
  const start = pick(random, [0, 0, 3]);
  for (let i = 0; i < HUNGRY_CALLS + FED_CALLS; i++) {
    if (i === start) release = hog(exports, dim, Math.ceil(logBetween(random, 100, 300_000)));
    if (i === HUNGRY_CALLS) release();
    const call = pick(random, random() < 0.4 ? frames : usable);
    const got = outcome(world, call);
    const isRefused = got === 'OUT_OF_MEMORY' && i < HUNGRY_CALLS;
    refused += Number(isRefused);
    // A frame that fails drops its caches, which may change the last bits of the next.
    if (isRefused && ['collide', 'step'].includes(call[0])) for (const each of [world, twin]) each.resetCaches();
    if (!isRefused) assert.deepEqual(got, outcome(twin, call), `${call[0]}, call ${i} of world ${seed} in ${dim}D`);
    assert.deepEqual(
      { ...world.bodies },
      { ...twin.bodies },
      `the columns after ${call[0]} in world ${seed} in ${dim}D`,
    );
  }
  return refused;
}

export function run({ seed, size, progress }) {
  const modules = [2, 3].map(smallModule);
  let refused = 0;
  for (let done = 0; done < size; done++) {
    refused += starve(2 + (done % 2), seed + 2 * done, modules[done % 2]);
    progress?.(done + 1);
  }
  assert.ok(size < 10 || refused > size, 'memory seldom ran out');
  return `${refused} calls refused`;
}
