// Random walks of moveAndSlide in closed, cluttered levels.
import assert from 'node:assert/strict';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { between, integer, makeRandom, pick, randomDirection, randomRotation } from '../../support/random.mjs';
import { norm, scaled, subtract, times, vector } from '../../support/vector.mjs';

export const description = 'a mover never leaves a closed level, sinks into it or sticks';
export const size = 2_000_000;

const STEPS_A_LEVEL = 2500;
const SIDE = 12;

/** The tolerance of the accuracy promise, for a mover of this size. */
const DEEPEST = 0.002;

/** A room from 0 to SIDE on each axis, with a bumpy floor, as one mesh. */
function room(random) {
  const positions = [];
  const indices = [];
  for (let face = 0; face < 6; face++) {
    const [axis, first] = [face >> 1, positions.length / 3];
    for (let u = 0; u <= SIDE; u++) {
      for (let v = 0; v <= SIDE; v++) {
        const point = [];
        const isBump = face === 2 && u % SIDE && v % SIDE && random() < 0.4;
        point[axis] = face & 1 ? SIDE : isBump ? between(random, 0, 1.2) : 0;
        [point[(axis + 1) % 3], point[(axis + 2) % 3]] = [u, v];
        const at = first + u * (SIDE + 1) + v;
        positions.push(...point);
        if (u < SIDE && v < SIDE) indices.push(at, at + 1, at + SIDE + 1, at + 1, at + SIDE + 2, at + SIDE + 1);
      }
    }
  }
  return { type: 'mesh', positions, indices };
}

/** The same in 2D: a loop with a bumpy floor, or tiles with a solid border. */
function outline(random) {
  const floor = times(SIDE + 1, (x) => [x, x % SIDE && random() < 0.5 ? between(random, 0, 1.5) : 0]);
  return { type: 'chain', points: [...floor.flat(), SIDE, SIDE, 0, SIDE], loop: true };
}

function tiles(random) {
  const isSolid = (x, y) => x % (SIDE - 1) === 0 || y % (SIDE - 1) === 0 || (y < 6 && random() < 0.2);
  const solid = times(SIDE * SIDE, (i) => Number(isSolid(i % SIDE, Math.floor(i / SIDE))));
  return { type: 'tilemap', tiles: solid, rows: SIDE, columns: SIDE, tileSize: 1 };
}

function buildLevel(random, dim) {
  const { World, STATIC } = dim === 3 ? flatcollide3d : flatcollide2d;
  const world = new World({ capacity: 32 });
  const round = dim === 3 ? 'cylinder' : 'capsule';
  const figure = pick(random, [
    { type: 'capsule', radius: 0.4, halfHeight: 0.5 },
    { type: 'box', halfExtents: vector(dim, 0.4, 0.9, 0.4) },
    { type: round, radius: 0.4, halfHeight: 0.6 },
  ]);
  world.add(world.createShape(figure), { position: vector(dim, 6, 9, 6) });
  world.add(world.createShape(dim === 3 ? room(random) : pick(random, [outline, tiles])(random)), { flags: STATIC });
  for (let i = 0; i < (dim === 3 ? 16 : 3); i++) {
    const shape = world.createShape({ type: 'box', halfExtents: times(dim, () => between(random, 0.1, 1)) });
    const position = vector(dim, SIDE * random(), 2.5 * random(), SIDE * random());
    world.add(shape, { position, flags: STATIC, ...(i % 2 && { rotation: randomRotation(random, dim) }) });
  }
  return world;
}

function walkLevel(random, dim, label) {
  const world = buildLevel(random, dim);
  const position = world.bodies.position.subarray(0, dim);
  const options = { stepHeight: pick(random, [0, 0.35]), snapDistance: pick(random, [0, 0.3]) };
  let wish = vector(dim, 0);
  let trail = [];
  for (let step = 0; step < STEPS_A_LEVEL; step++) {
    if (integer(random, 0, 9) === 0) {
      wish = scaled(randomDirection(random, dim), pick(random, [0.02, 0.15, 0.5, 0.5, 20]));
      wish[1] = pick(random, [wish[1], -0.3, -0.3, 0]);
    }
    const before = [...position];
    world.moveAndSlide(0, wish, options);
    const where = `${label}, step ${step}: from ${before} by ${wish} to ${position}`;
    assert.ok(
      position.every((x) => x > 0.39 && x < SIDE - 0.39),
      `left the level, ${where}`,
    );
    const contacts = world.collide();
    const deepest = Math.max(...contacts.depth.subarray(0, contacts.count));
    assert.ok(deepest < DEEPEST, `sank by ${deepest}, ${where}`);

    // Stuck is to have stayed put, and to be unable to go even back toward the last place.
    if (norm(subtract([...position], before)) > 0.05) trail = before;
    if (step % 25 !== 24 || trail.length === 0) continue;
    const here = [...position];
    const ways = [
      subtract(trail, here),
      ...times(2 * dim, (i) => times(dim, (k) => (k === i >> 1 ? 0.5 - (i & 1) : 0))),
    ];
    const isFree = ways.some((way) => {
      world.moveAndSlide(0, way, options);
      const gone = norm(subtract([...position], here));
      position.set(here);
      return gone > 0.04;
    });
    assert.ok(isFree, `stuck, ${where}`);
  }
  world.dispose();
}

/** Walks `size` steps in each dimension. */
export function run({ seed, size: steps, progress }) {
  for (let level = 0; level * STEPS_A_LEVEL < steps; level++) {
    for (const dim of [3, 2]) walkLevel(makeRandom(seed * 10_007 + level), dim, `${dim}D level ${level}`);
    progress((level + 1) * STEPS_A_LEVEL);
  }
}
