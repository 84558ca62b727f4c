// The nearest body, distances to levels from afar, and the queries that give all their hits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, logBetween, makeRandom, randomDirection } from '../support/random.mjs';
import { Solid, surfaceDistance } from '../support/reference.mjs';
import { addScaled, cross, dot, norm, scaled, subtract, times } from '../support/vector.mjs';
import { profile, randomPlaced, rounded } from './fixture.mjs';

function distanceToSegment(point, a, b) {
  const edge = subtract(b, a);
  const along = Math.min(Math.max(dot(subtract(point, a), edge) / dot(edge, edge), 0), 1);
  return norm(subtract(point, addScaled(a, edge, along)));
}

function distanceToFacet(point, corners) {
  if (corners.length === 2) return distanceToSegment(point, ...corners);
  const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
  const sides = corners.map((corner, i) => [corner, corners[(i + 1) % 3]]);
  if (sides.every(([a, b]) => dot(cross(subtract(b, a), subtract(point, a)), normal) >= 0)) {
    return Math.abs(dot(subtract(point, corners[0]), normal)) / norm(normal);
  }
  return Math.min(...sides.map((side) => distanceToSegment(point, ...side)));
}

/** Rough levels, each with its facets by part. A tile's are its four sides. */
function roughLevels(dim, random) {
  const size = 21;
  if (dim === 2) {
    const points = times(200, (i) => rounded([i / 10, between(random, 0, 3)]));
    const tiles = times(size * size, () => Number(random() < 0.05));
    const sidesOf = (x, y) => times(4, (i) => [i, i + 1].map((j) => [x + ((j + 1) & 2) / 2, y + (j & 2) / 2]));
    return [
      [{ type: 'chain', points: points.flat() }, times(199, (i) => [points.slice(i, i + 2)])],
      [
        { type: 'tilemap', tiles, rows: size, columns: size, tileSize: 1 },
        tiles.map((tile, i) => (tile ? sidesOf(i % size, Math.floor(i / size)) : [])),
      ],
    ];
  }
  const heights = times(size * size, () => Math.fround(between(random, 0, 3)));
  const at = (row, column) => [column, heights[row * size + column], row];
  const triangles = times((size - 1) ** 2, (cell) => {
    const [r, c] = [Math.floor(cell / (size - 1)), cell % (size - 1)];
    return [0, 1].map((half) => [at(r + half, c + half), at(r + 1, c), at(r, c + 1)]);
  }).flat();
  const parts = triangles.map((triangle) => [triangle]);
  return [
    [{ type: 'mesh', positions: triangles.flat(2) }, parts],
    [{ type: 'heightfield', heights, rows: size, columns: size, spacing: [1, 1] }, parts],
  ];
}

