// A point's id holds while the same features touch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { readManifolds } from '../support/contacts.mjs';
import { makeRandom, randomDirection } from '../support/random.mjs';
import { addScaled, compose, norm, subtract, times, turn } from '../support/vector.mjs';

const [X, Y, Z] = times(3, (k) => times(3, (j) => Number(j === k)));

const capsule = { type: 'capsule', radius: 0.2, halfHeight: 0.6 };
const box = (...halfExtents) => ({ type: 'box', halfExtents });
const cylinder = (radius, halfHeight) => ({ type: 'cylinder', radius, halfHeight });

/** The pair's points as its second body goes through these poses, a list for each. */
function pointsOf(narrowPhase, [under, pose], over, poses) {
  const world = new World({ capacity: 2, narrowPhase });
  world.add(world.createShape(under), pose);
  world.add(world.createShape(over));
  return poses.map(({ position, rotation }) => {
    world.bodies.position.set(position, 3);
    world.bodies.rotation.set(rotation, 4);
    return readManifolds(world.collide(), 3)[0].points;
  });
}

/** As a resting body trembles: by a tenth of a millimetre, and as many radians. */
function trembling(position, rotation) {
  const random = makeRandom(1);
  return times(200, () => ({
    position: addScaled(position, randomDirection(random, 3), 1e-4),
    rotation: compose(turn(3, 1e-4, randomDirection(random, 3)), rotation),
  }));
}

const ridge = [box(2, 0.5, 0.5), { position: [0, -Math.SQRT1_2, 0], rotation: turn(3, Math.PI / 4, X) }];
const disc = [cylinder(3, 0.5), { position: [0, -0.5, 0] }];

for (const narrowPhase of ['auto', 'general']) {
  /** Two points have the same id just if they are in the same place. */
  const assertSteady = (...pair) => {
    const seen = [];
    for (const now of pointsOf(narrowPhase, ...pair).flat()) {
      for (const before of seen) {
        const isSame = norm(subtract(now.point, before.point)) < 0.003;
        if (isSame !== (now.id === before.id)) assert.fail(JSON.stringify([pair[1], pair[2][0], before, now]));
      }
      if (!seen.some(({ id }) => id === now.id)) seen.push(now);
    }
  };

  test(`${narrowPhase}: the middle of a capsule slides across a capsule or a box's edge`, () => {
    const poses = [-0.3, -0.001, 0.001, 0.3].map((z) => ({
      position: [0, 0.19, z],
      rotation: turn(3, Math.PI / 2, X),
    }));
    for (const under of [[capsule, { position: [0, -0.2, 0], rotation: turn(3, Math.PI / 2, Z) }], ridge]) {
      const ids = pointsOf(narrowPhase, under, capsule, poses)
        .flat()
        .map(({ id }) => id);
      assert.deepEqual(
        ids,
        times(4, () => ids[0]),
      );
    }
  });

  test(`${narrowPhase}: a cap trembles on a ridge`, () => {
    for (const type of ['cylinder', 'cone']) {
      for (const angle of [0, 0.3, Math.PI / 8, Math.PI / 4, Math.PI / 2]) {
        for (const z of [0, 0.1, 0.5 * Math.SQRT1_2]) {
          assertSteady(ridge, { ...cylinder(0.5, 0.4), type }, trembling([0.3, 0.395, z], turn(3, angle, Y)));
        }
      }
    }
  });

  test(`${narrowPhase}: a box trembles over the rim of a disc`, () => {
    for (const half of [0.2, 0.5, 1.7]) {
      for (const angle of [0, 0.3, Math.PI / 4]) {
        for (const position of [
          [2.9, 0.195, 0],
          [2, 0.195, 2.1],
          [0.4, 0.195, -3],
        ]) {
          assertSteady(disc, box(half, 0.2, half), trembling(position, turn(3, angle, Y)));
        }
      }
    }
  });
}
