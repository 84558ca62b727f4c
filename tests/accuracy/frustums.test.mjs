// Cylinders and cones against each other, in poses that are built around their answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { assertNear } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { between, makeRandom } from '../support/random.mjs';
import { addScaled, compose, rotate, times, turn } from '../support/vector.mjs';

const CYLINDER = { type: 'cylinder', radius: 0.5, halfHeight: 0.4 };
const CONE = { type: 'cone', radius: 0.6, halfHeight: 0.4 };
const TAU = 0.001;
const [X, Y, Z] = [0, 1, 2].map((axis) => times(3, (k) => Number(k === axis)));
const UPRIGHT = turn(3, 0);

/** The cone's side has this normal in the XY plane, and this point halfway up. */
const SIDE = { normal: [0.8, 0.6, 0], point: [0.3, 0, 0], rise: Math.atan2(0.6, 0.8) };

/** The first shape is at the origin, and the second just touches it. */
const POSES = {
  'a barrel on a barrel': { shapes: [CYLINDER, CYLINDER], position: [0.2, 0.8, 0.1], normal: Y, points: 4 },
  'a cone on a barrel': { shapes: [CYLINDER, CONE], position: [0.1, 0.8, 0.2], normal: Y, points: 4 },
  'a barrel on an apex': { shapes: [CONE, CYLINDER], position: [0.2, 0.8, 0], normal: Y, points: 1 },
  'logs side by side': { shapes: [CYLINDER, CYLINDER], position: [1, 0.3, 0], normal: X, points: 2 },
  'crossed logs': {
    shapes: [CYLINDER, CYLINDER],
    position: [1, 0.1, 0.1],
    rotation: turn(3, 1, X),
    normal: X,
    points: 1,
  },
  'a rim on the side of a cone': {
    shapes: [CONE, CYLINDER],
    position: addScaled(SIDE.point, [0.5, 0.4, 0], 1),
    normal: SIDE.normal,
    points: 1,
  },
  'an apex on the side of a cone': {
    shapes: [CONE, CONE],
    position: addScaled(SIDE.point, SIDE.normal, 0.4),
    rotation: turn(3, SIDE.rise + Math.PI / 2, Z),
    normal: SIDE.normal,
    points: 1,
  },
};

for (const [name, { shapes, position, rotation = UPRIGHT, normal, points }] of Object.entries(POSES)) {
  for (const depth of [0.01, -0.01]) {
    test(`${name}, ${depth > 0 ? 'sunk' : 'just apart'}, gets its contact from a kernel`, () => {
      const random = makeRandom(1);
      const world = new World({ capacity: 2, margin: 0.1 });
      const ids = shapes.map((shape) => world.createShape(shape));
      for (let trial = 0; trial < 50; trial++) {
        const frame = [X, Y, Z].map((axis) => turn(3, between(random, 0, 7), axis)).reduce((a, b) => compose(a, b));
        const placed = rotate(frame, addScaled(position, normal, -depth));
        const slot = trial % 2;
        world.clear();
        world.add(ids[0], { id: slot, rotation: frame });
        world.add(ids[1], { id: 1 - slot, position: placed, rotation: compose(frame, rotation) });

        const [manifold] = readManifolds(world.collide(), 3);
        assertNear(manifold.depth, depth, TAU, 'depth');
        assertNear(manifold.normal, addScaled([0, 0, 0], rotate(frame, normal), 1 - 2 * slot), TAU, 'normal');
        assert.equal(manifold.points.length, points);
        assert.equal(world.stats.generalPairs, 0);
      }
    });
  }
}
