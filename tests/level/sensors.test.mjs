import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SENSOR, STATIC, World } from 'flatcollide';
import { raised, Surface } from '../../bench/levels/surface.mjs';
import { rollingMesh } from '../../bench/levels/terrain.mjs';
import { pairsOf, placedBody, poseOf } from '../support/contacts.mjs';
import { facetDepths, testOnLevels, toleranceOf } from '../support/irregular.mjs';
import { between, logBetween, makeRandom, pick, randomRotation } from '../support/random.mjs';
import { loadWorld } from '../support/routes.mjs';
import { KINDS, randomShape } from '../support/shapes.mjs';

const SENSORS = 150;

/** Brute force judges the sensors up to this size, in metres. */
const SMALL = 2;

testOnLevels('a sensor of any size agrees with overlapShape, and a small one with the facets', async (level) => {
  const { dim } = level;
  const random = makeRandom(2);
  const surface = new Surface(level);
  const world = new (await loadWorld(dim))({ capacity: 2 });
  const ground = world.add(world.createShape(level.shape), { position: level.position, flags: STATIC });
  const isHollow = ['mesh', 'chain'].includes(level.shape.type);
  let hits = 0;
  for (const { point } of surface.floorSpots(random, SENSORS)) {
    const size = random() < 0.1 ? logBetween(random, SMALL, 200) : logBetween(random, 0.1, SMALL);
    const shape = randomShape(random, dim, pick(random, KINDS[dim]), { size });
    const id = world.createShape(shape);
    const position = raised(point, size * between(random, -0.2, 0.8));
    const slot = world.add(id, { position, rotation: randomRotation(random, dim), flags: SENSOR });
    const body = placedBody(world, dim, slot, shape);

    const contacts = world.collide();
    const isHit = contacts.count > 0;
    if (isHit) assert.deepEqual([pairsOf(contacts), contacts.pointCount[0]], [[[ground, slot]], 0]);
    hits += Number(isHit);
    const agrees = isHit === world.overlapShape(id, poseOf(body)).includes(ground);
    world.remove(slot);
    if (agrees && size > SMALL) continue;

    const tolerance = toleranceOf(dim, body);
    const deepest = Math.max(...facetDepths(surface, body, 2 * tolerance).values());
    const where = `at a true depth of ${deepest}: ${JSON.stringify(body)}`;
    // A facet has no thickness, so a flat sensor that passes through one has no depth either.
    if (Math.abs(deepest) <= tolerance) continue;
    assert.ok(agrees, `the sensor says ${isHit}, and overlapShape does not, ${where}`);
    if (isHollow || deepest > 0) assert.equal(isHit, deepest > 0, where);
  }
  world.dispose();
  assert.ok(hits > 0.2 * SENSORS && hits < 0.9 * SENSORS, `${hits} of ${SENSORS} sensors were hit`);
});

test('a sensor may cover more parts than a solid body may touch', () => {
  const side = 301; // 180,000 triangles, and a body may have 65,536 within reach
  const heights = Float32Array.from({ length: side * side }, (_, i) => Math.sin(i));
  const field = { type: 'heightfield', heights, rows: side, columns: side, spacing: [0.5, 0.5] };
  for (const level of [field, rollingMesh(150).shape]) {
    const world = new World({ maxPairs: 16 });
    world.add(world.createShape(level), { flags: STATIC });
    world.add(world.createShape({ type: 'box', halfExtents: [100, 100, 100] }), {
      position: [75, 0, 75],
      flags: SENSOR,
    });
    assert.deepEqual(pairsOf(world.collide()), [[0, 1]]);
    world.dispose();
  }
});
