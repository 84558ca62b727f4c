// What continuous collision promises, in short runs of the trials that the soak's `motion` campaign runs long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SKIP_FOLDER } from '../../bench/levels/folder.mjs';
import { realLevels } from '../support/irregular.mjs';
import { energyNeverRises, stayOutOf, TRIALS } from './promises.mjs';

const SIZE = 40;

for (const dim of [3, 2]) {
  for (const [title, trial] of Object.entries(TRIALS)) {
    test(`${dim}D: ${title}`, () => {
      for (const [what, count] of Object.entries(trial({ dim, seed: 1, size: SIZE })))
        assert.ok(count >= SIZE / 2, `only ${count} ${what}`);
    });
  }
}

for (const [name, make] of realLevels) {
  test(`${name}: thrown bodies do not cross it`, () => assert.ok(stayOutOf(make(), { seed: 1, size: SIZE }).hits > 0));
}
if (SKIP_FOLDER) test('real levels: thrown bodies do not cross them', { skip: SKIP_FOLDER });

test('an ellipsoid that rolls and spins on the floor gains no energy from step to step', () => {
  for (const seed of [39, 50]) assert.ok(energyNeverRises({ dim: 3, seed, size: 50 }).contacts > 0);
});
