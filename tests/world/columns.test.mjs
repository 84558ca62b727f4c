// Who owns the arrays, and how long they last.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { copyContacts } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times, turn } from '../support/vector.mjs';
import { COLUMNS, copyColumns, eventsOf, rowOf, rowOfBalls, touchingIn } from './fixture.mjs';

inBothDimensions((dimension) => {
  const { World, dim, vec } = dimension;
  const setUp = (options) => rowOfBalls(dimension, options);

  for (const Buffer of [ArrayBuffer, SharedArrayBuffer]) {
    test(`the caller's own arrays serve as every column, as views into one ${Buffer.name}`, () => {
      const model = new World({ capacity: 16 }).bodies;
      const buffer = new Buffer(5000);
      const bodies = Object.fromEntries(
        COLUMNS.map((name, i) => [name, new model[name].constructor(buffer, 4 + 300 * i, model[name].length)]),
      );
      const { world, addAt, moveTo } = setUp({ bodies });
      for (const name of COLUMNS) assert.equal(world.bodies[name], bodies[name]);
      for (const x of [0, 5]) addAt(x, { layer: 1, mask: 1 });
      assert.equal(bodies.position[dim], 5);
      assert.equal(touchingIn(world), '');
      moveTo(1, 0.5);
      assert.equal(touchingIn(world), '0-1');
    });
  }

  test("the caller's own arrays keep their values on add, but for a zero rotation or scale", () => {
    const identity = [turn(dim, 0)].flat();
    const bodies = {
      position: new Float32Array(16 * dim).fill(7),
      rotation: new Float32Array(16 * identity.length),
      scale: new Float32Array(16),
      friction: new Float32Array(16),
    };
    bodies.rotation.fill(2, identity.length, 2 * identity.length);
    bodies.scale[1] = 3;
    const { world, unit } = setUp({ bodies });
    world.add(unit);
    world.addMany(Uint32Array.of(unit, unit));
    world.add(unit, { position: vec(100) });
    for (const slot of [0, 2]) {
      assert.deepEqual(
        ['position', 'rotation', 'scale', 'friction'].map((name) => rowOf(world, name, slot)),
        [vec(7, 7, 7), identity, [1], [0]],
      );
    }
    assert.deepEqual([rowOf(world, 'rotation', 1), bodies.scale[1]], [identity.map(() => 2), 3]);
    assert.deepEqual(rowOf(world, 'position', 3), vec(100));
    assert.equal(touchingIn(world), '0-1 0-2 1-2');
  });

  test('an own array may be longer than the capacity, and the rest is left alone', () => {
    const position = new Float32Array(100 * dim).fill(Number.NaN);
    const { world, addAt } = setUp({ bodies: { position } });
    for (const x of [0, 0.5]) addAt(x);
    assert.equal(touchingIn(world), '0-1');
    assert.ok(position.subarray(2 * dim).every(Number.isNaN));
    world.reserve(100);
    assert.equal(world.bodies.position, position);
    addAt(1.25, { id: 99 });
    assert.equal(touchingIn(world), '0-1 1-99');
  });

  test('reserve raises the capacity, and keeps the bodies and their events', () => {
    const { world, addAt } = setUp({ capacity: 2 });
    for (const x of [0, 0.75]) addAt(x, { friction: 0.25 });
    world.collide();
    assertRefused(() => addAt(1.5), /reserve|capacity/);
    const before = copyColumns(world);
    world.reserve(5000);
    for (const name of COLUMNS) {
      assert.equal(world.bodies[name].length, 2500 * before[name].length);
      assert.deepEqual(world.bodies[name].slice(0, before[name].length), before[name]);
    }
    assert.equal(addAt(1.5), 2);
    addAt(2.25, { id: 4999 });
    assert.deepEqual(eventsOf(world), { touching: '0-1 1-2 2-4999', began: '1-2 2-4999', ended: '' });
    world.reserve(3);
    assert.equal(touchingIn(world), '0-1 1-2 2-4999');
  });

  test('reserve needs a replacement for an own array that is too short', () => {
    const position = new Float32Array(2 * dim);
    const { world, addAt } = setUp({ capacity: 2, bodies: { position } });
    for (const x of [0, 0.75]) addAt(x);
    assertRefused(() => world.reserve(8), /position/);
    assertRefused(() => world.reserve(8, { bodies: { position: new Float32Array(7 * dim) } }), /position/);
    assert.equal(world.bodies.position, position);
    assert.equal(world.bodies.scale.length, 2);
    const longer = new Float32Array(8 * dim);
    longer.set(position);
    world.reserve(8, { bodies: { position: longer } });
    assert.equal(world.bodies.position, longer);
    addAt(1.5, { id: 7 });
    assert.equal(touchingIn(world), '0-1 1-7');
  });

  test('nothing handed out is detached or changed as the world grows', () => {
    const { world, unit, addAt } = setUp({ capacity: 600 });
    for (const x of [0, 0.5]) addAt(x);
    const columns = { ...world.bodies };
    const contacts = world.collide();
    const arrays = { ...contacts };
    const candidates = { ...world.candidates() };
    const before = copyContacts(contacts, dim);
    const lengthsHeld = () => [columns, arrays, candidates].flatMap(Object.values).map((array) => array.length);
    const lengths = lengthsHeld();

    // Each of these makes the wasm memory grow.
    world.createShape({ type: 'hull', points: Float32Array.from({ length: 600_000 }, (_, i) => (i * i) % 7) });
    world.addMany(new Uint32Array(598).fill(unit));
    world.remove(0);
    assert.equal(world.candidates().count, (599 * 598) / 2);
    world.contact(unit, {}, unit, {});
    world.resetCaches();
    for (const name of COLUMNS) assert.equal(world.bodies[name], columns[name]);
    world.reserve(200_000);
    assert.deepEqual(copyContacts(contacts, dim), before);
    assert.deepEqual(copyContacts(arrays, dim), before);

    assert.equal(world.collide(), contacts);
    assert.equal(contacts.count, (599 * 598) / 2);
    assert.ok(contacts.depth.subarray(0, contacts.count).every((depth) => depth > 0.499));
    world.dispose();
    assert.deepEqual(lengthsHeld(), lengths);
  });

  test('worlds share nothing', () => {
    const [first, second] = times(2, () => setUp());
    for (const x of [0, 0.5]) first.addAt(x);
    const contacts = first.world.collide();
    second.addAt(0);
    assert.equal(second.world.collide().count, 0);
    second.world.dispose();
    assert.equal(contacts.count, 1);
    assert.deepEqual(eventsOf(first.world), { touching: '0-1', began: '', ended: '' });
  });
});
