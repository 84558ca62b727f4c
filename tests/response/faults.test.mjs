// Faults that games met in step, each with the input that showed it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { between, makeRandom } from '../support/random.mjs';
import { norm, subtract, times } from '../support/vector.mjs';
import { DT, G, withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, ground, tower, STATIC, FAST }) => {
  test('a FAST ball at restitution 1 bounces no higher after a minute', () => {
    const stage = ground({ restitution: 1 });
    const body = stage.add(ball(0.1), { position: vec(0, 0.6), restitution: 1, flags: FAST });
    stage.run(60);
    const top = stage.position(body)[1] - 0.1 + stage.velocity(body)[1] ** 2 / (2 * G);
    assert.ok(top < 0.501 && top > 0.4, `it bounces to ${top}`);
  });

  test('FAST bullets from one muzzle, masked from each other, make no pairs', () => {
    const stage = space({ capacity: 3000, maxPairs: 10 });
    const velocityOf = (i) => vec(300 * Math.cos(i), 300 * Math.sin(i), i % 50);
    times(3000, (i) => stage.add(ball(0.02), { velocity: velocityOf(i), flags: FAST, layer: 2, mask: 1 }));
    assert.equal(stage.run(3 * DT).count, 0);
    assertNear(
      stage.position(7),
      velocityOf(7).map((x) => 3 * DT * x),
      1e-4,
    );
  });

  test('a sweep passes through a body whose pair is turned off', () => {
    for (const flags of [0, FAST]) {
      const stage = space();
      const [first] = [5, 10].map((x) => stage.add(box(0.01, 5, 5), { position: vec(x), flags: STATIC }));
      const bullet = stage.add(ball(0.02), { velocity: vec(900), flags });
      stage.world.setPairEnabled(bullet, first, false);
      stage.run(DT);
      assertNear(stage.position(bullet), vec(9.97), 0.01);
    }
  });

  test('a pile of a thousand falls asleep', () => {
    const random = makeRandom(1);
    const stage = ground({}, { capacity: 1100 });
    const side = dim === 3 ? 8 : 40;
    const half = 0.625 * side + 1;
    for (const sign of [-1, 1]) {
      stage.add(box(1, 25, half), { position: vec(sign * half, 25), flags: STATIC });
      if (dim === 3) stage.add(box(half, 25, 1), { position: [0, 25, sign * half], flags: STATIC });
    }
    const shapes = [ball(0.5), box(0.45, 0.35, 0.4), { type: 'capsule', radius: 0.3, halfHeight: 0.25 }];
    const place = (i) => 1.25 * ((i % side) - (side - 1) / 2) + between(random, -0.1, 0.1);
    for (let i = 0; i < 1000; i++) {
      const position = vec(place(i), 1.25 * (Math.floor(i / side ** (dim - 1)) + 0.5), place(Math.floor(i / side)));
      stage.add(shapes[Math.floor(3 * random())], { position });
    }
    for (let second = 0; second === 0 || stage.world.stats.awake > 0; second++) {
      assert.ok(second < 30, 'it is still awake');
      stage.run(1);
    }
  });

  test('a step that throws wakes nothing', () => {
    const stage = ground({}, { maxPairs: 20 });
    const { world } = stage;
    const [bottom] = tower(stage, 3);
    const far = stage.add(box(0.5), { position: vec(20, 0.5), flags: STATIC });
    stage.run(2);
    const assertSleepsOn = (code, mend) => {
      assert.throws(() => world.step(DT), { code });
      mend();
      world.step(DT);
      assert.equal(world.stats.awake, 0);
    };

    const crowd = times(10, () => stage.add(ball(0.5), { position: vec(0.9, 1.5) }));
    assertSleepsOn('TOO_MANY_PAIRS', () => crowd.map((slot) => world.remove(slot)));
    for (const slot of [far, bottom, 0]) {
      for (const column of ['velocity', 'friction', 'position', 'scale']) {
        const good = stage.row(column, slot);
        stage.write(column, slot, good.with(0, NaN));
        assertSleepsOn('INVALID_BODY', () => stage.write(column, slot, good));
      }
    }
  });

  test('a cube that lands flat, or is put into the floor, stays in its place', () => {
    for (const height of [-0.02, ...times(91, (i) => 1 + i / 10)]) {
      const stage = ground({}, { gravity: vec(0, -9.81) });
      const cube = stage.add(box(0.5), { position: vec(0, 0.5 + height) });
      stage.run(2.5);
      const aside = norm(stage.position(cube).with(1, 0));
      assert.ok(aside < (height < 0 ? 0.002 : 0.005), `from ${height} it ends ${aside} aside`);
    }
  });

  if (dim === 2) return;

  test('a crate keeps its place on a turntable', () => {
    const stage = space({ gravity: [0, -G, 0] });
    stage.add({ type: 'cylinder', radius: 3, halfHeight: 0.25 }, { inverseMass: 0, angularVelocity: [0, 1, 0] });
    const crate = stage.add(box(0.25), { position: [1.2, 0.5, 0], velocity: [0, 0, -1.2], angularVelocity: [0, 1, 0] });
    stage.run(60);
    const place = [1.2 * Math.cos(60), 0.5, -1.2 * Math.sin(60)];
    assertNear(norm(subtract(stage.position(crate), place)), 0, 0.03);
  });
});
