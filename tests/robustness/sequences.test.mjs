import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explore } from '../soak/campaigns/sequences.mjs';
import { makeRandom } from '../support/random.mjs';
import { levelShapes } from './catalog.mjs';
import { LIBRARIES } from './session.mjs';

test('random call sequences agree with the model, and meet the hard cases', () => {
  const tally = explore({ seed: 1, size: 60 });
  for (const name of ['manifolds', 'ends', 'swept hits', 'sleepers', 'left out', 'INVALID_BODY', 'TOO_MANY_PAIRS']) {
    assert.ok(tally[name] > 0, `no ${name}`);
  }
});

test('two level shapes are no candidates, though neither is static', () => {
  for (const dim of [2, 3]) {
    const world = new LIBRARIES[dim].World();
    for (const shape of levelShapes(makeRandom(1), dim)) world.add(world.createShape(shape));
    assert.equal(world.candidates().count, 0);
  }
});
