import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';

const CLOSE = 1e-5; // a few float32 steps at these coordinates

inBothDimensions(({ World, DISABLED, dim, vec, ball, box }) => {
  const endsOf = (lines) =>
    Array.from({ length: lines.length / dim }, (_, i) => [...lines.slice(dim * i, dim * i + dim)]);
  const apart = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
  const lengthOf = (ends) => ends.reduce((sum, end, i) => sum + (i % 2 ? apart(end, ends[i - 1]) : 0), 0);
  const extentOf = (ends) =>
    [Math.min, Math.max].flatMap((pick) => ends[0].map((_, k) => pick(...ends.map((end) => end[k]))));
  const quarterTurn = dim === 3 ? [0, 0, 1, 1] : Math.PI / 2;
  const boxEdges = dim === 3 ? 12 : 4;
  /** The length of a circle's 24 chords. */
  const ring = (radius) => 48 * radius * Math.sin(Math.PI / 24);

  function outline(description, init) {
    const world = new World();
    world.add(world.createShape(description), init);
    return endsOf(world.debugLines());
  }

  test('a box is its edges, placed by position, rotation and scale', () => {
    const ends = outline(box(1, 2, 3), { position: vec(10, 0, 0), rotation: quarterTurn, scale: 2 });
    assert.equal(ends.length, 2 * boxEdges);
    assertNear(extentOf(ends), [...vec(6, -2, -6), ...vec(14, 2, 6)], CLOSE);
    assertNear(lengthOf(ends), dim === 3 ? 4 * 24 : 2 * 12, 1e-4);
  });

  test('a ball and a capsule are closed curves on their surfaces', () => {
    const round = outline(ball(2));
    for (const end of round) assertNear(Math.hypot(...end), 2, CLOSE);
    assertNear(lengthOf(round), (dim === 3 ? 3 : 1) * ring(2), 1e-4);

    const capsule = outline({ type: 'capsule', radius: 1, halfHeight: 2 });
    for (const end of capsule) assertNear(apart(end, vec(0, 2 * Math.sign(end[1]), 0)), 1, CLOSE);
    assertNear(extentOf(capsule), [...vec(-1, -3, -1), ...vec(1, 3, 1)], CLOSE);
    assertNear(lengthOf(capsule), dim === 3 ? 4 * ring(1) + 16 : ring(1) + 8, 1e-4);
  });

  test('a hull has each edge once, also when it is flat', () => {
    const cube = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => vec(i & 1, (i >> 1) & 1, i >> 2));
    for (const [corners, length] of [
      [8, boxEdges],
      [4, 4],
      [2, 1],
      [1, 0],
    ]) {
      assertNear(lengthOf(outline({ type: 'hull', points: cube.slice(0, dim * corners) })), length, CLOSE);
    }
  });

  test('a compound is its children', () => {
    const world = new World();
    const shape = world.createShape(box(1));
    const children = [-3, 3].map((x) => ({ shape, position: vec(x, 0, 0) }));
    world.add(world.createShape({ type: 'compound', children }), { rotation: quarterTurn, scale: 2 });
    const ends = endsOf(world.debugLines({ shapes: true }));
    assert.equal(ends.length, 4 * boxEdges);
    assertNear(extentOf(ends), [...vec(-2, -8, -2), ...vec(2, 8, 2)], CLOSE);
  });

  if (dim === 3) {
    test('a cylinder has two rims and a cone one, with four lines up the side', () => {
      assertNear(lengthOf(outline({ type: 'cylinder', radius: 3, halfHeight: 2 })), 2 * ring(3) + 4 * 4, 1e-4);
      const cone = outline({ type: 'cone', radius: 3, halfHeight: 2 });
      assertNear(lengthOf(cone), ring(3) + 4 * 5, 1e-4);
      for (const [x, y, z] of cone) assertNear(Math.hypot(x, z), y > 0 ? 0 : 3, CLOSE);
    });

    test('a mesh and a heightfield are their triangles', () => {
      assertNear(lengthOf(outline({ type: 'mesh', positions: [0, 0, 0, 3, 0, 0, 0, 4, 0] })), 12, CLOSE);
      const field = outline({ type: 'heightfield', heights: Array(6).fill(1), rows: 2, columns: 3, spacing: [3, 4] });
      assertNear(lengthOf(field), 4 * 12, CLOSE);
      assertNear(extentOf(field), [0, 1, 0, 6, 1, 4], CLOSE);
    });
  } else {
    test('a chain is its segments, and a tile map the border of its solid tiles', () => {
      assertNear(lengthOf(outline({ type: 'chain', points: [0, 0, 3, 0, 0, 4], loop: true })), 12, CLOSE);
      const tiles = outline({ type: 'tilemap', tiles: [1, 1, 0, 1, 0, 0], rows: 2, columns: 3, tileSize: 2 });
      assertNear(lengthOf(tiles), 16, CLOSE);
      assertNear(extentOf(tiles), [0, 0, 4, 4], CLOSE);
    });
  }

  test('bounds follow the live columns, and leave out disabled bodies', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    const body = world.add(shape);
    world.add(shape, { flags: DISABLED });
    world.collide();
    world.bodies.position[dim * body] = 5;
    const ends = endsOf(world.debugLines({ bounds: true }));
    assert.equal(ends.length, 2 * boxEdges);
    assertNear(extentOf(ends), [...vec(4, -1, -1), ...vec(6, 1, 1)], CLOSE);
  });

  test('the partition is finite boxes that hold every body between them', () => {
    for (const broadPhase of ['auto', 'bvh', 'grid', dim === 3 ? 'octree' : 'quadtree', 'kmeans', 'dbscan']) {
      const world = new World({ broadPhase });
      const shape = world.createShape(ball(0.6));
      const positions = Array.from({ length: 400 }, (_, i) => vec(i % 20, Math.floor(i / 20), i % 3));
      for (const position of positions) world.add(shape, { position });
      const lines = world.debugLines({ partition: true });
      assert.ok(lines.length > 0 && lines.every(Number.isFinite), broadPhase);
      assert.equal(lines.length % (2 * dim * boxEdges), 0, broadPhase);
      const extent = extentOf(endsOf(lines));
      const isInside = (position) => position.every((x, k) => extent[k] <= x && x <= extent[dim + k]);
      assert.ok(positions.every(isInside), broadPhase);
    }
  });

  test('a contact is a line from its point along its normal, and outlives its bodies', () => {
    const world = new World();
    world.add(world.createShape(ball(2)));
    world.add(world.createShape(ball(1)), { position: vec(0, 2.5, 0) });
    assert.equal(world.debugLines({ contacts: true }).length, 0);
    world.collide();
    assertNear(world.debugLines({ contacts: true }), [...vec(0, 1.75, 0), ...vec(0, 2.75, 0)], CLOSE);
    world.clear();
    assertNear(world.debugLines({ contacts: true }), [...vec(0, 1.75, 0), ...vec(0, 1.75, 0)], CLOSE);
  });

  test('drawing and inspecting change no event or later result', () => {
    const run = (look) => {
      const world = new World({ gravity: vec(0, -10, 0) });
      const shape = world.createShape(box(0.5));
      for (let i = 0; i < 30; i++) {
        world.add(shape, { position: vec((i % 5) * 0.95, Math.floor(i / 5), 0), inverseMass: i < 5 ? 0 : 1 });
      }
      return Array.from({ length: 20 }, () => {
        look(world, shape);
        return [readManifolds(world.step(1 / 60), dim), world.bodies.position.slice(0, 30 * dim)];
      });
    };
    const looking = run((world, shape) => {
      world.bodies.position[1] += 64;
      world.debugLines({ shapes: true, bounds: true, partition: true, contacts: true });
      world.inspect(shape, {}, shape, {});
      world.bodies.position[1] -= 64;
    });
    assert.deepEqual(
      looking,
      run(() => {}),
    );
  });

  test('bad options and invalid bodies are refused', () => {
    const world = new World();
    assert.deepEqual(world.debugLines(), new Float32Array(0));
    assertRefused(() => world.debugLines({ shape: true }), /shape/);
    assertRefused(() => world.debugLines({ bounds: 'yes' }), /bounds/, /yes/);
    world.add(world.createShape(ball(1)));
    assert.equal(world.debugLines({ shapes: false }).length, 0);
    world.bodies.position[0] = Number.NaN;
    assert.equal(assertRefused(() => world.debugLines(), /position/).body, 0);
  });
});
