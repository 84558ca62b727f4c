import assert from 'node:assert/strict';
import { assertNear, describeFaults } from '../../support/assert.mjs';
import { poseOf, readManifolds } from '../../support/contacts.mjs';
import { BLOCKS, facetsOf, hullsOf, ROUGH } from '../../support/levels.mjs';
import {
  between,
  integer,
  logBetween,
  makeRandom,
  pick,
  randomDirection,
  randomRotation,
} from '../../support/random.mjs';
import { checkContact, overlapAlong, Solid, surfaceDistance, tau, truthOf } from '../../support/reference.mjs';
import { loadWorld } from '../../support/routes.mjs';
import { KINDS, randomShape } from '../../support/shapes.mjs';
import {
  add,
  addScaled,
  compose,
  dot,
  norm,
  rotate,
  scaled,
  subtract,
  times,
  turn,
  vector,
} from '../../support/vector.mjs';

export const description = 'convex bodies on meshes, heightfields, chains and tile maps, against the float64 reference';
export const size = 200_000;

const SIDE = 8;
const CASES_PER_LEVEL = 20;

/** Bodies with a thickness: a hollow level has no one answer for a body that is thinner than its depth. */
const SOLID_KINDS = {
  2: ['circle', 'box', 'box', 'capsule'],
  3: ['sphere', 'box', 'box', 'capsule', 'cylinder', 'cone'],
};

const toWorld = (level, point) => add(level.position, rotate(level.rotation, scaled(point, level.scale)));

/** Upright, all but upright, or any way up. */
function lean(random, dim) {
  const yaw = turn(dim, dim === 3 ? pick(random, [0, 7 * random()]) : 0, [0, 1, 0]);
  const tilt = turn(dim, logBetween(random, 1e-4, 0.1), randomDirection(random, 3));
  return pick(random, [yaw, compose(tilt, yaw), randomRotation(random, dim)]);
}

function randomBody({ random, dim, level }, kinds, largest) {
  const size = level.scale * logBetween(random, 0.2, largest);
  const shape = randomShape(random, dim, pick(random, kinds), { size, isRegular: random() < 0.5 });
  return { shape, rotation: compose(level.rotation, lean(random, dim)), scale: 1 };
}

/** Puts the body's lowest point along `up` at a point of the level's own frame. */
function standAt({ dim, level }, body, point, up) {
  const lowest = new Solid(dim, { ...body, position: undefined }).support(scaled(rotate(level.rotation, up), -1));
  body.position = subtract(toWorld(level, point), lowest);
}

/** Often on a seam or a rim, or a hair from one. */
const coordinate = (random, low, high) =>
  pick(random, [
    between(random, low, high),
    integer(random, low, high),
    integer(random, low, high) + 0.01 * between(random, -1, 1),
  ]);

function blockOf({ dim, level }) {
  const drop = level.shape.type === 'heightfield' ? SIDE : 0;
  const shape = { type: 'box', halfExtents: vector(dim, SIDE / 2, SIDE / 2 + drop, SIDE / 2) };
  return { ...level, shape, position: toWorld(level, vector(dim, SIDE / 2, SIDE / 2 - drop, SIDE / 2)) };
}

const widthOf = ({ halfExtents, radius, halfHeight = radius }) => Math.min(...(halfExtents ?? [radius, halfHeight]));

/** A body that grazes a block from outside cannot tell it from a solid box: on faces, edges and corners alike. */
function grazeBlock(trial) {
  const { random, dim, margin } = trial;
  const block = blockOf(trial);
  const body = randomBody(trial, SOLID_KINDS[dim], 3);
  const place = () => pick(random, [coordinate(random, 0, SIDE), between(random, -1, 0), SIDE + random()]);
  body.position = toWorld(
    trial.level,
    vector(dim, place(), pick(random, [SIDE + 1, between(random, 3, SIDE + 1)]), place()),
  );
  const { depth, normal } = truthOf({ dim, a: block, b: body });
  const wanted = pick(random, [0.1 * widthOf(body.shape) * logBetween(random, 0.01, 1), -1.5 * margin * random()]);
  body.position = addScaled(body.position, normal, depth - wanted);
  const pair = { dim, a: block, b: body, margin };
  const truth = truthOf(pair);

  const manifolds = trial.collide(body);
  assert.ok(manifolds.length <= 1 || truth.depth < 0, `${manifolds.length} manifolds on a convex block`);
  const [deepest = null] = manifolds.sort((a, b) => b.depth - a.depth);
  // A normal is local to its part: the reference measures it across the whole block, where a hair's tilt adds up.
  const tilt = deepest ? norm(subtract(deepest.normal, truth.normal)) : Infinity;
  const faults = checkContact(pair, deepest).filter(({ clause }) => clause !== 'normal' || tilt >= 0.002);
  assert.ok(faults.length === 0, describeFaults(pair, faults));
}

