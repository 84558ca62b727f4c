import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { treeName } from './agreement.mjs';

inBothDimensions(({ World, dim, ball }) => {
  const NOT_LENGTHS = [0, -1, Number.NaN, Infinity, '2', null];
  const NOT_COUNTS = [...NOT_LENGTHS, 1.5];
  const badValues = (type, key, values, rest) =>
    values.map((value) => [{ type, ...rest, [key]: value }, new RegExp(key)]);

  test('a bad broad phase or tuning is refused by name, and the world goes on', () => {
    const world = new World({ broadPhase: 'grid' });
    world.addMany(new Uint32Array(2).fill(world.createShape(ball(1))));
    for (const [broadPhase, pattern] of [
      [treeName(5 - dim), new RegExp(`${treeName(5 - dim)}.*${treeName(dim)}`)],
      [{ type: treeName(5 - dim) }, new RegExp(treeName(dim))],
      ['sweep', /sweep.*grid/],
      [{}, /type/],
      [null, /broadPhase/],
      [{ type: 'grid', k: 3 }, /unknown key "k".*cellSize/],
      ...badValues('grid', 'cellSize', NOT_LENGTHS),
      ...badValues(treeName(dim), 'leafSize', NOT_COUNTS),
      ...badValues('kmeans', 'k', NOT_COUNTS),
      ...badValues('kmeans', 'seed', [Number.NaN, 0.5]),
      ...badValues('dbscan', 'eps', NOT_LENGTHS),
      ...badValues('dbscan', 'minPoints', NOT_COUNTS),
    ]) {
      assertRefused(() => new World({ broadPhase }), pattern);
      assertRefused(() => world.setBroadPhase(broadPhase), pattern);
    }
    assert.equal(world.collide().count, 1);
  });

  test('bad options for clusters are refused by name', () => {
    const world = new World();
    for (const [options, pattern] of [
      [undefined, /type/],
      [null, /options/],
      ['dbscan', /options/],
      [{ type: 'grid' }, /grid.*dbscan.*kmeans/],
      [{ type: 'kmeans', k: 2, eps: 1 }, /unknown key "eps"/],
      ...badValues('kmeans', 'k', [...NOT_COUNTS, undefined]),
      ...badValues('kmeans', 'seed', [Number.NaN, 0.5], { k: 2 }),
      ...badValues('dbscan', 'eps', [...NOT_LENGTHS, undefined]),
      ...badValues('dbscan', 'minPoints', NOT_COUNTS, { eps: 1 }),
    ]) {
      assertRefused(() => world.clusters(options), pattern);
    }
  });
});
