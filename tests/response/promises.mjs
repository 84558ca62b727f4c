// Seeded trials of what continuous collision promises. Each takes { dim, seed, size }, throws at the first broken
// promise, and returns counts that show that the hard cases occurred. The tests run them small, and the soak large.
import assert from 'node:assert/strict';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { GENERATED, hillyChain, terrainField, terrainMesh, untidy } from '../../bench/levels/generated.mjs';
import { Surface } from '../../bench/levels/surface.mjs';
import { between, logBetween, makeRandom, pick, randomDirection, randomRotation } from '../support/random.mjs';
import { add, dot, norm, rotate, scaled, subtract, times, turn, vector } from '../support/vector.mjs';
import { ball, box, centerOf, kineticEnergyOf, randomProjectile } from './projectiles.mjs';
import { DT, G, Stage } from './support.mjs';

const { STATIC, FAST } = flatcollide3d;
const WORLDS = { 2: flatcollide2d.World, 3: flatcollide3d.World };
const SHOT = { layer: 2, mask: 1 };

const stageOf = (dim, gravity = G) =>
  new Stage(WORLDS[dim], dim, { gravity: vector(dim, 0, -gravity), capacity: 4096 });
const spinOf = (random, dim, speed) => (dim === 3 ? scaled(randomDirection(random, 3), speed) : speed);

function throwBody(random, stage, init, topSpeed = 300) {
  const { dim } = stage;
  const { shape, solid } = randomProjectile(random, stage);
  const slot = stage.add(shape, {
    rotation: randomRotation(random, dim),
    velocity: scaled(randomDirection(random, dim), logBetween(random, 3, topSpeed)),
    angularVelocity: spinOf(random, dim, logBetween(random, 0.5, 200)),
    restitution: pick(random, [0, 0.4, 1]),
    friction: pick(random, [0, 0.5, 1]),
    flags: pick(random, [0, FAST]),
    ...init,
  });
  return { slot, solid, name: `${JSON.stringify(shape)} in slot ${slot}` };
}

const ROOM = 4;

/** A closed room about the origin, with walls ROOM away: of thin boxes, of their compound, or of facets. */
const ROOMS = {
  boxes(stage, surface) {
    for (const { shape, position } of wallsOf(stage)) stage.world.add(shape, { position, flags: STATIC, ...surface });
  },
  compound(stage, surface) {
    stage.add({ type: 'compound', children: wallsOf(stage) }, { flags: STATIC, ...surface });
  },
  facets(stage, surface) {
    const cells = 5;
    const at = (i) => ROOM * ((2 * i) / cells - 1);
    if (stage.dim === 2) {
      const side = (quarter) => times(cells, (i) => rotate((quarter * Math.PI) / 2, [at(i), -ROOM]));
      stage.add({ type: 'chain', points: times(4, side).flat(2), loop: true }, { flags: STATIC, ...surface });
      return;
    }
    const corner = (wall, u, v) => times(3, (k) => [wall & 1 ? ROOM : -ROOM, at(u), at(v)][(k + (wall >> 1)) % 3]);
    const quad = (wall, u, v) => [0, 1, 2, 1, 3, 2].map((c) => corner(wall, u + (c & 1), v + (c >> 1)));
    const positions = times(6, (wall) => times(cells, (u) => times(cells, (v) => quad(wall, u, v)))).flat(4);
    stage.add({ type: 'mesh', positions }, { flags: STATIC, ...surface });
  },
  // In 2D, shaped tiles and a polygon with a hole. In 3D those have no like, and walls on a heightfield stand in.
  shaped(stage, surface) {
    if (stage.dim === 3) {
      const ground = { type: 'heightfield', heights: Array(36).fill(0), rows: 6, columns: 6, spacing: [2, 2] };
      stage.add(ground, { position: [-5, -ROOM, -5], flags: STATIC, ...surface });
      stage.add({ type: 'compound', children: wallsOf(stage).toSpliced(2, 1) }, { flags: STATIC, ...surface });
      return;
    }
    const square = (half, low) => [-half, low, half, low, half, half, -half, half];
    const frame = { type: 'polygon', points: square(ROOM + 0.01, -ROOM - 1), holes: [square(ROOM, -ROOM - 0.5)] };
    stage.add(frame, { flags: STATIC, ...surface });
    const tileShapes = { 2: stage.shape({ type: 'polygon', points: [0, 0, 1, 0, 1, 0.01, 0, 0.01] }) };
    const floor = { type: 'tilemap', tiles: Array(10).fill(2), rows: 1, columns: 10, tileSize: 1, tileShapes };
    stage.add(floor, { position: [-5, -ROOM - 0.01], flags: STATIC, ...surface });
  },
};

