// Where the points of a manifold lie, and how their ids last. The floor's top is the plane y = 0.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { assertAccurate, assertNear } from '../support/assert.mjs';
import { placedBody, poseOf, readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom, randomDirection } from '../support/random.mjs';
import { compose, cross, norm, rotate, subtract, times, turn } from '../support/vector.mjs';

const SUNK = 0.01;
const NEAR = 0.01; // 10 tau for shapes 1 across
const [X, Y] = [
  [1, 0, 0],
  [0, 1, 0],
];

/** The area that three or four points span. */
function spannedArea([p, q, r, s = r]) {
  const byDiagonals = (a, b, c, d) => norm(cross(subtract(a, b), subtract(c, d))) / 2;
  return Math.max(byDiagonals(p, q, r, s), byDiagonals(p, r, q, s), byDiagonals(p, s, q, r));
}

const pointsOf = (manifold) => manifold.points.map(({ point }) => point);

function assertPointsAt(manifold, expected) {
  const points = pointsOf(manifold);
  const isThere = (wanted) => points.some((point) => norm(subtract(point, wanted)) < NEAR);
  assert.ok(
    points.length === expected.length && expected.every(isThere),
    `${JSON.stringify(points)}, not ${JSON.stringify(expected)}`,
  );
}

function defineTests({ World, dim, vec, ball, box }, narrowPhase) {
  const signs = dim === 3 ? times(4, (i) => [i & 1 ? 1 : -1, i & 2 ? 1 : -1]) : [[-1], [1]];
  const asHull = ({ halfExtents: [x, y, z] }) => ({
    type: 'hull',
    points: signs.flatMap(([sx, sz]) => [...vec(sx * x, -y, sz * z), ...vec(sx * x, y, sz * z)]),
  });
  const floors = [box(4, 0.5, 4), asHull(box(4, 0.5, 4))].map((shape) => ({ shape, position: vec(0, -0.5, 0) }));
  const cubes = [box(0.5), asHull(box(0.5))];
  const resting = (shape, height, rotation, x = 0, z = 0) => ({ shape, position: vec(x, height - SUNK, z), rotation });
  const onFloor = (x, z) => vec(x, -SUNK / 2, z);
  const lying = turn(dim, Math.PI / 2);
  const capsule = { type: 'capsule', radius: 0.25, halfHeight: 0.5 };
  const cylinder = { type: 'cylinder', radius: 0.5, halfHeight: 0.5 };
  const cone = { type: 'cone', radius: 0.5, halfHeight: 0.5 };

  /** A world of the two, and a function that collides it and gives its one manifold, judged by the reference. */
  function stage(first, second) {
    const world = new World({ capacity: 2, narrowPhase });
    for (const placed of [first, second]) world.add(world.createShape(placed.shape), poseOf(placed));
    const collide = () => {
      const manifolds = readManifolds(world.collide(), dim);
      assert.equal(manifolds.length, 1);
      const [a, b] = [first, second].map(({ shape }, slot) => placedBody(world, dim, slot, shape));
      assertAccurate({ dim, a, b }, manifolds[0]);
      return manifolds[0];
    };
    return { world, collide };
  }

  const inEitherOrder = (a, b) => [stage(a, b).collide(), stage(b, a).collide()];
  const onEachFloor = (placed) => floors.flatMap((floor) => inEitherOrder(floor, placed));

  test('a face on a larger face touches at its corners', () => {
    for (const manifold of cubes.flatMap((cube) => onEachFloor(resting(cube, 0.5)))) {
      assertPointsAt(
        manifold,
        signs.map(([x, z]) => onFloor(x / 2, z / 2)),
      );
      for (const { depth } of manifold.points) assertNear(depth, SUNK, 0.001);
    }
  });

  test('an overhanging face is cut at the edge', () => {
    for (const manifold of cubes.flatMap((cube) => onEachFloor(resting(cube, 0.5, undefined, 4.25)))) {
      assertPointsAt(
        manifold,
        signs.map(([x, z]) => onFloor(x > 0 ? 4 : 3.75, z / 2)),
      );
    }
  });

  test('equal faces exactly in line touch at their corners', () => {
    for (const cube of cubes) {
      for (const manifold of inEitherOrder({ shape: cube, position: vec(0, -0.5, 0) }, resting(cube, 0.5))) {
        assertPointsAt(
          manifold,
          signs.map(([x, z]) => onFloor(x / 2, z / 2)),
        );
      }
    }
  });

  test('a slightly tilted face has a depth of its own at each corner', () => {
    const tilt = 0.01;
    for (const manifold of cubes.flatMap((cube) => onEachFloor(resting(cube, 0.5, turn(dim, tilt))))) {
      assert.equal(manifold.points.length, signs.length);
      for (const { point, depth } of manifold.points) assertNear(depth, SUNK - tilt * point[0], 0.001);
    }
  });

  test('a box turned 45 degrees touches along its lowest edge', () => {
    for (const manifold of cubes.flatMap((cube) => onEachFloor(resting(cube, Math.SQRT1_2, turn(dim, Math.PI / 4))))) {
      assertPointsAt(manifold, dim === 3 ? [onFloor(0, -0.5), onFloor(0, 0.5)] : [onFloor(0)]);
    }
  });

  test('a ball or a standing capsule touches at one point', () => {
    for (const manifold of [resting(ball(0.5), 0.5), resting(capsule, 0.75)].flatMap(onEachFloor)) {
      assertPointsAt(manifold, [onFloor(0, 0)]);
    }
  });

  test('a lying capsule touches at both ends, on a floor or along another', () => {
    const under = { shape: capsule, position: vec(0, -0.25, 0), rotation: lying };
    const over = resting(capsule, 0.25, lying);
    for (const manifold of [...onEachFloor(over), ...inEitherOrder(under, over)]) {
      assertPointsAt(manifold, [onFloor(-0.5, 0), onFloor(0.5, 0)]);
    }
  });

  /** Moves `placed` by `poseAt(frame)`, and asserts that each id of the first frame stays, and stays at its place on the body. */
  function assertIdsHold(floor, placed, poseAt) {
    for (const slot of [0, 1]) {
      const { world, collide } = slot === 0 ? stage(placed, floor) : stage(floor, placed);
      let first;
      for (let frame = 0; frame < 40; frame++) {
        const { position, rotation } = poseAt(frame);
        world.bodies.position.set(position, dim * slot);
        world.bodies.rotation.set([rotation].flat(), dim === 3 ? 4 * slot : slot);
        const places = new Map(collide().points.map(({ id, point }) => [id, subtract(point, position)]));
        first ??= places;
        assert.deepEqual(
          [...places.keys()].sort(),
          [...first.keys()].sort(),
          `ids of a ${placed.shape.type} in frame ${frame}`,
        );
        for (const [id, place] of places) assertNear(place, first.get(id), 0.05, `point ${id} in frame ${frame}`);
      }
    }
  }

  const upright = turn(dim, 0);
  const restingBodies = [
    ...cubes.map((cube) => resting(cube, 0.5, upright)),
    resting(capsule, 0.25, lying),
    resting(ball(0.5), 0.5, upright),
  ];
  if (dim === 3)
    restingBodies.push(resting(cylinder, 0.5, lying), resting(cylinder, 0.5, upright), resting(cone, 0.5, upright));

  for (const placed of restingBodies) {
    const name = `${placed.rotation === lying ? 'lying' : 'standing'} ${placed.shape.type}`;

    test(`ids hold while a ${name} slides`, () => {
      const poseAt = (frame) => ({ ...placed, position: vec(0.1 * frame - 2, placed.position[1], 0.03 * frame) });
      for (const floor of floors) assertIdsHold(floor, placed, poseAt);
    });

    // Under a trembling round cap the deepest spot circles the rim, so those are not the same features.
    if (placed.rotation !== lying && [cylinder, cone].includes(placed.shape)) continue;
    test(`ids hold while a ${name} trembles`, () => {
      const random = makeRandom(4);
      const poseAt = () => ({
        position: placed.position.map((x) => x + between(random, -0.002, 0.002)),
        rotation: compose(turn(dim, between(random, -0.003, 0.003), randomDirection(random, 3)), placed.rotation),
      });
      for (const floor of floors) assertIdsHold(floor, placed, poseAt);
    });
  }

  if (dim === 2) return;

  test('crossed edges, capsules or cylinders touch at one point', () => {
    const onEdge = turn(3, Math.PI / 4);
    const shapes = [
      ...cubes.map((cube) => [cube, Math.SQRT1_2, onEdge]),
      [capsule, 0.25, turn(3, Math.PI / 2, X)],
      [cylinder, 0.5, turn(3, Math.PI / 2, X)],
    ];
    for (const [lower, drop, lowerRotation] of shapes) {
      for (const [upper, height, rotation] of shapes) {
        const under = { shape: lower, position: [0, -drop, 0], rotation: lowerRotation };
        for (const manifold of inEitherOrder(under, resting(upper, height, compose(turn(3, 1.2, Y), rotation)))) {
          assertPointsAt(manifold, [onFloor(0, 0)]);
        }
      }
    }
  });

  test('a twisted face on an equal one keeps four well-spread points of the eight', () => {
    for (const cube of cubes) {
      const under = { shape: cube, position: [0, -0.5, 0] };
      for (const manifold of inEitherOrder(under, resting(cube, 0.5, turn(3, Math.PI / 4, Y)))) {
        assert.equal(manifold.points.length, 4);
        assert.ok(spannedArea(pointsOf(manifold)) > 0.45); // the best four span 0.586
      }
    }
  });

  test('a lying cylinder or cone touches at both ends of its side', () => {
    for (const manifold of onEachFloor(resting(cylinder, 0.5, lying)))
      assertPointsAt(manifold, [onFloor(-0.5, 0), onFloor(0.5, 0)]);
    const onSide = turn(3, Math.PI / 2 + Math.atan(0.5));
    const [apex, rim] = [rotate(onSide, [0, 0.5, 0]), rotate(onSide, [-0.5, -0.5, 0])];
    for (const manifold of onEachFloor(resting(cone, -apex[1], onSide)))
      assertPointsAt(manifold, [onFloor(apex[0], 0), onFloor(rim[0], 0)]);
  });

  // EPA's normal on a round side is too rough to find the line at every angle.
  if (narrowPhase === 'auto') {
    test('an upright cylinder touches along its whole height, all the way round an upright edge', () => {
      const post = { type: 'cylinder', radius: 0.3, halfHeight: 0.45 };
      for (let angle = 0; angle < Math.PI / 2; angle += 0.004) {
        const reach = post.radius - SUNK;
        const placed = { shape: post, position: [0.5 + reach * Math.cos(angle), 0, 0.5 + reach * Math.sin(angle)] };
        for (const manifold of cubes.flatMap((shape) => inEitherOrder({ shape, position: [0, 0, 0] }, placed))) {
          const heights = pointsOf(manifold).map(([, y]) => y);
          assertNear([Math.min(...heights), Math.max(...heights)], [-0.45, 0.45], NEAR, `the span at angle ${angle}`);
        }
      }
    });
  }

  test('an upright capsule touches a pillar at both ends', () => {
    const pillar = { shape: { ...cylinder, halfHeight: 2 }, position: [0, 0, 0] };
    for (const manifold of inEitherOrder(pillar, { shape: capsule, position: [0.75 - SUNK, 0, 0] })) {
      assertPointsAt(
        manifold,
        [-0.5, 0.5].map((y) => [0.5 - SUNK / 2, y, 0]),
      );
    }
  });

  test('a standing cylinder or cone rests on a patch', () => {
    const drum = { shape: cylinder, position: [0, -0.5, 0] };
    for (const standing of [resting(cylinder, 0.5), resting(cone, 0.5)]) {
      for (const manifold of [...onEachFloor(standing), ...inEitherOrder(drum, standing)]) {
        assert.ok(manifold.points.length >= 3);
        assert.ok(spannedArea(pointsOf(manifold)) > 0.3); // the largest triangle in the cap spans 0.325
      }
    }
  });

  test('a cone on its apex touches at one point', () => {
    for (const manifold of onEachFloor(resting(cone, 0.5, turn(3, Math.PI)))) assertPointsAt(manifold, [onFloor(0, 0)]);
  });

  test('a small box rests on all four corners anywhere near the rim of a big disc', () => {
    const disc = { shape: { type: 'cylinder', radius: 50, halfHeight: 0.5 }, position: [0, -0.5, 0] };
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.37) {
      const [x, z] = [49.2 * Math.cos(angle), 49.2 * Math.sin(angle)];
      for (const manifold of cubes.flatMap((cube) => inEitherOrder(disc, resting(cube, 0.5, undefined, x, z)))) {
        assertPointsAt(
          manifold,
          signs.map(([sx, sz]) => onFloor(x + sx / 2, z + sz / 2)),
        );
      }
    }
  });

  test('a small box half over the rim of a big disc rests on a patch', () => {
    const disc = { shape: { type: 'cylinder', radius: 50, halfHeight: 0.5 }, position: [0, -0.5, 0] };
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.37) {
      for (const manifold of inEitherOrder(
        disc,
        resting(cubes[0], 0.5, undefined, 50 * Math.cos(angle), 50 * Math.sin(angle)),
      )) {
        assert.ok(manifold.points.length >= 3 && spannedArea(pointsOf(manifold)) > 0.3, `at angle ${angle}`); // of 0.5
      }
    }
  });
}

inBothDimensions((dimension) => {
  for (const narrowPhase of ['auto', 'general']) describe(narrowPhase, () => defineTests(dimension, narrowPhase));
});
