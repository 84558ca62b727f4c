// Watching the JS heap.
import assert from 'node:assert/strict';
import v8 from 'node:v8';
import vm from 'node:vm';

const MOST_WINDOWS = 30;

v8.setFlagsFromString('--expose-gc');
export const collectGarbage = vm.runInNewContext('gc');

/** Asserts that `runFrames(count)`, once warm, allocates nothing for each frame. */
export function assertNoGarbage(runFrames) {
  // One clean window will do: the compiler allocates while it works, and for longer on a busy machine.
  const frames = 1000;
  const growths = [];
  while (growths.length < MOST_WINDOWS) {
    collectGarbage();
    const before = v8.getHeapStatistics().used_heap_size;
    runFrames(frames);
    const growth = v8.getHeapStatistics().used_heap_size - before;
    if (growth >= 0 && growth < 4 * frames) return; // the smallest object takes 12, and a reading makes garbage too
    growths.push(growth);
  }
  assert.fail(`the heap grew by ${growths} bytes`);
}
