import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { KINDS, pairSource } from '../support/pairs.mjs';

const CLOSE = 1e-4;

inBothDimensions(({ World, dim, vec, ball, box }) => {
  const column = (points, k) => points.map((point) => point[k]);

  test('for a gap GJK gives the closest points, and no later stage runs', () => {
    const world = new World();
    const found = world.inspect(world.createShape(ball(0.5)), { position: vec(4, 5, 0) }, world.createShape(box(1)));
    assert.equal(found.foundBy, 'gjk');
    assertNear(found.depth, -4.5, CLOSE);
    assertNear(found.normal, vec(-0.6, -0.8, 0), CLOSE);
    assertNear(found.pointA, vec(3.7, 4.6, 0), CLOSE);
    assertNear(found.pointB, vec(1, 1, 0), CLOSE);
    for (const { onA, onB } of found.simplex) assertNear([...onA, onB[0], onB[1]], [...vec(4, 5, 0), 1, 1], CLOSE);
    assert.deepEqual([found.featureA, found.featureB, found.clipped, found.points], [[], [], [], []]);
  });

  test('a box over the edge of a slab shows both faces and their common part, in either order', () => {
    const world = new World();
    const slab = [world.createShape(box(4, 1, 4)), { position: vec(0, -1, 0) }];
    const crate = [world.createShape(box(1)), { position: vec(3.5, 0.9, 0) }];
    const corners = dim === 3 ? 4 : 2;
    for (const sign of [1, -1]) {
      const found = sign > 0 ? world.inspect(...slab, ...crate) : world.inspect(...crate, ...slab);
      const slabFirst = (a, b) => (sign > 0 ? [a, b] : [b, a]);
      assert.equal(found.foundBy, 'epa');
      assertNear([...found.normal, found.depth], [...vec(0, sign, 0), 0.1], CLOSE);
      assertNear(column(slabFirst(found.pointA, found.pointB), 1), [0, -0.1], CLOSE);
      const [top, bottom] = slabFirst(found.featureA, found.featureB);
      assertNear(column(top, 1), Array(corners).fill(0), CLOSE);
      assertNear(column(bottom, 1), Array(corners).fill(-0.1), CLOSE);
      for (const list of [found.clipped, found.points]) {
        const xs = list.map(({ point }) => point[0]).sort();
        assertNear(xs, dim === 3 ? [2.5, 2.5, 4, 4] : [2.5, 4], CLOSE);
        for (const { point, depth } of list) assertNear([point[1], depth], [-0.05, 0.1], CLOSE);
      }
    }
  });

  test('a lying capsule is clipped as its inner segment, and needs no EPA while that is clear', () => {
    const world = new World();
    const lying = { position: vec(0, 1.4, 0), rotation: dim === 3 ? [0, 0, 1, 1] : Math.PI / 2 };
    const capsule = world.createShape({ type: 'capsule', radius: 0.5, halfHeight: 1 });
    const found = world.inspect(world.createShape(box(4, 1, 4)), {}, capsule, lying);
    assert.equal(found.foundBy, 'gjk');
    assertNear(column(found.featureB, 1), [1.4, 1.4], CLOSE);
    assertNear(
      found.clipped.flatMap(({ point, depth }) => [Math.abs(point[0]), point[1], depth]),
      [1, 0.95, 0.1, 1, 0.95, 0.1],
      CLOSE,
    );
  });

  test('its points are bit for bit those of the general path', () => {
    const world = new World({ narrowPhase: 'general', margin: 0.05 });
    const next = pairSource({ dim, family: 'random', seed: 7 });
    const kinds = KINDS[dim];
    let touching = 0;
    for (let i = 0; i < 400; i++) {
      const { a, b } = next(kinds[i % kinds.length], kinds[Math.floor(i / kinds.length) % kinds.length]);
      const pair = [a, b].flatMap(({ shape, ...pose }) => [world.createShape(shape), pose]);
      const found = world.inspect(...pair);
      assert.deepEqual(found.points, world.contact(...pair)?.points ?? []);
      assert.ok(found.simplex.length >= 1 && found.simplex.length <= dim + 1);
      if (found.points.length > 0) touching++;
    }
    assert.ok(touching > 20 && touching < 400, `${touching} pairs touch`);
  });

  test('unknown shapes, bad poses and shapes that are not convex are refused', () => {
    const world = new World();
    const shape = world.createShape(box(1));
    const compound = world.createShape({ type: 'compound', children: [{ shape }] });
    assertRefused(() => world.inspect(shape, {}, 99, {}), /shapeB/, /99/);
    assertRefused(() => world.inspect(shape, { scale: 0 }, shape, {}), /poseA\.scale/);
    assertRefused(() => world.inspect(compound, {}, shape, {}), /shapeA/, /convex/);
    assertRefused(() => world.inspect(shape, {}, compound, {}), /shapeB/, /convex/);
  });
});
