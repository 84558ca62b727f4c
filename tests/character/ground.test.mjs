// Ground on which a controller is apt to stop dead or to lurch: crests, tiny rises, kerbs, bevels and sills.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profile } from '../query/fixture.mjs';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom } from '../support/random.mjs';
import { norm, subtract, times } from '../support/vector.mjs';
import { NEAR, stagesOf } from './stage.mjs';

const STEPPING = { stepHeight: 0.3, snapDistance: 0.3 };

/** The corners (x, y) of each, the options that it needs, and the least share of a walk that its slopes leave level. */
const OUTLINES = {
  'a rise of 0.3 mm over 10 cm': [[0, 0, 0.1, 0.0003], {}, 0.999],
  'a 1% grade that turns flat': [[-9, -0.09, 0, 0], {}, 0.999],
  'a ridge of 5°': [[-9, -0.787, 0, 0, 9, -0.787], { snapDistance: 0.3 }, 0.99],
  'a ridge of 40°': [[-1, 0, 0, 0.839, 1, 0], { snapDistance: 0.5 }, 0.85],
  'a kerb': [[0, 0, 0, 0.15], STEPPING, 0.97],
  'a kerb with a steep bevel': [[0, 0, 0.22, 0.25], STEPPING, 0.95],
  'a kerb with a rounded rim': [[0, 0, 0, 0.22, 0.005, 0.245, 0.02, 0.265, 0.05, 0.28], STEPPING, 0.95],
  'a rail with no thickness': [[0, 0, 0, 0.25, 0, 0], STEPPING, 0.95],
  'a sharp stone': [[-0.1, 0, 0, 0.25, 0.05, 0], STEPPING, 0.95],
  'a step at the top of a ramp': [[-1, 0, 0, 0.5, 0, 0.79], { stepHeight: 0.3, snapDistance: 0.45 }, 0.9],
  'steep stairs': [times(4, (i) => [0.2 * i, 0.25 * i, 0.2 * i, 0.25 * (i + 1)]).flat(), STEPPING, 0.95],
};

