// Bodies heaped on one spot must be refused by maxPairs, long before their pairs fill the memory or the day.
import assert from 'node:assert/strict';
import { FAST, STATIC } from 'flatcollide';
import { broadPhases, spread } from '../../robustness/catalog.mjs';
import { watch } from '../../robustness/junk.mjs';
import { MEGABYTE, meteredWorld } from '../../robustness/metered.mjs';
import { assertRefused } from '../../support/assert.mjs';
import { makeRandom } from '../../support/random.mjs';

export const description = 'bodies on one spot, refused by maxPairs with every broad phase';
export const size = 50_000;

/** The default maxPairs takes 32 MB as a list; all the pairs of 50,000 bodies would take 10 GB. */
const MOST_BYTES = 256 * MEGABYTE;

export const HEAPS = {
  exact: {},
  jittered: { jitter: 0.1 },
  halfStatic: { flags: (slot) => (slot % 2 ? STATIC : 0) },
  fast: { jitter: 0.1, flags: () => FAST },
};

/** Returns the longest refusal's milliseconds, and the most wasm memory. `watch` is the cap on time. */
export function refuseHeap(dim, broadPhase, { jitter = 0, flags = () => 0 }, { seed, size }) {
  const { world, wasmBytes } = meteredWorld(dim, { capacity: size, broadPhase });
  const shapes = new Uint32Array(size).fill(world.createShape({ type: 'box', halfExtents: Array(dim).fill(0.5) }));
  world.addMany(shapes, {
    position: spread(makeRandom(seed), dim * size, jitter),
    flags: shapes.map((_, slot) => flags(slot)),
  });
  let milliseconds = 0;
  for (const call of [() => world.collide(), () => world.step(1 / 60), () => world.candidates()]) {
    const start = performance.now();
    assert.equal(watch(() => assertRefused(call, /maxPairs/)).code, 'TOO_MANY_PAIRS');
    milliseconds = Math.max(milliseconds, performance.now() - start);
  }
  assert.ok(wasmBytes() < MOST_BYTES, `${dim}D ${broadPhase} took ${wasmBytes()} bytes`);
  for (let slot = size - 1; slot >= 2; slot--) world.remove(slot);
  const { count, began, endedCount } = world.collide();
  assert.deepEqual([count, began[0], endedCount], [1, 1, 0]);
  return { milliseconds, bytes: wasmBytes() };
}

export function run({ seed, size }) {
  const heap = { seed, size: Math.max(size, 5000) }; // fewer would not pass maxPairs
  const results = [2, 3].flatMap((dim) =>
    broadPhases(dim).flatMap((broadPhase) =>
      Object.values(HEAPS).map((kind) => refuseHeap(dim, broadPhase, kind, heap)),
    ),
  );
  const most = (key) => Math.max(...results.map((result) => result[key]));
  return `at most ${most('milliseconds').toFixed(0)} ms and ${(most('bytes') / MEGABYTE).toFixed(0)} MB`;
}
