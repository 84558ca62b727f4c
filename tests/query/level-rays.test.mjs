import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { World as World2D } from 'flatcollide/2d';
import { DoubleSide, IcosahedronGeometry, Mesh, MeshBasicMaterial, Raycaster, TorusKnotGeometry, Vector3 } from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { assertNear } from '../support/assert.mjs';
import { between, makeRandom, randomDirection, randomRotation } from '../support/random.mjs';
import { addScaled, normalized, scaled, subtract, times } from '../support/vector.mjs';
import { rounded } from './fixture.mjs';

function worldOf(Kind, shape, init) {
  const world = new Kind({ capacity: 4 });
  world.add(world.createShape(shape), init);
  return world;
}

const meshOf = ({ attributes, index }) => ({
  type: 'mesh',
  positions: attributes.position.array,
  ...(index && { indices: index.array }),
});

for (const [name, geometry] of [
  ['teapot', new TeapotGeometry(1, 8)],
  ['torus knot', new TorusKnotGeometry(1, 0.3, 128, 16)],
]) {
  test(`rays agree with three.js on its ${name}, in distance and triangle`, () => {
    const random = makeRandom(4);
    const pose = { position: [30, -2, 5], rotation: randomRotation(random, 3), scale: 1.5 };
    const world = worldOf(World, meshOf(geometry), pose);
    const mesh = new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide }));
    mesh.position.fromArray(pose.position);
    mesh.quaternion.fromArray(pose.rotation);
    mesh.scale.setScalar(pose.scale);
    mesh.updateMatrixWorld();
    let hits = 0;
    for (let i = 0; i < 1000; i++) {
      const origin = rounded(addScaled(pose.position, randomDirection(random, 3), between(random, 0, 6)));
      const direction = rounded(subtract(addScaled(pose.position, randomDirection(random, 3), 2), origin));
      const [expected] = new Raycaster(new Vector3(...origin), new Vector3(...direction).normalize()).intersectObject(
        mesh,
      );
      const hit = world.raycast(origin, direction);
      assert.equal(hit?.part, expected?.faceIndex);
      if (!hit) continue;
      hits++;
      assertNear([hit.distance, ...hit.point], [expected.distance, ...expected.point], 1e-4);
    }
    assert.ok(hits > 400 && hits < 1000);
  });
}

test('no ray slips through a corner or an edge of a closed mesh', () => {
  const geometry = new IcosahedronGeometry(3, 6);
  const world = worldOf(World, meshOf(geometry));
  const corners = geometry.attributes.position.array;
  const middles = corners.map((x, i) => (x + corners[i - (i % 9) + ((i + 3) % 9)]) / 2);
  for (const directions of [corners, middles]) {
    const { distance } = world.raycastMany(new Float32Array(corners.length), directions);
    assert.ok(distance.every((x) => Math.abs(x - 3) < 0.02));
  }
});

test('no ray slips through a corner of a closed chain, and a tie goes to the lower segment', () => {
  const corners = times(360, (i) => rounded([5 * Math.cos((i * Math.PI) / 180), 5 * Math.sin((i * Math.PI) / 180)]));
  const world = worldOf(World2D, { type: 'chain', points: corners.flat(), loop: true });
  for (const corner of corners) assertNear(world.raycast([0, 0], corner).distance, 5, 1e-5);
  assert.equal(world.raycast([0, 0], [1, 0]).part, 0);
  assert.deepEqual([...world.overlapPoint([0, 0])], []);
});

test('a heightfield is hit like the mesh of its surface, and is solid below it', () => {
  const random = makeRandom(6);
  const [rows, columns, spacing] = [9, 14, [0.5, 2]];
  const heights = rounded(times(rows * columns, () => between(random, 0, 2)));
  const field = worldOf(World, { type: 'heightfield', heights, rows, columns, spacing });
  const positions = heights.flatMap((y, i) => [(i % columns) * spacing[0], y, Math.floor(i / columns) * spacing[1]]);
  const cell = (at) => [at, at + columns, at + 1, at + columns + 1, at + 1, at + columns];
  const indices = times(rows - 1, (row) => times(columns - 1, (column) => cell(row * columns + column))).flat(2);
  const mesh = worldOf(World, { type: 'mesh', positions, indices });
  for (let i = 0; i < 2000; i++) {
    const origin = [between(random, 0, 6.5), between(random, 2, 4), between(random, 0, 16)];
    const sample = 3 * (i % heights.length);
    const direction = i % 2 ? randomDirection(random, 3) : subtract(positions.slice(sample, sample + 3), origin);
    const [hit, expected] = [field.raycast(origin, direction), mesh.raycast(origin, direction)];
    assert.equal(hit?.part, expected?.part);
    if (hit) assertNear([hit.distance, ...hit.normal], [expected.distance, ...expected.normal], 1e-5);
    const buried = [origin[0], mesh.raycast(origin, [0, -1, 0]).point[1] - 0.01, origin[2]];
    assert.equal(field.raycast(buried, direction).distance, 0);
    assert.deepEqual([field.overlapPoint(buried).length, field.overlapPoint(origin).length], [1, 0]);
  }
  const side = field.raycast([-3, -5, 4.5], [1, 0, 0]);
  assertNear([side.distance, ...side.normal], [3, -1, 0, 0], 0);
  assert.equal(field.raycast([-1, 5, 4], [0, -1, 0]), null);
});

test('tiles are hit like boxes, show no inner sides, and can be changed', () => {
  const random = makeRandom(7);
  const tiles = times(200, (i) => Number(i < 20 || random() < 0.15));
  const map = worldOf(World2D, { type: 'tilemap', tiles, rows: 10, columns: 20, tileSize: 16 });
  const boxes = new World2D();
  const shape = boxes.createShape({ type: 'box', halfExtents: [8, 8] });
  tiles.forEach((isSolid, id) => {
    if (isSolid) boxes.add(shape, { id, position: [16 * (id % 20) + 8, 16 * Math.floor(id / 20) + 8] });
  });
  for (let i = 0; i < 2000; i++) {
    const [origin, direction] = [[between(random, -50, 370), between(random, -50, 210)], randomDirection(random, 2)];
    const [hit, expected] = [map.raycast(origin, direction), boxes.raycast(origin, direction)];
    assert.equal(hit?.part, expected?.body);
    if (hit) assertNear([hit.distance, ...hit.normal], [expected.distance, ...expected.normal], 1e-4);
  }
  for (let i = 20; i < 40; i++) map.setTile(map.bodies.shape[0], i, 0);
  for (const side of [1, -1]) assert.deepEqual(map.raycast([160 - 4 * side, 20], [side, -1]).normal, [0, 1]);
  map.setTile(map.bodies.shape[0], 3, 0);
  assert.equal(map.raycast([56, 20], [0, -1]), null);
});

test('a ray from far away meets a wide floor at the right point', () => {
  const world = worldOf(World, { type: 'mesh', positions: [-500, 0, -500, 1500, 0, -500, -500, 0, 1500] });
  const hit = world.raycast(scaled([3, 4, 0], 2 ** 20), [-3, -4, 0]);
  assertNear([...hit.point, ...hit.normal], [0, 0, 0, 0, 1, 0], 1e-6);
  assertNear(world.raycast([400, -1e-3, 1], normalized([0, 1, 0])).distance, 1e-3, 1e-9);
});
