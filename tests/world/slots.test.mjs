// The wrapper's search for free slots, against a plain scan.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeRandom } from '../../bench/scenes.mjs';
import { CHUNK, Slots } from '../../js/slots.js';

test('free slots and the ends of chunks are those that a scan finds, across full and empty blocks of every size', () => {
  const capacity = 600_001;
  const random = makeRandom(1);
  const live = new Uint8Array(capacity);
  let slots = new Slots(1).grown(capacity - 1);
  const found = new Uint32Array(3);
  for (let round = 0; round < 150; round++) {
    if (round === 50) slots = slots.grown(capacity);
    if (round === 100) {
      slots.clear();
      live.fill(0);
    }
    const first = random() < 0.3 ? 0 : Math.floor(random() ** 2 * 0.99 * capacity);
    const end = Math.min(first + Math.ceil(capacity ** (random() ** 0.3)), capacity - 1 - found.length);
    const isTaken = random() < 0.6 ? 1 : 0;
    for (let slot = first; slot < end; slot++) if (live[slot]) slots.release(slot);
    if (isTaken) slots.take(first, end - first);
    live.fill(isTaken, first, end);
    slots.findFree(found);
    for (const [i, slot] of found.entries()) assert.equal(slot, live.indexOf(0, i === 0 ? 0 : found[i - 1] + 1));
    assert.equal(slots.end, live.lastIndexOf(1) + 1);
    for (const [chunk, used] of slots.used.entries()) {
      assert.equal(used, live.subarray(CHUNK * chunk, CHUNK * (chunk + 1)).lastIndexOf(1) + 1);
    }
  }
});
