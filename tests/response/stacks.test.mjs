import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { between, makeRandom, randomRotation } from '../support/random.mjs';
import { norm, times } from '../support/vector.mjs';
import { withStages } from './support.mjs';

withStages(({ dim, vec, ball, box, space, ground, tower, STATIC, FAST }) => {
  test('a tower of 10 cubes stands for 60 s, and none of its pairs flickers', () => {
    const stage = ground({}, { sleep: false });
    const top = tower(stage, 10).at(-1);
    stage.run(0.1);
    stage.run(60, ({ count, began, endedCount }) => {
      assert.deepEqual([count, endedCount, began.subarray(0, count).includes(1)], [10, 0, false]);
    });
    assertNear(stage.position(top), vec(0, 9.5), 0.025);
    assertNear(stage.velocity(top), vec(0, 0), 1e-3);
  });

  test('a tower stands when the steps vary in length', () => {
    const random = makeRandom(3);
    const stage = ground({}, { sleep: false });
    const top = tower(stage, 10).at(-1);
    for (let step = 0; step < 1200; step++) stage.world.step(between(random, 1 / 144, 1 / 30));
    assertNear(stage.position(top), vec(0, 9.5), 0.05);
  });

  test('a tower of dice stands, in metres', () => {
    for (const side of [0.016, 0.006]) {
      const stage = ground({}, { sleep: false });
      const dice = times(5, (i) => stage.add(box(side / 2), { position: vec(0, side * (i + 0.5)) }));
      stage.run(10);
      assertNear(stage.position(dice[4]), vec(0, side * 4.5), side / 8);
    }
  });

  test('a pyramid of 20 rows in pixels stands for 10 s', () => {
    const unit = 32;
    const stage = ground({}, { unit, sleep: false, capacity: 256, gravity: vec(0, -980) });
    const places = times(20, (row) => times(20 - row, (i) => vec(unit * (i + row / 2), unit * (row + 0.5)))).flat();
    const bodies = places.map((position) => stage.add(box(unit / 2), { position }));
    stage.run(10);
    for (const body of bodies) assertNear(stage.position(body), places[body - 1], 0.1 * unit);
  });

  test('a cube bears one that is 100 times as heavy', () => {
    for (const drop of [0, 1, 3]) {
      const stage = ground({}, { sleep: false });
      stage.add(box(0.5), { position: vec(0, 0.5) });
      stage.add(box(0.5), { position: vec(0, 1.5 + drop), inverseMass: 0.01 });
      stage.run(10);
      assertNear([stage.position(1)[1], stage.position(2)[1]], [0.5, 1.5], 0.03);
    }
  });

  test('a tray bears more bodies than there are colours, and falls asleep with them', () => {
    const stage = ground({}, { capacity: 128 });
    stage.add(box(60, 0.5, 1), { position: vec(0, 0.5), inverseMass: 0.02 });
    const bodies = times(100, (i) => stage.add(box(0.4), { position: vec(i - 49.5, 1.5) }));
    stage.run(3);
    for (const body of bodies) assertNear(stage.position(body), vec(body - 51.5, 1.4), 0.01);
    assert.equal(stage.world.stats.awake, 0);
  });

  function pour(count, options) {
    const random = makeRandom(7);
    const stage = ground({}, { capacity: count + 5, ...options });
    const side = dim === 3 ? 14 : 80;
    const half = 0.7 * side + 0.5;
    for (let wall = 0; wall < 2 * (dim - 1); wall++) {
      const at = (wall % 2 ? 1 : -1) * (half + 0.25);
      const [shape, position] = wall < 2 ? [box(0.25, 40, half), vec(at)] : [box(half, 40, 0.25), vec(0, 0, at)];
      stage.add(shape, { position, flags: STATIC });
    }
    const shapes = [
      ball(0.45),
      box(0.4, 0.3, 0.35),
      { type: 'capsule', radius: 0.25, halfHeight: 0.3 },
      { type: 'hull', points: times(12 * dim, () => between(random, -0.38, 0.38)) },
      ...(dim === 3 ? ['cylinder', 'cone'].map((type) => ({ type, radius: 0.4, halfHeight: 0.35 })) : []),
    ];
    const place = (i) => 1.4 * ((i % side) - (side - 1) / 2) + between(random, -0.05, 0.05);
    const bodies = times(count, (i) => {
      const position = vec(place(i), 1 + 1.4 * Math.floor(i / side ** (dim - 1)), place(Math.floor(i / side)));
      const init = { position, rotation: randomRotation(random, dim), restitution: 0.2 };
      return stage.add(shapes[Math.floor(random() * shapes.length)], init);
    });
    return { stage, bodies, half };
  }

  test('2,000 mixed shapes poured into a bin settle, and none escapes', () => {
    const { stage, bodies, half } = pour(2000);
    const { count, depth } = stage.run(8);
    for (const [x, y, z = 0] of bodies.map(stage.position)) assert.ok(y > 0 && Math.max(x * x, z * z) < half * half);
    const meanSpeed = bodies.reduce((sum, body) => sum + norm(stage.velocity(body)), 0) / bodies.length;
    assert.ok(meanSpeed < 0.01, `the mean speed is ${meanSpeed}`);
    assert.ok(Math.max(...depth.subarray(0, count)) < 0.06);
  });

  test('the same run gives the same bits, with any broad phase', () => {
    const [first, ...others] = ['auto', 'auto', 'bvh', 'brute'].map((broadPhase) => {
      const { stage } = pour(200, { broadPhase });
      stage.run(2);
      return stage.snapshot();
    });
    for (const other of others) assert.deepEqual(other, first);
  });

  test('after resetCaches, motion depends on the columns alone', () => {
    const [used, fresh] = [pour(100).stage, pour(100).stage];
    used.run(3);
    for (const [name, array] of Object.entries(used.snapshot())) fresh.world.bodies[name].set(array);
    used.world.resetCaches();
    for (const stage of [used, fresh]) stage.run(1);
    assert.deepEqual(used.snapshot(), fresh.snapshot());
  });

  test('a FAST body never leaves a room of thin walls, whether it bounces or slides', () => {
    const random = makeRandom(4);
    for (let trial = 0; trial < 40; trial++) {
      const stage = space();
      const surface = { restitution: trial % 2, friction: 0 };
      const velocity = times(dim, () => between(random, -400, 400));
      const shape = trial % 4 < 2 ? ball(0.05) : box(0.05);
      stage.add(shape, { velocity, rotation: randomRotation(random, dim), flags: FAST, ...surface });
      for (let wall = 0; wall < 2 * dim; wall++) {
        const position = times(dim, (k) => (k === wall >> 1 ? (wall % 2 ? 2 : -2) : 0));
        stage.add(box(...position.map((x) => (x ? 0.01 : 2.1))), { position, flags: STATIC, ...surface });
      }
      stage.run(1, () => assertNear(stage.position(0), vec(0, 0), 2, `the position in trial ${trial}`));
    }
  });

  test('two FAST bodies do not pass through each other', () => {
    const stage = space();
    for (const sign of [-1, 1])
      stage.add(ball(0.05), { position: vec(7 * sign), velocity: vec(-300 * sign), flags: FAST });
    stage.run(0.1);
    assertNear([stage.position(0)[0], stage.position(1)[0]], [-0.05, 0.05], 0.005);
  });

  test('bodies rest on level geometry, and slide over its seams', () => {
    const row = times(21, (i) => i - 10);
    const levels =
      dim === 2
        ? [
            [{ type: 'chain', points: row.flatMap((x) => [x, 0]) }, [0, 0]],
            [{ type: 'tilemap', tiles: row.map(() => 1), rows: 1, columns: 21, tileSize: 1 }, [-10, -1]],
          ]
        : [
            [
              { type: 'heightfield', heights: times(441, () => 0), rows: 21, columns: 21, spacing: [1, 1] },
              [-10, 0, -10],
            ],
            [
              {
                type: 'mesh',
                positions: row.flatMap((x) => [x, 0, -3, x, 0, 3, x + 1, 0, 3, x, 0, -3, x + 1, 0, 3, x + 1, 0, -3]),
              },
              [0, 0, 0],
            ],
          ];
    for (const [level, position] of levels) {
      const stage = space({ gravity: vec(0, -10) });
      stage.add(level, { position, flags: STATIC });
      const top = tower(stage, 4, -8.2).at(-1);
      const sliders = [box(0.4), ball(0.4)].map((shape, i) =>
        stage.add(shape, { position: vec(2 * i - 6, 0.4, 0.3), velocity: vec(4), friction: 0 }),
      );
      stage.run(3);
      assertNear(stage.position(top), vec(-8.2, 3.5), 0.01, level.type);
      for (const body of sliders) assertNear(stage.velocity(body), vec(4), 0.01, level.type);
    }
  });
});
