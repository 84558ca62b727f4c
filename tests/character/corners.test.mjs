import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profile } from '../query/fixture.mjs';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { boxTriangles, meshOf } from '../support/levels.mjs';
import { makeRandom } from '../support/random.mjs';
import { rotate, scaled, times, turn } from '../support/vector.mjs';
import { NEAR, stagesOf } from './stage.mjs';

inBothDimensions((kit) => {
  const { dim, vec, box, STATIC } = kit;
  const { figures, stage, floorOf } = stagesOf(kit);
  const CORRECT = { cornerCorrection: 0.15 };

  const BLOCKS = {
    solid: box,
    hollow: (x, y, z) =>
      dim === 3
        ? meshOf(boxTriangles(makeRandom(2), [-x, -y, -z], [x, y, z], 3))
        : { type: 'chain', points: [-x, -y, x, -y, x, y, -x, y], loop: true },
  };

  for (const figure of figures) {
    for (const [kind, block] of Object.entries(BLOCKS)) {
      for (const frame of [{}, { unit: 32, angle: Math.PI }]) {
        test(`a jumping ${figure} is shifted past the edge of a ${kind} ceiling (in units of ${frame.unit ?? 1})`, () => {
          for (const side of [1, -1]) {
            for (const clip of [0.01, 0.14]) {
              const { put, repeat, foot } = stage(figure, frame);
              put(block(1, 0.5, 1), vec(side * (1.4 - clip), 2.5));
              assert.ok(repeat(20, vec(0, 0.1), CORRECT).every(({ hits, hitCeiling }) => !hits.length && !hitCeiling));
              assertNear(foot(), vec(-side * clip, 2), 2 * NEAR);
            }
          }
        });
      }

      test(`a ${figure} gets into a ${kind} gap of exactly its own width, seen from above`, () => {
        const { put, repeat, foot } = stage(figure);
        for (const side of [1, -1]) put(block(1, 0.5, 1), vec(0.1 + side * 1.4, 2.5));
        repeat(40, vec(0, 0.1), { ...CORRECT, up: null });
        assertNear(foot(), vec(0.1, 4), NEAR);
      });

      if (dim === 3) {
        test(`a ${figure} walks through a ${kind} door frame that it clips`, () => {
          const { put, repeat, foot } = stage(figure);
          floorOf(put);
          for (const side of [1, -1]) put(block(0.1, 1.5, 1), [1, 1.5, 0.12 + side * 1.41]);
          assert.ok(repeat(40, [0.05, -0.01, 0], { ...CORRECT, stepHeight: 0.3 }).every(({ hitWall }) => !hitWall));
          assertNear(foot(), [2, 0, 0.11], 2 * NEAR);
        });
      }
    }

    test(`a ${figure} is not shifted along a wall, by more than it may be, or into anything`, () => {
      const scenes = [
        (put) => put(box(1, 0.5, 1), vec(1.1, 2.5)),
        (put) => put(box(1, 0.5, 1), vec(1.27, 2.5)) && put(box(1, 1, 1), vec(-1.45, 1)),
        ...[0.2, 0.8, 1.4].map((angle) => (put) => {
          const points = times(200, (i) => [
            0.05 * (i - 100) * Math.cos(angle),
            4 + 0.05 * (i - 100) * Math.sin(angle),
          ]);
          put(profile(dim, points));
        }),
      ];
      scenes.forEach((build, i) => {
        const [plain, corrected] = [{}, CORRECT].map((options) => {
          const { put, repeat, foot } = stage(figure);
          build(put);
          return times(i < 2 ? 4 : 30, () => repeat(1, vec(0, 0.1), options) && foot()).flat();
        });
        assertNear(corrected, plain, NEAR, `scene ${i}`);
      });
    });

    test(`a falling ${figure} is not shifted off a ledge`, () => {
      const { put, move, foot, place } = stage(figure);
      put(box(1), vec(1.1, -1));
      place(vec(0, 1));
      assert.ok(move(vec(0, -2), { cornerCorrection: 0.35 }).grounded);
      assertNear(foot()[0], 0, NEAR);
    });
  }

  if (dim === 3) {
    test("a capsule is shifted straight away from a ceiling's edge, whichever way that runs", () => {
      for (const angle of times(12, (i) => 0.55 * i)) {
        const { put, repeat, foot } = stage('capsule');
        const rotation = turn(3, angle, [0, 1, 0]);
        put(box(1, 0.5, 3), rotate(rotation, [1.26, 2.5, 0]), { rotation, flags: STATIC });
        repeat(20, [0, 0.1, 0], CORRECT);
        assertNear(foot(), scaled(rotate(rotation, [0.14, -2, 0]), -1), NEAR);
      }
    });
  }
});