inBothDimensions(({ World, STATIC, SENSOR, dim, vec, ball, box }) => {
  test('nearest finds the closest surface among convex bodies, and 0 inside one', () => {
    const random = makeRandom(1);
    const world = new World();
    const origins = [];
    const solids = times(40, (i) => {
      const { shape, ...pose } = randomPlaced(random, dim, 10);
      origins.push(pose.position);
      world.add(world.createShape(shape), { ...pose, flags: i % 2 ? STATIC : 0 });
      const solid = new Solid(dim);
      solid.set(dim, { shape, ...pose });
      return solid;
    });
    let inside = 0;
    for (let i = 0; i < 190; i++) {
      const point = rounded(origins[i] ?? times(dim, () => between(random, -10, 10) * (i % 5 ? 1 : 20)));
      const gaps = solids.map((solid) => Math.max(surfaceDistance(solid, point), 0));
      const hit = world.nearest(point);
      assertNear([hit.distance, gaps[hit.body]], Array(2).fill(Math.min(...gaps)), 1e-3);
      assertNear(norm(subtract(hit.point, point)), hit.distance, 1e-3);
      assert.deepEqual(world.nearest(point, { maxDistance: hit.distance }), hit);
      if (hit.distance > 0) assert.equal(world.nearest(point, { maxDistance: 0.99 * hit.distance }), null);
      else inside++;
    }
    assert.ok(inside > 0);
  });

  test('nearest and distance find the closest part of a level, from near and far', () => {
    const random = makeRandom(2);
    for (const [description, parts] of roughLevels(dim, random)) {
      const world = new World();
      const [level, probe] = [description, ball(0.25)].map((each) => world.createShape(each));
      world.add(level, { flags: STATIC, scale: 2 });
      for (let i = 0; i < 120; i++) {
        const point = addScaled(vec(20, 0, 20), randomDirection(random, dim), logBetween(random, 1, 2000));
        point[1] = Math.abs(point[1]) + (dim === 3 ? 6.5 : 0);
        const local = scaled(rounded(point), 0.5);
        if (description.tiles && world.overlapPoint(point).length) continue;
        const gaps = parts.map((facets) => 2 * Math.min(...facets.map((facet) => distanceToFacet(local, facet))));
        const least = Math.min(...gaps);
        const tolerance = 1e-4 + 2e-6 * least;
        const hit = world.nearest(point);
        assertNear([hit.distance, gaps[hit.part]], [least, least], tolerance, description.type);
        const { distance } = world.distance(level, { scale: 2 }, probe, { position: point });
        assertNear(distance, Math.max(least - 0.25, 0), tolerance, description.type);
      }
    }
  });

  test('nearest obeys the filter, ties go to the lowest slot, and solid ground is at distance 0', () => {
    const world = new World();
    assert.equal(world.nearest(vec(0)), null);
    const shape = world.createShape(box(1));
    world.add(shape, { flags: SENSOR });
    for (const x of [3, -3]) world.add(shape, { position: vec(x), layer: x > 0 ? 1 : 2 });
    assert.deepEqual(world.nearest(vec(0)), { body: 1, part: 0, distance: 2, point: vec(2) });
    assert.equal(world.nearest(vec(0), { mask: 2 }).body, 2);
    assert.deepEqual(world.nearest(vec(0.5), { sensors: true }), { body: 0, part: 0, distance: 0, point: vec(0.5) });
    const ground =
      dim === 3
        ? { type: 'heightfield', heights: [9, 9, 9, 9], rows: 2, columns: 2, spacing: [9, 9] }
        : { type: 'tilemap', tiles: [1], rows: 1, columns: 1, tileSize: 9 };
    world.add(world.createShape(ground), { position: vec(20), flags: STATIC });
    assert.equal(world.nearest(vec(22, 2, 2)).distance, 0);
    assertNear(world.nearest(vec(31, 2, 2)).distance, 2, 1e-5);
    assertRefused(() => world.nearest(vec(0), { maxDistance: -1 }), /maxDistance/);
    assertRefused(() => world.nearest(vec(NaN)), /point\[0\]/);
  });

  test("shapeCastAll gives each body's first hit, nearest first", () => {
    const world = new World();
    const [crate, probe] = [box(0.5), ball(0.5)].map((each) => world.createShape(each));
    for (const x of [7, 3, 20, 0.8, 3]) world.add(crate, { position: vec(x) });
    const hits = world.shapeCastAll(probe, {}, vec(10));
    assert.deepEqual(
      hits.map((hit) => hit.body),
      [3, 1, 4, 0],
    );
    assertNear(
      hits.map((hit) => hit.fraction),
      [0, 0.2, 0.2, 0.6],
      1e-5,
    );
    for (const hit of hits) assertNear(hit.normal, vec(-1), 1e-4);
    assert.deepEqual(hits[0], world.shapeCast(probe, {}, vec(10)));
    assert.deepEqual(world.shapeCastAll(probe, { position: vec(0, 5) }, vec(10)), []);
  });

  test('everyPart gives each facet, child and tile that a ray crosses', () => {
    const crossed = (description, origin, options) => {
      const world = new World();
      const shape = world.createShape(description(world));
      world.add(shape, { scale: 2, flags: STATIC });
      assert.equal(world.raycastAll(origin, vec(1)).length, 1);
      const hits = world.raycastAll(origin, vec(1), { everyPart: true, ...options });
      assert.equal(new Set(hits.map((hit) => hit.part)).size, hits.length);
      for (const hit of hits) assert.ok(hit.normal[0] < 0);
      return hits.map((hit) => hit.distance);
    };
    const zigzag = () =>
      profile(
        dim,
        times(5, (i) => [i, i % 2]),
      );
    assertNear(crossed(zigzag, vec(-1, 1, 1)), [2, 4, 6, 8], 1e-5);
    assertNear(crossed(zigzag, vec(-1, 1, 1), { maxDistance: 5 }), [2, 4], 1e-5);
    const row = (world) => {
      const shape = world.createShape(box(0.5));
      return { type: 'compound', children: [4, 0, 2].map((x) => ({ shape, position: vec(x) })) };
    };
    assertNear(crossed(row, vec(-2)), [1, 5, 9], 1e-5);
    const grid = () =>
      dim === 3
        ? { type: 'heightfield', heights: [0, 1, 0, 1, 0, 1, 0, 1], rows: 2, columns: 4, spacing: [1, 4] }
        : { type: 'tilemap', tiles: [1, 1, 0, 1], rows: 1, columns: 4, tileSize: 1 };
    assertNear(crossed(grid, vec(-1, 1, 1)), dim === 3 ? [2, 4, 6] : [1, 3, 7], 1e-5);
  });
});
