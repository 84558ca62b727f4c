// Contacts with a cylinder that are built around their answer. The cylinder stands at the origin.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { assertNear } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { between, makeRandom, randomSign } from '../support/random.mjs';
import { addScaled, compose, rotate, times, turn } from '../support/vector.mjs';

const CYLINDER = { type: 'cylinder', radius: 0.5, halfHeight: 0.4 };
const TAU = 0.001;
const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const BOX = { type: 'box', halfExtents: [0.5, 0.5, 0.5] };
const HULL = { type: 'hull', points: times(8, (i) => times(3, (k) => ((i >> k) & 1) - 0.5)).flat() };
const EDGE_FIRST = { rotation: turn(3, Math.PI / 4, Y), reach: Math.SQRT1_2 };
const CORNER_FIRST = {
  rotation: compose(turn(3, Math.atan(Math.SQRT1_2), Z), EDGE_FIRST.rotation),
  reach: Math.sqrt(0.75),
};
const capsule = { type: 'capsule', radius: 0.2, halfHeight: 0.5 };

/** Each is turned so that its foremost feature lies `reach` along -X: a corner, or an edge that runs along Y. */
const PROBES = {
  "a box's edge": { shape: BOX, ...EDGE_FIRST },
  "a hull's edge": { shape: HULL, ...EDGE_FIRST },
  "a capsule's side": { shape: capsule, rotation: turn(3, 0), reach: 0.2 },
  "a box's corner": { shape: BOX, ...CORNER_FIRST },
  "a hull's corner": { shape: HULL, ...CORNER_FIRST },
  "a capsule's end": { shape: capsule, rotation: turn(3, Math.PI / 2, Z), reach: 0.7 },
};

/** A point of the surface in the XY plane, and how far a normal there rises from X. */
const PLACES = {
  rim: (random) => ({ point: [0.5, 0.4, 0], rise: between(random, 0.2, 1.3) }),
  side: (random) => ({ point: [0.5, between(random, -0.2, 0.2), 0], rise: 0 }),
};

function assertMeets({ shape, rotation, reach }, place, depth) {
  const random = makeRandom(1);
  const world = new World({ capacity: 2, margin: 0.1 });
  const shapes = [CYLINDER, shape].map((each) => world.createShape(each));
  for (let trial = 0; trial < 50; trial++) {
    const { point, rise } = place(random);
    const around = compose(turn(3, between(random, 0, 7), Y), turn(3, trial % 2 ? Math.PI : 0, X));
    const frame = compose(around, turn(3, rise, Z));
    const twist = turn(3, randomSign(random) * between(random, 0.3, 0.9), X);
    const [normal, onCylinder] = [rotate(frame, X), rotate(around, point)];
    world.clear();
    world.add(shapes[0]);
    world.add(shapes[1], {
      position: addScaled(onCylinder, normal, reach - depth),
      rotation: compose(frame, compose(twist, rotation)),
    });

    const [manifold] = readManifolds(world.collide(), 3);
    assertNear(manifold.depth, depth, TAU, 'depth');
    assertNear(manifold.normal, normal, 0.01, 'normal');
    assert.equal(manifold.points.length, 1);
    assertNear(manifold.points[0].point, addScaled(onCylinder, normal, -depth / 2), 10 * TAU, 'point');
    assert.equal(world.stats.generalPairs, 0);
  }
}

for (const [name, probe] of Object.entries(PROBES)) {
  for (const depth of [0.01, -0.01]) {
    const how = depth > 0 ? 'sunk into' : 'just off';
    test(`${name} ${how} the side has one point, from a kernel`, () => assertMeets(probe, PLACES.side, depth));
    // A corner has a nearer way out than across a rim.
    if (name.includes('corner')) continue;
    test(`${name} ${how} a rim has one point, from a kernel`, () => assertMeets(probe, PLACES.rim, depth));
  }
}

test("a point's id holds while the middle of a capsule slides across a cylinder", () => {
  const world = new World({ capacity: 2 });
  world.add(world.createShape(CYLINDER));
  world.add(world.createShape(capsule), { position: [0.69, 0, 0], rotation: turn(3, Math.PI / 2, X) });
  const ids = [-0.3, -0.001, 0.001, 0.3].map((z) => {
    world.bodies.position[3 + 2] = z;
    return readManifolds(world.collide(), 3)[0].points[0].id;
  });
  assert.equal(new Set(ids).size, 1, `the ids are ${ids}`);
});
