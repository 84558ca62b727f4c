// What step reports, refuses and leaves alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { beganOf, endedOf, pairsOf } from '../support/contacts.mjs';
import { logBetween, makeRandom, pick, randomDirection, randomRotation } from '../support/random.mjs';
import { scaled, times } from '../support/vector.mjs';
import { DT, withStages } from './support.mjs';

withStages(({ World, dim, vec, ball, box, space, ground, tower, DISABLED, SENSOR, STATIC }) => {
  test('the contacts are those of the poses before the move', () => {
    const stage = space();
    stage.add(ball(1));
    stage.add(ball(1), { position: vec(1.9), velocity: vec(60) });
    assertNear(stage.world.step(DT).depth[0], 0.1, 1e-6);
    assert.deepEqual(endedOf(stage.world.step(DT)), [[0, 1]]);
  });

  test('a pair that is only looked ahead at is not reported, by step or by the next collide', () => {
    const stage = space();
    stage.add(box(1));
    stage.add(box(1), { position: vec(0, 2.005), velocity: vec(3) });
    assert.equal(stage.run(0.1).count, 0);
    assert.equal(stage.world.collide().count, 0);
  });

  test('a pair that is pushed on across a gap is reported, with its impulse', () => {
    const stage = space();
    stage.add(box(1), { flags: STATIC, restitution: 1 });
    stage.add(ball(1), { position: vec(2.5), velocity: vec(-60), restitution: 1 });
    const contacts = stage.world.step(DT);
    assert.deepEqual(beganOf(contacts), [[0, 1]]);
    assertNear([contacts.depth[0], contacts.impulse[0]], [-0.5, 120], 1e-4);
  });

  test('a sensor is reported only while it overlaps, and stops nothing', () => {
    const stage = space();
    stage.add(ball(1), { flags: SENSOR });
    stage.add(ball(1), { position: vec(2.5), velocity: vec(-60) });
    assert.equal(stage.world.step(DT).count, 0);
    assert.deepEqual(pairsOf(stage.world.step(DT)), [[0, 1]]);
    assert.deepEqual([stage.velocity(0), stage.velocity(1)], [vec(0, 0), vec(-60)]);
  });

  test('a step of 0 reports the contacts and moves nothing', () => {
    const stage = ground();
    stage.add(box(0.5), { position: vec(0, 0.3), velocity: vec(1, 2) });
    const before = stage.snapshot();
    assert.deepEqual(beganOf(stage.world.step(0)), [[0, 1]]);
    assert.deepEqual(stage.snapshot(), before);
  });

  test('a huge step is one of 0.1 s, under which a tower stands', () => {
    const [capped, ...huge] = [0.1, 16.7, 1e300].map((dt) => {
      const stage = ground();
      tower(stage, 5);
      stage.add(ball(0.5), { position: vec(5, 30) });
      for (let step = 0; step < 50; step++) stage.world.step(dt);
      assertNear([stage.position(5)[1], stage.position(6)[1]], [4.5, 0.5], 0.02);
      return stage.snapshot();
    });
    for (const snapshot of huge) assert.deepEqual(snapshot, capped);
  });

  test('a bad dt, gravity or sleep is refused', () => {
    const { world } = space();
    for (const dt of [-1e-9, Number.NaN, Infinity, '1', undefined]) assertRefused(() => world.step(dt), /dt/);
    for (const gravity of [[1], vec(0, Number.NaN), 9.8, null]) {
      assertRefused(() => world.setGravity(gravity), /gravity/);
      assertRefused(() => new World({ gravity }), /gravity/);
    }
    assertRefused(() => new World({ sleep: 0 }), /sleep/);
  });

  for (const column of ['velocity', 'angularVelocity', 'inverseMass', 'restitution', 'friction']) {
    const spoil = (stage, value) => stage.write(column, 2, stage.row(column, 2).fill(value));

    test(`an invalid ${column} is refused by name, and the run goes on as if it had never been`, () => {
      const [stage, twin] = times(2, () => ground());
      for (const each of [stage, twin]) {
        tower(each, 3);
        each.run(0.1);
      }
      const good = stage.row(column, 2);
      for (const value of [Number.NaN, Infinity]) {
        spoil(stage, value);
        const before = stage.snapshot();
        assert.equal(assertRefused(() => stage.world.step(DT), new RegExp(column)).body, 2);
        assert.deepEqual(stage.snapshot(), before);
      }
      stage.write(column, 2, good);
      for (const each of [stage, twin]) each.run(0.1);
      assertNear(stage.position(3), twin.position(3), 0.001);
    });

    test(`onInvalid is told of an invalid ${column}, and the body is left out unless it is disabled anyway`, () => {
      const told = [];
      const stage = ground({}, { onInvalid: (body, message) => told.push([body, message.includes(column)]) });
      tower(stage, 2);
      stage.run(0.1);
      const position = stage.position(2);
      spoil(stage, Number.NaN);
      assert.deepEqual(endedOf(stage.world.step(DT)), [[1, 2]]);
      stage.write('flags', 2, [DISABLED]);
      stage.world.step(DT);
      assert.deepEqual([told, stage.position(2)], [[[2, true]], position]);
    });
  }

  test("step leaves static, disabled and empty slots of the caller's arrays alone, across reserve", () => {
    const [position, velocity] = times(2, () => new Float32Array(3000 * dim).fill(7));
    const stage = space({ gravity: vec(0, -10), bodies: { position, velocity } });
    stage.add(ball(1), { flags: STATIC, mask: 0 });
    stage.add(ball(1), { flags: DISABLED });
    stage.add(ball(1), { id: 5, mask: 0 });
    stage.world.step(DT);
    stage.world.reserve(3000);
    stage.add(ball(1), { id: 2500, mask: 0 });
    stage.world.step(DT);
    const changed = times(3000, (slot) => slot).filter(
      (slot) => position[dim * slot] !== 7 || velocity[dim * slot + 1] !== 7,
    );
    assert.deepEqual(changed, [5, 2500]);
  });

  test('extreme but valid values never give an invalid one', () => {
    const random = makeRandom(9);
    const extreme = () => pick(random, [0, 1, 1e-40, 1e14, logBetween(random, 1e-20, 1e14)]);
    const anyVector = (size = dim) => scaled(randomDirection(random, size), extreme());
    const stage = space();
    for (let trial = 0; trial < 300; trial++) {
      stage.world.clear();
      stage.world.setGravity(anyVector());
      for (let i = 0; i < 6; i++) {
        stage.add(pick(random, [ball(1), box(1, 0.01, 2), { type: 'hull', points: vec(1, 1) }]), {
          position: randomDirection(random, dim),
          rotation: randomRotation(random, dim),
          scale: logBetween(random, 1e-6, 1e6),
          velocity: anyVector(),
          angularVelocity: dim === 3 ? anyVector() : extreme(),
          inverseMass: extreme(),
          restitution: extreme(),
          friction: extreme(),
        });
      }
      for (let step = 0; step < 4; step++) {
        const { count, impulse } = stage.world.step(step % 2 ? extreme() : DT);
        const arrays = [impulse.subarray(0, count), ...Object.values(stage.world.bodies)];
        assert.ok(
          arrays.every((array) => array.every(Number.isFinite)),
          `trial ${trial}`,
        );
      }
    }
  });
});
