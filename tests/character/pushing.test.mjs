import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { NEAR, stagesOf } from './stage.mjs';

inBothDimensions((kit) => {
  const { dim, vec, box, ball, STATIC, LOCK_ROTATION } = kit;
  const { figures, stage, floorOf } = stagesOf(kit);
  const PUSH = { push: { mass: 80, dt: 1 / 60 } };
  const velocityOf = (world, body) => [...world.bodies.velocity.subarray(dim * body, dim * body + dim)];
  const spinOf = (world, body) => world.bodies.angularVelocity[dim === 3 ? 3 * body + 2 : body];

  for (const figure of figures.filter((name) => name !== 'compound')) {
    test(`a ${figure} that walks squarely into a crate shares its momentum, and does not spin it`, () => {
      const { world, put, move } = stage(figure);
      const crate = put(box(0.5), vec(0.92, 0.6), { inverseMass: 1 / 20, velocity: vec(1) });
      move(vec(0.05), PUSH);
      assertNear(velocityOf(world, crate), vec((80 * 3 + 20 * 1) / 100), 0.01);
      assertNear(world.bodies.angularVelocity, [...world.bodies.angularVelocity].fill(0), 0.01);
    });

    test(`a ${figure} pushes a light crate along the floor, and a heavy one hardly at all`, () => {
      const distances = [10, 5000].map((mass) => {
        const { put, play, positionOf, foot } = stage(figure, { gravity: vec(0, -10) });
        floorOf(put);
        const crate = put(box(0.5), vec(1, 0.5), { inverseMass: 1 / mass });
        assert.ok(play(180, vec(0.03, -0.003), PUSH).every(({ grounded, squeezed }) => grounded && !squeezed));
        assertNear([foot()[1], positionOf(crate)[1]], [0, 0.5], 0.01);
        return positionOf(crate)[0] - 1;
      });
      assert.ok(distances[0] > 4.5 && distances[0] < 5.4 && distances[1] < 0.05, `${distances}`);
    });
  }

  test('a hit off the centre turns a body as an inelastic hit at that point does', () => {
    for (const flags of [0, LOCK_ROTATION]) {
      const { world, put, move, place } = stage('capsule');
      world.bodies.shape[0] = world.createShape(ball(0.25));
      const plank = put(box(0.1, 1, 0.5), vec(0.4, 0), { inverseMass: 1 / 10, flags });
      place(vec(0, 0.6 - 0.9));
      move(vec(0.1), PUSH);
      const inertia = flags ? Infinity : (10 * (0.2 ** 2 + 2 ** 2)) / 12;
      const impulse = 6 / (1 / 80 + 1 / 10 + 0.6 ** 2 / inertia);
      assertNear(
        [...velocityOf(world, plank), spinOf(world, plank)],
        [...vec(impulse / 10), (-0.6 * impulse) / inertia],
        NEAR,
      );
    }
  });

  test('it pushes nothing that is fixed or is getting away, nor without the option or any time', () => {
    const cases = [
      [{ flags: STATIC }, PUSH],
      [{ inverseMass: 0 }, PUSH],
      [{ velocity: vec(9) }, PUSH],
      [{}, {}],
      [{}, { push: { mass: 80, dt: 0 } }],
    ];
    for (const [init, options] of cases) {
      const { world, put, move } = stage('box');
      const crate = put(box(0.5), vec(0.92, 0.6), init);
      assert.equal(move(vec(0.05), options).hits[0].body, crate);
      assert.deepEqual(velocityOf(world, crate), init.velocity ?? vec(0));
    }
  });

  test('a push wakes a sleeping crate', () => {
    const { world, put, play, positionOf } = stage('capsule', { gravity: vec(0, -10) });
    floorOf(put);
    const crate = put(box(0.5), vec(1, 0.5), {});
    play(200, vec(0, -0.003));
    assert.equal(world.stats.awake, 0);
    play(30, vec(0.03, -0.003), PUSH);
    assert.ok(positionOf(crate)[0] > 1.5);
  });

  test('a lighter body neither shoves it nor lets it through, and a heavier one shoves it', () => {
    for (const [mass, options, x] of [
      [79, PUSH, 0],
      [81, PUSH, -0.1],
      [1, {}, -0.1],
    ]) {
      const { world, put, move, foot } = stage('capsule');
      const crate = put(box(0.5), vec(0.8, 0.9), { inverseMass: 0 });
      world.bodies.inverseMass[crate] = 1 / mass;
      assert.equal(move(vec(0.05), options).squeezed, false);
      assertNear(foot(), vec(x), NEAR);
    }
  });

  test('a bad push is refused', () => {
    const { move } = stage('box');
    assertRefused(() => move(vec(1), { push: true }), /push/);
    assertRefused(() => move(vec(1), { push: { mass: 80 } }), /push\.dt/);
    assertRefused(() => move(vec(1), { push: { mass: 0, dt: 1 } }), /push\.mass/);
    assertRefused(() => move(vec(1), { push: { mass: 1, dt: 1, force: 1 } }), /force/);
  });
});
