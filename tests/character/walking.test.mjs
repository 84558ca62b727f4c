import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profile, seamedFloors } from '../query/fixture.mjs';
import { run as walk } from '../soak/campaigns/walk.mjs';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { add, rotate, times, turn } from '../support/vector.mjs';
import { NEAR, stagesOf } from './stage.mjs';

const DEGREES = Math.PI / 180;

inBothDimensions((kit) => {
  const { dim, vec, box, SENSOR } = kit;

  const { figures, stage, floorOf } = stagesOf(kit);
  const ramp = (degrees) =>
    profile(dim, [[-20, 0], [1, 0], ...times(8, (i) => [2 + i, (1 + i) * Math.tan(degrees * DEGREES)])]);
  const stairs = (rise, tread) =>
    profile(dim, [
      [-20, 0],
      ...times(6, (i) => [
        [1 + i * tread, i * rise],
        [1 + i * tread, (i + 1) * rise],
      ]).flat(),
      [20, 6 * rise],
    ]);

  for (const figure of figures) {
    for (const [name, addFloor] of seamedFloors(kit)) {
      test(`a ${figure} gets out of a floor (${name}) and crosses its seams at full speed`, () => {
        const { world, foot, place, move, repeat } = stage(figure);
        addFloor(world);
        for (const start of [0, -0.3, 0.5]) {
          place(vec(-12.35, start, -3));
          move(vec(0, -1));
          assertNear(foot(), vec(-12.35, 0, -3), NEAR);
          for (const { grounded, groundNormal } of repeat(200, vec(0.125, -0.1, 0.03125))) {
            assert.ok(grounded);
            assertNear(groundNormal, vec(0, 1, 0), NEAR);
          }
          assertNear(foot(), vec(12.65, 0, 3.25), NEAR);
        }
      });
    }

    for (const frame of [{}, { unit: 32, angle: Math.PI }, { unit: 0.1, angle: 1 }]) {
      const where = `${figure}, in units of ${frame.unit ?? 1} and turned by ${frame.angle ?? 0}`;

      test(`slides along a wall of blocks with no loss of speed (${where})`, () => {
        const { put, foot, place, repeat } = stage(figure, frame);
        const along = (d) => (dim === 3 ? [0, 0, d] : [0, d]);
        for (let i = -2; i < 14; i++) put(box(0.5, dim === 3 ? 5 : 0.5, 0.5), add(vec(0.9), along(i + 0.9)));
        place(vec(0));
        const moves = repeat(80, add(vec(0.2), along(0.125)));
        assertNear(foot(), along(10), NEAR);
        assert.ok(moves.every(({ grounded, hits }) => !grounded && hits.length > 0));
      });

      test(`walks up a gentle slope and stands still on it, but not a steep one (${where})`, () => {
        const gentle = stage(figure, frame);
        gentle.put(ramp(40));
        const last = gentle.repeat(50, vec(0.1, -0.2)).at(-1);
        const reached = gentle.foot();
        assert.ok(reached[1] > 2.5 && last.grounded, `${reached}`);
        assertNear(last.groundNormal, rotate(turn(dim, (frame.angle ?? 0) + 40 * DEGREES), vec(0, 1)), NEAR);
        gentle.repeat(200, vec(0, -0.2));
        assertNear(gentle.foot(), reached, NEAR);
        assert.equal(gentle.move(vec(0, -0.01), { maxSlope: 35 * DEGREES }).grounded, false);
        gentle.repeat(100, vec(0, -0.2), { maxSlope: 35 * DEGREES });
        assertNear(gentle.foot()[1], 0, NEAR);

        const steep = stage(figure, frame);
        steep.put(ramp(50));
        assert.ok(steep.repeat(100, vec(0.1, -0.01), { stepHeight: 0.3 }).every(({ grounded }) => grounded));
        assertNear(steep.foot()[1], 0, NEAR);
      });

      test(`climbs a step up to stepHeight, at any speed, and no higher one (${where})`, () => {
        for (const speed of [0.01, 0.15, 3]) {
          for (const [height, climbs] of [
            [0.29, true],
            [0.3, true],
            [0.31, false],
            [0.6, false],
          ]) {
            const { put, foot, repeat } = stage(figure, frame);
            floorOf(put);
            put(box(5, height / 2, 5), vec(6, height / 2));
            repeat(3 / speed, vec(speed, -0.05), { stepHeight: 0.3 });
            assertNear(
              foot()[1],
              climbs ? height : 0,
              NEAR,
              `the foot, at a step of ${height} and a speed of ${speed},`,
            );
            if (climbs) assertNear(foot()[0], 3, 0.1);
          }
        }
      });

      test(`goes up stairs, and snaps down them without leaving the ground (${where})`, () => {
        const { put, foot, repeat } = stage(figure, frame);
        put(stairs(0.2, 0.3));
        const options = { stepHeight: 0.25, snapDistance: 0.25 };
        assert.ok(repeat(50, vec(0.08), options).every(({ grounded }) => grounded));
        assertNear(foot()[1], 1.2, NEAR);
        assert.ok(repeat(50, vec(-0.08), options).every(({ grounded }) => grounded));
        assertNear(foot()[1], 0, NEAR);
      });
    }

    test(`a ${figure} is not snapped out of a jump or down a high drop`, () => {
      const { put, foot, move } = stage(figure);
      put(box(1, 1, 1), vec(0, -1));
      put(box(50, 1, 50), vec(0, -2));
      assert.equal(move(vec(0, 0.1), { snapDistance: 0.5 }).grounded, false);
      assert.equal(move(vec(0, -0.01), { snapDistance: 0.5 }).grounded, false);
      assert.equal(move(vec(0, -1)).groundBody, 1);
      assert.equal(move(vec(2), { snapDistance: 0.5 }).groundBody, -1);
      assertNear(foot(), vec(2, 0), NEAR);
    });

    test(`a ${figure} stops dead where a ceiling closes in, and walks out again`, () => {
      const { put, foot, move, repeat } = stage(figure);
      floorOf(put);
      put(
        profile(dim, [
          [-2, 3],
          [10, 0],
        ]),
      );
      repeat(60, vec(0.1, -0.1));
      const stopped = foot();
      assert.ok(stopped[0] > 2 && stopped[0] < 3);
      for (let i = 0; i < 20; i++) assertNear(move(vec(0.1, -0.1)) && foot(), stopped, NEAR);
      move(vec(-1, -0.1));
      assertNear(foot(), vec(stopped[0] - 1, 0), NEAR);
    });

    test(`a ${figure} passes through a gap of exactly its own size, far from the origin too`, () => {
      for (const x of [0, 5000]) {
        const { put, foot, place, move, repeat } = stage(figure);
        put(box(50, 1, 50), vec(x, -1));
        for (let i = 0; i < 4; i++) put(box(0.5, 0.5, 5), vec(x + 2 + i, 2.3));
        place(vec(x, 1));
        move(vec(0, -2));
        repeat(64, vec(0.125, -0.1));
        assertNear(foot(), vec(x + 8, 0), 3 * NEAR);
      }
    });

    if (dim === 3) {
      test(`a ${figure} comes to rest in a corner of any angle`, () => {
        for (const degrees of [20, 90, 140]) {
          const { put, foot, place, move, repeat } = stage(figure);
          floorOf(put);
          const [x, z] = [5 - 9 * Math.cos((degrees / 2) * DEGREES), 9 * Math.sin((degrees / 2) * DEGREES)];
          for (const side of [z, -z]) put({ type: 'mesh', positions: [5, -1, 0, 5, 30, 0, x, -1, side] });
          place([1, 0, 0.1]);
          repeat(100, [0.1, -0.1, 0.01], { stepHeight: 0.3 });
          const stopped = foot();
          assertNear([stopped[1], stopped[2]], [0, 0], NEAR);
          for (let i = 0; i < 20; i++) assertNear(move([0.1, -0.1, 0.01]) && foot(), stopped, 1e-4);
        }
      });
    }
  }

  test('a move of any length is stopped by a thin wall, and reports what it hit', () => {
    const { put, foot, move } = stage('capsule');
    const wall = put(
      profile(dim, [
        [3, -5],
        [3, 5],
      ]),
    );
    const { hits, translation, ...rest } = move(vec(1e4));
    assertNear(foot(), vec(2.6), 5 * NEAR);
    assertNear(translation, vec(2.6), 5 * NEAR);
    assert.deepEqual(rest, {
      ...{ grounded: false, groundNormal: vec(0), groundBody: -1, groundPart: 0, carried: vec(0) },
      ...{ hitWall: true, hitCeiling: false, squeezed: false },
    });
    assertNear([hits.length, hits[0].body, hits[0].point[0], ...hits[0].normal], [1, wall, 3, ...vec(-1)], NEAR);
  });

  test('a rising platform lifts the character, which reports it', () => {
    const { world, put, foot, move } = stage('box');
    const platform = put(box(2, 0.25, 2), vec(0, -0.25), {});
    for (let i = 1; i <= 10; i++) {
      world.bodies.position[dim * platform + 1] += 0.05;
      world.sync();
      assert.equal(move(vec(0, -0.01)).groundBody, platform);
      assertNear(foot(), vec(0, 0.05 * i), NEAR);
    }
  });

  test('with no up, every surface is a wall to slide along', () => {
    const { put, foot, move } = stage('capsule');
    put(ramp(60));
    assert.equal(move(vec(4), { up: null }).grounded, false);
    assert.ok(foot()[1] > 1);
  });

  test('it reads its own columns live, obeys both masks, skips sensors, and is seen at once', () => {
    const { world, put, foot, place, move } = stage('box');
    put(box(0.1, 5, 5), vec(1), { flags: SENSOR });
    put(box(0.1, 5, 5), vec(2), { layer: 2 });
    put(box(0.1, 5, 5), vec(3), { mask: 2 });
    put(box(0.1, 5, 5), vec(4));
    world.bodies.mask[0] = 1;
    move(vec(9));
    assertNear(foot()[0], 3.5, NEAR);
    assert.deepEqual([...world.overlapPoint(vec(3.5, 1))], [0]);
    place(vec(0));
    world.bodies.layer[0] = 3;
    move(vec(9));
    assertNear(foot()[0], 2.5, NEAR);
  });

  test('bad moves are refused, and change nothing', () => {
    const { world, put, foot, move } = stage('box');
    assertRefused(() => world.moveAndSlide(7, vec(1)), /body is 7/);
    assertRefused(() => world.moveAndSlide(put(ramp(10)), vec(1)), /convex/);
    assertRefused(() => world.moveAndSlide(0, vec(NaN)), /translation/);
    assertRefused(() => move(vec(1), { maxSlope: 45 }), /maxSlope/, /radians/);
    assertRefused(() => move(vec(1), { up: vec(0) }), /up/);
    assertRefused(() => move(vec(1), { stepHeight: -1 }), /stepHeight/);
    world.bodies.scale[0] = 0;
    assert.equal(assertRefused(() => move(vec(1)), /scale/).body, 0);
    assertNear(foot(), vec(0), 1e-6);
    assert.deepEqual([...world.overlapPoint(vec(0, 1))], [0]);
  });
});

test('a character walks 100,000 random steps in closed levels, and never leaves them or sticks', async () => {
  await walk({ seed: 1, size: 100_000, progress() {} });
});
