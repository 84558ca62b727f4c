// step against closed forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { between, makeRandom, randomDirection } from '../support/random.mjs';
import { add, dot, norm, rotate, scaled, subtract, times } from '../support/vector.mjs';
import { DT, G, withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, ground, aboutZ, tilt, STATIC, LOCK_ROTATION }) => {
  test('a body in flight follows the parabola, and keeps its spin', () => {
    const stage = space({ gravity: vec(0, -G) });
    stage.add(box(0.5), { velocity: vec(3, 4), angularVelocity: aboutZ(2) });
    stage.run(1);
    assertNear(stage.position(0), vec(3, 4 - G / 2), 1e-4);
    assertNear(stage.velocity(0), vec(3, 4 - G), 1e-4);
    assertNear(stage.row('rotation', 0), tilt(2), 1e-5);
    assert.equal(stage.spin(0), 2);
  });

  for (const [name, shape] of Object.entries({ ball, box })) {
    test(`a ${name} bounces to e² of its drop, in metres and pixels, and each bounce begins once`, () => {
      for (const [restitution, drop, unit] of [
        [0.3, 5, 1],
        [0.5, 2, 1],
        [0.8, 7.3, 1],
        [1, 3, 1],
        [0.7, 4, 100],
      ]) {
        const stage = ground({ restitution: 1 }, { unit });
        stage.add(shape(unit / 2), { position: vec(0, unit * (drop + 0.5)), restitution });
        const peaks = [];
        stage.run(6, ({ count, began }) => {
          if (count > 0 && began[0]) peaks.push(0);
          if (peaks.length > 0) peaks.push(Math.max(peaks.pop(), stage.position(1)[1] / unit - 0.5));
        });
        // A peak lies between two steps, up to g dt² / 8 above both.
        assertNear(peaks[0], restitution ** 2 * drop, 0.003 * drop, `the first peak at ${restitution}`);
        if (name === 'ball') assertNear(peaks[1], restitution ** 4 * drop, 0.003 * drop, 'the second peak');
      }
    });
  }

  test('a box that lands flat stays where it lands', () => {
    for (const drop of [0.1, 1, 2.5, 10]) {
      const stage = ground();
      stage.add(box(0.5), { position: vec(0, 0.5 + drop) });
      stage.run(3);
      assertNear(stage.position(1), vec(0, 0.5), 0.003, `the position after a drop of ${drop}`);
    }
  });

  test('a bouncing ball comes to rest, and a resting one stays even at restitution 1', () => {
    const stage = ground({ restitution: 1 }, { sleep: false });
    stage.add(ball(0.5), { position: vec(0, 2), restitution: 0.7 });
    stage.add(ball(0.5), { position: vec(3, 0.5), restitution: 1 });
    stage.run(6);
    for (const body of [1, 2]) assertNear(stage.velocity(body), vec(0, 0), 1e-3);
  });

  function gas(walled) {
    const random = makeRandom(5);
    const stage = space({ capacity: 256 });
    const side = dim === 3 ? 6 : 14;
    const elastic = { restitution: 1, friction: 0 };
    const bodies = times(side ** dim, (i) => {
      const position = times(dim, (k) => 1.4 * ((Math.floor(i / side ** k) % side) - (side - 1) / 2));
      const velocity = scaled(randomDirection(random, dim), between(random, 1, 8));
      return stage.add(ball(0.5), { position, velocity, inverseMass: between(random, 0.5, 2), ...elastic });
    });
    const half = 0.7 * side;
    for (let wall = 0; walled && wall < 2 * dim; wall++) {
      const position = times(dim, (k) => (k === wall >> 1 ? (wall % 2 ? 2 : -2) * half : 0));
      stage.add(box(half), { position, flags: STATIC, ...elastic });
    }
    const momenta = () => bodies.map((body) => scaled(stage.velocity(body), 1 / stage.world.bodies.inverseMass[body]));
    const energy = () => momenta().reduce((sum, momentum, body) => sum + dot(momentum, stage.velocity(body)) / 2, 0);
    return { stage, energy, momentum: () => momenta().reduce(add) };
  }

  test('an elastic gas keeps its energy', () => {
    const { stage, energy } = gas(true);
    const before = energy();
    let bounces = 0;
    stage.run(10, ({ count, impulse }) => {
      bounces += impulse.subarray(0, count).filter((j) => j > 0).length;
    });
    assert.ok(bounces > 5000, `only ${bounces} bounces`);
    assertNear(energy() / before, 1, 0.001);
  });

  test('a gas with no walls keeps its momentum', () => {
    const { stage, momentum } = gas(false);
    const before = momentum();
    stage.run(3);
    assertNear(momentum(), before, 0.001);
  });

  test("Newton's cradle passes the speed to its last ball", () => {
    const stage = space();
    for (const x of [-3, 0, 1, 2, 3]) stage.add(ball(0.5), { position: vec(x), restitution: 1 });
    stage.write('velocity', 0, vec(6));
    stage.run(1);
    assertNear(
      times(5, (i) => stage.velocity(i)[0]),
      [0, 0, 0, 0, 6],
      1e-4,
    );
  });

  test('a glancing ball sends another off along the line of their centres at the touch', () => {
    for (const speed of [2, 11, 47]) {
      const stage = space();
      stage.add(ball(0.5), { position: vec(-3, 0.5), velocity: vec(speed), restitution: 1, friction: 0 });
      stage.add(ball(0.5), { restitution: 1 });
      stage.run(6 / speed);
      assertNear(scaled(stage.velocity(1), 1 / speed), vec(0.75, -Math.sqrt(3) / 4), 0.02, `at ${speed}`);
    }
  });

  test('a fast ball that just misses a box flies on, unreported', () => {
    for (const speed of [10, 50, 300]) {
      const stage = space();
      const along = scaled(vec(1, 1), Math.SQRT1_2);
      stage.add(box(1), { rotation: tilt(Math.PI / 4), flags: STATIC });
      stage.add(ball(0.1), { position: rotate(tilt(Math.PI / 4), vec(-4.4, 1.12)), velocity: scaled(along, speed) });
      stage.run(10 / speed, ({ count }) => assert.equal(count, 0));
      assertNear(stage.velocity(1), scaled(along, speed), 1e-4);
    }
  });

  test('a box slides v² / 2μg in a straight line, with μ the geometric mean', () => {
    for (const unit of [1, 100]) {
      const stage = ground({ friction: 0.8 }, { unit });
      const direction = dim === 3 ? [0.6, 0, 0.8] : [1, 0];
      const start = vec(0, unit / 2);
      stage.add(box(unit / 2), { position: start, velocity: scaled(direction, 6 * unit), friction: 0.2 });
      stage.run(3);
      assertNear(subtract(stage.position(1), start), scaled(direction, (unit * 36) / (2 * 0.4 * G)), 0.03 * unit);
    }
  });

  if (dim === 3) {
    test('friction acts at the corner that touches, not amid the speculative points', () => {
      const stage = ground({}, { gravity: vec(0, 0) });
      // A plate of 2 by 2, tipped by 0.06 radians towards its corner at +x +z. At this speed all four are in reach.
      const rotation = [0.0212, 0, -0.0212, 1];
      stage.add(box(1, 0.01, 1), { position: vec(0, 0.095), rotation, velocity: vec(20, -0.5) });
      const { impulse, pointCount } = stage.world.step(DT);
      assert.equal(pointCount[0], 4);
      // It slides, so friction is 0.5 of the normal impulse, along -x at z = 1. The plate's moment of inertia is 2 / 3.
      // The tilt mixes in a little of the spin about the other axes.
      const yaw = (-0.5 * impulse[0]) / (2 / 3);
      assertNear(stage.row('angularVelocity', 1)[1] / yaw, 1, 0.15);
    });
  }

  test('a box slides over the seams of a floor of boxes', () => {
    for (const speed of [0.7, 3, 12]) {
      const stage = space({ gravity: vec(0, -G) });
      stage.add(box(0.4), { position: vec(0, 0.4), velocity: vec(speed), friction: 0 });
      for (let x = 0; x < 12; x++) stage.add(box(0.5), { position: vec(x, -0.5), flags: STATIC });
      stage.run(10 / speed);
      assertNear(stage.velocity(0), vec(speed), 0.01 * speed);
    }
  });

  test('a box holds on a slope below atan μ, and slides above it', () => {
    for (const angle of [Math.atan(0.5) - 0.02, Math.atan(0.5) + 0.05]) {
      const rotation = tilt(angle);
      const stage = ground({ position: rotate(rotation, vec(0, -1)), rotation }, { sleep: false });
      const start = rotate(rotation, vec(0, 0.5));
      stage.add(box(0.5), { position: start, rotation });
      stage.run(3);
      const acceleration = G * Math.max(0, Math.sin(angle) - 0.5 * Math.cos(angle));
      assertNear(norm(subtract(stage.position(1), start)), 4.5 * acceleration, 0.003 + 0.1 * acceleration);
    }
  });

  test('a sliding ball ends rolling at 5/7 of its speed, and a disc at 2/3', () => {
    const stage = ground();
    stage.add(ball(0.5), { position: vec(0, 0.5), velocity: vec(7) });
    stage.run(2);
    const speed = 7 * (dim === 3 ? 5 / 7 : 2 / 3);
    assertNear([stage.velocity(1)[0], stage.spin(1)], [speed, -speed / 0.5], 0.01);
  });

  test('a body with LOCK_ROTATION never turns, even on a ledge', () => {
    const stage = ground();
    const init = { position: vec(100.3, 1), rotation: tilt(0.1), angularVelocity: aboutZ(3), flags: LOCK_ROTATION };
    stage.add(box(0.5), init);
    const rotation = stage.row('rotation', 1);
    stage.run(2);
    assert.deepEqual(stage.row('rotation', 1), rotation);
    assertNear(stage.velocity(1), vec(0, 0), 1e-3);
  });

  test('push-out parts overlapping bodies and gives them no speed', () => {
    const random = makeRandom(2);
    for (const count of [2, 30]) {
      const stage = space();
      const bodies = times(count, (i) => {
        const position = scaled(randomDirection(random, dim), 0.3);
        return stage.add(i % 3 === 2 ? ball(0.5) : box(0.5), { position, rotation: tilt(random()) });
      });
      let fastest = 0;
      const { depth, count: left } = stage.run(4, () => {
        fastest = Math.max(fastest, ...bodies.map((body) => norm(stage.velocity(body))));
      });
      assert.ok(Math.max(...depth.subarray(0, left)) < 0.02, `${count} bodies still overlap`);
      assert.ok(fastest < (count === 2 ? 0.02 : 0.3), `one of ${count} bodies reached ${fastest}`);
    }
  });

  test('a box sunk into the floor rises to it, and no higher', () => {
    const stage = ground({ restitution: 1 });
    stage.add(box(0.5), { position: vec(0, 0.1), restitution: 1 });
    stage.run(2, () => assert.ok(stage.position(1)[1] < 0.505));
    assertNear(stage.position(1)[1], 0.5, 0.002);
  });

  test('a body of inverse mass 0 keeps its velocity, and carries and pushes others', () => {
    const stage = ground();
    const platform = stage.add(box(2, 0.1, 2), { position: vec(0, 5), velocity: vec(1, 0.5), inverseMass: 0 });
    const rider = stage.add(box(0.5), { position: vec(0, 5.6) });
    stage.add(box(0.5), { position: vec(-1.5, 0.5), velocity: vec(2), inverseMass: 0 });
    const pushed = stage.add(box(0.5), { position: vec(0, 0.5) });
    stage.run(3);
    assertNear(stage.position(platform), vec(3, 6.5), 1e-4);
    assertNear(stage.velocity(rider), vec(1, 0.5), 1e-3);
    assertNear(stage.position(pushed), vec(5.5, 0.5), 0.01);
  });

  test("a resting contact's impulse is the weight that it bears, awake or asleep", () => {
    for (const sleep of [false, true]) {
      const stage = ground({}, { sleep });
      stage.add(box(0.5), { position: vec(0, 0.5), inverseMass: 1 / 2 });
      stage.add(box(0.5), { position: vec(0, 1.5), inverseMass: 1 / 3 });
      assertNear(stage.run(2).impulse.subarray(0, 2), [5 * G * DT, 3 * G * DT], 0.002);
    }
  });
});