function wallsOf(stage) {
  return times(2 * stage.dim, (wall) => {
    const along = (here, elsewhere) => times(stage.dim, (k) => (k === wall >> 1 ? here : elsewhere));
    const shape = stage.shape({ type: 'box', halfExtents: along(0.002, ROOM + 0.1) });
    return { shape, position: along((wall & 1 ? 1 : -1) * (ROOM + 0.002), 0) };
  });
}

const placeInRoom = (random, dim) => times(dim, () => between(random, 1 - ROOM, ROOM - 1));
const countSwept = (contacts) => contacts.time.subarray(0, contacts.count).filter((time) => time < 1).length;

function assertInRoom(stage, bodies, when) {
  for (const body of bodies) {
    const [position, { name }] = [centerOf(stage, body), body];
    if (!position.every((x) => Math.abs(x) < ROOM)) assert.fail(`${when}: ${name} is outside, at ${position}`);
  }
}

/** Thrown bodies, which miss each other, stay in a room. */
export function stayInRooms({ dim, seed, size }) {
  const random = makeRandom(seed);
  let hits = 0;
  for (const [kind, build] of Object.entries(ROOMS)) {
    const stage = stageOf(dim);
    build(stage, { restitution: 1 });
    const bodies = times(size, () => throwBody(random, stage, { position: placeInRoom(random, dim), ...SHOT }, 2000));
    stage.run(1.5, (contacts, step) => {
      hits += countSwept(contacts);
      assertInRoom(stage, bodies, `${kind}, step ${step}`);
    });
  }
  return { hits };
}

/** Thrown bodies stay above uneven ground, tidy or not. */
export function stayAboveGround({ dim, seed, size }) {
  const random = makeRandom(seed);
  const makers = dim === 3 ? [terrainMesh, terrainField] : [hillyChain];
  let hits = 0;
  for (const level of makers.flatMap((make) => [{}, untidy(dim)].map((flaws) => make({ seed, size: 48, ...flaws })))) {
    const [stage, surface] = [stageOf(dim), new Surface(level)];
    const { min, max } = surface.bounds;
    stage.add(level.shape, { position: level.position, flags: STATIC, restitution: 0.5 });
    let bodies = surface.floorSpots(random, size, { headroom: 2 }).map(({ point }) => {
      const velocity = scaled(randomDirection(random, dim), logBetween(random, 10, 100));
      const init = { position: add(point, vector(dim, 0, 2)), velocity: velocity.with(1, -Math.abs(velocity[1])) };
      return throwBody(random, stage, { ...init, ...SHOT });
    });
    const isOverIt = ({ slot }) => stage.position(slot).every((x, k) => k === 1 || (x > min[k] + 1 && x < max[k] - 1));
    stage.run(1, (contacts, step) => {
      hits += countSwept(contacts);
      bodies = bodies.filter(isOverIt);
      for (const body of step % 5 === 4 ? bodies : []) {
        const [at, { name }] = [centerOf(stage, body), body];
        const above = surface.crossings(at, at.with(1, Math.max(at[1], max[1]) + 1));
        assert.equal(above.length, 0, `${level.shape.type}, step ${step}: ${name} is under the ground, at ${at}`);
      }
    });
  }
  return { hits };
}

/**
 * Bodies thrown about a level never get into its solids. Where a step reports no contact the path is straight, and must
 * cross nothing. Any other path may bend round a corner, but must leave as often as it enters.
 */