/** Any body over a flat floor, or sunk in it by up to nearly half, has the floor's normal and nothing else. */
function sinkInFloor(trial) {
  const { random, dim, level, margin } = trial;
  // A body with no thickness that lies in a hidden face cannot be told from one that is inside.
  const body = randomBody(trial, (trial.kind === 'bricks' ? SOLID_KINDS : KINDS)[dim], 1);
  const up = rotate(level.rotation, vector(dim, 0, 1));
  const solid = new Solid(dim, body);
  const height = dot(subtract(solid.support(up), solid.support(scaled(up, -1))), up);
  // Deeper than this between two bricks, the face that divides them may push back too.
  const share = trial.kind === 'bricks' ? 0.1 : 0.45;
  const depth = pick(random, [share * height * random(), 0.01 * height, -0.9 * margin * random()]);
  standAt(
    trial,
    body,
    vector(dim, coordinate(random, 3, 5), SIDE - depth / level.scale, coordinate(random, 3, 5)),
    vector(dim, 0, 1),
  );
  const tolerance = tau(solid, new Solid(dim, blockOf(trial)));
  const manifolds = trial.collide(body);
  if (height < 20 * tolerance && depth > -tolerance) return; // flat on the floor, where it has no side
  if (Math.abs(depth + margin) < tolerance && manifolds.length === 0) return;
  assert.equal(manifolds.length, 1, `manifolds at depth ${depth}`);
  assertNear(manifolds[0].normal, up, 1e-4, 'normal');
  assertNear(manifolds[0].depth, depth, tolerance, 'depth');
}

function assertWellFormed(manifolds, dim) {
  manifolds.forEach(({ normal, depth, points, partA }, i) => {
    assertNear(norm(normal), 1, 1e-5, 'length of the normal');
    assert.equal(depth, Math.max(...points.map((point) => point.depth)));
    assert.ok(
      points.length <= 2 * dim - 2 && new Set(points.map(({ id }) => id)).size === points.length,
      'points and ids',
    );
    for (const earlier of manifolds.slice(0, i)) {
      assert.ok(earlier.partA <= partA, 'sorted by part');
      assert.ok(dot(earlier.normal, normal) < 0.999, 'near-parallel manifolds are merged');
    }
  });
}

