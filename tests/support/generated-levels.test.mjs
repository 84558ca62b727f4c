// The generated levels and their Surface are what other tests judge by, so they are checked against plain geometry.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GENERATED, terrainMesh, tileMap, untidy } from '../../bench/levels/generated.mjs';
import { moved } from '../../bench/levels/level.mjs';
import { bevelled, block, pillar, ramp } from '../../bench/levels/solids.mjs';
import { Surface } from '../../bench/levels/surface.mjs';
import { assertNear } from './assert.mjs';
import { makeRandom } from './random.mjs';
import { cross, dot, norm, subtract } from './vector.mjs';

const sum = (list, term) => list.reduce((total, item) => total + term(item), 0);
const volumeOf = (triangles) => sum(triangles, ([a, b, c]) => dot(a, cross(b, c)) / 6);
const areaOf = ([a, b, c]) => norm(cross(subtract(b, a), subtract(c, a))) / 2;

test('solids are closed, and wound outward', () => {
  assertNear(volumeOf(block(1, 2, 3)), 6, 1e-12);
  assertNear(volumeOf(ramp(1, 1, 3, 3)), 6, 1e-12);
  assertNear(volumeOf(bevelled(1, 2, 3, 0.01, 2)), 6, 1e-3);
  const post = pillar(8, 1, 2);
  assertNear(volumeOf(moved(post, [5, 6, 7])), volumeOf(post), 1e-9);
});

test('slivers and T-junctions change the triangles, and not the surface', () => {
  const [tidy, cut] = [{}, { slivers: true, tJunctions: true }].map(
    (cuts) => terrainMesh({ size: 12, ...cuts }).facets,
  );
  assertNear(sum(cut, areaOf), sum(tidy, areaOf), 1e-3);
  assert.ok(cut.filter((triangle) => areaOf(triangle) < 1e-3).length > 10);
});

test("a tile map's outline encloses its solid tiles", () => {
  const { shape, facets } = tileMap({ size: 50 });
  const area = sum(facets, ([a, b]) => (b[0] * a[1] - a[0] * b[1]) / 2);
  assertNear(area, sum(shape.tiles, Number) * shape.tileSize ** 2, 1e-9);
});

test('floor spots are on what is open to the air', () => {
  const surface = new Surface({ facets: [...block(4, 1, 4), ...moved(block(2, 3, 2), [0, 0.5, 0])] });
  for (const { point, normal } of surface.floorSpots(makeRandom(1), 200)) {
    assertNear(point[1], Math.max(Math.abs(point[0]), Math.abs(point[2])) < 1 ? 3.5 : 1, 1e-12);
    assertNear(normal, [0, 1, 0], 1e-12);
  }
});

for (const dim of [2, 3]) {
  for (const [name, generate] of Object.entries(GENERATED[dim])) {
    test(`${name} follows its seed, and lies at its origin`, () => {
      const make = (seed) => generate({ seed, size: 8, storeys: 1, ...untidy(dim) });
      const level = make(1);
      assert.deepEqual(level.shape, make(1).shape);
      assert.notDeepEqual(level.shape, make(2).shape);
      for (const { point } of new Surface(level).floorSpots(makeRandom(1), 20)) {
        assertNear(point, untidy(dim).origin, 17);
      }
    });
  }
}
