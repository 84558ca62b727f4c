import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { makeRandom } from '../support/random.mjs';
import { times, turn } from '../support/vector.mjs';
import { buildTower, towerNames } from './towers.mjs';

const FLAT = /rough|slope|line|polygon/;

inBothDimensions(({ World, STATIC, SENSOR, FAST, dim, vec, ball, box }) => {
  const plank = { ...box(2, 0.1, 2), oneWay: vec(0, 1) };

  /** A body in slot 0, and a way to put it somewhere and count its manifolds. */
  function stage(shape, init) {
    const world = new World({ capacity: 128 });
    world.add(world.createShape(shape), init);
    const put = (description, more) => world.add(world.createShape(description), { flags: STATIC, ...more });
    const at = (...position) => {
      world.bodies.position.set(vec(...position));
      return world.collide().count;
    };
    return { world, put, at };
  }

  test('a sensor says nothing of a body that leaves it by its solid side, even as they just touch', () => {
    const { put, at } = stage(box(0.5));
    put({ ...box(2, 0.25, 2), oneWay: vec(0, 1) }, { flags: STATIC | SENSOR });
    for (let y = -1; y <= 1; y += 0.125) assert.equal(at(0, y), 0, `at ${y}`);
    assert.equal(at(0, 0.7), 1);
  });

  for (const name of towerNames(dim).filter((one) => !FLAT.test(one))) {
    test(`collide reports nothing on the way up through ${name}, and the top on the way down`, () => {
      for (const shape of [box(0.4), ball(0.4)]) {
        for (const flags of [0, SENSOR, FAST]) {
          const { world, at } = stage(shape, { flags });
          buildTower(world, dim, name, makeRandom(1), (position) => ({ position, flags: STATIC }));
          for (let y = 1; y < 3.39; y += 0.007) assert.equal(at(8.5, y), 0, `rising, at ${y}`);
          // To another body, or to a sweep, what is all but through is on top.
          const height = name === 'boxes side by side' || flags === FAST ? 3.2 : 3.37;
          for (let x = 8.4; x < 11; x += 0.09) assert.equal(at(x, height), 0, `across the seams, at ${x}`);
          for (const y of [3.3, 3.38, 3.41]) assert.equal(at(11, y), 0, `at ${y}`);
          assert.ok(at(11, 3.3) > 0);
          if (flags === SENSOR) continue;
          assertNear([...world.collide().normal.subarray(0, dim)], vec(0, -1), 0.001);
          assertNear(world.collide().depth[0], 0.1, 0.001);
        }
      }
    });
  }

  test('a pair that met on the solid side stays solid however deep it gets', () => {
    const { put, at } = stage(box(0.5));
    put(plank);
    for (let y = 0.59; y > -0.55; y -= 0.05) assert.equal(at(0, y), 1, `at ${y}`);
    assert.equal(at(0, -0.7), 0);
    assert.equal(at(0, -0.5), 0);
  });

  test('what comes from the side passes', () => {
    for (const shape of [box(0.5), ball(0.5)]) {
      for (const y of [-0.4, 0, 0.3]) {
        const { put, at } = stage(shape);
        put(plank);
        for (let x = -3; x < 3; x += 0.03) assert.equal(at(x, y), 0, `at ${x}, ${y}`);
      }
    }
  });

  test('the direction turns with the body, with a child, and in a mirror', () => {
    const over = turn(dim, Math.PI);
    for (const spell of [
      (put) => put(plank, { rotation: over }),
      (put, shape) => put({ type: 'compound', children: [{ shape, rotation: over }] }),
      (put, shape) => put({ type: 'scaled', shape, scale: vec(2, -1, 1) }),
    ]) {
      const { world, put, at } = stage(box(0.5));
      spell(put, world.createShape(plank));
      assert.deepEqual([at(0, 0.55), at(0, -2), at(0, -0.55)], [0, 0, 1]);
    }
  });

  test("a compound's other children stay solid from all sides", () => {
    const { world, put, at } = stage(box(0.5));
    const children = [plank, box(2, 0.1, 2)].map((one, i) => ({ shape: world.createShape(one), position: vec(4 * i) }));
    put({ type: 'compound', children });
    assert.equal(at(2, -0.55), 1);
    assert.equal(world.collide().partB[0], 1);
  });

  test('a compound that jumps short does not hang by its head', () => {
    for (const plunge of [0, -60]) {
      const world = new World({ gravity: vec(0, -10) });
      const shape = world.createShape(ball(0.3));
      const children = [-0.5, 0, 0.5].map((y) => ({ shape, position: vec(0, y) }));
      world.add(world.createShape({ type: 'compound', children }), { position: vec(0, -1), velocity: vec(0, 5) });
      world.add(world.createShape(plank), { flags: STATIC });
      for (let frame = 0; frame < 90; frame++) {
        if (frame === 30) world.bodies.velocity[1] = plunge;
        assert.equal(world.step(1 / 60).count, 0, `in frame ${frame}`);
      }
    }
  });

  test('a one-way body that moves is solid to the level on its solid side alone', () => {
    const { world, put, at } = stage(plank);
    const positions = [-9, 0, -9, 9, 0, -9, 0, 0, 9];
    put(dim === 3 ? { type: 'mesh', positions } : { type: 'chain', points: [-9, 0, 9, 0] });
    assert.deepEqual([at(0, 0.09), at(0, -1), at(0, -0.09)], [0, 0, 1]);
    assertNear(world.collide().depth[0], 0.01, 0.001);
  });

  test('a passage is remembered through still frames, and forgotten with its body or the caches', () => {
    for (const forget of [
      (world) => world.resetCaches(),
      (world) => world.remove(0) ?? world.add(1, { position: vec(0, 0.5) }),
    ]) {
      const { world, put, at } = stage(box(0.5));
      put(plank);
      assert.deepEqual([at(0, -0.5), at(0, 0.5), at(0, 0.5), world.step(0).count, at(0, 0.5)], [0, 0, 0, 0, 0]);
      forget(world);
      assert.equal(at(0, 0.5), 1);
    }
  });

  test('a FAST body is swept against the solid side alone', () => {
    const { world, put, at } = stage(ball(0.05), { flags: FAST });
    put(plank);
    assert.deepEqual([at(0, -10), at(0, 10), at(0, -10), at(0, 0.12)], [0, 0, 1, 0]);
    assert.equal(world.collide().count, 0);
  });

  test('a stack sleeps on a one-way platform, and a lift carries it up through another', () => {
    const world = new World({ gravity: vec(0, -10) });
    const [platform, crate] = [plank, box(0.3)].map((one) => world.createShape(one));
    const lift = world.add(platform, { inverseMass: 0 });
    world.add(platform, { position: vec(0, 3), flags: STATIC });
    const stack = times(3, (i) => world.add(crate, { position: vec(0, 0.4 + 0.6 * i) }));
    const heights = () => stack.map((slot) => world.bodies.position[dim * slot + 1]);
    const run = (speed, steps) => {
      world.bodies.velocity[dim * lift + 1] = speed;
      times(steps, () => world.step(1 / 60));
    };
    run(0, 120);
    assert.equal(world.stats.awake, 0);
    assertNear(heights(), [0.4, 1, 1.6], 0.01);
    run(1, 240);
    assertNear(heights(), [4.4, 5, 5.6], 0.02);
    run(-1, 240);
    assertNear(heights(), [3.4, 4, 4.6], 0.01);
  });

  test('bouncing and tumbling bodies stay on top', () => {
    for (const name of towerNames(dim)) {
      const world = new World({ capacity: 160, gravity: vec(0, -10) });
      const random = makeRandom(2);
      buildTower(world, dim, name, random, (position) => ({ position, flags: STATIC, restitution: 1 }));
      const shapes = [ball(0.2), box(0.25, 0.15), { type: 'capsule', radius: 0.1, halfHeight: 0.3 }];
      const props = times(12, (i) =>
        world.add(world.createShape(shapes[i % 3]), {
          position: vec(6 + i, 14),
          rotation: turn(dim, 7 * random()),
          velocity: vec(0, -15 * random()),
          restitution: 0.6 * random(),
        }),
      );
      for (let frame = 0; frame < 200; frame++) {
        world.step(1 / 60);
        for (const slot of props) {
          const [x, y, z = 0] = world.bodies.position.subarray(dim * slot, dim * slot + dim);
          assert.ok(y > 11.5 || Math.abs(x - 12) > 11.5 || Math.abs(z) > 3.5, `${name}: ${slot} is at ${x}, ${y}`);
        }
      }
    }
  });

  test('a direction that is none is refused, and no shape is made', () => {
    const world = new World();
    for (const oneWay of [vec(0), vec(NaN, 1), [1], true, null])
      assertRefused(() => world.createShape({ ...box(1), oneWay }), /oneWay/);
    assert.equal(world.createShape({ ...box(1), oneWay: { x: 0, y: 1e-30, ...(dim === 3 && { z: 0 }) } }), 1);
  });

  if (dim === 3) return;

  test('a tile may be part solid and part one-way, and its direction flips with it', () => {
    const { world, put, at } = stage(box(0.1));
    const shelf = world.createShape({ type: 'chain', points: [0, 0.5, 1, 0.5], oneWay: [0, 1] });
    const post = world.createShape({ type: 'hull', points: [0, 0, 0.1, 0, 0.1, 1, 0, 1] });
    const tileShapes = { 1: [{ shape: shelf }, { shape: post }] };
    put({ type: 'tilemap', tiles: [1, 1 + 2 ** 30], rows: 1, columns: 2, tileSize: 1, tileShapes });
    assert.deepEqual([at(0.5, 0.45), at(0.5, 0.8), at(0.5, 0.55), at(0.15, 0.2)], [0, 0, 1, 1]);
    assert.deepEqual([at(1.5, 0.55), at(1.5, 0.2), at(1.5, 0.45)], [0, 0, 1]);
  });

  test('nothing lands on the seams inside a one-way polygon or block of tiles', () => {
    const points = [0, 0, 4, 0, 3, 1, 4, 2, 3, 3, 4, 4, 0, 4, 1, 3, 0, 2, 1, 1];
    const tiles = { type: 'tilemap', tiles: new Uint8Array(16).fill(1), rows: 4, columns: 4, tileSize: 1 };
    for (const description of [{ type: 'polygon', points }, tiles]) {
      const { world, put, at } = stage(box(0.1));
      put({ ...description, oneWay: [0, 1] });
      for (let y = -1; y < 3.8; y += 0.04) assert.equal(at(2.1, y), 0, `rising, at ${y}`);
      for (let y = 3.8; y > -1; y -= 0.04) assert.equal(at(2.1, y), 0, `falling, at ${y}`);
      assert.equal(world.raycast([2.1, 3.8], [0, -1], { ignore: 0 }), null);
      assert.equal(world.shapeCast(1, { position: [2.1, 3.8] }, [0, -4], { ignore: 0 }), null);
      at(2.1, 3.8);
      at(2.1, -1);
      world.moveAndSlide(0, [0, 4.6]);
      for (let i = 0; i < 100; i++) assert.ok(!world.moveAndSlide(0, [0, -0.05]).grounded);
    }
  });
});