/** On uneven ground nothing is missed and nothing invented, by the measure of each part on its own. */
function touchRough(trial) {
  const { random, dim, level, margin } = trial;
  const body = randomBody(trial, KINDS[dim], 2);
  const facets = facetsOf(level.shape);
  const corners = pick(random, facets.filter(Boolean));
  const spot = corners.reduce((sum, corner) => addScaled(sum, subtract(corner, sum), pick(random, [0, random()])));
  standAt(
    trial,
    body,
    addScaled(spot, randomDirection(random, dim), logBetween(random, 0.001, 0.2)),
    vector(dim, 0, 1),
  );
  const solid = new Solid(dim, body);
  const tolerance = 0.001 * solid.size + 4e-6 * SIDE * level.scale;
  const parts = trial.hulls.map((shape) => shape && { ...level, shape });
  const manifolds = trial.collide(body);
  const reported = Math.max(...manifolds.map(({ depth }) => depth));
  // No check below reads the depth of a part that is farther off than this, so it is spared the reference.
  const reach = margin + Math.max(reported, 0) + 2 * tolerance;
  const isNear = (part) =>
    part &&
    times(2 * dim, (k) =>
      rotate(
        level.rotation,
        times(dim, (j) => (j === k >> 1 ? (k & 1) * 2 - 1 : 0)),
      ),
    ).every((axis) => overlapAlong(new Solid(dim, part), solid, axis) >= -reach);
  const depths = parts.map((part) => (isNear(part) ? truthOf({ dim, a: part, b: body }).depth : -Infinity));
  const deepest = Math.max(...depths);
  assertWellFormed(manifolds, dim);
  if (deepest > tolerance - margin)
    assert.ok(reported >= deepest - tolerance, `depth ${reported}, but a part has ${deepest}`);
  if (deepest < -tolerance) assert.ok(reported <= deepest + tolerance, `depth ${reported} across a gap of ${deepest}`);
  if (deepest > 0.02 * solid.size) return;
  for (const { normal, points, partA } of manifolds) {
    assert.ok(
      depths[partA] >= -margin - Math.max(reported, 0) - 2 * tolerance,
      `part ${partA} is ${depths[partA]} deep`,
    );
    for (const { point, depth } of points) {
      // Merged points keep their own depths, under a normal that may be a few degrees from theirs.
      const allowed = 10 * tolerance + 0.04 * Math.abs(depth);
      assertNear(surfaceDistance(solid, addScaled(point, normal, -depth / 2)), 0, allowed, 'distance from the body');
    }
  }
  if (SOLID_KINDS[dim].includes(body.shape.type) && deepest < 0.1 * widthOf(body.shape)) {
    // A corner on a seam slips off each part more easily than off the surface. What clears all the near parts together is enough.
    const near = parts.filter((_, i) => depths[i] >= -margin - Math.max(reported, 0) - tolerance);
    const together = { ...level, shape: { type: 'hull', points: near.flatMap(({ shape }) => shape.points) } };
    const enough = deepest > 0 ? truthOf({ dim, a: together, b: body }).depth : 0;
    assert.ok(reported <= enough + 2 * tolerance, `depth ${reported}, but ${enough} clears every part nearby`);
  }
}

export const FAMILIES = {
  block: { levels: BLOCKS, check: grazeBlock },
  floor: { levels: BLOCKS, check: sinkInFloor },
  rough: { levels: ROUGH, check: touchRough },
};

function randomPose(random, dim) {
  if (random() < 0.5) return { position: vector(dim, 0), rotation: turn(dim, 0), scale: 1 };
  const scale = 2 ** integer(random, -3, 6);
  return { position: scaled(randomDirection(random, dim), scale), rotation: randomRotation(random, dim), scale };
}

/** Runs some bodies against one level. `onFailure` takes each error, which ends with the body as JSON. */
export async function runLevel({ dim, family, kind, seed }, onFailure) {
  const random = makeRandom(seed);
  const { levels, check } = FAMILIES[family];
  const level = { shape: levels[dim][kind](random, SIDE), ...randomPose(random, dim) };
  const margin = pick(random, [0, 0.02, 0.3]) * level.scale;
  const world = new (await loadWorld(dim))({ capacity: 2, margin });
  world.add(world.createShape(level.shape), poseOf(level));
  let tried;
  const collide = (body) => {
    tried = body;
    const slot = world.add(world.createShape(body.shape), poseOf(body));
    const manifolds = readManifolds(world.collide(), dim);
    world.remove(slot);
    return manifolds;
  };
  const trial = { random, dim, kind, level, margin, collide, hulls: hullsOf(level.shape, -2 * SIDE) };
  for (let i = 0; i < CASES_PER_LEVEL; i++) {
    try {
      check(trial);
    } catch (error) {
      const where = JSON.stringify({ dim, family, kind, seed, case: i, margin, body: tried });
      onFailure(new Error(`${error.message}\n${where}`, { cause: error }), trial, tried);
    }
  }
  world.dispose();
}

export async function run({ seed, size, progress, dims = [2, 3], families = Object.keys(FAMILIES) }) {
  const random = makeRandom(seed);
  for (let done = 0; done < size; done += CASES_PER_LEVEL) {
    const [dim, family] = [pick(random, dims), pick(random, families)];
    const kind = pick(random, Object.keys(FAMILIES[family].levels[dim]));
    await runLevel({ dim, family, kind, seed: integer(random, 0, 2 ** 30) }, (error) => {
      throw error;
    });
    progress?.(done);
  }
}
