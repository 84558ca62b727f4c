import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explore } from '../soak/campaigns/sequences.mjs';

test('random call sequences agree with the model, and meet the hard cases', () => {
  const tally = explore({ seed: 1, size: 100 });
  for (const name of ['manifolds', 'ends', 'swept hits', 'sleepers', 'left out', 'INVALID_BODY', 'TOO_MANY_PAIRS']) {
    assert.ok(tally[name] > 0, `no ${name}`);
  }
});
