import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertBroadPhasesAgree, assertEngineAgrees, recordInNode } from '../soak/campaigns/determinism.mjs';
import { ENGINES } from './engines.mjs';

const options = { seed: 1, steps: 1000 };
const expected = recordInNode(options);

test('the recorded run has contacts, swept hits and ray hits, and its hash follows its input', () => {
  for (const { manifolds, sweptHits, rayHits } of expected)
    assert.ok(manifolds > 10_000 && sweptHits > 10 && rayHits > 500);
  const [first, second] = [1, 2].map((seed) => recordInNode({ seed, steps: 1 }));
  for (const i of [0, 1]) assert.notEqual(first[i].hash, second[i].hash);
});

test('every broad phase gives the same hash', () => assertBroadPhasesAgree(options, expected));

for (const engine of ENGINES) {
  test(`${engine} gives the same hash as Node`, () => assertEngineAgrees(engine, options, expected));
}