export function stayOutOf(level, { seed, size }) {
  const [random, { dim }] = [makeRandom(seed), level];
  const [stage, surface] = [stageOf(dim), new Surface(level)];
  stage.add(level.shape, { position: level.position, flags: STATIC, restitution: 0.5 });
  let bodies = surface.floorSpots(random, size, { headroom: 1, clearance: 0.75 }).map(({ point }) => {
    const body = throwBody(random, stage, { position: add(point, vector(dim, 0, 1)), ...SHOT }, 100);
    return { ...body, at: centerOf(stage, body) };
  });
  const { min, max } = surface.bounds;
  let hits = 0;
  stage.run(1, (contacts, step) => {
    hits += countSwept(contacts);
    const touched = new Set(contacts.bodyB.subarray(0, contacts.count));
    bodies = bodies.filter((body) => {
      const [from, to] = [body.at, centerOf(stage, body)];
      if (to.some((x, k) => k !== 1 && (x < min[k] + 1 || x > max[k] - 1))) return false;
      const crossings = surface.crossings(from, to);
      const entered = crossings.reduce((net, { isInward }) => net + (isInward ? 1 : -1), 0);
      if (touched.has(body.slot) ? entered > 0 : crossings.length > 0)
        assert.fail(`step ${step}: ${body.name} crossed the level, from ${from} to ${to}`);
      body.at = to;
      return true;
    });
  });
  return { hits };
}

/** The same on buildings, kits and caves, and the rest of the generated levels. */
export function stayOutOfLevels({ dim, seed, size }) {
  const make = (generate) => generate({ seed, size: dim === 3 ? 24 : 200, ...(seed % 2 ? {} : untidy(dim)) });
  return { hits: Object.values(GENERATED[dim]).reduce((sum, g) => sum + stayOutOf(make(g), { seed, size }).hits, 0) };
}

/** Bodies on a floor stay above it while heavy crates land on them, or a kinematic press comes down. */
export function stayWhenSqueezed({ dim, seed, size }) {
  const random = makeRandom(seed);
  let squeezes = 0;
  for (let trial = 0; trial < size; trial++) {
    const stage = stageOf(dim);
    pick(random, Object.values(ROOMS))(stage, {});
    const calm = { position: vector(dim, 0, 0.8 - ROOM), velocity: vector(dim, 0), restitution: 0 };
    const body = throwBody(random, stage, { ...calm, angularVelocity: spinOf(random, dim, 0) });
    stage.run(0.75);
    const isPress = trial % 3 === 0;
    const crate = stage.add(box(dim, 0.6, 0.6, 0.6), {
      position: add(stage.position(body.slot), vector(dim, between(random, -0.2, 0.2), 1.6)),
      velocity: vector(dim, 0, -logBetween(random, 2, isPress ? 10 : 60)),
      inverseMass: isPress ? 0 : 1 / logBetween(random, 10, 10_000),
    });
    let pressed = false;
    stage.run(1, ({ count, bodyA, bodyB }, step) => {
      for (let i = 0; i < count; i++) pressed ||= bodyA[i] === body.slot && bodyB[i] === crate;
      assertInRoom(stage, [body], `trial ${trial}, step ${step}`);
    });
    squeezes += pressed;
  }
  return { squeezes };
}

/** A kinematic flipper strikes a FAST ball that it turns through, whatever their speeds. */
export function flippersStrike({ dim, seed, size }) {
  const random = makeRandom(seed);
  for (let trial = 0; trial < size; trial++) {
    const stage = stageOf(dim, 0);
    const [rate, angle, out] = [logBetween(random, 10, 150), between(random, 0.3, 1.4), between(random, 0.3, 0.9)];
    const radius = logBetween(random, 0.01, 0.05);
    const paddle = stage.shape(box(dim, 0.5, 0.01, 0.2));
    const flipper = { type: 'compound', children: [{ shape: paddle, position: vector(dim, 0.5) }] };
    stage.add(trial % 2 ? flipper : box(dim, 1, 0.01, 0.2), {
      inverseMass: 0,
      angularVelocity: dim === 3 ? [0, 0, rate] : rate,
      restitution: 1,
    });
    const onCircle = (a, length) => rotate(turn(dim, a), vector(dim, length));
    const slot = stage.add(ball(dim, radius), {
      position: onCircle(angle, out),
      velocity: onCircle(angle - Math.PI / 2, pick(random, [0, 3, 30]) * out),
      restitution: pick(random, [0, 0.5]),
      friction: 0,
      flags: FAST,
    });
    // Until it has left the flipper's circle, the ball stays ahead of it.
    let bearing = angle;
    for (let step = 1; norm(stage.position(slot)) < 1; step++) {
      const [x, y] = stage.position(slot);
      const turned = Math.atan2(y, x) - bearing;
      bearing += turned - 2 * Math.PI * Math.round(turned / (2 * Math.PI));
      assert.ok(bearing > rate * DT * (step - 1) && step < 60, `trial ${trial}: passed at ${rate} rad/s, step ${step}`);
      stage.world.step(DT);
    }
    assert.ok(norm(stage.velocity(slot)) > 0.5 * rate * out, `trial ${trial}: it was not struck`);
  }
  return { strikes: size };
}

