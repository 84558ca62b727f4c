import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profile } from '../query/fixture.mjs';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { boxTriangles, meshOf } from '../support/levels.mjs';
import { makeRandom } from '../support/random.mjs';
import { times, turn } from '../support/vector.mjs';
import { NEAR, stagesOf } from './stage.mjs';

inBothDimensions((kit) => {
  const { dim, vec, box } = kit;
  const { figures, stage } = stagesOf(kit);
  const line = (...points) => profile(dim, points);
  const FALL = vec(0, -0.005);

  const hollowBox = (x, y, z) =>
    dim === 3
      ? meshOf(boxTriangles(makeRandom(1), [-x, -y, -z], [x, y, z], 2))
      : { type: 'chain', points: [-x, -y, x, -y, x, y, -x, y], loop: true };

  for (const figure of figures) {
    for (const [kind, press] of Object.entries({ solid: box, hollow: hollowBox })) {
      test(`a ${figure} stays on a thin floor while a ${kind} lift comes down on it, and says so`, () => {
        for (const wish of [vec(0), FALL]) {
          const { put, play, foot, positionOf } = stage(figure);
          put(line([-9, 0], [9, 0]));
          const lift = put(press(4, 0.5, 4), vec(0, 2.51), { inverseMass: 0, velocity: vec(0, -1) });
          for (let frame = 0; frame < 115; frame++) {
            const [{ squeezed, grounded }] = play(1, wish);
            assertNear(foot(), vec(0), NEAR, `in frame ${frame}, the foot`);
            assert.deepEqual([squeezed, grounded], [positionOf(lift)[1] < 2.3, true], `frame ${frame}`);
          }
        }
      });

      test(`a ${figure} is shoved by a ${kind} door as far as a thin wall, and no farther`, () => {
        const { put, play, foot, positionOf } = stage(figure);
        put(line([9, 0], [-1, 0], [-1, 5]));
        const door = put(press(0.5, 4, 4), vec(1.01, 2), { inverseMass: 0, velocity: vec(-1) });
        for (let frame = 0; frame < 88; frame++) {
          const [{ squeezed }] = play(1, FALL);
          const free = positionOf(door)[0] - 0.9;
          assertNear(foot(), vec(Math.min(0, Math.max(free, -0.6))), NEAR, `in frame ${frame}, the foot`);
          assert.equal(squeezed, free < -0.6, `frame ${frame}`);
        }
      });
    }

    test(`a ${figure} is not lifted through a thin ceiling`, () => {
      for (const ride of [false, true]) {
        const { put, play, foot } = stage(figure);
        put(line([-9, 2], [9, 2]));
        put(box(4, 0.5, 4), vec(0, -0.5), { inverseMass: 0, velocity: vec(0, 1) });
        const last = play(100, FALL, { ride }).at(-1);
        assertNear(foot(), vec(0, 0.2), NEAR);
        assert.ok(last.squeezed && last.grounded);
      }
    });

    test(`a squeezed ${figure} walks out from under a lift`, () => {
      const { put, move, repeat, foot } = stage(figure);
      put(line([-9, 0], [9, 0]));
      put(box(2, 0.5, 2), vec(0, 2), { inverseMass: 0 });
      assert.ok(move(FALL).squeezed);
      assert.equal(repeat(60, vec(0.05, -0.005)).at(-1).squeezed, false);
      assertNear(foot().slice(1), vec(0).slice(1), NEAR);
      assert.ok(foot()[0] > 2.99);
    });

    test(`a ${figure} that is too large for its place stays still, and is not shot out of a wedge`, () => {
      const scenes = [
        (put) => put(line([9, 0], [-9, 0], [-9, 1.5], [9, 1.5])),
        (put) =>
          [-0.8, 0.8].map((x) => put(box(0.5, 9, 9), vec(x), { inverseMass: 0 })) && put(box(9, 1, 9), vec(0, -1)),
        (put) => put(line([-9, 0], [9, 0])) && put(box(9, 0.5, 9), vec(0, 2.2), { rotation: turn(dim, 0.02) }),
      ];
      for (const build of scenes) {
        const { put, repeat, foot } = stage(figure);
        build(put);
        assert.ok(repeat(50, FALL).every(({ squeezed }) => squeezed));
        assertNear(foot(), vec(0), NEAR);
      }
    });

    test(`a ${figure} that is put half way into a floor of separate blocks comes up`, () => {
      for (const half of [0.1, 0.5]) {
        const { put, place, move, foot } = stage(figure);
        for (let i = 0; i < 49; i++)
          put(box(half, 1, half), vec(2 * half * ((i % 7) - 3), -1, 2 * half * (Math.floor(i / 7) - 3)));
        place(vec(0.09, -0.8));
        assert.equal(move(FALL).squeezed, false);
        assertNear(foot(), vec(0.09), NEAR);
      }
    });

    test(`a ${figure} gets out of a corner, and out of solid ground however deep`, () => {
      const corner = stage(figure);
      corner.put(line([9, 0.1], [-0.3, 0.1], [-0.3, 5]));
      assert.equal(corner.move(vec(0)).squeezed, false);
      assertNear(corner.foot(), vec(0.1, 0.1), NEAR);

      const buried = stage(figure);
      const heightfield = {
        type: 'heightfield',
        heights: times(41 * 41, () => 4),
        rows: 41,
        columns: 41,
        spacing: [1, 1],
      };
      const tilemap = { type: 'tilemap', tiles: times(40 * 20, () => 1), rows: 20, columns: 40, tileSize: 1 };
      buried.put(dim === 3 ? heightfield : tilemap, vec(-20, dim === 3 ? 0 : -16, -20));
      assert.ok(buried.move(FALL).grounded);
      assertNear(buried.foot(), vec(0, 4), NEAR);
    });
  }
});
