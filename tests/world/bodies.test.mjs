import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times, turn } from '../support/vector.mjs';
import { COLUMNS, eventsOf, rowOf, rowOfBalls, touchingIn } from './fixture.mjs';

inBothDimensions((dimension) => {
  const { World, dim, vec, box, STATIC, SENSOR, DISABLED, FAST, LOCK_ROTATION } = dimension;
  const setUp = (options) => rowOfBalls(dimension, options);
  const DEFAULTS = {
    position: vec(0),
    rotation: [turn(dim, 0)].flat(),
    scale: [1],
    layer: [1],
    mask: [0xffffffff],
    flags: [0],
    velocity: vec(0),
    angularVelocity: dim === 3 ? vec(0) : [0],
    inverseMass: [1],
    restitution: [0],
    friction: [0.5],
    linearDamping: [0],
    angularDamping: [0],
    gravityScale: [1],
  };
  const OTHERS = {
    position: vec(1, 2, 3),
    rotation: dim === 3 ? [0, 3, 0, 4] : 2.5,
    scale: 2,
    layer: 6,
    mask: 5,
    flags: LOCK_ROTATION,
    velocity: vec(4, 5, 6),
    angularVelocity: dim === 3 ? [7, 8, 9] : 7,
    inverseMass: 0,
    restitution: 0.25,
    friction: 0.75,
    linearDamping: 0.5,
    angularDamping: 2,
    gravityScale: -1,
  };

  function assertRows(world, slot, values) {
    for (const [name, value] of Object.entries(values))
      assert.deepEqual(rowOf(world, name, slot), [value].flat(), name);
  }

  test('the flags have their documented bits', () => {
    assert.deepEqual([STATIC, SENSOR, DISABLED, FAST, LOCK_ROTATION], [1, 2, 4, 8, 16]);
  });

  test('each column has its documented type and width, for 4096 slots by default', () => {
    const { bodies } = new World();
    for (const name of COLUMNS) {
      assert.ok(
        bodies[name] instanceof (['shape', 'layer', 'mask', 'flags'].includes(name) ? Uint32Array : Float32Array),
        name,
      );
      assert.equal(bodies[name].length, 4096 * (DEFAULTS[name]?.length ?? 1), name);
    }
    assert.ok(bodies.shape.every((shape) => shape === 0));
  });

  test('add writes the columns that are named, and resets the others', () => {
    const { world, unit } = setUp();
    assertRows(world, world.add(unit), { ...DEFAULTS, shape: unit });
    assertRows(world, world.add(unit, OTHERS), OTHERS);
    world.remove(1);
    assertRows(world, world.add(unit, { scale: 3 }), { ...DEFAULTS, scale: 3 });
  });

  test('a vector may be any array-like', () => {
    const { world, unit } = setUp();
    const values = vec(1, 2, 3);
    for (const position of [Float64Array.from(values), Int8Array.from(values), { ...values, length: dim }]) {
      assertRows(world, world.add(unit, { position }), { position: values });
    }
  });

  test('add takes the lowest free slot, or the one named by id', () => {
    const { world, unit } = setUp();
    assert.equal(world.add(unit, { id: 2 }), 2);
    assert.equal(world.add(unit, { id: 15 }), 15);
    assert.deepEqual(
      times(4, () => world.add(unit)),
      [0, 1, 3, 4],
    );
    for (const slot of [1, 3, 0]) world.remove(slot);
    assert.equal(world.add(unit, { id: 0 }), 0);
    assert.deepEqual(
      times(3, () => world.add(unit)),
      [1, 3, 5],
    );
    assertRefused(() => world.add(unit, { id: 2 }), /\b2\b/);
  });

  test('addMany fills the lowest free slots from flat columns', () => {
    const { world, unit, addAt } = setUp();
    addAt(50, { id: 1 });
    const cube = world.createShape(box(0.5));
    const position = [0, 0.5, 9].flatMap((x) => vec(x));
    const slots = world.addMany(Uint32Array.of(unit, cube, unit), { position, scale: Float32Array.of(1, 2, 3) });
    assert.deepEqual([...slots], [0, 2, 3]);
    assertRows(world, 2, { ...DEFAULTS, position: vec(0.5), scale: 2, shape: cube });
    assertRows(world, 1, { position: vec(50) });
    assert.equal(touchingIn(world), '0-2');
    assert.equal(world.addMany(new Uint32Array(0)).length, 0);
    assert.deepEqual([...world.addMany(Uint16Array.of(unit))], [4]);
    assert.deepEqual([...slots], [0, 2, 3]);
  });

  test('addMany takes every column', () => {
    const { world, unit } = setUp();
    const columns = Object.fromEntries(
      Object.entries(OTHERS).map(([name, value]) => [name, [DEFAULTS[name], value].flat()]),
    );
    world.addMany(Uint32Array.of(unit, unit), columns);
    assertRows(world, 0, DEFAULTS);
    assertRows(world, 1, OTHERS);
  });

  test('an empty slot has shape 0, and writes to it are ignored', () => {
    const { world, unit, addAt } = setUp();
    for (const x of [0, 0.1, 0.2]) addAt(x);
    world.remove(1);
    assert.equal(world.bodies.shape[1], 0);
    for (const slot of [1, 7]) {
      world.bodies.shape[slot] = unit;
      world.bodies.scale[slot] = slot === 1 ? Number.NaN : 1;
    }
    assert.equal(touchingIn(world), '0-2');
    assert.equal(world.candidates().count, 1);
    assertRefused(() => world.remove(7));
    assertRows(world, world.add(unit), DEFAULTS);
    assert.equal(touchingIn(world), '0-1 0-2 1-2');
  });

  test('clear removes every body and keeps the shapes', () => {
    const { world, addAt } = setUp();
    for (const x of [0, 0.5]) addAt(x);
    world.collide();
    world.clear();
    assert.ok(world.bodies.shape.every((shape) => shape === 0));
    assert.deepEqual(eventsOf(world), { touching: '', began: '', ended: '0-1' });
    assert.deepEqual([addAt(0), addAt(0.5)], [0, 1]);
    assert.equal(touchingIn(world), '0-1');
  });

  for (const [kind, flags] of [
    ['moving', 0],
    ['static', STATIC],
  ]) {
    test(`a write to any column of a ${kind} body counts at once, however long it lay still`, () => {
      const { world, unit, addAt } = setUp();
      const rod = world.createShape(box(0.1, 2, 0.1));
      addAt(0);
      world.add(rod, { position: vec(1.5), flags });
      const wide = world.createShape(box(1.25));
      const changes = { position: vec(0.55), rotation: turn(dim, Math.PI / 2), scale: 11, shape: wide };
      const write = (name, values) => world.bodies[name].set(values, values.length);
      for (const [name, value] of Object.entries(changes)) {
        const old = rowOf(world, name, 1);
        for (let frame = 0; frame < 70; frame++) assert.equal(touchingIn(world), '', name);
        write(name, [value].flat());
        assert.equal(touchingIn(world), '0-1', name);
        write(name, old);
      }
      write('shape', [unit]);
      write('position', vec(0.5));
      for (const [name, value] of Object.entries({ layer: 0, mask: 2, flags: flags | DISABLED })) {
        const old = rowOf(world, name, 1);
        for (let frame = 0; frame < 70; frame++) assert.equal(touchingIn(world), '0-1', name);
        write(name, [value]);
        assert.equal(touchingIn(world), '', name);
        write(name, old);
      }
    });
  }

  test('a swapped shape or a new scale changes the manifold of a pair at rest', () => {
    const { world } = setUp();
    const [small, large] = [0.5, 0.625].map((half) => world.createShape(box(half)));
    world.add(small);
    world.add(small, { position: vec(0.75) });
    for (let frame = 0; frame < 5; frame++) assertNear(world.collide().depth[0], 0.25, 0.001);
    world.bodies.shape[1] = large;
    for (let frame = 0; frame < 5; frame++) assertNear(world.collide().depth[0], 0.375, 0.001);
    world.bodies.scale[0] = 1.25;
    assertNear(world.collide().depth[0], 0.5, 0.001);
  });

  test('a rotation is read as it stands, and never rewritten', () => {
    const { world, addAt } = setUp();
    addAt(1.5);
    const rod = world.createShape(box(0.1, 1.25, 0.1));
    const quarterTurns =
      dim === 3
        ? [3, -1e-3, 1e-25, 1e25].map((size) => [0, 0, size, size])
        : [0.5, -0.5, 200.5].map((n) => n * Math.PI);
    for (const rotation of quarterTurns) {
      world.add(rod, { rotation });
      assertNear(world.collide().depth[0], 0.25, 0.001);
      assert.deepEqual(rowOf(world, 'rotation', 1), [rotation].flat().map(Math.fround));
      world.remove(1);
    }
  });

  test('no coordinate below 1e15 is refused', () => {
    const { world, addAt } = setUp();
    for (const x of [0, 0.5, 9.9e14, 9.9e14, -9.9e14]) addAt(x);
    assert.equal(touchingIn(world), '0-1 2-3');
    assertNear(world.collide().depth.subarray(0, 2), [0.5, 1], 0.001);
  });
});