/** A FAST body of any shape is reported to cross a thin sensor, and does not get past a thin, heavy, moving plate. */
export function fastBodiesMeetMovers({ dim, seed, size }) {
  const random = makeRandom(seed);
  for (let trial = 0; trial < size; trial++) {
    const stage = stageOf(dim, 0);
    const plate = box(dim, 0.005, 50, 50);
    const gate = stage.add(plate, { position: vector(dim, -4), flags: flatcollide3d.SENSOR, inverseMass: 0 });
    const wall = stage.add(plate, {
      velocity: vector(dim, between(random, -10, 10)),
      inverseMass: pick(random, [0, 1e-4]),
      flags: pick(random, [0, FAST]),
    });
    const velocity = vector(dim, logBetween(random, 60, 2000), between(random, -20, 20));
    const body = throwBody(random, stage, { position: vector(dim, -6), velocity, flags: FAST });
    const { slot, name } = body;
    const met = new Set();
    stage.run(0.25, ({ count, bodyA, bodyB }, step) => {
      for (let i = 0; i < count; i++) if (bodyB[i] === slot) met.add(bodyA[i]);
      const [at, plateAt] = [centerOf(stage, body), stage.position(wall)];
      const isBeside = at.some((x) => Math.abs(x) > 45);
      assert.ok(at[0] < plateAt[0] + 0.005 || isBeside, `trial ${trial}, step ${step}: ${name} is past the plate`);
    });
    assert.deepEqual([...met].sort(), [gate, wall], `trial ${trial}: ${name}`);
  }
  return { meetings: size };
}

/** A frictionless ball in a ring, or grazing a floor, goes as far in each step as its speed says. */
export function keepTravel({ dim, seed, size }) {
  const random = makeRandom(seed);
  for (let trial = 0; trial < size; trial++) {
    const stage = stageOf(dim, 0);
    const [ring, radius, sides] = [between(random, 2, 5), logBetween(random, 0.02, 0.3), pick(random, [48, 128])];
    const rim = times(sides + 1, (i) => rotate((2 * Math.PI * i) / sides, [ring, 0]));
    const band = (p, i) => [0, 1, 2, 1, 3, 2].map((c) => [...(c & 1 ? rim[i] : p), c >> 1 ? 1 : -1]);
    const wall =
      dim === 2
        ? { type: 'chain', points: rim.slice(1).flat(), loop: true }
        : { type: 'mesh', positions: rim.slice(1).map(band).flat(2) };
    stage.add(wall, { flags: STATIC, friction: 0 });
    const position = vector(dim, 0.99 * ring - radius);
    const velocity = vector(dim, 0, ring * logBetween(random, 2, 60));
    const slot = stage.add(ball(dim, radius), { position, velocity, friction: 0, flags: pick(random, [0, FAST]) });
    let before = position;
    stage.run(0.5, (_, step) => {
      const at = stage.position(slot);
      const arc = norm(at) * Math.acos(Math.min(1, dot(at, before) / (norm(at) * norm(before))));
      const share = arc / (norm(stage.velocity(slot)) * DT);
      assert.ok(share > 0.9 && norm(at) < ring, `trial ${trial}, step ${step}: it went ${share} of its way`);
      before = at;
    });
    // Each corner takes the part of the speed that goes into the next side.
    assert.ok(norm(stage.velocity(slot)) > 0.1 * velocity[1], `trial ${trial}: it lost its speed`);

    const room = stageOf(dim, 0);
    pick(random, Object.values(ROOMS))(room, { friction: 0 });
    const [speed, slope] = [between(random, 100, 400), between(random, 0.02, 0.5)];
    const start = vector(dim, -3.5, radius - ROOM + slope * between(random, 0.1, 1.5));
    const init = { velocity: vector(dim, speed, -slope * speed), friction: 0, flags: pick(random, [0, FAST]) };
    const grazer = room.add(ball(dim, radius), { position: start, ...init });
    room.world.step(DT);
    const miss = subtract(room.position(grazer), vector(dim, -3.5 + speed * DT, radius - ROOM));
    assert.ok(norm(miss) < 0.05, `trial ${trial}: after a graze it is ${miss} from its place`);
  }
  return { laps: size };
}

