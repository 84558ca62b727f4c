// Inertia and centres of mass, as the motion of bodies shows them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { add, cross, dot, norm, rotate, subtract, times, turn } from '../support/vector.mjs';
import { withStages } from './support.mjs';

const GRID = 60;

withStages(({ dim, vec, ball, box, space, ground, aboutZ, tilt }) => {
  /** The centre, and the inertia about Z over the mass, from a grid of samples between -2 and 2. */
  function integrate(contains) {
    const side = dim === 3 ? 2 * GRID : 20 * GRID;
    let [count, sumX, sumY, squares] = [0, 0, 0, 0];
    const at = (i) => (4 * ((i % side) + 0.5)) / side - 2;
    for (let i = 0; i < side ** dim; i++) {
      const x = at(i);
      const y = at(Math.floor(i / side));
      if (!contains(x, y, dim === 3 ? at(Math.floor(i / side ** 2)) : 0)) continue;
      count++;
      sumX += x;
      sumY += y;
      squares += x * x + y * y;
    }
    const [x, y] = [sumX / count, sumY / count];
    return { center: [x, y], inertia: squares / count - x * x - y * y };
  }

  const corners = (half, offset) =>
    times(2 ** dim, (i) => times(dim, (k) => offset[k] + (i & (1 << k) ? half[k] : -half[k])));
  const inBox = (x, y, z, [a, b, c]) => Math.abs(x) < a && Math.abs(y) < b && Math.abs(z) < c;
  const wedge = [0, 0, 1.5, 0, 0, 1];
  const solids = {
    box: [() => box(1, 0.5, 0.7), (x, y, z) => inBox(x, y, z, [1, 0.5, 0.7])],
    capsule: [
      () => ({ type: 'capsule', radius: 0.6, halfHeight: 1 }),
      (x, y, z) => Math.hypot(x, Math.max(0, Math.abs(y) - 1), z) < 0.6,
    ],
    'hull off its origin': [
      () => ({ type: 'hull', points: dim === 2 ? wedge : [-1, 1].flatMap((z) => [0, 0, z, 1.5, 0, z, 0, 1, z]) }),
      (x, y, z) => x > 0 && y > 0 && x / 1.5 + y < 1 && Math.abs(z) < 1,
    ],
    compound: [
      (stage) => ({
        type: 'compound',
        children: [
          { shape: stage.shape(box(1, 0.2, 0.5)), position: vec(1, 0.5), rotation: tilt(Math.PI / 2) },
          { shape: stage.shape(ball(0.7)), position: vec(-1, 0) },
        ],
      }),
      (x, y, z) => inBox(x - 1, y - 0.5, z, [0.2, 1, 0.5]) || Math.hypot(x + 1, y, z) < 0.7,
    ],
    ...(dim === 3 && {
      cylinder: [
        () => ({ type: 'cylinder', radius: 1, halfHeight: 0.5 }),
        (x, y, z) => Math.hypot(x, z) < 1 && y * y < 0.25,
      ],
      cone: [() => ({ type: 'cone', radius: 1, halfHeight: 1 }), (x, y, z) => y > -1 && Math.hypot(x, z) < (1 - y) / 2],
    }),
  };

  for (const [name, [describe, contains]] of Object.entries(solids)) {
    test(`a ${name} that is struck turns as its inertia and centre of mass say`, () => {
      const { center, inertia } = integrate(contains);
      const stage = space();
      const scale = 2;
      stage.add(describe(stage), { scale, friction: 0 });
      stage.add(ball(0.1), {
        position: vec(name === 'capsule' ? 0.9 : 1.7, -5),
        velocity: vec(0, 0.5),
        inverseMass: 0.5,
      });
      let contacts;
      for (let step = 0; step < 2000 && !(contacts?.count && contacts.impulse[0] > 0); step++)
        contacts = stage.run(1 / 60);

      // The body's momentum came from an impulse on the line through the ball's centre and the contact.
      const [x, y] = contacts.point;
      const [vx, vy] = stage.velocity(0);
      const moment = (x - scale * center[0]) * vy - (y - scale * center[1]) * vx;
      assert.ok(Math.abs(moment) > 0.01, `the moment is only ${moment}`);
      assertNear((stage.spin(0) * scale ** 2 * inertia) / moment, 1, 0.02);
    });
  }

  test('an off-centre hull spins about its centre of mass, or about its origin if nothing can push it', () => {
    const stage = space();
    const offset = vec(3, 1, 2);
    const hull = { type: 'hull', points: corners([1, 0.5, 0.2], offset).flat() };
    stage.add(hull, { angularVelocity: aboutZ(4) });
    stage.add(hull, { position: vec(20), angularVelocity: aboutZ(4), inverseMass: 0 });
    stage.run(2);
    assertNear(stage.position(0), subtract(offset, rotate(tilt(8), offset)), 1e-3);
    assert.deepEqual(stage.position(1), vec(20));
  });

  test('plates, rods and points fall and come to rest on the floor', () => {
    const stage = ground();
    const clouds = [[vec(0, 0)], [vec(-1, 0), vec(1, 0.3)], [vec(0, 0), vec(1, 0), vec(0.5, 0, 1)]];
    const bodies = clouds.map((cloud, i) =>
      stage.add({ type: 'hull', points: cloud.flat() }, { position: vec(4 * i, 2), rotation: tilt(0.4) }),
    );
    stage.run(5);
    for (const body of bodies) {
      const rotation = dim === 3 ? stage.row('rotation', body) : stage.row('rotation', body)[0];
      for (const corner of clouds[body - 1])
        assertNear(add(stage.position(body), rotate(rotation, corner))[1], 0, 0.005);
      assertNear(stage.velocity(body), vec(0, 0), 0.01);
    }
  });

  if (dim === 2) return;

  test('a tumbling hull, lying askew in its own frame, keeps its angular momentum and its energy', () => {
    const stage = space();
    const askew = turn(3, 0.9, [0.36, 0.48, 0.8]);
    const half = [1, 0.6, 0.2];
    const points = corners(half, [0, 0, 0]).flatMap((corner) => rotate(askew, corner));
    stage.add({ type: 'hull', points }, { angularVelocity: [1, 2, -1.5] });
    function measure() {
      const angular = stage.row('angularVelocity', 0);
      // The inertia of a solid is that of its axes' spreads: the sum of a × (ω × a) / 3 over its half axes a.
      const arms = times(3, (k) =>
        rotate(
          stage.row('rotation', 0),
          rotate(
            askew,
            times(3, (j) => (j === k) * half[k]),
          ),
        ),
      );
      const momentum = arms.map((arm) => cross(arm, cross(angular, arm))).reduce(add);
      return { angular, momentum, energy: dot(momentum, angular) };
    }
    const before = measure();
    stage.run(3);
    const after = measure();
    assert.ok(norm(subtract(after.angular, before.angular)) > 0.5, 'it did not tumble');
    assertNear(after.momentum, before.momentum, 0.03 * norm(before.momentum));
    assertNear(after.energy / before.energy, 1, 1e-3);
  });

  test('friction stops a box that spins on the floor, at the rate that its corners say', () => {
    const stage = ground();
    stage.add(box(0.5), { position: [0, 0.5, 0], angularVelocity: [0, 10, 0] });
    stage.run(0.25);
    assertNear(stage.row('angularVelocity', 1)[1], 10 - (0.25 * 0.5 * 10 * Math.SQRT1_2) / (1 / 6), 0.15);
  });
});
