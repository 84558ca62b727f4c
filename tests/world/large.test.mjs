// Worlds of many thousands of slots, whose columns are checked, copied and compared in blocks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { pairsOf } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';
import { rowOf, rowOfBalls } from './fixture.mjs';

const COUNT = 10_000;
const SLOTS = [0, 5, 4095, 4096, 6001, 8191, 8192, COUNT - 1];

inBothDimensions((dimension) => {
  const { dim, vec, ball, DISABLED } = dimension;

  /** Balls 1 across, in couples that are 0.9 apart. */
  const couples = (count) => Float32Array.from(times(count, (i) => vec(10 * (i >> 1) + 0.9 * (i % 2))).flat());

  function setUp(count = COUNT) {
    const made = rowOfBalls(dimension, { capacity: COUNT });
    made.world.addMany(new Uint32Array(count).fill(made.unit), { position: couples(count) });
    return made;
  }

  /** The first slots of the couples that do not touch. */
  function parted(world) {
    const touching = new Set(pairsOf(world.collide()).map(([a]) => a));
    return times(COUNT / 2, (i) => 2 * i).filter((slot) => !touching.has(slot));
  }

  for (const name of ['scale', 'shape', 'layer', 'mask', 'flags']) {
    test(`a write to one ${name}, or to all, counts though the column held one value for frames`, () => {
      const { world } = setUp();
      const column = world.bodies[name];
      const parting = { scale: 0.5, shape: world.createShape(ball(0.25)), layer: 0, mask: 0, flags: DISABLED }[name];
      const usual = column[0];
      for (const slot of SLOTS) {
        for (let frame = 0; frame < 2; frame++) assert.deepEqual(parted(world), []);
        column[slot] = parting;
        assert.deepEqual(parted(world), [slot & ~1]);
        column[slot] = usual;
      }
      assert.deepEqual(parted(world), []);
      column.fill(parting);
      assert.equal(world.collide().count, 0);
      column.fill(usual);
      assert.deepEqual(parted(world), []);
    });
  }

  test('a body that is added with a value of its own can be given that of its neighbours', () => {
    const { world, addAt } = setUp();
    for (const slot of SLOTS) {
      assert.deepEqual(parted(world), []);
      const [x] = rowOf(world, 'position', slot);
      world.remove(slot);
      addAt(x, { id: slot, scale: 0.5 });
      world.bodies.scale[slot] = 1;
    }
    assert.deepEqual(parted(world), []);
  });

  test('a shape of a second kind counts in a world that had only one', () => {
    const { world } = setUp();
    world.collide();
    world.bodies.shape[7] = world.createShape(dimension.box(0.45));
    const { count, depth } = world.collide();
    assert.equal(count, COUNT / 2);
    assert.ok(Math.abs(depth[3] - 0.05) < 1e-4, `the depth is ${depth[3]}`);
  });

  test('addMany gives every body its defaults, around slots that are taken', () => {
    const { world, unit, addAt } = rowOfBalls(dimension, { capacity: COUNT });
    for (const id of [3, 5000]) addAt(-10 * id, { id, friction: 0.25 });
    for (const name of ['scale', 'velocity']) world.bodies[name].fill(9, 5001 * (name === 'scale' ? 1 : dim));
    const slots = world.addMany(new Uint32Array(COUNT - 2).fill(unit), { position: couples(COUNT - 2) });
    assert.deepEqual([slots[3], slots[4999], slots.at(-1)], [4, 5001, COUNT - 1]);
    assert.ok(world.bodies.scale.every((x) => x === 1) && world.bodies.velocity.every((x) => x === 0));
    assert.equal(world.bodies.friction.filter((x) => x === 0.5).length, COUNT - 2);
    assert.equal(world.collide().count, COUNT / 2 - 1);
  });

  test('addMany names a bad number anywhere in a long array, and adds nothing', () => {
    const { world, unit } = setUp(0);
    const shapes = new Uint32Array(COUNT).fill(unit);
    const faults = [
      ['scale', Float32Array, Number.NaN],
      ['scale', Float32Array, 0],
      ['friction', Float32Array, Number.POSITIVE_INFINITY],
      ['flags', Uint32Array, 32],
      ['flags', Float32Array, 1.5],
      ['layer', Float32Array, 1.5],
    ];
    for (const [name, Type, bad] of faults) {
      for (const at of [0, 6001, COUNT - 1]) {
        const values = Type.from(shapes, (_, i) => 1 + (i % 2));
        values[at] = bad;
        assertRefused(() => world.addMany(shapes, { [name]: values }), new RegExp(`${name}\\[${at}\\]`));
      }
    }
    assert.ok(world.bodies.shape.every((shape) => shape === 0));
  });
});
