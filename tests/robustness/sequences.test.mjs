import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explore, play } from '../soak/campaigns/sequences.mjs';
import { assertRefused } from '../support/assert.mjs';
import { makeRandom } from '../support/random.mjs';
import { levelShapes } from './catalog.mjs';
import { LIBRARIES } from './session.mjs';

test('random call sequences agree with the model, and meet the hard cases', () => {
  const tally = explore({ seed: 1, size: 60 });
  for (const name of [
    'manifolds',
    'ends',
    'swept hits',
    'sleepers',
    'rollbacks',
    'left out',
    'INVALID_BODY',
    'TOO_MANY_PAIRS',
  ]) {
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

test('a refused addMany between idle steps of unequal length changes no later impulse', () => {
  const { World } = LIBRARIES[2];
  const [withRefusal, without] = [true, false].map((isRefused) => {
    const world = new World();
    const box = world.createShape({ type: 'box', halfExtents: [0.5, 0.5] });
    world.step(1 / 60);
    if (isRefused) assertRefused(() => world.addMany([box, box], { id: [9, 9] }));
    world.step(1 / 30);
    for (const x of [0, 0.99]) world.add(box, { position: [x, 0] });
    return [world.step(1 / 60).impulse[0], ...world.bodies.position.slice(0, 4)];
  });
  assert.deepEqual(withRefusal, without);
});

test('on the general path, a refused addMany changes no bit of a sleeping world', () => {
  const setup = { dim: 2, seed: 1804404357, margin: 0, narrowPhase: 'general', maxPairs: 1_000_000 };
  const actions = Object.entries({ settle: 1422761294, refused: 1197064394, step: 125635311 });
  assert.doesNotThrow(() => play({ ...setup, falls: false, skipsInvalid: false, ownsColumns: false }, actions));
});
