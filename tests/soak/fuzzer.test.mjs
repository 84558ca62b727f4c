import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fuzz } from './fuzzer.mjs';

const RUNS = 3000;

/** Inputs that were all refused at the door would reach a few hundred. */
const LEAST_EDGES = 1500;

for (const group of ['hulls', 'levels', 'pairs', 'snapshots']) {
  test(`a quick fuzzing of ${group} finds no fault`, async () => {
    const { inputs, edges } = await fuzz(group, { seed: 1, runs: RUNS });
    assert.equal(inputs, RUNS);
    assert.ok(edges > LEAST_EDGES, `only ${edges} edges were reached`);
  });
}

test('a seed replays the same inputs', async () => {
  const [first, again] = [await fuzz('hulls', { seed: 5, runs: 500 }), await fuzz('hulls', { seed: 5, runs: 500 })];
  assert.deepEqual(again, first);
});
