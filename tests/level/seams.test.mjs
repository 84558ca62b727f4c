// A floor of separate, flush, static bodies is one plane to whatever slides or rolls over it. So the motion is known:
// it stays level, keeps its spin, and loses only the speed that friction takes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inBothDimensions } from '../support/dimensions.mjs';
import { boxTriangles, gridOf, meshOf, tileQuad } from '../support/levels.mjs';
import { between, makeRandom, pick } from '../support/random.mjs';
import { add, compose, cross, dot, norm, rotate, scaled, subtract, times, turn } from '../support/vector.mjs';

const DT = 1 / 60;
const GRAVITY = 10;
const SPEEDS = [0.6, 4, 15];

/** The sliders' radius or half height, and a length that clears any of them. */
const RADIUS = 0.25;
const CLEAR = 0.7;

/** The side of a piece that holds a whole run. */
const WHOLE = 16;

/** The velocity may be off by so many metres a second, and by this share of the speed. A trip costs far more. */
const SLACK = 0.02;
const SLACK_SHARE = 0.005;

inBothDimensions(({ World, STATIC, LOCK_ROTATION, dim, vec, ball, box }) => {
  const X = [1, 0, 0];
  const Y = [0, 1, 0];
  const Z = [0, 0, 1];
  const flat = (x, z) => [x, 0, z];
  const cornersOf = (x, y, z) => times(2 ** dim, (i) => vec(i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z));

  /** Squares of side `s`, whose top is at y = 0 about the origin when the body is at `at`. */
  const PIECES = {
    box: (s) => ({ shape: box(s / 2, 0.2, s / 2), at: vec(0, -0.2, 0) }),
    hull: (s) => {
      const tapered = cornersOf(s / 2, 0.2, s / 2).map(([x, y, z]) => (y > 0 ? vec(x, y, z) : vec(x / 2, y, z / 2)));
      return { shape: { type: 'hull', points: tapered.flat() }, at: vec(0, -0.2, 0) };
    },
    compound: (s, _random, world) => {
      const slab = { shape: world.createShape(box(s / 2, 0.05, s / 2)), position: vec(0, -0.05, 0) };
      const post = { shape: world.createShape(box(s / 8, 0.5, s / 8)), position: vec(0, -0.6, 0) };
      return { shape: { type: 'compound', children: [post, slab] }, at: vec(0, 0, 0) };
    },
    'compound of planks': (s, _random, world) => {
      const shape = world.createShape(box(s / 4, 0.1, s / 2));
      const children = times(2, (i) => ({ shape, position: vec((s * (i - 0.5)) / 2, -0.1, 0) }));
      return { shape: { type: 'compound', children }, at: vec(0, 0, 0) };
    },
    ...(dim === 3
      ? {
          'open mesh': (s, random) => ({
            shape: meshOf(tileQuad(random, [flat(0, 0), flat(0, s), flat(s, s), flat(s, 0)], 2)),
            at: flat(-s / 2, -s / 2),
          }),
          'closed mesh': (s, random) => ({
            shape: meshOf(boxTriangles(random, [0, -0.5, 0], [s, 0, s], 2)),
            at: flat(-s / 2, -s / 2),
          }),
          heightfield: (s) => ({ shape: gridOf(3, 5, 5, s / 4, () => 0), at: flat(-s / 2, -s / 2) }),
        }
      : {
          'open chain': (s) => ({ shape: { type: 'chain', points: [0, 0, s / 4, 0, s, 0] }, at: [-s / 2, 0] }),
          'closed chain': (s) => ({
            shape: { type: 'chain', points: [0, 0, s, 0, s, -0.5, 0, -0.5], loop: true },
            at: [-s / 2, 0],
          }),
          'tile map': (s) => ({ shape: gridOf(2, 2, 4, s / 4, () => 1), at: [-s / 2, -s / 2] }),
        }),
  };

  const crate = box(0.3, RADIUS, 0.3);
  const wedge = cornersOf(0.4, RADIUS, 0.3).map(([x, y, z]) => (y > 0 ? vec(x / 2, y, z / 2) : vec(x, y, z)));
  const capsule = { type: 'capsule', radius: RADIUS, halfHeight: 0.3 };
  const cylinder = { type: 'cylinder', radius: RADIUS, halfHeight: RADIUS };
  const quarter = (axis) => turn(dim, Math.PI / 2, axis);

  /** Each travels along X, with its origin at RADIUS over the floor. */
  const SLIDERS = [
    { name: 'box', shape: crate },
    { name: 'box with friction', shape: crate, friction: 0.1 },
    { name: 'hull', shape: { type: 'hull', points: wedge.flat() } },
    { name: 'sliding ball', shape: ball(RADIUS) },
    { name: 'rolling ball', shape: ball(RADIUS), friction: 0.5, rolls: true },
    { name: 'capsule, end first', shape: capsule, rotation: quarter(Z) },
    ...(dim === 3
      ? [
          { name: 'box, corner first', shape: crate, rotation: turn(3, 0.6, Y) },
          { name: 'upright cylinder', shape: cylinder },
          { name: 'rolling cylinder', shape: cylinder, rotation: quarter(X), friction: 0.5, rolls: true },
          { name: 'rolling capsule', shape: capsule, rotation: quarter(X), friction: 0.5, rolls: true },
        ]
      : []),
  ];

  /** Gravity turns with the floor. Far away it stays level, since rounding would put real steps in a tilted one. */
  const FRAMES = {
    level: { origin: vec(0, 0, 0), rotation: turn(dim, 0) },
    turned: { origin: vec(1, 2, 3), rotation: turn(dim, 0.7, [1, 2, 3]) },
    far: { origin: vec(3000, 200, -2500), rotation: turn(dim, dim === 3 ? 0.4 : 0, Y) },
  };

  /** A chequerboard of the kinds, at least 8 by 4 metres, with seams through the frame's origin; or one WHOLE piece. */
  function makeFloor(kinds, side, { origin, rotation }, random) {
    const across = (length) => (side === WHOLE ? 1 : 2 * Math.ceil(length / 2 / side));
    const [columns, rows] = [across(8), dim === 3 ? across(4) : 1];
    const world = new World({ capacity: columns * rows + 1, gravity: rotate(rotation, vec(0, -GRAVITY, 0)) });
    const pieces = kinds.map((kind) => PIECES[kind](side, random, world));
    const ids = pieces.map(({ shape }) => world.createShape(shape));
    for (let i = 0; i < columns * rows; i++) {
      const [column, row] = [i % columns, Math.floor(i / columns)];
      const which = (column + row) % kinds.length;
      const middle = vec(side * (column + 0.5 - columns / 2), 0, side * (row + 0.5 - rows / 2));
      const position = add(origin, rotate(rotation, add(middle, pieces[which].at)));
      world.add(ids[which], { position, rotation, friction: 1, flags: STATIC });
    }
    return world;
  }

  /** Sends a slider over the middle of the floor, and returns the worst error of its velocity over what is allowed. */
  function slide(world, frame, { shape, rotation = turn(dim, 0), friction = 0, rolls }, speed, random) {
    const yaw = dim === 3 ? pick(random, [0, between(random, -0.4, 0.4)]) : 0;
    const heading = compose(frame.rotation, turn(dim, yaw, Y));
    const [forward, up] = [vec(1, 0, 0), vec(0, 1, 0)].map((axis) => rotate(heading, axis));
    const runUp = CLEAR + speed * DT * between(random, 4, 6);
    const start = vec(-runUp, RADIUS, pick(random, [0, between(random, -0.5, 0.5)]));
    const roll = rolls ? -speed / RADIUS : 0;
    const spin = dim === 3 ? scaled(cross(forward, up), roll) : [roll];
    const slot = world.add(world.createShape(shape), {
      position: add(frame.origin, rotate(heading, start)),
      rotation: compose(heading, rotation),
      velocity: scaled(forward, speed),
      angularVelocity: dim === 3 ? spin : roll,
      friction: friction ** 2, // a pair has the geometric mean, and the floor has 1
    });
    const column = (name, width) => world.bodies[name].subarray(width * slot, width * (slot + 1));

    const braking = rolls ? 0 : friction * GRAVITY;
    let worst = 0;
    for (let time = DT; speed * time < 2 * runUp && braking * time < speed; time += DT) {
      world.step(DT);
      const error = subtract(column('velocity', dim), scaled(forward, speed - braking * time));
      const spinError = RADIUS * norm(subtract(column('angularVelocity', spin.length), spin));
      // It may sink onto its contacts at the start, but never rise.
      const isSettling = time < 3.5 * DT && dot(error, up) < 0;
      if (!isSettling) worst = Math.max(worst, norm(error), spinError);
    }
    world.remove(slot);
    return worst / (SLACK + SLACK_SHARE * speed);
  }

  function assertSmooth(floors, side) {
    const random = makeRandom(1);
    const trips = [];
    for (const kinds of floors) {
      for (const [frameName, frame] of Object.entries(FRAMES)) {
        const world = makeFloor(kinds, side, frame, random);
        for (const slider of SLIDERS) {
          for (const speed of SPEEDS) {
            // Friction would stop the slowest before the seam.
            const pace = slider.friction && !slider.rolls ? Math.max(speed, 2) : speed;
            const excess = slide(world, frame, slider, pace, random);
            const label = `${slider.name} at ${pace} m/s on ${frameName} ${kinds.join(' and ')}`;
            if (!(excess <= 1)) trips.push({ excess, label });
          }
        }
        world.dispose();
      }
    }
    trips.sort((a, b) => b.excess - a.excess);
    const worst = trips.slice(0, 8).map(({ excess, label }) => `${label}: ${excess.toFixed(1)} times the slack`);
    assert.equal(trips.length, 0, `${trips.length} trips, the worst:\n${worst.join('\n')}`);
  }

  const KINDS = Object.keys(PIECES);
  for (const kind of KINDS) {
    test(`the motion is as foretold on one piece: ${kind}`, () => assertSmooth([[kind]], WHOLE));
    test(`nothing trips between large pieces: ${kind} and ${kind}`, () => assertSmooth([[kind]], 8));
    const mixtures = KINDS.filter((other) => other !== kind).map((other) => [kind, other]);
    test(`nothing trips between large pieces: ${kind} and each other kind`, () => assertSmooth(mixtures, 8));
    test(`nothing trips on pieces smaller than itself: ${kind}`, () => assertSmooth([[kind]], 0.5));
  }
  for (const kind of KINDS) {
    test(`what lands by a seam keeps its course: ${kind}`, () => {
      const random = makeRandom(2);
      const world = makeFloor([kind], 1, FRAMES.level, random);
      const shapes = [ball(RADIUS), crate].map((shape) => world.createShape(shape));
      const kicks = times(400, (i) => {
        const velocity = vec(between(random, -8, 8), -pick(random, [3, 10, 40, 200]), between(random, -4, 4));
        const position = vec(random(), RADIUS - velocity[1] * DT * between(random, 0, 2), random() - 0.5);
        const slot = world.add(shapes[i % 2], { position, velocity, friction: 0, flags: LOCK_ROTATION });
        times(5, () => world.step(DT));
        const error = subtract(world.bodies.velocity.subarray(dim * slot, dim * (slot + 1)), velocity).with(1, 0);
        world.remove(slot);
        return norm(error) / (SLACK + 2 * SLACK_SHARE * norm(velocity));
      }).filter((excess) => excess > 1);
      // The manual's limit: a ball that comes down right on a seam may be turned by a few degrees.
      assert.ok(kicks.length <= 4 && Math.max(...kicks) < 15, `${kicks}`);
    });

    test(`a crate that gravity alone brings down by a seam keeps its course: ${kind}`, () => {
      const random = makeRandom(3);
      const world = makeFloor([kind], 1, FRAMES.level, random);
      const shape = world.createShape(crate);
      for (let trial = 0; trial < 1500; trial++) {
        const velocity = vec(between(random, -4, 4), between(random, -0.5, 0.5), 0);
        const position = vec(random(), RADIUS + between(random, 0.005, 0.04), random() - 0.5);
        const slot = world.add(shape, { position, velocity, friction: 0, flags: LOCK_ROTATION });
        times(8, () => world.step(2 * DT));
        const error = subtract(world.bodies.velocity.subarray(dim * slot, dim * (slot + 1)), velocity).with(1, 0);
        assert.ok(norm(error) < SLACK + 2 * SLACK_SHARE * norm(velocity), `from ${position} it was kicked by ${error}`);
        world.remove(slot);
      }
    });
  }

  test('nothing trips on small pieces of every kind', () => assertSmooth([KINDS], 0.5));
});
