import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times, turn } from '../support/vector.mjs';
import { rowOfBalls, touchingIn } from './fixture.mjs';

inBothDimensions((dimension) => {
  const { World, dim, vec, ball, box, DISABLED } = dimension;

  /** The distance from a shape to a point. */
  function distanceTo(shape, position, pose = {}) {
    const world = new World({ capacity: 1 });
    const dot = world.createShape({ type: 'hull', points: vec(0) });
    return world.distance(world.createShape(shape), pose, dot, { position }).distance;
  }

  test('shape ids are above 0 and never reused', () => {
    const world = new World({ capacity: 1 });
    const ids = times(2000, () => {
      const id = world.createShape(ball(1));
      world.destroyShape(id);
      return id;
    });
    assert.equal(new Set(ids).size, ids.length);
    assert.ok(ids.every((id) => Number.isInteger(id) && id > 0));
    world.createShape(ball(1));
    for (const id of [ids[0], ids.at(-1)]) {
      assertRefused(() => world.add(id));
      assertRefused(() => world.destroyShape(id));
    }
  });

  test("a shape's data is copied", () => {
    const world = new World({ capacity: 2 });
    const points = Float32Array.from([...vec(-1), ...vec(1)]);
    const halfExtents = vec(1, 1, 1);
    const [segment, cube] = [
      world.createShape({ type: 'hull', points }),
      world.createShape({ type: 'box', halfExtents }),
    ];
    points.fill(100);
    halfExtents.fill(100);
    assertNear(world.distance(segment, {}, cube, { position: vec(5) }).distance, 3, 0.002);
  });

  test('a shape in use cannot be destroyed, as the shape column now stands', () => {
    const { world, unit, addAt } = rowOfBalls(dimension);
    const cube = world.createShape(box(0.5));
    addAt(0, { flags: DISABLED });
    assertRefused(() => world.destroyShape(unit), new RegExp(`\\b${unit}\\b`));
    world.bodies.shape[0] = cube;
    assertRefused(() => world.destroyShape(cube));
    world.destroyShape(unit);
    world.bodies.flags[0] = 0;
    world.add(cube);
    assert.equal(touchingIn(world), '0-1');
    world.remove(0);
    world.remove(1);
    world.destroyShape(cube);
    assert.equal(world.collide().endedCount, 1);
  });

  test("a capsule stands along Y, and its halfHeight is the inner segment's", () => {
    const capsule = { type: 'capsule', radius: 0.5, halfHeight: 2 };
    assertNear(
      [vec(0, 5), vec(5, 2)].map((point) => distanceTo(capsule, point)),
      [2.5, 4.5],
      1e-4,
    );
  });

  test('a positive rotation turns X toward Y, and scale applies about the local origin', () => {
    const dot = { type: 'hull', points: vec(1) };
    assertNear(distanceTo(dot, vec(10, 4), { position: vec(10), rotation: turn(dim, Math.PI / 2), scale: 3 }), 1, 1e-4);
  });

  if (dim === 3) {
    test("a cone's apex is at +halfHeight", () => {
      const cone = { type: 'cone', radius: 1, halfHeight: 2 };
      assertNear(
        [
          [0, 3, 0],
          [0.9, -3, 0],
          [2, -2, 0],
        ].map((point) => distanceTo(cone, point)),
        [1, 1, 1],
        1e-4,
      );
    });

    test('cylinders and cones are truly round', () => {
      for (const type of ['cylinder', 'cone']) {
        for (let angle = 0; angle < 7; angle += 0.43) {
          assertNear(
            distanceTo({ type, radius: 1, halfHeight: 1 }, [3 * Math.cos(angle), -1, 3 * Math.sin(angle)]),
            2,
            1e-5,
          );
        }
      }
    });
  }

  test('contact and distance need no bodies, and every part of a pose is optional', () => {
    const { world, unit } = rowOfBalls(dimension);
    const near = world.contact(unit, {}, unit, { position: vec(0.75) });
    const far = world.distance(unit, { scale: 2 }, unit, { position: vec(0, 4) });
    assert.equal(world.contact(unit, {}, unit, { position: vec(2) }), null);
    assert.equal(world.distance(unit, {}, unit, { position: vec(0.25) }).distance, 0);
    assertNear([...near.normal, near.depth], [...vec(1), 0.25], 1e-6);
    assert.equal(near.points.length, 1);
    assertNear([...near.points[0].point, near.points[0].depth], [...vec(0.375), 0.25], 1e-6);
    assertNear([far.distance, ...far.pointA, ...far.pointB], [2.5, ...vec(0, 1), ...vec(0, 3.5)], 1e-6);
  });
});