inBothDimensions((kit) => {
  const { World, STATIC, dim, vec, box } = kit;
  const { figures, stage, floorOf } = stagesOf(kit);

  function outline(numbers) {
    const points = times(numbers.length / 2, (i) => numbers.slice(2 * i, 2 * i + 2));
    return profile(dim, [[-10, points[0][1]], ...points, [10, points.at(-1)[1]]]);
  }

  for (const figure of figures) {
    for (const [name, [numbers, options, least]] of Object.entries(OUTLINES)) {
      test(`a ${figure} crosses ${name} and back, slowly or quickly, near the origin or far from it`, () => {
        for (const [stride, far, slop] of [
          [0.1 / 360, 0, 0.0002],
          [0.004, 0, 0.0002],
          [0.067, 0, 0.0002],
          [0.004, 4000, 0.001],
        ]) {
          const { put, place, move, foot } = stage(figure);
          put(outline(numbers), vec(far));
          place(vec(far - 2, 2, 0.3));
          move(vec(0, -5));
          for (const way of [1, -1]) {
            const start = foot()[0];
            for (let i = 0; i < Math.round(4 / stride); i++) {
              const { grounded, translation } = move(vec(way * stride, -9.81 / 360 ** 2), options);
              if (grounded && Math.abs(translation[0]) <= stride + 3 * slop) continue;
              if (!grounded && !options.snapDistance && way < 0) continue;
              assert.fail(`with strides of ${way * stride} it went ${translation} to ${foot()}, grounded: ${grounded}`);
            }
            const share = (way * (foot()[0] - start)) / 4;
            assert.ok(
              share > least - 0.01 && share < 1.01,
              `with strides of ${way * stride} it went ${share} of the way`,
            );
          }
        }
      });
    }

    test(`a ${figure} steps over the sill of a door that leaves no room to spare`, () => {
      const { put, repeat, foot } = stage(figure);
      floorOf(put);
      put(box(0.5, 0.05, 5), vec(1.5, 0.05));
      put(box(0.5, 0.5, 5), vec(1.5, 2.4));
      repeat(100, vec(0.03, -0.01), STEPPING);
      assertNear(foot(), vec(3), 0.05);
    });

    test(`a ${figure} does not climb a high, steep slope, nor stand on its brow`, () => {
      const { put, repeat, place, foot } = stage(figure);
      put(outline([1, 0, 1.5, 1]));
      repeat(200, vec(0.01, -0.01), STEPPING);
      assertNear(foot()[1], 0, NEAR);
      place(vec(1, 1.1));
      repeat(100, vec(0, -0.05), STEPPING);
      assertNear(foot()[1], 0, NEAR);
    });

    test(`a ${figure} stands still in a notch, and can jump out`, () => {
      const { put, repeat, move, place, foot } = stage(figure);
      put(outline([-1.5, 3, 0.1, 0, 1, 3]));
      place(vec(0, 3));
      repeat(40, vec(0, -0.1));
      const rest = foot();
      assert.ok(repeat(100, vec(0, -0.01)).every(({ grounded }) => grounded));
      assert.deepEqual(foot(), rest);
      assertNear(move(vec(0, 0.1)).translation, vec(0, 0.1), NEAR);
    });

    if (dim === 3) {
      test(`a ${figure} goes up stairs while it presses against the wall beside them`, () => {
        const { put, repeat, foot } = stage(figure);
        put(outline(times(5, (i) => [1 + 0.3 * i, 0.2 * i, 1 + 0.3 * i, 0.2 * (i + 1)]).flat()));
        put(box(9, 9, 1), [0, 0, 1.4]);
        repeat(100, [0.04, -0.01, 0.04], STEPPING);
        assertNear(foot(), [4, 1, 0], 0.16); // a round foot goes 3 cm farther around each edge
      });

      test(`a ${figure} that clips the corner of a low block keeps its course`, () => {
        for (const clip of [0.0005, 0.002, 0.02, 0.2]) {
          const { put, repeat, foot } = stage(figure);
          floorOf(put);
          const reach = figure === 'box' ? 0.8 : 0.4 * Math.SQRT2;
          put(box(0.5, 0.14, 0.5), [3 + reach - clip, 0.14, 2]);
          repeat(10, [0.5, -0.01, 0.5], STEPPING);
          assertNear([foot()[0] - foot()[2], foot()[1]], [0, 0], NEAR, `with a clip of ${clip}, its offset`);
        }
      });

      test(`a ${figure} walks 30 m in any direction over small bumps`, () => {
        const random = makeRandom(1);
        for (const bump of [0.002, 0.05]) {
          const { put, place, move, repeat, foot } = stage(figure);
          const heights = times(41 * 41, () => bump * random());
          put({ type: 'heightfield', heights, rows: 41, columns: 41, spacing: [2, 2] });
          for (let walk = 0; walk < 10; walk++) {
            place([between(random, 35, 45), 1, between(random, 35, 45)]);
            move([0, -3, 0]);
            const [start, angle] = [foot(), between(random, 0, 7)];
            repeat(450, [Math.cos(angle) / 15, -20 / 3600, Math.sin(angle) / 15], walk % 2 ? STEPPING : {});
            assertNear(norm(subtract(foot(), start)), 30, 0.02);
          }
        }
      });
    }
  }

  test('a small ball climbs a step whose top juts out', () => {
    for (const jut of [0.001, 0.04]) {
      const { world, put, place, repeat, foot } = stage('box');
      world.bodies.shape[0] = world.createShape(kit.ball(0.15));
      put(outline([1, 0, 1 - jut, 0.28]));
      place(vec(0, -0.75));
      repeat(100, vec(0.02, -0.01), STEPPING);
      assertNear(foot(), vec(2, 0.28 - 0.75), 0.02);
    }
  });

  test('a walker whose every move is less than a float32 step keeps its speed', () => {
    const world = new World();
    world.add(world.createShape(box(50, 1, 50)), { position: vec(10_000, -1), flags: STATIC });
    const hero = world.add(world.createShape(box(0.4, 0.9, 0.4)), { position: vec(10_000, 0.9) });
    for (let i = 0; i < 3600; i++) world.moveAndSlide(hero, vec(0.1 / 360, -0.0001));
    assertNear(world.bodies.position[dim * hero], 10_001, 0.001);
  });
});
