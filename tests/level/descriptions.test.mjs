import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { STATIC, World as World2d } from 'flatcollide/2d';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { beganOf, endedOf, readManifolds } from '../support/contacts.mjs';
import { facetsOf, gridOf, meshOf } from '../support/levels.mjs';
import { between, makeRandom, pick, randomRotation } from '../support/random.mjs';
import { randomShape } from '../support/shapes.mjs';
import { times } from '../support/vector.mjs';

const terrain = gridOf(3, 7, 7, 1, (row, column) => (column < 3 ? 0 : ((row * 5 + column * 3) % 4) / 8));
const triangles = facetsOf(terrain);

function manifoldsOn(level, bodies, Dimension = World) {
  const world = new Dimension();
  world.add(world.createShape(level));
  for (const { shape, ...pose } of bodies) world.add(world.createShape(shape), { ...pose, layer: 2, mask: 1 });
  return readManifolds(world.collide(), Dimension === World ? 3 : 2);
}

test('every spelling of a mesh gives the same contacts', () => {
  const random = makeRandom(1);
  const bodies = times(400, () => ({
    shape: randomShape(random, 3, pick(random, ['sphere', 'box', 'capsule', 'cylinder', 'hull'])),
    position: [between(random, 0, 6), between(random, 0.2, 0.6), between(random, 0, 6)],
    rotation: pick(random, [[0, 0, 0, 1], randomRotation(random, 3)]),
  }));
  const vertices = [...new Map(triangles.flat().map((vertex) => [vertex.join(), vertex])).values()];
  const indices = triangles.flat().map((vertex) => vertices.findIndex((other) => other.join() === vertex.join()));
  const positions = vertices.flat();
  const interleaved = Float32Array.from(vertices.flatMap((vertex) => [Number.NaN, 7, ...vertex, 9]));
  const spellings = [
    ...[Uint8Array, Uint16Array, Uint32Array].map((Type) => ({
      positions: Float32Array.from(positions),
      indices: Type.from(indices),
    })),
    { positions: Float64Array.from(positions), indices },
    { positions: interleaved, indices, stride: 6, offset: 2 },
    { positions: interleaved.subarray(2, -1), indices, stride: 6 },
    { ...meshOf(triangles.map(([a, b, c], i) => (i % 2 ? [c, b, a] : [b, c, a])).reverse()), indices: null },
    meshOf([
      ...triangles.flatMap(([a, b, c]) => [
        [a, a, b],
        [c, b, a],
        [a, b, a.map((x, k) => (x + b[k]) / 2)],
      ]),
      ...triangles,
    ]),
  ];
  const geometryOn = (level) =>
    manifoldsOn(level, bodies)
      .map(({ bodyB, normal, depth, points }) => JSON.stringify([bodyB, normal, depth, points]))
      .sort();
  const expected = geometryOn(meshOf(triangles));
  assert.ok(expected.length > 250);
  for (const spelling of spellings) assert.deepEqual(geometryOn({ type: 'mesh', ...spelling }), expected);
});

test("part is the caller's own index, whatever was left out", () => {
  const probes = triangles.map((corners) => ({
    shape: { type: 'sphere', radius: 0.01 },
    position: times(3, (k) => (corners[0][k] + corners[1][k] + corners[2][k]) / 3 + (k === 1 ? 0.005 : 0)),
  }));
  const partsOn = (level) => manifoldsOn(level, probes).map(({ partA }) => partA);
  assert.deepEqual(
    partsOn(terrain),
    times(triangles.length, (i) => i),
  );
  const padded = meshOf(
    triangles.flatMap(([a, b, c]) => [
      [a, a, a],
      [a, b, c],
      [c, b, a],
    ]),
  );
  assert.deepEqual(
    partsOn(padded),
    times(triangles.length, (i) => 3 * i + 1),
  );

  const dots = [
    [1, 0],
    [2, 1],
    [1, 1],
  ].map((position) => ({ shape: { type: 'circle', radius: 0.1 }, position }));
  const partsOn2d = (level) => manifoldsOn(level, dots, World2d).map(({ partA }) => partA);
  assert.deepEqual(partsOn2d({ type: 'chain', points: [0, 0, 2, 0, 2, 0, 2, 2], loop: true }), [0, 2, 3]);
  assert.deepEqual(partsOn2d({ type: 'chain', points: [0, 0, 2, 0, 2, 2] }), [0, 1]);
  assert.deepEqual(
    partsOn2d({ type: 'tilemap', tiles: [0, 0, 0, 0, 0, 256], rows: 2, columns: 3, tileSize: 0.7 }),
    [5],
  );
});

