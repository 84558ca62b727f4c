import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FAST, STATIC, World } from 'flatcollide/2d';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { contains, distanceToEdges, drawnLength, edgesOf, polygonOf, rayToEdges } from '../support/outlines.mjs';
import { between, integer, makeRandom, pick, randomDirection } from '../support/random.mjs';
import { addScaled, times } from '../support/vector.mjs';

const [FLIP_X, FLIP_Y, FLIP_DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];

/** By value, in shares of the tile. 1 is not listed, so it is full; 5 hangs over its neighbours. */
const RINGS = {
  1: [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ],
  2: [
    [0, 0],
    [1, 0],
    [1, 1],
  ],
  3: [
    [0, 0],
    [1, 0],
    [1, 0.5],
    [0, 0.5],
  ],
  4: [
    [0, 0],
    [1, 0],
    [1, 0.25],
    [0.5, 0.25],
    [0.25, 0.75],
    [0, 0.75],
  ],
  5: [
    [-0.25, 0.25],
    [0.5, 0.125],
    [0.75, 1.25],
  ],
};

function ringOf(value, column, row, [width, height]) {
  return RINGS[value & 7]?.map(([x, y]) => {
    const [u, v] = value & FLIP_DIAGONAL ? [y, x] : [x, y];
    return [(column + (value & FLIP_X ? 1 - u : u)) * width, (row + (value & FLIP_Y ? 1 - v : v)) * height];
  });
}

function mapOf(world, tiles, columns, tileSize) {
  const tileShapes = { 6: 0 };
  for (const value of [2, 3, 4, 5]) tileShapes[value] = world.createShape(polygonOf([ringOf(value, 0, 0, tileSize)]));
  const shape = world.createShape({
    type: 'tilemap',
    tiles,
    rows: tiles.length / columns,
    columns,
    tileSize,
    tileShapes,
  });
  for (const value of [2, 3, 4, 5]) world.destroyShape(tileShapes[value]);
  world.add(shape, { flags: STATIC });
  return shape;
}

test('every query and contact follows the flipped shapes, before and after edits', () => {
  const random = makeRandom(1);
  const anyTile = () => pick(random, [0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 6]) + integer(random, 0, 7) * FLIP_DIAGONAL;
  for (const size of [
    [1, 1],
    [2, 1],
    [0.7, 1.3],
  ]) {
    const tiles = Int32Array.from(times(64, anyTile));
    const world = new World();
    const shape = mapOf(world, tiles, 8, size);
    const ball = world.createShape({ type: 'circle', radius: 0.15 });
    for (let round = 0; round < 20; round++) {
      const rings = [...tiles].map((value, i) => ringOf(value, i % 8, i >> 3, size));
      const edges = edgesOf(rings.filter(Boolean));
      const isSolid = (point) => rings.some((ring) => ring && contains([ring], point));
      for (let i = 0; i < 100; i++) {
        const position = size.map((side) => between(random, -1, 9) * side);
        const [isInside, gap] = [isSolid(position), distanceToEdges(edges, position)];
        assert.equal(world.overlapPoint(position).length > 0, isInside);
        const contact = world.contact(shape, {}, ball, { position });
        if (isInside) {
          assert.ok(
            !isSolid(addScaled(position, contact.normal, contact.depth - 0.15 + 0.03)),
            `${position} stays buried`,
          );
          continue;
        }
        assertNear(contact?.depth ?? 0, Math.max(0.15 - gap, 0), 3e-4);
        assertNear(world.distance(shape, {}, ball, { position }).distance, Math.max(gap - 0.15, 0), 3e-4);
        const direction = randomDirection(random, 2);
        const ray = world.raycast(position, direction);
        assertNear(ray?.distance ?? 99, Math.min(rayToEdges(edges, position, direction), 99), 1e-3);
        if (ray) assertNear(distanceToEdges(edgesOf([rings[ray.part]]), ray.point), 0, 1e-4);
        const hit =
          gap > 0.16 &&
          world.shapeCast(
            ball,
            { position },
            direction.map((x) => 30 * x),
          );
        if (gap > 0.16 && ray) assert.ok(30 * hit.fraction < ray.distance);
        if (hit) assertNear(distanceToEdges(edges, addScaled(position, direction, 30 * hit.fraction)), 0.15, 1e-3);
      }
      for (const index of times(10, () => integer(random, 0, 63))) {
        tiles[index] = anyTile();
        world.setTile(shape, index, tiles[index]);
      }
    }
  }
});

const MOVERS = [
  { type: 'box', halfExtents: [0.3, 0.3] },
  { type: 'circle', radius: 0.3 },
  { type: 'hull', points: [-0.7, -0.3, 0.7, -0.3, 0, 0.3] },
];

