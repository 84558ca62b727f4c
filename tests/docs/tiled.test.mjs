// The Tiled recipe runs as it is printed, on a small map and on real ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide/2d';
import { Arena, runBot } from '../character/bots/bots.mjs';
import { assertNear } from '../support/assert.mjs';
import { importBlock } from '../support/manual.mjs';
import { contains, rayToEdges } from '../support/outlines.mjs';
import { between, makeRandom, pick, randomDirection } from '../support/random.mjs';
import { times } from '../support/vector.mjs';
import { folderMaps, outlinesOf, smallMap } from './tiled-maps.mjs';

const { addTiledMap } = await importBlock('docs/recipes.md', 'addTiledMap');

const SOLID_LAYERS = ['Ground', 'Collision'];
const BOTS = Number(process.env.FLATCOLLIDE_BOTS ?? 12);

function worldOf(map) {
  const world = new World();
  addTiledMap(world, map, SOLID_LAYERS);
  return world;
}

/** The bots' judge knows no one-way surface, so for them the platforms are solid. */
const withSolidPlatforms = (map) => JSON.parse(JSON.stringify(map).replaceAll('"platform"', '""'));

/** With the outside on the left, where y is up. A line has two sides. */
function edgesOf({ corners, isOpen }) {
  const ring = isOpen ? [...corners, ...corners.slice(1, -1).reverse()] : corners;
  const edges = ring.map((from, i) => [from, ring[(i + 1) % ring.length]]).filter(([a, b]) => `${a}` !== `${b}`);
  const area = edges.reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0);
  return area > 0 ? edges.map(([a, b]) => [b, a]) : edges;
}

/** The recipe's own world. The judge sees it in metres of a tile each, and turned so that y is up. */
class TiledArena extends Arena {
  constructor(map) {
    const unit = map.tilewidth;
    const facets = outlinesOf(map, SOLID_LAYERS)
      .flatMap(edgesOf)
      .map((edge) => edge.map((end) => end.map((x) => -x / unit)));
    super({ dim: 2, shape: {}, facets });
    this.staged = {
      world: worldOf(map),
      unit,
      pose: { rotation: Math.PI, scale: unit },
      way: (v) => times(2, (k) => -unit * v[k]),
      place: (point) => times(2, (k) => -unit * (point[k] + this.origin[k])),
      read: (point) => [...times(2, (k) => -point[k] / unit - this.origin[k]), 0],
      direction: ([x, y]) => [-x, -y, 0],
    };
  }

  stage() {
    return this.staged;
  }
}

const realMaps = folderMaps();
if (Object.keys(realMaps).length === 0) {
  test('real Tiled maps', { skip: 'set FLATCOLLIDE_LEVELS to a folder that has JSON maps in tiled/' }, () => {});
}

for (const [name, map] of Object.entries({ 'a small map': smallMap(), ...realMaps })) {
  const outlines = outlinesOf(map, SOLID_LAYERS);

  test(`${name} is solid where it was drawn`, () => {
    const [world, random, edges] = [worldOf(withSolidPlatforms(map)), makeRandom(1), outlines.flatMap(edgesOf)];
    let hits = 0;
    for (let i = 0; i < 8000; i++) {
      const point = pick(random, pick(random, outlines).corners).map((x) => x + between(random, -60, 60));
      const isInside = outlines.some(({ corners, isOpen }) => !isOpen && contains([corners], point));
      assert.equal(world.overlapPoint(point).length > 0, isInside, `${point}`);
      if (isInside) continue;
      const direction = randomDirection(random, 2);
      const hit = world.raycast(point, direction);
      assertNear(hit?.distance ?? 1e9, Math.min(rayToEdges(edges, point, direction), 1e9), 0.1, `from ${point}`);
      hits += hit !== null;
    }
    assert.ok(hits > 400, `${hits} hits`);
  });

  test(`bots keep the four rules on ${name}`, () => {
    const [arena, tally] = [new TiledArena(withSolidPlatforms(map)), {}];
    for (let seed = 1; seed <= BOTS; seed++) assert.deepEqual(runBot(arena, seed, tally), []);
    assert.ok(tally.grounded > 300 * BOTS && tally.hitWall > 10 * BOTS, JSON.stringify(tally));
  });

  const platforms = outlines.filter(({ isOneWay }) => isOneWay);
  if (platforms.length === 0) continue;
  test(`a character jumps up through each platform of ${name}, stands on it, and drops through`, () => {
    const world = worldOf(map);
    const hero = world.add(world.createShape({ type: 'box', halfExtents: [6, 10] }), { inverseMass: 0 });
    const move = (count, y, options) =>
      times(count, () => world.moveAndSlide(hero, [0, y], { up: [0, -1], ...options })).at(-1);
    const feet = () => world.bodies.position[2 * hero + 1] + 10;
    for (const { corners } of platforms) {
      const [left, top] = corners[0];
      world.bodies.position.set([left + 16, top + 40], 2 * hero);
      world.teleport(hero);
      move(20, -3);
      assertNear(feet(), top - 10, 0.01);
      assert.ok(move(20, 3).grounded);
      assertNear(feet(), top, 0.05);
      move(1, 3, { dropThrough: true });
      move(9, 3);
      assertNear(feet(), top + 30, 0.1);
    }
  });
}