test('a heightfield runs along X by columns and along Z by rows', () => {
  const field = { type: 'heightfield', heights: [0, 3, 6, 0, 3, 6], rows: 2, columns: 3, spacing: [4, 10] };
  const ballAt = (...position) => manifoldsOn(field, [{ shape: { type: 'sphere', radius: 1 }, position }]);
  const [{ normal, depth }] = ballAt(6, 5.5, 9);
  assertNear([...normal, depth], [-0.6, 0.8, 0, 0.2], 1e-5);
  assertNear(ballAt(6, -500, 9)[0].normal, [-0.6, 0.8, 0], 1e-5);
  assert.deepEqual(ballAt(6, 0, 11.5), []);
});

test('errors name the element', () => {
  const [world, flat] = [new World(), new World2d()];
  const mesh = { type: 'mesh', positions: [0, 0, 0, 1, 0, 0, 0, 0, 1] };
  const field = gridOf(3, 2, 2, 1, () => 0);
  const map = gridOf(2, 2, 2, 1, () => 1);
  for (const [owner, description, pattern] of [
    [world, { ...mesh, indices: [0, 1, 3] }, /indices\[2\] is 3/],
    [world, { ...mesh, indices: [0, -1, 2] }, /indices\[1\] is -1/],
    [world, { ...mesh, indices: [0.5, 1, 2] }, /indices\[0\] is 0.5/],
    [world, { ...mesh, indices: [0, 1] }, /indices/],
    [world, { ...mesh, indices: [0, 1, 1] }, /area/],
    [world, { ...mesh, positions: mesh.positions.with(4, Number.NaN) }, /positions\[4\] is NaN/],
    [world, { ...mesh, positions: mesh.positions.slice(1) }, /positions/],
    [world, { ...mesh, positions: mesh.positions.slice(3) }, /positions/],
    [world, { ...mesh, positions: Float32Array.from(mesh.positions).fill(Infinity, 7) }, /positions\[7\]/],
    [world, { ...mesh, indices: Uint16Array.of(0, 9, 2) }, /indices\[1\] is 9/],
    [world, { ...mesh, stride: 2 }, /stride is 2/],
    [world, { ...field, heights: [0, 0, Infinity, 0] }, /heights\[2\]/],
    [world, { ...field, heights: [0, 0, 0] }, /heights.*4 numbers/],
    [world, { ...field, rows: 1 }, /rows is 1/],
    [world, { ...field, spacing: [1, 0] }, /spacing\[1\]/],
    [world, gridOf(3, 3, 3, 9e14, () => 0), /spacing/],
    [world, map, /type/],
    [flat, mesh, /type/],
    [flat, { type: 'chain', points: [0, 0, 1] }, /points/],
    [flat, { type: 'chain', points: [1, 1, 1, 1] }, /points/],
    [flat, { type: 'chain', points: [0, 0, 1, '1'] }, /points\[3\]/],
    [flat, { type: 'chain', points: [0, 0, 1, 1], loop: 'yes' }, /loop/],
    [flat, { ...map, tiles: [1, Number.NaN, 1, 1] }, /tiles\[1\]/],
    [flat, { ...map, tileSize: -1 }, /tileSize/],
  ]) {
    assertRefused(() => owner.createShape(description), pattern);
  }
  const shape = flat.createShape(map);
  assertRefused(() => flat.setTile(shape, 4, 1), /index is 4/);
  assertRefused(() => flat.setTile(shape, 0), /value/);
  assertRefused(() => flat.setTile(shape + 1, 0, 1), /shape/);
  assertRefused(() => flat.setTile(flat.createShape({ type: 'circle', radius: 1 }), 0, 1), /tilemap/);
});

test('setTile ends and begins the contacts of bodies that have not moved', () => {
  const world = new World2d();
  const map = world.createShape(gridOf(2, 1, 3, 1, () => 1));
  world.add(map, { flags: STATIC });
  world.add(world.createShape({ type: 'circle', radius: 0.3 }), { position: [1.5, 1.2] });
  for (let frame = 0; frame < 3; frame++) assert.equal(world.collide().count, 1);
  world.setTile(map, 1, 0);
  assert.deepEqual(endedOf(world.collide()), [[0, 1]]);
  world.setTile(map, 1, true);
  assert.deepEqual(beganOf(world.collide()), [[0, 1]]);
});

test('a sleeping body falls when the tile under it goes', () => {
  const world = new World2d({ gravity: [0, -10] });
  const map = world.createShape(gridOf(2, 2, 3, 1, () => 1));
  world.add(map, { flags: STATIC });
  const crate = world.add(world.createShape({ type: 'box', halfExtents: [0.3, 0.3] }), { position: [1.5, 2.3] });
  const settle = () => times(200, () => world.step(1 / 60));
  settle();
  assert.equal(world.stats.awake, 0);
  world.setTile(map, 4, 0);
  settle();
  assertNear(world.bodies.position[2 * crate + 1], 1.3, 0.01);
});
