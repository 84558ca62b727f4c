// Watching the JS heap.
import assert from 'node:assert/strict';
import v8 from 'node:v8';
import vm from 'node:vm';
import { times } from './vector.mjs';

v8.setFlagsFromString('--expose-gc');
export const collectGarbage = vm.runInNewContext('gc');

/** Asserts that `runFrames(count)`, once warm, allocates nothing for each frame. */
export function assertNoGarbage(runFrames) {
  // The least of several windows, as the compiler allocates while it works; with each, the first reading's own garbage.
  const frames = 1000;
  const growths = times(8, () => {
    collectGarbage();
    const before = v8.getHeapStatistics().used_heap_size;
    runFrames(frames);
    return v8.getHeapStatistics().used_heap_size - before;
  });
  assert.ok(Math.min(...growths.filter((growth) => growth >= 0)) < 4 * frames, `the heap grew by ${growths} bytes`); // the smallest object takes 12
}