/** A FAST body that has struck another does not hang on it, locked in one pose, while it has speed and spin. */
export function fastPairsPart({ dim, seed, size }) {
  const random = makeRandom(seed);
  const stage = stageOf(dim, 0);
  const pairs = times(10 * size, (i) => {
    const [at, way] = [vector(dim, 20 * (i % 25), 20 * Math.floor(i / 25)), randomDirection(random, dim)];
    const target = throwBody(random, stage, { position: add(at, scaled(way, 1.6)), velocity: vector(dim, 0) });
    const velocity = scaled(way, logBetween(random, 3, 60));
    return { target, shot: throwBody(random, stage, { position: at, velocity, flags: FAST }), still: 0 };
  });
  const met = new Set();
  stage.run(1, ({ count, bodyB, impulse }, step) => {
    const impulses = new Map();
    for (let i = 0; i < count; i++) impulses.set(bodyB[i], (impulses.get(bodyB[i]) ?? 0) + impulse[i]);
    for (const slot of impulses.keys()) met.add(slot);
    for (const pair of pairs) {
      const { target, shot } = pair;
      const distance = norm(subtract(centerOf(stage, shot), centerOf(stage, target)));
      const way = DT * norm(subtract(stage.velocity(shot.slot), stage.velocity(target.slot)));
      // Two that are hooked together do circle at one distance, but it takes the centripetal impulse.
      const circles = impulses.get(shot.slot) > (0.25 * way * way) / (DT * distance);
      pair.still = !circles && way > 0.02 && Math.abs(distance - pair.distance) < 0.002 * way ? pair.still + 1 : 0;
      pair.distance = distance;
      assert.ok(pair.still < 5, `step ${step}: ${shot.name} hangs on ${target.name}`);
    }
  });
  return { meetings: met.size };
}

/** With the floor of the room as the lowest height. */
const energyOf = (stage, body) =>
  kineticEnergyOf(stage, body) + (G * (centerOf(stage, body)[1] + ROOM)) / stage.row('inverseMass', body.slot)[0];

/** Rounding, and the lift out of an overlap that a contact's spring allows. */
const isRise = (energy, least) => energy > least * 1.001 + G * 0.005;

/** No thrown body's energy rises, nor that of a crowd that collides. */
export function energyNeverRises({ dim, seed, size }) {
  const random = makeRandom(seed);
  let contacts = 0;
  for (const [kind, build] of Object.entries(ROOMS)) {
    for (const isCrowd of [false, true]) {
      const stage = stageOf(dim);
      build(stage, { restitution: 1 });
      const onGrid = (i) => times(dim, (k) => 1.6 * (Math.floor(i / 4 ** k) % 4) - 2.4);
      const bodies = times(isCrowd ? 16 : size, (i) => {
        const init = isCrowd ? { position: onGrid(i) } : { position: placeInRoom(random, dim), ...SHOT };
        return throwBody(random, stage, init, 100);
      });
      const groups = isCrowd ? [bodies] : bodies.map((body) => [body]);
      const measure = () => groups.map((group) => group.reduce((sum, body) => sum + energyOf(stage, body), 0));
      const least = measure();
      stage.run(2, ({ count }, step) => {
        contacts += count;
        for (const [i, energy] of measure().entries()) {
          const name = isCrowd ? 'the crowd' : bodies[i].name;
          if (isRise(energy, least[i]))
            assert.fail(`${kind}, step ${step}: ${name} rose from ${least[i]} to ${energy}`);
          least[i] = Math.min(least[i], energy);
        }
      });
    }
  }
  return { contacts };
}

export const TRIALS = {
  'thrown bodies stay in rooms with thin walls': stayInRooms,
  'thrown bodies stay above uneven ground': stayAboveGround,
  'thrown bodies stay out of the solids of levels': stayOutOfLevels,
  'squeezed bodies stay above the floor': stayWhenSqueezed,
  'a flipper strikes a FAST ball': flippersStrike,
  'FAST bodies meet sensors and moving plates': fastBodiesMeetMovers,
  'bodies keep their travel on curves and after a graze': keepTravel,
  'FAST bodies do not hang on those that they strike': fastPairsPart,
  'energy never rises': energyNeverRises,
};
