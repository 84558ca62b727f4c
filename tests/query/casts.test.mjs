import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom, randomDirection } from '../support/random.mjs';
import { overlapAlong, Solid, surfaceDistance, tau, truthOf } from '../support/reference.mjs';
import { addScaled, scaled, subtract, times, turn } from '../support/vector.mjs';
import { profile, randomPlaced, rounded, scatter, seamedFloors } from './fixture.mjs';

inBothDimensions((kit) => {
  const { World, dim, vec, ball, box, STATIC, SENSOR } = kit;
  const SLIDERS = [
    box(0.5),
    ball(0.5),
    { type: dim === 3 ? 'cylinder' : 'capsule', radius: 0.25, halfHeight: dim === 3 ? 0.5 : 0.25 },
  ];

  test('casts between random shapes stop at the first touch, and miss only what they clear', () => {
    const random = makeRandom(11);
    const world = new World();
    let hits = 0;
    for (let round = 0; round < 700; round++) {
      const [a, b] = [randomPlaced(random, dim, 6), randomPlaced(random, dim, 1)];
      const { shape, ...pose } = b;
      world.clear();
      world.add(world.createShape(shape), pose);
      const translation = rounded(
        addScaled(scaled(subtract(b.position, a.position), 2), randomDirection(random, dim), 2),
      );
      const at = (time) => ({ ...a, position: addScaled(a.position, translation, time) });
      const { shape: own, ...start } = a;
      const hit = world.shapeCast(world.createShape(own), start, translation);
      const tolerance = tau(new Solid(dim, a), new Solid(dim, b)) + 1e-5;
      const label = JSON.stringify({ a, b, translation, hit });
      for (let i = 0; i <= 8 && hit?.fraction !== 0; i++) {
        assert.ok(truthOf({ dim, a: at(((hit?.fraction ?? 1) * i) / 8), b }).depth <= tolerance, label);
      }
      if (!hit) continue;
      hits++;
      const { depth } = truthOf({ dim, a: at(hit.fraction), b });
      const [moved, target] = [new Solid(dim, at(hit.fraction)), new Solid(dim, b)];
      assert.ok(depth >= -tolerance, label);
      assertNear(overlapAlong(target, moved, hit.normal), depth, 2 * tolerance, label);
      assertNear(surfaceDistance(target, hit.point), 0, 10 * tolerance, label);
      if (hit.fraction > 0) assertNear(surfaceDistance(moved, hit.point), 0, 10 * tolerance, label);
    }
    assert.ok(hits > 200 && hits < 650, `${hits} hits`);
  });

  test('a cast onto a floor a kilometre wide is exact, however far it falls', () => {
    const floors = [
      [box(500, 500, 500), -500],
      [
        profile(
          dim,
          [
            [-500, 0],
            [500, 0],
          ],
          500,
          1,
        ),
        0,
      ],
    ];
    for (const [floor, y] of floors) {
      const world = new World();
      world.add(world.createShape(floor), { position: vec(0, y, 0), flags: STATIC });
      for (const slider of SLIDERS) {
        for (const height of [1, 300]) {
          const pose = { position: vec(321.7, height + 0.125, -123.4), scale: 0.25 };
          const hit = world.shapeCast(world.createShape(slider), pose, vec(3, -2 * height, 1));
          assertNear(
            [hit.fraction, hit.point[1], ...hit.normal],
            [0.5, 0, ...vec(0, 1, 0)],
            2e-6,
            `${floor.type} ${slider.type}`,
          );
        }
      }
    }
  });

  for (const [name, addFloor] of seamedFloors(kit)) {
    test(`a cast slides over the seams of a floor (${name}), and lands on them with the floor's normal`, () => {
      const world = new World();
      addFloor(world);
      const wall = world.add(world.createShape(box(1, 5, 20)), { position: vec(13.5, 0, 0) });
      for (const slider of SLIDERS) {
        const shape = world.createShape(slider);
        const reach = slider.radius ?? 0.5;
        for (const sunk of [0, 5e-5, -5e-5]) {
          const pose = { position: vec(-12.5, 0.5 - sunk, 0) };
          assert.equal(world.shapeCast(shape, pose, vec(20, 0, 3)), null, `${slider.type} ${sunk}`);
          assert.equal(world.shapeCast(shape, pose, vec(1, 1, 0)), null);
          const hit = world.shapeCast(shape, pose, vec(50, 0, 0));
          assertNear([hit.body, hit.fraction], [wall, (25 - reach) / 50], 1e-6);
          assertNear(world.shapeCast(shape, pose, vec(0, -1, 0)).fraction, 0, 1e-4);
        }
        for (let x = -3; x <= 3; x += 0.25) {
          const hit = world.shapeCast(shape, { position: vec(x, 1.5, x) }, vec(4, -2, 0));
          assertNear([hit.fraction, ...hit.normal], [0.5, ...vec(0, 1, 0)], 1e-4, `${slider.type} at ${x}`);
        }
        const sunken = world.shapeCast(shape, { position: vec(0.5, 0.3, 0) }, vec(0, 5, 0));
        assertNear([sunken.fraction, ...sunken.normal], [0, ...vec(0, 1, 0)], 1e-4, `sunken ${slider.type}`);
      }
    });
  }

  test('a point cast at a seam does not slip through', () => {
    const world = new World();
    world.add(
      world.createShape(
        profile(dim, [
          [-1, 0],
          [0, 0],
          [1, 0],
        ]),
      ),
    );
    const point = world.createShape({ type: 'hull', points: vec(0) });
    assertNear(world.shapeCast(point, { position: vec(-1, 1, 0) }, vec(2, -2, 0)).fraction, 0.5, 1e-5);
  });

  test('compounds and levels can be cast too, and a hit names the part', () => {
    const world = new World();
    const child = world.createShape(ball(0.5));
    const children = [-2, 2].map((y) => ({ shape: child, position: vec(0, y, 0) }));
    const dumbbell = world.createShape({ type: 'compound', children });
    world.add(dumbbell, { position: vec(10, 0, 0), rotation: turn(dim, Math.PI / 2) });
    assert.equal(world.shapeCast(dumbbell, {}, vec(20)), null);
    const hit = world.shapeCast(dumbbell, { position: vec(0, 2, 0) }, vec(20));
    assertNear([hit.part, hit.fraction, ...hit.point], [1, 7 / 20, ...vec(7.5)], 1e-4);
    const sheet = world.shapeCast(
      world.createShape(
        profile(dim, [
          [0, -1],
          [0, 1],
        ]),
      ),
      {},
      vec(20),
    );
    assertNear(
      [sheet.part, sheet.fraction, ...sheet.point, ...sheet.normal],
      [1, 7.5 / 20, ...vec(7.5), ...vec(-1)],
      1e-4,
    );
  });

  test('casts and overlaps in a crowd agree with brute force', () => {
    const random = makeRandom(8);
    const world = new World({ margin: 0.5 });
    const bodies = scatter(world, kit, random, 60, dim === 3 ? 6 : 14);
    const solids = bodies.map((placed) => new Solid(dim, placed));
    /** Each body is in the list if its depth is clearly above 0, and out if clearly below. */
    const assertListed = (list, depthOf) => {
      assert.ok(list instanceof Uint32Array && list.every((slot, i) => i === 0 || list[i - 1] < slot));
      bodies.forEach((_, slot) => {
        const depth = depthOf(slot);
        if (Math.abs(depth) > 2e-3) assert.equal(list.includes(slot), depth > 0, `slot ${slot} at depth ${depth}`);
      });
      return list.length;
    };
    const axes = times(dim, (k) => times(dim, (j) => Number(j === k)));
    const found = [0, 0, 0];
    for (let round = 0; round < 40; round++) {
      const probe = randomPlaced(random, dim, 6);
      const { shape: description, ...pose } = probe;
      const shape = world.createShape(description);
      const [min, max] = [pose.position, pose.position.map((x) => x + between(random, 0, 3))];
      found[0] += assertListed(world.overlapPoint(min), (slot) => -surfaceDistance(solids[slot], min));
      found[1] += assertListed(
        world.overlapShape(shape, pose),
        (slot) => truthOf({ dim, a: probe, b: bodies[slot] }).depth,
      );
      found[2] += assertListed(world.overlapBounds(min, max), (slot) =>
        Math.min(
          ...axes.flatMap((axis, k) => [
            solids[slot].support(axis)[k] - min[k],
            max[k] - solids[slot].support(scaled(axis, -1))[k],
          ]),
        ),
      );

      const translation = scaled(randomDirection(random, dim), 10);
      world.bodies.layer.set(times(60, (slot) => 1 << (slot % 30)));
      world.sync();
      const each = times(30, (bit) => world.shapeCast(shape, pose, translation, { mask: 1 << bit })).filter(Boolean);
      const first = each.sort((p, q) => p.fraction - q.fraction || p.body - q.body)[0] ?? null;
      assert.deepEqual(world.shapeCast(shape, pose, translation), first);
    }
    assert.ok(
      found.every((count) => count > 0),
      `${found}`,
    );
  });

  test('queries see adds and removes at once, and writes only after sync, collide or step', () => {
    const world = new World();
    const shape = world.createShape(box(0.4));
    const at = (x) => [...world.overlapPoint(vec(x))];
    const model = new Map();
    const random = makeRandom(2);
    for (let round = 0; round < 4000; round++) {
      const [slot, x] = [Math.floor(600 * random()), Math.floor(200 * random())];
      if (!model.has(slot)) {
        world.add(shape, { id: slot, position: vec(x), flags: random() < 0.5 ? STATIC : 0 });
        model.set(slot, x);
      } else if (random() < 0.5) {
        world.remove(slot);
        model.delete(slot);
      } else {
        world.bodies.position[dim * slot] = x;
        assert.ok(at(model.get(slot)).includes(slot));
        world[random() < 0.9 ? 'sync' : 'collide']();
        model.set(slot, x);
      }
      if (round === 2000) world.reserve(5000);
      for (const where of [x, Math.floor(200 * random())]) {
        const expected = [...model].filter(([, there]) => there === where).map(([body]) => body);
        assert.deepEqual(
          at(where),
          expected.sort((p, q) => p - q),
        );
      }
    }
  });

  test('queries and sync advance no events', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    world.add(shape);
    world.add(shape, { position: vec(1), flags: SENSOR });
    world.sync();
    assert.deepEqual([...world.overlapShape(shape)], [0]);
    assert.deepEqual([...world.overlapShape(shape, {}, { sensors: true, ignore: 0 })], [1]);
    assert.equal(world.collide().began[0], 1);
  });

  test('bad casts and overlaps are refused by name', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    assertRefused(() => world.shapeCast(99, {}, vec(1)), /shape is 99/);
    assertRefused(() => world.shapeCast(shape, {}, vec(Infinity)), /translation\[0\]/);
    assertRefused(() => world.overlapBounds(vec(1), vec(0)), /max\[0\]/);
    assertRefused(() => world.overlapPoint([1]), /point/);
    assertRefused(() => world.overlapShape(shape, { scale: 0 }), /scale/);
    world.bodies.position[world.add(shape)] = NaN;
    assertRefused(() => world.sync(), /position of body 0/);
  });
});
