import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { beganOf, endedOf, pairsOf } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom, randomDirection, randomRotation } from '../support/random.mjs';
import { scaled, times } from '../support/vector.mjs';
import { profile, seamedFloors } from './fixture.mjs';

inBothDimensions((kit) => {
  const { World, dim, vec, ball, box, STATIC, SENSOR, DISABLED, FAST } = kit;
  const WALLS = {
    box: box(0.01, 5, 5),
    facets: profile(dim, [
      [-0.01, -5],
      [-0.01, 1],
      [-0.01, 5],
    ]),
  };

  /** A bullet of radius 0.1 in slot 0, ten before a wall in slot 1. */
  function range({ wall = WALLS.box, wallFlags = STATIC, bullet, ...options } = {}) {
    const world = new World({ capacity: 8, ...options });
    world.add(world.createShape(ball(0.1)), { position: vec(-10, 2, 0.5), flags: FAST, ...bullet });
    world.add(world.createShape(wall), { flags: wallFlags, restitution: 1 });
    const fly = (x) => {
      world.bodies.position[0] = x;
      return world.collide();
    };
    return { world, fly };
  }

  for (const [name, wall] of Object.entries(WALLS)) {
    test(`a bullet hits a thin wall (${name}) at its first touch, and only once`, () => {
      const { world, fly } = range({ wall });
      world.collide();
      const contacts = fly(10);
      assert.deepEqual([pairsOf(contacts), beganOf(contacts)], [[[0, 1]], [[0, 1]]]);
      assertNear(contacts.time[0], 9.89 / 20, 1e-6);
      assertNear([contacts.depth[0], contacts.pointDepth[0]], [0, 0], 0);
      assertNear(contacts.normal.subarray(0, dim), vec(1, 0, 0), 1e-5);
      assertNear(contacts.point.subarray(0, dim), vec(-0.01, 2, 0.5), 1e-4);
      const after = world.collide();
      assert.deepEqual([after.count, endedOf(after)], [0, [[0, 1]]]);
    });

    test(`in step a bullet stops at a thin wall (${name}), with its event, and then bounces`, () => {
      const { world } = range({ wall, bullet: { velocity: vec(1200, 0, 0), restitution: 1 } });
      const contacts = world.step(1 / 60);
      assert.deepEqual(beganOf(contacts), [[0, 1]]);
      assertNear([contacts.time[0], contacts.depth[0], world.bodies.position[0]], [9.89 / 20, 0, -0.11], 2e-4);
      assert.deepEqual(beganOf(world.step(1 / 60)), []);
      assertNear(world.bodies.velocity[0], -1200, 12);
      world.step(1 / 60);
      assert.ok(world.bodies.position[0] < -10);
    });
  }

  test('a hit that ends inside the wall is still the first touch, and resolve bounces it', () => {
    const { world, fly } = range({ bullet: { velocity: vec(5, 0, 0), restitution: 1 } });
    world.collide();
    const contacts = fly(0.05);
    assertNear([contacts.count, contacts.time[0], contacts.normal[0]], [1, 9.89 / 10.05, 1], 1e-6);
    world.resolve();
    assertNear(world.bodies.velocity[0], -5, 1e-5);
    // Nothing has moved, so the pair is now as it lies.
    assertNear([world.collide().time[0], contacts.depth[0], contacts.began[0]], [1, 0.06, 0], 1e-5);
  });

  test('a pair that touches at the start is tested at the end pose', () => {
    const { world, fly } = range({ bullet: { position: vec(-0.05, 2, 0) } });
    assert.equal(world.collide().count, 1);
    assertNear([fly(-0.07).time[0], world.collide().depth[0]], [1, 0.04], 1e-5);
    assert.equal(fly(10).count, 0);
  });

  test('a sensor is hit with no geometry, in collide and in step, which it does not stop', () => {
    const { world, fly } = range({ wallFlags: STATIC | SENSOR, bullet: { velocity: vec(-1200, 0, 0) } });
    world.collide();
    const summary = (c) => [c.count, c.pointCount[0], c.normal[0], c.time[0]];
    assertNear(summary(fly(10)), [1, 0, 0, 9.89 / 20], 1e-6);
    assertNear(summary(world.step(1 / 60)), [1, 0, 0, 9.89 / 20], 1e-5);
    assertNear(world.bodies.position[0], -10, 1e-4);
    assert.equal(world.collide().count, 0);
  });

  test('collide reports every wall on the way; step only what comes up to the first', () => {
    const { world, fly } = range({ bullet: { velocity: vec(-1200, 0, 0) } });
    const shape = world.bodies.shape[1];
    world.add(shape, { position: vec(5), flags: STATIC | SENSOR });
    world.add(shape, { position: vec(-5), flags: STATIC | SENSOR });
    world.add(shape, { position: vec(-7), flags: STATIC });
    world.add(shape, { position: vec(7), flags: STATIC, layer: 2, mask: 2 });
    world.collide();
    assert.deepEqual(
      pairsOf(fly(10)).map(([, b]) => b),
      [1, 2, 3, 4],
    );
    assert.deepEqual(
      pairsOf(world.step(1 / 60)).map(([, b]) => b),
      [1, 2],
    );
  });

  test('two bullets hit only if they are at the crossing at the same time', () => {
    for (const [lead, count] of [
      [0, 1],
      [3, 0],
    ]) {
      for (const call of ['collide', 'step']) {
        const world = new World();
        const shape = world.createShape(ball(0.5));
        world.add(shape, { position: vec(-10, 0), velocity: vec(1200, 0), flags: FAST });
        world.add(shape, { position: vec(0, lead - 10), velocity: vec(0, 1200), flags: FAST });
        world.collide();
        if (call === 'collide') world.bodies.position.set([...vec(10, 0), ...vec(0, lead + 10)]);
        const contacts = call === 'step' ? world.step(1 / 60) : world.collide();
        assert.equal(contacts.count, count);
        if (count) assertNear([contacts.time[0], contacts.normal[0]], [(10 - Math.SQRT1_2) / 20, Math.SQRT1_2], 1e-4);
      }
    }
  });

  test('adding, enabling, teleporting and resetting the caches each cancel the next sweep alone', () => {
    const cancels = {
      add: () => {},
      refill: (world) => {
        const shape = world.bodies.shape[0];
        world.collide();
        world.remove(0);
        world.add(shape, { position: vec(-10, 2, 0), flags: FAST });
      },
      enable: (world) => {
        world.collide();
        world.bodies.flags[0] |= DISABLED;
        world.collide();
        world.bodies.flags[0] = FAST;
      },
      teleport: (world) => world.collide() && world.teleport(0),
      reset: (world) => world.collide() && world.resetCaches(),
    };
    for (const [name, cancel] of Object.entries(cancels)) {
      const { world, fly } = range();
      cancel(world);
      assert.deepEqual([fly(10).count, fly(-10).count], [0, 1], name);
    }
  });

  test('the sweep starts at the last call that succeeded, whatever came between', () => {
    const { world, fly } = range({ bullet: { flags: 0 } });
    world.collide();
    world.bodies.flags[0] = FAST;
    world.bodies.position[0] = 5;
    world.sync();
    world.candidates();
    assertRefused(() => fly(NaN), /position/);
    assertNear(fly(10).time[0], 9.89 / 20, 1e-6);
  });

  test('a margin does not hide a hit', () => {
    const { world, fly } = range({ margin: 1, bullet: { position: vec(-0.61, 2, 0) } });
    assert.equal(world.collide().count, 1);
    assertNear(fly(9.39).time[0], 0.05, 1e-6);
  });

  test('in step a bullet that passes close by a body is not turned', () => {
    const { world } = range({ wall: ball(1), bullet: { position: vec(-5, -3.3, 0), velocity: vec(600, 600, 0) } });
    assert.equal(world.step(1 / 60).count, 0);
    assertNear(world.bodies.position.subarray(0, dim), vec(5, 6.7, 0), 1e-4);
  });

  for (const [name, addFloor] of seamedFloors(kit)) {
    test(`in step a fast box keeps its speed over the seams of a floor (${name})`, () => {
      const world = new World({ gravity: vec(0, -10, 0) });
      const init = { position: vec(-14, 0.25, 0.3), flags: FAST, friction: 0 };
      const slider = world.add(world.createShape(box(0.25)), init);
      addFloor(world);
      for (let i = 0; i < 20; i++) world.step(1 / 60);
      world.bodies.velocity[0] = 45;
      for (let i = 0; i < 32; i++) world.step(1 / 60);
      assertNear(world.bodies.position.subarray(slider, 2), [10, 0.25], 0.05);
    });
  }

  test('in step, tumbling bullets that bounce off each other never leave a room of thin walls', () => {
    const random = makeRandom(3);
    const world = new World({ gravity: vec(0, -10, 0) });
    const shapes = [ball(0.1), box(0.1, 0.05, 0.15), { type: 'capsule', radius: 0.05, halfHeight: 0.2 }];
    const ids = shapes.map((shape) => world.createShape(shape));
    for (let i = 0; i < 30; i++) {
      world.add(ids[i % 3], {
        position: times(dim, () => between(random, -2.5, 2.5)),
        rotation: randomRotation(random, dim),
        velocity: scaled(randomDirection(random, dim), between(random, 20, 2000)),
        restitution: 0.9,
        flags: FAST,
      });
    }
    for (let wall = 0; wall < 2 * dim; wall++) {
      const along = (here, elsewhere) => times(dim, (k) => (k === wall >> 1 ? here : elsewhere));
      const shape = world.createShape({ type: 'box', halfExtents: along(0.005, 3.1) });
      world.add(shape, { position: along(wall & 1 ? 3 : -3, 0), flags: STATIC, restitution: 1 });
    }
    let hits = 0;
    for (let frame = 0; frame < 600; frame++) {
      const contacts = world.step(1 / 60);
      hits += contacts.time.subarray(0, contacts.count).filter((time) => time < 1).length;
      const outside = world.bodies.position.subarray(0, 30 * dim).findIndex((x) => !(Math.abs(x) < 3));
      assert.equal(outside, -1, `frame ${frame}`);
    }
    assert.ok(hits > 300);
  });
});