test('a floor of unlike tiles, and a slope of many, have no seams', () => {
  const floor = times(40, (i) => [1, 3 + FLIP_Y, 2 + FLIP_Y, 4 + FLIP_Y + FLIP_X, 2 + FLIP_DIAGONAL][i % 5]);
  const slope = times(1600, (i) => Math.sign((i % 40) - Math.floor(i / 40)) + 1).map((side) => [0, 2, 1][side]);
  for (const [tiles, angle, start] of [
    [floor, 0, [0, 0.5]],
    [slope, Math.atan(0.5), [0, 0]],
  ]) {
    const [along, up] = [
      [Math.cos(angle), Math.sin(angle)],
      [-Math.sin(angle), Math.cos(angle)],
    ];
    for (const mover of MOVERS) {
      const world = new World({ gravity: up.map((x) => -10 * x) });
      const shape = mapOf(world, tiles, 40, [1, 0.5]);
      const id = world.createShape(mover);
      const poseAt = (distance, depth) => ({
        position: addScaled(addScaled(start, along, distance), up, 0.3 - depth),
        rotation: angle,
      });
      for (const depth of [0.001, 0.05, 0.2, 0.3, 0.32]) {
        for (let distance = 4; distance < 10; distance += 0.05) {
          const contact = world.contact(shape, {}, id, poseAt(distance, depth));
          if (depth < 0.3 || angle) assertNear([...contact.normal, contact.depth], [...up, depth], 1e-3);
        }
      }
      assert.equal(
        world.shapeCast(
          id,
          poseAt(4, -1e-5),
          along.map((x) => 20 * x),
        ),
        null,
      );
      const body = world.add(id, { ...poseAt(4, 0.002), velocity: along.map((x) => 6 * x), friction: 0, flags: FAST });
      for (let i = 0; i < 240; i++) {
        for (const { normal } of readManifolds(world.step(1 / 60), 2)) assertNear(normal, up, 1e-3);
      }
      assertNear(
        world.bodies.velocity.subarray(2 * body, 2 * body + 2),
        along.map((x) => 6 * x),
        0.01,
      );
    }
  }
});

test('a tile may hold several shapes, round ones and chains, and only its outline is drawn', () => {
  const world = new World();
  const box = world.createShape({ type: 'box', halfExtents: [2, 1] });
  const tileShapes = new Map([
    [
      1,
      [
        { shape: box, position: [2, 1] },
        { shape: box, position: [1, 2], rotation: Math.PI / 2 },
      ],
    ],
    [2, [{ shape: world.createShape({ type: 'circle', radius: 1 }), position: [1, 2] }]],
    [3, world.createShape({ type: 'chain', points: [0, 3, 4, 3] })],
  ]);
  const shape = world.createShape({
    type: 'tilemap',
    tiles: [9, 1, 0, 0],
    rows: 1,
    columns: 4,
    tileSize: 4,
    tileShapes,
  });
  world.add(shape);
  assertNear(drawnLength(world), 24, 1e-5);
  world.setTile(shape, 2, 2 + FLIP_X);
  world.setTile(shape, 3, 3);
  const probe = world.createShape({ type: 'box', halfExtents: [0.2, 0.2] });
  for (const [x, top] of [
    [5, 4],
    [7, 2],
    [11, 3],
    [14, 3],
  ]) {
    assertNear(world.raycast([x, 9], [0, -1]).point, [x, top], 1e-5);
    const { normal, depth } = world.contact(shape, {}, probe, { position: [x, top + 0.15] });
    assertNear([...normal, depth], [0, 1, 0.05], 1e-3);
  }
});

test('oblong tiles need no shapes, and without shapes no bit is a flip', () => {
  const world = new World();
  const tiles = [FLIP_X, 0.5, 2 ** 40, true, 0, 0];
  const shape = world.createShape({ type: 'tilemap', tiles, rows: 2, columns: 3, tileSize: { x: 3, y: 1 } });
  const ball = world.createShape({ type: 'circle', radius: 0.25 });
  for (const [position, expected] of [
    [
      [4.5, 0.75],
      [0, 1, 0.5],
    ],
    [
      [2.9, 1.5],
      [1, 0, 0.35],
    ],
    [
      [8, 1.2],
      [0, 1, 0.05],
    ],
    [
      [1.5, 0.6],
      [0, -1, 0.85],
    ],
  ]) {
    const { normal, depth } = world.contact(shape, {}, ball, { position });
    assertNear([...normal, depth], expected, 1e-5);
  }
});

test('bad tile shapes are refused, and a refused edit changes nothing', () => {
  const world = new World();
  const map = (tileShapes, tiles = [1]) =>
    world.createShape({ type: 'tilemap', tiles, rows: 1, columns: 1, tileSize: [2, 1], tileShapes });
  const capsule = world.createShape({ type: 'capsule', radius: 0.2, halfHeight: 0.2 });
  assertRefused(() => map({ 1: 99 }), /tileShapes\[1\] is 99/);
  assertRefused(() => map({ 1: map({}) }), /any shape but a tilemap/);
  assertRefused(() => map({ slope: capsule }), /key of tileShapes is "slope"/);
  assertRefused(() => map({ [FLIP_X + 1]: capsule }), /key of tileShapes/);
  assertRefused(() => map({ 1: times(300, () => ({ shape: capsule })) }), /at most 1024 corners/);
  assertRefused(() => map({ 1: capsule }, [1 + FLIP_DIAGONAL]), /tiles\[0\]/, /diagonal flip/);
  const shape = map({ 1: capsule });
  world.add(shape);
  assertRefused(() => world.setTile(shape, 0, 1 + FLIP_DIAGONAL), /diagonal flip/);
  assertNear(world.raycast([0, 5], [0, -1]).distance, 4.6, 1e-5);
});
