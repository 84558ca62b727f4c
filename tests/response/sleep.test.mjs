import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { beganOf, endedOf, pairsOf } from '../support/contacts.mjs';
import { DT, G, withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, ground, aboutZ, tilt, tower, DISABLED, SENSOR, STATIC }) => {
  /** Two towers of three, in slots 1 to 3 and 4 to 6, that have slept for a while beside a mover. */
  function asleep(options) {
    const stage = ground({}, options);
    tower(stage, 3);
    tower(stage, 3, 10);
    const mover = stage.add(ball(1), { position: vec(50, 100) });
    stage.run(2);
    stage.world.remove(mover);
    stage.run(DT);
    assert.equal(stage.world.stats.awake, 0);
    return stage;
  }

  function awakeAfterStep({ world }) {
    world.step(DT);
    return world.stats.awake;
  }

  test('sleepers keep their bits and their contacts, beside a mover and across collide', () => {
    const stage = asleep();
    const before = stage.position(3);
    const pairs = pairsOf(stage.world.step(DT));
    assert.equal(pairs.length, 6);
    stage.add(ball(1), { position: vec(50, 100) });
    for (let step = 0; step < 20; step++) {
      const contacts = step % 5 === 4 ? stage.world.collide() : stage.world.step(DT * (1 + step / 20));
      assert.deepEqual([pairsOf(contacts), beganOf(contacts), endedOf(contacts)], [pairs, [], []]);
      assert.equal(stage.world.stats.awake, 1);
    }
    assert.deepEqual([stage.position(3), stage.velocity(3)], [before, vec(0, 0)]);
  });

  for (const broadPhase of ['auto', 'bvh', 'grid', 'kmeans', 'dbscan', 'brute']) {
    test(`${broadPhase}: sleepers bear their weight beside a mover, which wakes the tower that it hits`, () => {
      const stage = asleep({ broadPhase });
      const roller = stage.add(ball(0.5), { position: vec(-4, 0.5), velocity: vec(3), friction: 0 });
      const loads = [3, 3, 1, 2, 1, 2, 1]; // the floor's three pairs come first
      stage.run(0.1);
      stage.run(0.8, ({ count, impulse }) => {
        assertNear(
          Array.from(impulse.subarray(0, count)),
          loads.map((load) => load * G * DT),
          0.005,
        );
        assert.equal(stage.world.stats.awake, 1);
      });
      const began = [];
      stage.run(0.15, (contacts) => began.push(...beganOf(contacts)));
      assert.deepEqual(began, [[1, roller]]);
      assert.equal(stage.world.stats.awake, 4);
    });
  }

  test('with sleep off nothing sleeps', () => {
    const stage = ground({}, { sleep: false });
    tower(stage, 3);
    stage.run(2);
    assert.equal(stage.world.stats.awake, 3);
  });

  for (const [column, values] of Object.entries({
    position: vec(0.01, 2.5),
    rotation: [tilt(0.001)].flat(),
    scale: [0.99],
    layer: [3],
    mask: [1],
    velocity: vec(0.001),
    angularVelocity: [aboutZ(0.001)].flat(),
    inverseMass: [2],
    restitution: [0.1],
    friction: [0.1],
  })) {
    test(`a write to ${column} wakes that island alone, even if a collide saw it first`, () => {
      for (const collides of [false, true]) {
        const stage = asleep();
        stage.write(column, 3, values);
        if (collides) stage.world.collide();
        assert.equal(awakeAfterStep(stage), 3);
      }
    });
  }

  for (const [name, change] of Object.entries({
    removed: ({ world }) => world.remove(0),
    disabled: (stage) => stage.write('flags', 0, [STATIC | DISABLED]),
    'moved away': (stage) => stage.write('position', 0, vec(0, -500)),
    'made a sensor': (stage) => stage.write('flags', 0, [STATIC | SENSOR]),
    'masked out': (stage) => stage.write('mask', 0, [0]),
  })) {
    test(`sleepers fall when their support is ${name}`, () => {
      for (const between of [() => {}, (world) => world.collide(), (world) => world.step(0)]) {
        const stage = asleep();
        change(stage);
        between(stage.world);
        stage.run(1);
        for (const body of [3, 6]) assertNear(stage.velocity(body), vec(0, -10), 0.3);
      }
    });
  }

  test('the rest of a tower falls when its lowest cube is removed, and the slot refilled', () => {
    const stage = asleep();
    stage.world.remove(1);
    stage.add(ball(0.5), { position: vec(30, 0.5) });
    stage.run(3);
    assertNear(stage.position(3)[1], 1.5, 0.01);
    assert.equal(stage.world.stats.awake, 0);
  });

  test('a sleeper that is hit takes the momentum in that same step', () => {
    const stage = space();
    stage.add(ball(0.5), { restitution: 1 });
    assert.equal(stage.run(1).count + stage.world.stats.awake, 0);
    stage.add(ball(0.5), { position: vec(-1.2), velocity: vec(30), restitution: 1 });
    stage.run(DT);
    assertNear([stage.velocity(0)[0], stage.velocity(1)[0]], [30, 0], 1e-4);
  });

  test('a change of gravity wakes everything, and a sensor passing through nothing', () => {
    const stage = asleep();
    stage.add(ball(1), { position: vec(0, 2), flags: SENSOR | STATIC });
    stage.world.setGravity(vec(0, -10));
    assert.equal(awakeAfterStep(stage), 0);
    stage.world.setGravity(vec(0, 10));
    assert.equal(awakeAfterStep(stage), 6);
  });

  test('a creeping ball stops and sleeps, and one that plainly rolls keeps its speed', () => {
    const stage = ground();
    const roll = (x, speed) =>
      stage.add(ball(0.5), { position: vec(x, 0.5), velocity: vec(speed), angularVelocity: aboutZ(-2 * speed) });
    const [slow, fast] = [roll(-10, 0.1), roll(0, 2)];
    stage.run(5);
    assert.deepEqual(stage.velocity(slow), vec(0, 0));
    assertNear(stage.velocity(fast)[0], 2, 0.005);
  });

  test('a heap of balls and boxes falls asleep', () => {
    const stage = ground({}, { capacity: 128 });
    for (const side of [-1, 1]) {
      stage.add(box(1, 20, 5), { position: vec(4 * side, 20), flags: STATIC });
      if (dim === 3) stage.add(box(5, 20, 1), { position: vec(0, 20, 2.2 * side), flags: STATIC });
    }
    for (let i = 0; i < 100; i++) {
      const position = vec(1.1 * ((i % 5) - 2) + 0.05 * Math.sin(i * i), 0.6 + 1.1 * Math.floor(i / 5));
      stage.add(i % 3 ? ball(0.5) : box(0.45, 0.35, 0.4), { position });
    }
    stage.run(15);
    assert.equal(stage.world.stats.awake, 0);
  });

  test('neither a slow drift in space nor a rider of a slow platform sleeps', () => {
    const adrift = space();
    adrift.add(box(0.5), { velocity: vec(0.001) });
    adrift.run(3);
    assertNear(adrift.position(0), vec(0.003), 1e-6);

    const stage = ground({ flags: 0, inverseMass: 0, velocity: vec(0.01) });
    tower(stage, 1);
    stage.run(3);
    assertNear(stage.position(1)[0], 0.03, 0.001);
  });
});
