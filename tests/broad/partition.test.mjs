import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';
import { treeName } from './agreement.mjs';

inBothDimensions(({ World, dim, vec, box }) => {
  /** Asserts which boxes are drawn for unit cubes at `positions`; each is its two corners, ordered by the first. */
  function assertDraws(broadPhase, positions, expected) {
    const world = new World({ broadPhase });
    const cube = world.createShape(box(0.5));
    for (const position of positions) world.add(cube, { position });
    const lines = world.debugLines({ partition: true });
    const floats = 2 * dim * (dim === 3 ? 12 : 4);
    assert.equal(lines.length, floats * expected.length);
    const boxes = times(expected.length, (i) => {
      const along = (k) => lines.subarray(floats * i, floats * (i + 1)).filter((_, at) => at % dim === k);
      return [Math.min, Math.max].flatMap((extreme) => times(dim, (k) => extreme(...along(k))));
    });
    assertNear(boxes.sort((a, b) => a[0] - b[0]).flat(), expected.flat(2), 0.01); // bounds may be a little loose
  }

  const all = (x) => vec(x, x, x);

  test('the grid draws each cell that a body touches, once', () => {
    const cells = [0, 4, 40].map((x) => [vec(x - 2, -2, -2), vec(x + 2, 2, 2)]);
    assertDraws({ type: 'grid', cellSize: 4 }, [vec(0, 0, 0), vec(2, 0, 0), vec(40, 1, 1)], cells);
  });

  test('the orthtree draws its leaves', () => {
    const leaves = [0, 4, 8].map((x) => [all(x), all(x === 8 ? 16 : x + 4)]);
    assertDraws({ type: treeName(dim), leafSize: 1 }, [0.5, 6, 15.5].map(all), leaves);
  });

  test('the clusterings draw the box of each cluster, and none for noise', () => {
    const flocks = [0, 1, 100, 101].map(all);
    const boxes = [0, 100].map((x) => [all(x - 0.5), all(x + 1.5)]);
    assertDraws({ type: 'kmeans', k: 2 }, flocks, boxes);
    assertDraws({ type: 'dbscan', eps: 2, minPoints: 2 }, [...flocks, all(50)], boxes);
  });
});
