import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { copyContacts, pairsOf, placedBody, readManifold, readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { boundsGap, boundsOf, sceneWorld } from '../support/scene.mjs';
import { times } from '../support/vector.mjs';
import { asText, copyColumns, eventsOf, rowOfBalls, touchingIn } from './fixture.mjs';

inBothDimensions((dimension) => {
  const { World, dim, vec, box, STATIC, SENSOR, DISABLED } = dimension;
  const setUp = (options) => rowOfBalls(dimension, options);
  const busyScene = (options) => sceneWorld(World, dim === 3 ? 'mixed' : 'polygons', { count: 300, ...options });

  test('a crate lowered into another gives the documented fields', () => {
    const world = new World({ capacity: 10_000 });
    const crate = world.createShape(box(0.5));
    world.add(crate);
    const upper = world.add(crate, { position: vec(0, 2) });
    assert.equal(world.collide().count, 0);
    world.bodies.position[dim * upper + 1] = 0.9;
    const contacts = world.collide();
    const { normal, depth, points, ...rest } = readManifold(contacts, dim, 0);
    assert.deepEqual(rest, { bodyA: 0, bodyB: 1, partA: 0, partB: 0, began: 1 });
    assert.deepEqual([contacts.count, contacts.endedCount, contacts.time[0], contacts.impulse[0]], [1, 0, 1, 0]);
    assertNear([...normal, depth], [...vec(0, 1), 0.1], 1e-6);
    for (const { point } of points) assertNear(point[1], 0.45, 1e-6);

    const types = [
      [Uint32Array, 'bodyA bodyB partA partB pointStart pointId endedA endedB'],
      [Uint8Array, 'began pointCount'],
      [Float32Array, 'normal depth point pointDepth impulse time'],
    ];
    for (const [Type, names] of types)
      for (const name of names.split(' ')) assert.ok(contacts[name] instanceof Type, name);
  });

  test('an empty world has no contacts and no candidates', () => {
    const { world } = setUp();
    assert.deepEqual(eventsOf(world), { touching: '', began: '', ended: '' });
    assert.equal(world.candidates().count, 0);
  });

  test('a pair needs each layer in the mask of the other, up to bit 31', () => {
    const cases = [
      [{ layer: 1, mask: 2 }, { layer: 2, mask: 1 }, '0-1'],
      [{ layer: 1, mask: 2 }, { layer: 2, mask: 2 }, ''],
      [{ layer: 1, mask: 1 }, { layer: 2, mask: 1 }, ''],
      [{ layer: 0 }, {}, ''],
      [{ layer: 1 << 31 }, { mask: 2 ** 31 }, '0-1'],
      [{ layer: 1 << 31 }, { mask: ~(1 << 31) }, ''],
      [{ layer: 6, mask: -1 }, { layer: 8, mask: 12 }, '0-1'],
    ];
    for (const [first, second, expected] of cases) {
      const { world, addAt } = setUp();
      addAt(0, first);
      addAt(0.5, second);
      assert.equal(touchingIn(world), expected);
      assert.equal(asText(pairsOf(world.candidates())), expected);
    }
  });

  test('static bodies never pair with each other, and disabled ones with nothing', () => {
    const { world, addAt } = setUp();
    for (const flags of [STATIC, STATIC | SENSOR, 0, DISABLED, DISABLED | STATIC]) addAt(0, { flags });
    assert.equal(touchingIn(world), '0-2 1-2');
    assert.equal(asText(pairsOf(world.candidates())), '0-2 1-2');
  });

  test('a sensor is reported with no points, depth or normal, against other sensors too', () => {
    const { world, addAt } = setUp();
    for (const [i, flags] of [0, SENSOR, SENSOR, 0, 0].entries()) addAt(0.75 * i, { flags });
    const manifolds = readManifolds(world.collide(), dim);
    assert.deepEqual(
      manifolds.map(({ points }) => points.length),
      [0, 0, 0, 1],
    );
    for (const { depth, normal } of manifolds.slice(0, 3)) assertNear([depth, ...normal], [0, ...vec(0)], 0);
    assertNear(manifolds[3].points[0].point, vec(2.625), 1e-6);

    world.bodies.flags.set([0, 0, 0, 0, SENSOR]);
    const flipped = readManifolds(world.collide(), dim);
    assert.deepEqual(
      flipped.map(({ points, began }) => [points.length, began]),
      [
        [1, 0],
        [1, 0],
        [1, 0],
        [0, 0],
      ],
    );
  });

  test('a margin reports gaps with negative depth, but not for sensors', () => {
    const { world, addAt } = setUp({ margin: 0.25 });
    for (const x of [0, 1.24, 2.5]) addAt(x);
    addAt(-1.1, { flags: SENSOR });
    addAt(3.74, { flags: STATIC });
    assert.equal(touchingIn(world), '0-1 2-4');
    const { normal, depth, points } = readManifold(world.collide(), dim, 0);
    assertNear([...normal, depth, ...points[0].point], [...vec(1), -0.24, ...vec(0.62)], 1e-6);
  });

  test('past maxPairs a call throws, and loses nothing', () => {
    const { world, addAt, moveTo } = setUp({ maxPairs: 6 });
    for (const x of [0, 0, 0, 0, 9, 9]) addAt(x);
    moveTo(5, 20);
    const contacts = world.collide();
    assert.equal(contacts.count, 6);
    const before = copyContacts(contacts, dim);
    moveTo(5, 9);
    assertRefused(() => world.collide(), /maxPairs/, /\b6\b/);
    assertRefused(() => world.candidates(), /maxPairs/);
    assert.deepEqual(copyContacts(contacts, dim), before);
    world.remove(3);
    assert.deepEqual(eventsOf(world), { touching: '0-1 0-2 1-2 4-5', began: '4-5', ended: '0-3 1-3 2-3' });
  });

  test('pairs that layers rule out do not count toward maxPairs', () => {
    const { world, addAt } = setUp({ maxPairs: 1, capacity: 200 });
    for (let i = 0; i < 200; i++) addAt(0, i < 2 ? {} : { layer: 2, mask: 0 });
    assert.equal(touchingIn(world), '0-1');
  });

  test('candidates are the sorted pairs whose boxes overlap, and few more', () => {
    const { world, scene } = busyScene();
    const bounds = times(scene.count, (slot) =>
      boundsOf(dim, placedBody(world, dim, slot, scene.shapes[scene.shape[slot]])),
    );
    const all = bounds.flatMap((_, a) => times(scene.count - a - 1, (i) => [a, a + 1 + i]));
    const found = pairsOf(world.candidates());
    const isFound = new Set(found.map(String));
    const exact = all.filter(([a, b]) => boundsGap(bounds[a], bounds[b]) <= 0);
    assert.deepEqual(
      exact.filter((pair) => !isFound.has(String(pair))),
      [],
    );
    assert.deepEqual(
      found,
      all.filter((pair) => isFound.has(String(pair))),
    );
    assert.ok(
      exact.length > 100 && found.length < 3 * exact.length,
      `${found.length} candidates for ${exact.length} overlaps`,
    );
  });

  test('boxes that just touch are candidates', () => {
    const { world } = setUp();
    const cube = world.createShape(box(0.5));
    for (const [x, flags] of [
      [0, 0],
      [1, 0],
      [2, STATIC],
      [9, 0],
    ])
      world.add(cube, { position: vec(x, x, x), flags });
    assert.equal(asText(pairsOf(world.candidates())), '0-1 1-2');
  });

  test('candidates reads the live columns, and changes no later result', () => {
    const [plain, probed] = times(2, () => busyScene());
    for (let frame = 0; frame < 10; frame++) {
      probed.setFrame(500 + frame);
      const fresh = busyScene();
      fresh.setFrame(500 + frame);
      assert.deepEqual(pairsOf(probed.world.candidates()), pairsOf(fresh.world.candidates()));
      probed.world.contact(1, {}, 2, {});
      const [expected, actual] = [plain, probed].map(({ world, setFrame }) => {
        setFrame(frame);
        return copyContacts(world.collide(), dim);
      });
      assert.deepEqual(actual, expected);
    }
  });

  test('collide writes to no column', () => {
    const { world } = busyScene();
    const before = copyColumns(world);
    world.collide();
    assert.deepEqual(copyColumns(world), before);
  });

  for (const name of dim === 3 ? ['mixed', 'stacks', 'rubble'] : ['polygons']) {
    test(`after resetCaches the geometry of ${name} depends on the columns alone, and events carry on`, () => {
      const [used, fresh] = times(2, () => sceneWorld(World, name, { count: 300 }));
      for (let frame = 0; frame <= 20; frame++) {
        used.setFrame(frame);
        used.world.collide();
      }
      used.world.resetCaches();
      fresh.setFrame(20);
      const contacts = used.world.collide();
      assert.ok(contacts.count > 50 && contacts.began.subarray(0, contacts.count).every((began) => began === 0));
      const geometry = (result) => readManifolds(result, dim).map(({ began: _, ...rest }) => rest);
      assert.deepEqual(geometry(contacts), geometry(fresh.world.collide()));
    });
  }
});
