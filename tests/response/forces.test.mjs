// Damping, gravity scale, impulses and mass properties, against closed forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { norm } from '../support/vector.mjs';
import { DT, G, withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, ground, aboutZ, tilt, STATIC, FAST, LOCK_ROTATION }) => {
  test('damping takes speed and spin down exponentially, whatever the dt', () => {
    for (const dt of [1 / 240, DT, 0.1]) {
      const stage = space();
      const init = { velocity: vec(8), angularVelocity: aboutZ(5), linearDamping: 0.7, angularDamping: 2 };
      const [body, platform] = [1, 0].map((inverseMass) => stage.add(box(1, 2, 3), { ...init, inverseMass, mask: 0 }));
      stage.run(2, undefined, dt);
      assertNear(stage.velocity(body), vec(8 * Math.exp(-1.4)), 1e-4);
      assertNear(stage.position(body), vec((8 / 0.7) * (1 - Math.exp(-1.4))), 1e-3);
      assertNear(stage.spin(body), 5 * Math.exp(-4), 1e-5);
      assert.deepEqual([stage.velocity(platform), stage.spin(platform)], [vec(8), 5]);
    }
  });

  test('a damped body falls at gravity over damping, and does not sleep in the air', () => {
    for (const linearDamping of [4, 1000]) {
      const stage = space({ gravity: vec(0, -G) });
      const body = stage.add(ball(1), { linearDamping, gravityScale: 2 });
      stage.run(4);
      assertNear(stage.velocity(body)[1] * linearDamping, -2 * G, 1e-3);
    }
  });

  test('damping brings a rolling ball to sleep, and a weightless one', () => {
    for (const stage of [ground(), space()]) {
      const init = { position: vec(0, 0.1), velocity: vec(10), linearDamping: 1, angularDamping: 1 };
      const body = stage.add(ball(0.1), init);
      stage.run(12);
      assert.equal(stage.world.stats.awake, 0);
      assertNear(stage.position(body)[0], 8.5, 2); // 10 if it never spins, and 5/7 or 2/3 of that rolling
    }
  });

  test('gravityScale scales the fall, the weight and the bounce, and a change wakes the body', () => {
    const air = space({ gravity: vec(0, -G) });
    const scales = [0, 0.5, 3, -1];
    for (const gravityScale of scales) air.add(ball(0.5), { gravityScale, mask: 0 });
    air.run(1);
    for (const [body, scale] of scales.entries()) assertNear(air.position(body), vec(0, (-G * scale) / 2), 1e-4);

    const stage = ground();
    const crate = stage.add(box(0.5), { position: vec(0, 0.5), gravityScale: 3 });
    assertNear(stage.run(2).impulse[0], 3 * G * DT, 1e-3);
    assert.equal(stage.world.stats.awake, 0);
    stage.write('gravityScale', crate, [-1]);
    stage.run(1);
    assertNear(stage.position(crate)[1], 0.5 + G / 2, 0.02);

    for (const flags of [0, FAST]) {
      const court = ground({ restitution: 1 });
      const body = court.add(ball(0.1), { position: vec(0, 2.1), gravityScale: 4, restitution: 0.5, flags });
      court.run(0.4); // it lands after 0.32 s
      assertNear(court.position(body)[1] - 0.1 + court.velocity(body)[1] ** 2 / (8 * G), 0.5, 0.02);
    }
  });

  test('an impulse changes the velocities by the mass and the inertia of the live columns', () => {
    const stage = space();
    const body = stage.add(box(1, 2, 3), { inverseMass: 0.5, velocity: vec(0, 1) });
    stage.world.applyImpulse(body, vec(4));
    assert.deepEqual([stage.velocity(body), stage.spin(body)], [vec(2, 1), 0]);
    stage.write('position', body, vec(10, 20));
    stage.write('scale', body, [2]);
    stage.world.applyImpulse(body, vec(4), vec(10, 23));
    const spin = (-3 * 4 * 0.5) / ((2 ** 2 + 4 ** 2) / 3);
    assertNear(stage.spin(body), spin, 1e-6);
    assertNear(stage.world.velocityAt(body, vec(11, 23)), vec(4 - 3 * spin, 1 + spin), 1e-5);
    assert.deepEqual([...stage.world.overlapPoint(vec(0))], [body], 'queries still see the old pose');
  });

  test('what an impulse cannot move or turn is left alone, and points move as a step moves them', () => {
    const stage = space();
    const offCentre = { type: 'compound', children: [{ shape: stage.shape(ball(1)), position: vec(3) }] };
    const moving = { velocity: vec(1), angularVelocity: aboutZ(2), rotation: tilt(Math.PI / 2) };
    for (const [init, atOrigin, speedAfter] of [
      [{ flags: STATIC }, vec(0), 1],
      [{ inverseMass: 0 }, vec(1), 1],
      [{ flags: LOCK_ROTATION }, vec(1), 6],
    ]) {
      const body = stage.add(offCentre, { ...moving, ...init });
      assertNear(stage.world.velocityAt(body, vec(0)), atOrigin, 1e-6);
      stage.world.applyImpulse(body, vec(5), vec(0, 9));
      assert.deepEqual([stage.velocity(body), stage.spin(body)], [vec(speedAfter), 2]);
    }
    assertNear(stage.world.velocityAt(stage.add(offCentre, moving), vec(0)), vec(1 + 2 * 3), 1e-5);
  });

  test('a shot at its top knocks a sleeping crate over', () => {
    const stage = ground({ friction: 1 });
    const crate = stage.add(box(0.25, 0.75, 0.25), { position: vec(0, 0.75), friction: 1 });
    stage.run(1);
    assert.equal(stage.world.stats.awake, 0);
    stage.world.applyImpulse(crate, vec(1), vec(-0.25, 1.4));
    stage.run(3);
    assertNear(stage.position(crate)[1], 0.25, 0.01);
    assert.equal(norm(stage.velocity(crate)), 0);
  });

  test('mass properties are those of the solid', () => {
    const stage = space();
    const child = { shape: stage.shape(box(1, 2, 3)), position: vec(5, 6, 7), rotation: tilt(Math.PI / 4) };
    const mass = stage.world.massProperties(stage.shape({ type: 'compound', children: [child] }));
    assertNear(mass.volume, dim === 3 ? 48 : 8, 1e-4);
    assertNear(mass.centerOfMass, vec(5, 6, 7), 1e-5);
    // About the box's own axes it is 13/3, 10/3 and 5/3.
    assertNear(mass.inertia, dim === 3 ? [23 / 6, 0.5, 0, 0.5, 23 / 6, 0, 0, 0, 5 / 3] : 5 / 3, 1e-4);
  });

  test('bad arguments and bad rows are refused by name, and change nothing', () => {
    const stage = space();
    const { world } = stage;
    const body = stage.add(ball(1));
    assert.throws(() => world.applyImpulse(9, vec(1)), { code: 'UNKNOWN_BODY' });
    assert.throws(() => world.applyImpulse(body, vec(NaN)), /impulse/);
    assert.throws(() => world.velocityAt(body), /point/);
    assert.throws(() => world.massProperties(99), { code: 'UNKNOWN_SHAPE' });
    stage.write('inverseMass', body, [-1]);
    assert.throws(() => world.applyImpulse(body, vec(1)), { code: 'INVALID_BODY', message: /inverseMass/ });
    assert.deepEqual(stage.velocity(body), vec(0));
    stage.write('inverseMass', body, [1]);
    stage.write('angularDamping', body, [-1]);
    assert.throws(() => world.step(DT), { code: 'INVALID_BODY', message: /angularDamping/ });
  });
});
