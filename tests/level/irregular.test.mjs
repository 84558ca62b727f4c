// Contacts with irregular levels, over successive frames, against brute force over the facets.
import assert from 'node:assert/strict';
import { Surface } from '../../bench/levels/surface.mjs';
import { assertNear } from '../support/assert.mjs';
import { placedBody, readManifolds } from '../support/contacts.mjs';
import { facetDepths, isOnSurface, testOnLevels, toleranceOf } from '../support/irregular.mjs';
import { between, logBetween, makeRandom, pick, randomDirection, randomRotation } from '../support/random.mjs';
import { Solid, surfaceDistance } from '../support/reference.mjs';
import { loadWorld } from '../support/routes.mjs';
import { randomShape } from '../support/shapes.mjs';
import { addScaled, scaled, subtract, turn, vector } from '../support/vector.mjs';

const PROPS = 120;
const KINDS = { 2: ['circle', 'box', 'capsule', 'hull'], 3: ['sphere', 'box', 'capsule', 'cylinder', 'cone', 'hull'] };

/** How far the props move before each frame, in their sizes: within what a cache may cover, and beyond it. */
const MOVES = [0, 0.002, 0.02, 0.3];

/** A merged point keeps its depth, under a normal up to 3.6° from its own: that moves its ends by this share of it. */
const MERGE_SHIFT = 0.04;

/** Points are judged up to this depth, in the body's sizes. A deeper body is past the facets that it met first. */
const SHALLOW = 0.05;

/** A prop whose lowest point is a little over or under the spot, upright or any way up. */
function propAt(random, dim, { point, normal }) {
  const size = logBetween(random, 0.2, 1.5);
  const shape = randomShape(random, dim, pick(random, KINDS[dim]), { size });
  const rotation = pick(random, [turn(dim, dim === 3 ? 7 * random() : 0, [0, 1, 0]), randomRotation(random, dim)]);
  const lowest = new Solid(dim, { shape, rotation }).support(scaled(normal, -1));
  const position = addScaled(subtract(point, lowest), normal, size * between(random, -0.04, 0.03));
  return { shape, size, position, rotation };
}

/** Returns the true depth in the deepest facet. */
function judge(level, surface, body, manifolds) {
  const solid = new Solid(level.dim, body);
  const tolerance = toleranceOf(level.dim, body);
  const depths = facetDepths(surface, body, SHALLOW * solid.size + 2 * tolerance);
  const deepest = Math.max(...depths.values());
  const reported = Math.max(...manifolds.map(({ depth }) => depth));
  if (deepest > tolerance) assert.ok(reported >= deepest - tolerance, `depth ${reported}, but a facet has ${deepest}`);
  if (deepest < -tolerance) assert.equal(manifolds.length, 0, `a contact across a gap of ${-deepest}`);
  if (deepest > SHALLOW * solid.size) return deepest;

  for (const { normal, points, partA } of manifolds) {
    // A face that stands in for an edge may belong to a neighbour, which is no farther off than the body is deep.
    const isNear = depths.get(partA) >= -Math.max(reported, 0) - tolerance;
    assert.ok(isNear || level.shape.type === 'tilemap', `part ${partA} is ${-depths.get(partA)} away`);
    for (const { point, depth } of points) {
      const allowed = 10 * tolerance + MERGE_SHIFT * Math.abs(depth);
      assertNear(surfaceDistance(solid, addScaled(point, normal, -depth / 2)), 0, allowed, 'distance from the body');
      const onLevel = addScaled(point, normal, depth / 2);
      assert.ok(isOnSurface(surface, onLevel, allowed), `[${onLevel}] is not on the level`);
    }
  }
  return deepest;
}

testOnLevels('no overlap is missed or invented, and points lie on both surfaces', async (level) => {
  const { dim } = level;
  const random = makeRandom(1);
  const surface = new Surface(level);
  const world = new (await loadWorld(dim))({ capacity: PROPS + 1 });
  world.add(world.createShape(level.shape), { position: level.position });
  const props = surface.floorSpots(random, PROPS).map((spot) => {
    const { shape, size, position, rotation } = propAt(random, dim, spot);
    return { shape, size, slot: world.add(world.createShape(shape), { position, rotation }) };
  });

  const faults = [];
  let touching = 0;
  for (const move of MOVES) {
    for (const { shape, size, slot } of props) {
      const [x, y, z] = randomDirection(random, dim);
      const { position } = placedBody(world, dim, slot, shape);
      world.bodies.position.set(addScaled(position, vector(dim, x, y / 10, z), move * size), dim * slot);
    }
    const manifolds = readManifolds(world.collide(), dim).filter(({ bodyA }) => bodyA === 0);
    for (const { shape, slot } of props) {
      const body = placedBody(world, dim, slot, shape);
      const own = manifolds.filter(({ bodyB }) => bodyB === slot);
      try {
        if (judge(level, surface, body, own) > 0) touching++;
      } catch (error) {
        faults.push(`${error.message}, after a move of ${move}: ${JSON.stringify(body)}`);
      }
    }
  }
  world.dispose();
  assert.equal(faults.length, 0, `${faults.length} faults, first:\n${faults.slice(0, 3).join('\n')}`);
  const share = touching / (PROPS * MOVES.length);
  assert.ok(share > 0.3 && share < 0.97, `${share} of the props touch, which leaves hits or misses untried`);
});
