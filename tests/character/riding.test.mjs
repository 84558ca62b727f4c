import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profile } from '../query/fixture.mjs';
import { assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { add, rotate, scaled, subtract, turn } from '../support/vector.mjs';
import { NEAR, stagesOf } from './stage.mjs';

inBothDimensions((kit) => {
  const { dim, vec, box, DISABLED } = kit;
  const { figures, stage } = stagesOf(kit);
  const FALL = vec(0, -0.005);
  const RIDE = { ride: true };

  /** A character that stands on a platform whose top is at y = 0. */
  function aboard(figure, motion, shape = box(3, 0.25, 3), position = vec(0, -0.25)) {
    const scene = stage(figure);
    const platform = scene.put(shape, position, { inverseMass: 0, ...motion });
    assert.equal(scene.move(FALL).groundBody, platform);
    return { ...scene, platform };
  }

  const wallAt = (x) =>
    profile(dim, [
      [x, 0.01],
      [x, 5],
    ]);

  for (const figure of figures) {
    test(`a ${figure} keeps its place on a platform, whichever way and however fast that goes`, () => {
      const plate = profile(dim, [
        [-3, 0.25],
        [0.1, 0.25],
        [3, 0.25],
      ]);
      for (const velocity of [vec(2, 0, 1), vec(0, 5), vec(0, -20), vec(-90, 120, 30)]) {
        for (const shape of [undefined, plate]) {
          const { play, foot, positionOf, platform } = aboard(figure, { velocity }, shape);
          for (const result of play(60, FALL, RIDE)) {
            assert.ok(result.groundBody === platform && !result.squeezed && !result.hitWall);
            assertNear(result.carried, scaled(velocity, 1 / 60), NEAR);
            assertNear(result.translation, vec(0), NEAR);
          }
          assertNear(subtract(foot(), positionOf(platform)), vec(0, 0.25), NEAR);
        }
      }
    });

    test(`a ${figure} walks on a moving platform at its own speed`, () => {
      const { play, foot, positionOf, platform } = aboard(figure, { velocity: vec(-4, 1) });
      assertNear(play(60, vec(0.03, -0.005), RIDE).at(-1).translation, vec(0.03), NEAR);
      assertNear(subtract(foot(), positionOf(platform)), vec(1.8, 0.25), NEAR);
    });

    test(`a ${figure} is not carried through a thin wall, but scraped off`, () => {
      for (const speed of [1, 100]) {
        const { put, play, foot } = aboard(figure, { velocity: vec(speed) });
        put(wallAt(1));
        const results = play(Math.ceil(300 / speed), FALL, RIDE);
        assertNear(foot()[0], 0.6, NEAR);
        assert.ok(results.some(({ hitWall }) => hitWall) && !results.at(-1).grounded);
      }
    });

    test(`a ${figure} on a seesaw stays on its spot`, () => {
      const { play, place, move, foot } = aboard(figure, { angularVelocity: dim === 3 ? [0, 0, -0.2] : -0.2 });
      place(vec(2));
      move(FALL);
      assert.ok(play(60, FALL, { ride: true, snapDistance: 0.1 }).every(({ grounded }) => grounded));
      assertNear(foot(), add(rotate(turn(dim, -0.2), vec(2, 0.25)), vec(0, -0.25)), 0.1);
    });

    if (dim === 3) {
      test(`a ${figure} on a turntable keeps its distance from the axis for a hundred turns`, () => {
        const { world, place, move, play, foot, platform } = aboard(figure, { angularVelocity: [0, 20, 0] });
        place([2, 0, 0]);
        move(FALL);
        play(1900, FALL, RIDE);
        const rotation = [...world.bodies.rotation.subarray(4 * platform, 4 * platform + 4)];
        assertNear(foot(), rotate(rotation, [2, 0, 0]), NEAR);
      });
    }
  }

  test('a ride is by whatever was written to the ground since the last move, and only on request', () => {
    const { world, move, foot, platform } = aboard('box');
    const shift = (x) => {
      world.bodies.position[dim * platform] += x;
      world.sync();
    };
    shift(0.5);
    assert.deepEqual(move(FALL).carried, vec(0));
    shift(0.25);
    shift(0.5);
    assert.deepEqual(move(FALL, RIDE).carried, vec(0.75));
    assert.deepEqual(move(FALL, RIDE).carried, vec(0));
    assertNear(foot(), vec(0.75), NEAR);
  });

  test('there is no ride after a jump or a teleport, nor on ground that is gone', () => {
    const ways = {
      jump: ({ move }) => move(vec(0, 0.01)),
      teleport: ({ world }) => world.teleport(0),
      'put elsewhere': ({ place }) => place(vec(2.5)),
      disabled: ({ world, platform }) => world.bodies.flags.fill(DISABLED, platform, platform + 1),
      'another body in its slot': ({ world, platform, put }) => {
        world.remove(platform);
        assert.equal(put(box(3, 0.25, 3), vec(1, -0.25), { inverseMass: 0 }), platform);
      },
      'another character in its slot': ({ world, put }) => {
        world.remove(0);
        assert.equal(put(box(0.4, 0.9, 0.4), vec(0, 0.9), { inverseMass: 0 }), 0);
      },
    };
    for (const [name, leave] of Object.entries(ways)) {
      const scene = aboard('box', { velocity: vec(6) });
      leave(scene);
      assert.deepEqual(scene.play(1, FALL, RIDE)[0].carried, vec(0), name);
    }
  });
});
