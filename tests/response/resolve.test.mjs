import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { between, makeRandom, randomDirection } from '../support/random.mjs';
import { addScaled, dot, scaled, subtract, times } from '../support/vector.mjs';
import { withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, aboutZ, STATIC, SENSOR }) => {
  test('the impulse is that of the formula, and only velocity changes', () => {
    const random = makeRandom(1);
    const stage = space();
    for (let trial = 0; trial < 200; trial++) {
      stage.world.clear();
      const normal = randomDirection(random, dim);
      const [a, b] = times(2, (i) => ({
        position: scaled(normal, 1.9 * i),
        velocity: scaled(randomDirection(random, dim), 5),
        angularVelocity: aboutZ(1),
        inverseMass: between(random, 0.1, 3),
        restitution: random(),
      }));
      for (const init of [a, b]) stage.add(ball(1), init);
      const contacts = stage.world.collide();
      const before = stage.snapshot();
      stage.world.resolve();

      const closing = Math.min(0, dot(subtract(b.velocity, a.velocity), normal));
      const impulse = (-(1 + Math.min(a.restitution, b.restitution)) * closing) / (a.inverseMass + b.inverseMass);
      assertNear(contacts.impulse[0], impulse, 1e-4);
      assertNear(stage.velocity(0), addScaled(a.velocity, normal, -impulse * a.inverseMass), 1e-4);
      assertNear(stage.velocity(1), addScaled(b.velocity, normal, impulse * b.inverseMass), 1e-4);
      assert.deepEqual({ ...stage.snapshot(), velocity: 0 }, { ...before, velocity: 0 });
    }
  });

  test("a ball leaves a wall at the angle it came in, whatever the wall's velocity and mass say", () => {
    const stage = space();
    stage.add(box(5, 1, 5), { flags: STATIC, velocity: vec(0, 7), restitution: 1 });
    stage.add(ball(1), { position: vec(0, 1.9), velocity: vec(3, -4), restitution: 1 });
    stage.world.collide();
    stage.world.resolve();
    assertNear(stage.velocity(1), vec(3, 4), 1e-6);
    assert.deepEqual(stage.velocity(0), vec(0, 7));
  });

  test('manifolds are resolved in order, so an impulse runs along a row of balls', () => {
    const stage = space();
    for (let i = 0; i < 4; i++) stage.add(ball(1), { position: vec(1.99 * i), restitution: 1 });
    stage.write('velocity', 0, vec(2));
    stage.world.collide();
    stage.world.resolve();
    assert.deepEqual(
      times(4, (i) => stage.velocity(i)[0]),
      [0, 0, 0, 2],
    );
  });

  const refill = ({ world }, shape) => {
    world.remove(1);
    world.add(shape, { position: vec(1.9) });
  };
  for (const [name, init, change] of [
    ['a sensor', { flags: SENSOR }],
    ['a gap within the margin', { position: vec(2.1) }],
    ['a parting pair', { velocity: vec(2) }],
    ['two immovable bodies', { inverseMass: 0 }, ({ world }) => world.bodies.inverseMass.fill(0)],
    ['a removed body', {}, ({ world }) => world.remove(1)],
    ['a refilled slot', {}, refill],
  ]) {
    test(`resolve leaves alone ${name}`, () => {
      const stage = space({ margin: 0.5 });
      stage.add(ball(1), { velocity: vec(1) });
      stage.add(ball(1), { position: vec(1.9), ...init });
      const contacts = stage.world.collide();
      change?.(stage, stage.shape(ball(1)));
      const before = stage.snapshot();
      stage.world.resolve();
      assert.deepEqual([contacts.count, contacts.impulse[0]], [1, 0]);
      assert.deepEqual(stage.snapshot(), before);
    });
  }

  test('resolve refuses an invalid value in the columns that it reads, and no other', () => {
    const stage = space();
    stage.add(ball(1), { velocity: vec(1) });
    stage.add(ball(1), { position: vec(1.9) });
    stage.world.collide();
    stage.write('inverseMass', 1, [-1]);
    assert.equal(assertRefused(() => stage.world.resolve(), /inverseMass/, /-1/).body, 1);
    assert.deepEqual(stage.velocity(0), vec(1));
    stage.write('inverseMass', 1, [1]);
    stage.write('friction', 1, [Number.NaN]);
    stage.world.resolve();
    assert.deepEqual(stage.velocity(0), vec(0.5));
  });
});
