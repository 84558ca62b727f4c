import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom } from '../support/random.mjs';
import { buildTower, restOn, segmentsOf, towerNames, WIDTH } from './towers.mjs';

inBothDimensions(({ World, STATIC, dim, vec, ball, box }) => {
  for (const name of towerNames(dim)) {
    test(`rays and casts pass up through ${name}, and stop on the first top below`, () => {
      const world = new World({ capacity: 128 });
      const random = makeRandom(3);
      const storeys = buildTower(world, dim, name, random, (position) => ({ position, flags: STATIC }));
      const feet = [{ radius: 0 }, { radius: 0.3 }, { radius: 0.3, isRound: true }];
      const shapes = [0, world.createShape(box(0.3)), world.createShape(ball(0.3))];
      for (let i = 0; i < 600; i++) {
        const [foot, shape] = [feet[i % 3], shapes[i % 3]];
        const [x, y, z] = [between(random, 1, WIDTH - 1), between(random, 0.1, 14), between(random, -3, 3)];
        const position = vec(x, y + foot.radius, z);
        const rests = storeys.map((storey) => segmentsOf(storey).map((segment) => restOn(segment, x, foot)));
        const tops = rests.map((heights) => Math.max(...heights));
        // Just under a top it may count as sunk in, or be above a lower segment.
        if (tops.some((top) => y < top + 0.001 && y > top - (foot.radius && 0.45))) continue;
        const cast = (way) =>
          shape
            ? 20 * (world.shapeCast(shape, { position }, vec(0, 20 * way))?.fraction ?? Infinity)
            : (world.raycast(position, vec(0, way))?.distance ?? Infinity);
        assert.equal(cast(1), Infinity, `up from ${position}`);
        assertNear(cast(-1), y - tops.findLast((top) => top < y), 0.002, `down from ${position}`);
      }
    });
  }

  function platform() {
    const world = new World();
    world.add(world.createShape({ ...box(2, 0.5, 2), oneWay: vec(0, 1) }), { flags: STATIC });
    return { world, crate: world.createShape(box(0.5)) };
  }

  test('sides stop nothing, and a start on the top is a hit', () => {
    const { world, crate } = platform();
    assert.equal(world.raycast(vec(-5, 0.4), vec(1, -0.01)), null);
    assert.equal(world.shapeCast(crate, { position: vec(-5, 0.9) }, vec(10, -0.1)), null);
    assert.equal(world.raycast(vec(0, 0.5), vec(0, -1)).distance, 0);
    assert.equal(world.shapeCast(crate, { position: vec(0, 0.997) }, vec(0, -1)).fraction, 0);
    assert.equal(world.shapeCast(crate, { position: vec(0, 0.997) }, vec(0, 1)), null);
    assert.equal(world.shapeCast(crate, { position: vec(0, 0.9) }, vec(0, -1)), null);
  });

  test('a ball that is cast from above meets a corner as it would any other', () => {
    const { world } = platform();
    const hit = world.shapeCast(world.createShape(ball(1)), { position: vec(2.96, 2) }, vec(0, -2));
    assertNear(hit.normal, vec(0.96, 0.28), 0.005);
  });

  test('a one-way shape that is cast stops only what it meets with its solid side', () => {
    const world = new World();
    world.add(world.createShape(box(1)));
    const shield = world.createShape({ ...box(0.5), oneWay: vec(1) });
    assertNear(world.shapeCast(shield, { position: vec(-5) }, vec(10)).fraction, 0.35, 1e-4);
    assert.equal(world.shapeCast(shield, { position: vec(5) }, vec(-10)), null);
  });

  test('what has no move takes no notice of sides', () => {
    const { world, crate } = platform();
    const below = { position: vec(0, -0.9) };
    assert.deepEqual([...world.overlapPoint(vec(0, -0.4))], [0]);
    assert.deepEqual([...world.overlapShape(crate, below)], [0]);
    assertNear(world.nearest(vec(0, -1)).distance, 0.5, 1e-5);
    assertNear(world.contact(1, {}, crate, below).depth, 0.1, 1e-5);
  });

  if (dim === 2) return;

  test('a one-way heightfield lets a ray up out of the ground', () => {
    const world = new World();
    const field = { type: 'heightfield', heights: new Float32Array(9), rows: 3, columns: 3, spacing: [1, 1] };
    world.add(world.createShape({ ...field, oneWay: [0, 1, 0] }), { flags: STATIC });
    for (const way of [1, -1]) assert.equal(world.raycast([0.5, -1, 0.7], [0, way, 0]), null);
    assert.equal(world.raycast([0.5, 1, 0.7], [0, -1, 0]).distance, 1);
  });
});
