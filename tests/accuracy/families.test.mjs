import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inBothDimensions } from '../support/dimensions.mjs';
import { FAMILIES, KINDS } from '../support/pairs.mjs';
import { runTrial, Tally } from '../support/trial.mjs';

const TRIALS = [
  { route: 'collide', narrowPhase: 'auto' },
  { route: 'collide', narrowPhase: 'general' },
  { route: 'warm', narrowPhase: 'auto', hasMargin: true },
  { route: 'warm', narrowPhase: 'general' },
  { route: 'contact', narrowPhase: 'auto' },
  { route: 'contact', narrowPhase: 'general', hasMargin: true },
  { route: 'distance', narrowPhase: 'auto' },
  { route: 'sensor', narrowPhase: 'auto', hasMargin: true },
];

inBothDimensions(({ World, dim }) => {
  const count = 7 * KINDS[dim].length ** 2; // one run of every two kinds

  for (const [index, family] of FAMILIES.entries()) {
    test(`${family} pairs of every two kinds keep the accuracy promise`, () => {
      const tally = new Tally();
      for (const [i, trial] of TRIALS.entries())
        runTrial(World, { ...trial, dim, family, count, seed: 100 * index + i }, tally);
      assert.ok(tally.failed === 0, tally.report());

      const { pairs, touching, shallow, gaps } = tally;
      assert.ok(touching > 0.4 * pairs && touching < pairs, `${touching} of ${pairs} pairs touched`);
      if (['random', 'concentric', 'tinyFar'].includes(family)) return; // the last has positions in steps of 1000 tau
      assert.ok(shallow > 0.1 * pairs, `only ${shallow} pairs barely touched`);
      assert.ok(gaps > 20, `only ${gaps} gaps lay within the margin`);
    });
  }
});
