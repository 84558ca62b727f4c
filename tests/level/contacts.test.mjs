import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { beganOf, endedOf, readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { BLOCKS, gridOf, meshOf } from '../support/levels.mjs';
import { makeRandom } from '../support/random.mjs';
import { times, turn } from '../support/vector.mjs';

inBothDimensions(({ World, STATIC, SENSOR, dim, vec, ball, box }) => {
  const TOP = 8;
  const up = vec(0, 1);
  const capsule = { type: 'capsule', radius: 0.25, halfHeight: 0.25 };
  const riders = [
    ball(0.5),
    box(0.5),
    capsule,
    ...(dim === 3 ? [{ type: 'cylinder', radius: 0.5, halfHeight: 0.5 }] : []),
  ];

  function worldWith(level, rider, options, init) {
    const world = new World(options);
    world.add(world.createShape(level), { flags: STATIC, friction: 0 });
    world.add(world.createShape(rider), init);
    const at = (position) => {
      world.bodies.position.set(position, dim);
      return readManifolds(world.collide(), dim);
    };
    return { world, at };
  }

  /** The outline through these (x, y) points; in 3D, drawn out along Z. */
  function profile(...points) {
    if (dim === 2) return { type: 'chain', points: points.flat() };
    const strip = (a, b) => [
      [
        [...a, -1e3],
        [...b, -1e3],
        [...b, 1e3],
      ],
      [
        [...a, -1e3],
        [...b, 1e3],
        [...a, 1e3],
      ],
    ];
    return meshOf(points.slice(1).flatMap((point, i) => strip(points[i], point)));
  }

  for (const [kind, make] of Object.entries(BLOCKS[dim])) {
    const level = make(makeRandom(4), TOP);

    test(`sliding over a ${kind} gives one upright manifold, one begin and one end`, () => {
      for (const rider of riders) {
        const { world, at } = worldWith(level, rider);
        let begins = 0;
        for (let step = 0; step <= 320; step++) {
          const manifolds = at(vec(1.5 + step / 64, TOP + 0.49, 2 + step / 128));
          assert.equal(manifolds.length, 1);
          assertNear(manifolds[0].normal, up, 1e-6);
          assertNear(manifolds[0].depth, 0.01, 1e-5);
          begins += manifolds[0].began;
        }
        assert.equal(begins, 1);
        world.bodies.position[dim + 1] += 1;
        assert.deepEqual(endedOf(world.collide()), [[0, 1]]);
      }
    });

    test(`in step, a frictionless body crosses a ${kind} without a bump`, () => {
      for (const rider of riders) {
        const init = { position: vec(1, TOP + 0.5, 2), velocity: vec(3, 0, 1) };
        const { world } = worldWith(level, rider, { gravity: vec(0, -10) }, init);
        for (let frame = 0; frame < 120; frame++) {
          for (const { normal } of readManifolds(world.step(1 / 60), dim)) assertNear(normal, up, 1e-5);
          assertNear(world.bodies.position[dim + 1], TOP + 0.5, 0.01, 'height');
        }
        assertNear(world.bodies.velocity.subarray(dim, 2 * dim), vec(3, 0, 1), 0.01, 'velocity');
      }
    });

    test(`a box on a ${kind} keeps its corners and their ids from part to part`, () => {
      const { at } = worldWith(level, box(0.5));
      const cornersAt = (x) =>
        at(vec(x, TOP + 0.49, 3))[0]
          .points.map(({ id, point }) => [id, Math.round(2 * (point[0] - x))])
          .sort();
      const first = cornersAt(2);
      assert.equal(first.length, 2 * dim - 2);
      for (let x = 2; x < 6; x += 1 / 16) assert.deepEqual(cornersAt(x), first);
    });

    test(`a box half over the rim of a ${kind} stands on the half that is left`, () => {
      const [{ normal, points }] = worldWith(level, box(0.5)).at(vec(TOP - 0.1, TOP + 0.49, 3.3));
      assertNear(normal, up, 1e-6);
      const xs = points.map(({ point }) => point[0]).sort();
      assertNear(xs, dim === 3 ? [7.4, 7.4, 8, 8] : [7.4, 8], 1e-3);
    });

    test(`a sensor meets a ${kind} by overlap alone, and other bodies within the margin`, () => {
      const solid = worldWith(level, ball(0.5), { margin: 0.2 });
      assertNear(solid.at(vec(3, TOP + 0.6, 3))[0].depth, -0.1, 1e-5);
      assert.deepEqual(solid.at(vec(3, TOP + 0.75, 3)), []);
      const sensor = worldWith(level, ball(0.5), { margin: 0.2 }, { flags: SENSOR });
      assert.deepEqual(sensor.at(vec(3, TOP + 0.6, 3)), []);
      const [{ normal, depth, points }] = sensor.at(vec(3, TOP + 0.4, 3));
      assertNear(
        [...normal, depth, points.length],
        times(dim + 2, () => 0),
        0,
      );
    });

    test(`contact and distance take a ${kind} on either side, and scaled`, () => {
      const world = new World();
      const [a, b] = [level, ball(0.5)].map((shape) => world.createShape(shape));
      const resting = { position: vec(5, 2 * TOP + 0.4, 5) };
      assertNear(world.contact(a, { scale: 2 }, b, resting).normal, up, 1e-6);
      assertNear(world.contact(b, resting, a, { scale: 2 }).normal, vec(0, -1), 1e-6);
      const { distance, pointA, pointB } = world.distance(b, { position: vec(TOP + 30, TOP + 40, 5) }, a, {});
      assertNear([distance, ...pointA, ...pointB], [49.5, ...vec(37.7, 47.6, 5), ...vec(TOP, TOP, 5)], 1e-3);
      assert.equal(world.distance(a, { scale: 2 }, b, resting).distance, 0);
    });

    test(`a ${kind} never pairs with other level geometry`, () => {
      for (const other of Object.values(BLOCKS[dim])) {
        const { world, at } = worldWith(level, other(makeRandom(1), TOP));
        assert.deepEqual(at(vec(1, 1, 1)), []);
        const [a, b] = world.bodies.shape;
        assert.equal(world.contact(a, {}, b, {}), null);
        assertRefused(() => world.distance(a, {}, b, {}), /shapeB/);
      }
    });
  }

  test('a surface is hollow and has two sides', () => {
    const { at } = worldWith(Object.values(BLOCKS[dim])[0](makeRandom(2), TOP), ball(0.5));
    assert.deepEqual(at(vec(4, 4, 4)), []);
    assertNear(at(vec(4, TOP - 0.4, 4))[0].normal, vec(0, -1), 1e-6);
  });

  test('a grid is solid: a body wholly within is led out', () => {
    for (const rider of riders) {
      const { at } = worldWith(
        gridOf(dim, 40, 40, 1, () => 40),
        rider,
      );
      const manifolds = at(vec(20, 35, 20));
      assert.equal(manifolds.length, 1);
      assertNear([...manifolds[0].normal, manifolds[0].depth], [...up, 5.5], 1e-4);
      assertNear(at(vec(2, 20, 20))[0].normal, dim === 3 ? up : [-1, 0], 1e-6, 'near the side');
    }
  });

  test('a corner gives a manifold for each of its faces, sorted by part, with one begin', () => {
    for (const rider of riders.slice(0, 2)) {
      const { world, at } = worldWith(profile([0, 5], [0, 0], [5, 0]), rider, {}, { position: vec(0.48, 0.49) });
      assert.deepEqual(beganOf(world.collide()), [[0, 1]]);
      const [wall, floor, ...more] = at(vec(0.48, 0.49));
      assertNear([...wall.normal, wall.depth, ...floor.normal, floor.depth], [...vec(1), 0.02, ...up, 0.01], 1e-5);
      assert.ok(wall.partA < floor.partA && more.length === 0);
    }
  });

  test('faces a degree apart give one manifold, named for the deeper', () => {
    const { at } = worldWith(profile([-5, 0], [0, 0], [5, 0.1]), box(0.5));
    const manifolds = at(vec(0, 0.499));
    assert.equal(manifolds.length, 1);
    assert.ok(manifolds[0].partA >= dim - 1);
    assertNear(manifolds[0].depth, 0.011, 1e-4);
    assert.equal(manifolds[0].points.length, 2 * dim - 2);
  });

  test('a ball rolls off a ridge along its true normal', () => {
    const [{ normal, depth }] = worldWith(profile([-5, -5], [0, 0], [5, -5]), ball(1)).at(vec(0.27, 0.36));
    assertNear([...normal, depth], [...vec(0.6, 0.8), 0.55], 1e-3);
  });

  test('a small body on a sloping floor two kilometres wide is as exact as on a small one', () => {
    const slope = Math.atan(0.75);
    for (const rider of [ball(0.01), box(0.01)]) {
      const { at } = worldWith(profile([-1000, -750], [1000, 750]), rider, {}, { rotation: turn(dim, slope) });
      const [{ normal, depth }] = at(vec(-0.6 * 0.009, 0.8 * 0.009, 0.5));
      assertNear([...normal, depth], [...vec(-0.6, 0.8), 0.001], 1e-6);
    }
  });

  test('a body over more parts than maxPairs allows is refused, and the world goes on', () => {
    const level = gridOf(dim, 300, 300, 1, () => 300);
    const { at } = worldWith(level, box(200, 400, 200), { maxPairs: 100 });
    assert.equal(assertRefused(() => at(vec(150, 300, 150))).code, 'TOO_MANY_PAIRS');
    assert.equal(at(vec(-195, 699.9, -195)).length, 1);
    const roomy = worldWith(level, box(200, 400, 200)).at(vec(150, 699.9, 150));
    assertNear([roomy.length, ...roomy[0].normal], [1, ...up], 1e-6);
  });

  test('bodies dropped on uneven ground come to rest above it', () => {
    const height = (x, z) => 2 + 0.4 * Math.sin(x) * Math.cos(dim === 3 ? z : 0);
    const ground =
      dim === 3 ? gridOf(3, 33, 33, 1, (z, x) => height(x, z)) : profile(...times(33, (x) => [x, height(x)]));
    const world = new World({ gravity: vec(0, -10) });
    world.add(world.createShape(ground), { flags: STATIC });
    const slots = times(8, (i) =>
      world.add(world.createShape(box(0.5, 0.3, 0.7)), { position: vec(4 + 3.1 * i, 3.5, 5 + 2.3 * i) }),
    );
    for (let frame = 0; frame < 400; frame++) world.step(1 / 60);
    for (const slot of slots) {
      const [x, y, z] = world.bodies.position.subarray(dim * slot);
      assertNear(y - height(x, z), 0.35, 0.2, 'height above the ground');
      assertNear(world.bodies.velocity.subarray(dim * slot, dim * (slot + 1)), vec(0), 0.02, 'velocity');
    }
  });
});
