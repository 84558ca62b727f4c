// Pairs that are turned off, lists to ignore, and masks that leave most bodies out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, integer, makeRandom, pick } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

const pairsOf = ({ count, bodyA, bodyB }) => times(count, (i) => `${bodyA[i]}-${bodyB[i]}`);

inBothDimensions(({ World, STATIC, FAST, dim, vec, ball, box }) => {
  test('collide and candidates leave out just the pairs that are off, through any changes', () => {
    for (const broadPhase of ['auto', 'bvh', 'grid', 'brute']) {
      const random = makeRandom(1);
      const world = new World({ broadPhase, capacity: 8 });
      const shape = world.createShape(ball(1));
      const add = (id) => world.add(shape, { id, position: vec(id / 10), flags: id === 0 ? STATIC : 0 });
      times(8, add);
      const off = new Set();
      const all = times(8, (a) => times(7 - a, (i) => `${a}-${a + 1 + i}`)).flat();
      for (let round = 0; round < 300; round++) {
        const [a, b] = pick(random, all).split('-').map(Number);
        if (random() < 0.1) {
          world.remove(a);
          add(a);
          for (const pair of off) if (pair.split('-').includes(`${a}`)) off.delete(pair);
        } else {
          const enabled = random() < 0.4;
          world.setPairEnabled(...(random() < 0.5 ? [a, b] : [b, a]), enabled);
          off[enabled ? 'delete' : 'add'](`${a}-${b}`);
        }
        if (round === 150) world.reserve(64);
        const expected = all.filter((pair) => !off.has(pair));
        assert.deepEqual(pairsOf(world.candidates()), expected);
        assert.deepEqual(pairsOf(world.collide()), expected);
      }
    }
  });

  test('turning a pair off ends it and wakes its sleeper, and not the others on the floor', () => {
    const world = new World({ gravity: vec(0, -10, 0) });
    const floor = world.add(world.createShape(box(20, 0.5, 20)), { position: vec(0, -0.5, 0), flags: STATIC });
    const crate = world.createShape(box(0.5));
    const [falls, stays] = [0, 3].map((x) => world.add(crate, { position: vec(x, 0.5, 0) }));
    times(120, () => world.step(1 / 60));
    assert.equal(world.stats.awake, 0);
    world.setPairEnabled(floor, falls, false);
    const contacts = world.step(1 / 60);
    assert.deepEqual([contacts.endedCount, contacts.endedB[0], world.stats.awake], [1, falls, 1]);
    times(59, () => world.step(1 / 60));
    assertNear(world.bodies.position[dim * falls + 1], 0.5 - 5, 0.1); // a second of free fall
    assertNear(world.bodies.position[dim * stays + 1], 0.5, 0.01);
  });

  test('turning a pair on parts two sleepers that overlap', () => {
    const world = new World({ gravity: vec(0, -10, 0) });
    world.add(world.createShape(box(20, 0.5, 20)), { position: vec(0, -0.5, 0), flags: STATIC });
    const crate = world.createShape(box(0.5));
    const [a, b] = [0, 0.8].map((x) => world.add(crate, { position: vec(x, 0.5, 0) }));
    world.setPairEnabled(a, b, false);
    times(120, () => world.step(1 / 60));
    assert.equal(world.stats.awake, 0);
    world.setPairEnabled(a, b, true);
    times(120, () => world.step(1 / 60));
    assert.ok(world.bodies.position[dim * b] - world.bodies.position[dim * a] > 0.98);
  });

  test('a fast bullet and a character pass what they are turned off with, and stop at the next', () => {
    for (const call of ['collide', 'step', 'moveAndSlide']) {
      const world = new World();
      const wall = world.createShape(box(0.1, 5, 5));
      const [near, far] = [3, 6].map((x) => world.add(wall, { position: vec(x), flags: STATIC }));
      const body = world.add(world.createShape(ball(0.1)), { flags: FAST });
      world.setPairEnabled(body, near, false);
      world.collide();
      if (call === 'collide') {
        world.bodies.position[dim * body] = 10;
        assert.deepEqual(pairsOf(world.collide()), [`${far}-${body}`]);
        continue;
      }
      world.bodies.velocity[dim * body] = 600;
      if (call === 'step') world.step(1 / 60);
      else world.moveAndSlide(body, vec(10));
      assertNear(world.bodies.position[dim * body], 5.8, 0.01, call);
    }
  });

  test('setPairEnabled refuses what is not two bodies and a boolean', () => {
    const world = new World();
    times(2, () => world.add(world.createShape(ball(1))));
    assert.equal(assertRefused(() => world.setPairEnabled(0, 2, false), /b is 2/).code, 'UNKNOWN_BODY');
    assertRefused(() => world.setPairEnabled(1, 1, false), /another body/);
    assertRefused(() => world.setPairEnabled(0, 1), /enabled/);
    assert.equal(world.collide().count, 1);
  });

  test('every query takes a list to ignore, which holds for that call alone', () => {
    const world = new World();
    const shape = world.createShape(ball(0.4));
    times(4, (i) => world.add(shape, { position: vec(i + 1), flags: i % 2 ? STATIC : 0 }));
    const hero = world.add(shape, { position: vec(-1) });
    const long = world.createShape(box(9));
    for (const ignore of [[2, hero, 0, 0, -1, 999999], Uint32Array.of(0, 2, hero)]) {
      const bodiesOf = (hits) => hits.map((hit) => hit.body);
      assert.equal(world.raycast(vec(0), vec(1), { ignore }).body, 1);
      assert.equal(world.raycastMany(vec(0), vec(1), { ignore }).body[0], 1);
      assert.equal(world.nearest(vec(0), { ignore }).body, 1);
      assert.equal(world.shapeCast(shape, {}, vec(9), { ignore }).body, 1);
      assert.deepEqual(bodiesOf(world.raycastAll(vec(0), vec(1), { ignore })), [1, 3]);
      assert.deepEqual(bodiesOf(world.shapeCastAll(shape, {}, vec(9), { ignore })), [1, 3]);
      assert.deepEqual([...world.overlapBounds(vec(-9, -9, -9), vec(9, 9, 9), { ignore })], [1, 3]);
      assert.deepEqual([...world.overlapShape(long, {}, { ignore })], [1, 3]);
      assert.equal(world.overlapPoint(vec(1), { ignore }).length, 0);
      for (const none of [[], -1, 2 ** 32 - 2]) assert.equal(world.raycast(vec(0), vec(1), { ignore: none }).body, 0);
    }
    assert.equal(world.moveAndSlide(hero, vec(9), { ignore: [0, 1] }).hits[0].body, 2);
    assertRefused(() => world.raycast(vec(0), vec(1), { ignore: [0, 0.5] }), /ignore\[1\]/);
    assertRefused(() => world.raycast(vec(0), vec(1), { ignore: 'all' }), /a list of slots/);
  });

  test('masked queries find what a search of the columns does, as bodies move, come, go and change layers', () => {
    const random = makeRandom(2);
    const count = 600;
    const world = new World({ capacity: count });
    const shape = world.createShape(box(0.5));
    const anywhere = () => times(dim, () => integer(random, -12, 12));
    const anyLayer = () => (random() < 0.7 ? 1 : 1 << integer(random, 1, 5));
    const add = () => world.add(shape, { position: anywhere(), layer: anyLayer(), flags: pick(random, [0, STATIC]) });
    times(count, add);
    const { position, layer } = world.bodies;
    for (let round = 0; round < 80; round++) {
      times(pick(random, [0, 1, 5, 400]), () => {
        const slot = integer(random, 0, count - 1);
        pick(random, [
          () => position.set(anywhere(), dim * slot),
          () => layer.fill(anyLayer(), slot, slot + 1),
          () => world.remove(slot) ?? add(),
        ])();
      });
      if (random() < 0.5) world.sync();
      else world.collide();
      times(pick(random, [2, 200]), () => {
        const mask = random() < 0.7 ? pick(random, [2, 6, -2, -1]) : integer(random, 0, 63);
        const min = times(dim, () => integer(random, -12, 8) + 0.25);
        const max = min.map((x) => x + Math.round(between(random, 1, 6)));
        const isIn = (slot) =>
          min.every((x, k) => position[dim * slot + k] + 0.5 > x && position[dim * slot + k] - 0.5 < max[k]);
        const expected = times(count, (slot) => slot).filter((slot) => layer[slot] & mask && isIn(slot));
        assert.deepEqual([...world.overlapBounds(min, max, { mask })], expected);
      });
    }
  });
});
