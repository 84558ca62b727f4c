import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { poseOf, readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { BLOCKS } from '../support/levels.mjs';
import { between, integer, makeRandom, pick, randomDirection, randomRotation } from '../support/random.mjs';
import { truthOf } from '../support/reference.mjs';
import { KINDS, randomShape } from '../support/shapes.mjs';
import { add, compose, dot, rotate, scaled, times } from '../support/vector.mjs';

inBothDimensions(({ World, STATIC, dim, vec, ball, box }) => {
  const createCompound = (world, children) =>
    world.createShape({
      type: 'compound',
      children: children.map((child) => ({ ...child, shape: world.createShape(child.shape) })),
    });

  const table = [
    { shape: box(1, 0.1, 1), position: vec(0, 1) },
    ...times(2 * dim - 2, (i) => ({
      shape: box(0.1, 0.5, 0.1),
      position: vec(i & 1 ? 0.9 : -0.9, 0.5, i & 2 ? 0.9 : -0.9),
    })),
  ];

  test('two compounds touch, and are apart, as their children are', () => {
    const random = makeRandom(dim);
    const randomPose = (reach) => ({
      position: scaled(randomDirection(random, dim), reach * random()),
      rotation: randomRotation(random, dim),
    });
    let touching = 0;
    for (let round = 0; round < 150; round++) {
      const world = new World({ capacity: 2 });
      const bodies = times(2, () => {
        const pose = { ...randomPose(2), scale: between(random, 0.5, 2) };
        const children = times(integer(random, 1, 4), () => ({
          shape: randomShape(random, dim, pick(random, KINDS[dim])),
          ...randomPose(1),
        }));
        const id = createCompound(world, children);
        world.add(id, poseOf(pose));
        const placed = children.map(({ shape, position, rotation }) => ({
          shape,
          position: add(pose.position, rotate(pose.rotation, scaled(position, pose.scale))),
          rotation: compose(pose.rotation, rotation),
          scale: pose.scale,
        }));
        return { id, pose, placed };
      });
      const [first, second] = bodies;
      const depths = first.placed.map((a) => second.placed.map((b) => truthOf({ dim, a, b }).depth));
      const deepest = Math.max(...depths.flat());
      const manifolds = readManifolds(world.collide(), dim);
      assertNear(world.distance(first.id, first.pose, second.id, second.pose).distance, Math.max(0, -deepest), 0.003);
      assertNear(Math.max(0, ...manifolds.map(({ depth }) => depth)), Math.max(0, deepest), 0.003);
      manifolds.forEach(({ partA, partB, depth, normal }, i) => {
        assertNear(depth, depths[partA][partB], 0.003);
        for (const earlier of manifolds.slice(0, i)) {
          assert.ok(earlier.partA < partA || (earlier.partA === partA && earlier.partB < partB));
          assert.ok(dot(earlier.normal, normal) < 0.999);
        }
      });
      touching += manifolds.length > 1;
      world.dispose();
    }
    assert.ok(touching > 10, `only ${touching} pairs had several manifolds`);
  });

  const floors = { ...BLOCKS[dim], box: () => box(8) };
  for (const [kind, make] of Object.entries(floors)) {
    test(`a table stands on a ${kind} with one manifold that spans its legs`, () => {
      const world = new World({ gravity: vec(0, -10) });
      world.add(createCompound(world, table), { position: vec(4, 7.999, 4) });
      world.add(world.createShape(make(makeRandom(3), 8)), { flags: STATIC });
      const [{ normal, partA, points }, ...more] = readManifolds(world.collide(), dim);
      assertNear(normal, vec(0, -1), 1e-6);
      assert.ok(partA > 0 && more.length === 0);
      assert.equal(new Set(points.map(({ point }) => point.map((x) => x > 4).join())).size, 2 * dim - 2);
      assert.equal(new Set(points.map(({ id }) => id)).size, points.length);
      for (let frame = 0; frame < 120; frame++) world.step(1 / 60);
      assertNear(world.bodies.position.subarray(0, dim), vec(4, 8, 4), 0.01);
    });
  }

  test('children keep their precision far from the origin', () => {
    const world = new World();
    const pair = createCompound(world, [{ shape: ball(0.001), position: vec(0.0004) }]);
    const far = vec(8192, 8192, 8192);
    const { depth } = world.contact(pair, { position: far }, world.createShape(ball(0.001)), { position: far });
    assertNear(depth, 0.0016, 2e-6);
  });

  test('a compound keeps its children from being destroyed', () => {
    const world = new World();
    const child = world.createShape(ball(1));
    const compounds = times(2, () =>
      world.createShape({ type: 'compound', children: [{ shape: child }, { shape: child }] }),
    );
    for (const compound of compounds) {
      assert.equal(assertRefused(() => world.destroyShape(child), /compound/).code, 'SHAPE_IN_USE');
      world.destroyShape(compound);
    }
    world.destroyShape(child);
  });

  test('a bad child is named, and holds nothing back', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    const nested = createCompound(world, table);
    const refuse = (child, pattern) =>
      assertRefused(() => world.createShape({ type: 'compound', children: [{ shape }, child] }), pattern);
    refuse({ shape: 999 }, /children\[1\]\.shape is 999/);
    refuse({ shape: nested }, /children\[1\]\.shape.*convex/);
    refuse({ shape, position: vec(Number.NaN) }, /children\[1\]\.position\[0\]/);
    refuse({ shape, rotation: [0, 0, 0, 0] }, /children\[1\]\.rotation/);
    refuse({ shape, scale: 2 }, /children\[1\].*scale/);
    refuse(null, /children\[1\]/);
    assertRefused(() => world.createShape({ type: 'compound', children: [] }), /children/);
    world.destroyShape(shape);
  });
});
