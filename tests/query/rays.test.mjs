import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom, randomDirection } from '../support/random.mjs';
import { Solid, surfaceDistance } from '../support/reference.mjs';
import { KINDS } from '../support/shapes.mjs';
import { add, addScaled, dot, normalized, rotate, scaled, subtract, times } from '../support/vector.mjs';
import { randomPlaced, rounded, scatter } from './fixture.mjs';

inBothDimensions((kit) => {
  const { World, dim, vec, ball, box, STATIC, SENSOR, DISABLED } = kit;
  const worldOf = (shape, init) => {
    const world = new World({ capacity: 8 });
    world.add(world.createShape(shape), init);
    return world;
  };
  const meanPoint = ({ points = vec(0) }) =>
    times(dim, (k) => points.reduce((sum, x, i) => (i % dim === k ? sum + x : sum), 0) * (dim / points.length));

  test('a ray gives the distance, point and normal, whatever the length of its direction', () => {
    const world = worldOf(box(1), { position: vec(5, 0, 0) });
    for (const length of [1, 7, 1e-60, 1e200]) {
      const expected = { body: 0, part: 0, distance: 4, point: vec(4, 0.5, 0), normal: vec(-1, 0, 0) };
      assert.deepEqual(world.raycast(vec(0, 0.5, 0), vec(length, 0, 0)), expected);
    }
    assert.equal(world.raycast(vec(0, 0, 0), vec(-1, 0, 0)), null);
    assert.equal(world.raycast(vec(0, 0, 0), vec(1, 0, 0), { maxDistance: 3.999 }), null);
    assert.equal(world.raycast(vec(0, 0, 0), vec(1, 0, 0), { maxDistance: 4 }).distance, 4);
  });

  for (const kind of KINDS[dim].filter((name) => !['segment', 'point'].includes(name))) {
    test(`rays at a ${kind} enter it on a supporting plane, and a ray toward a point of it never misses`, () => {
      const random = makeRandom(kind.length);
      for (let round = 0; round < 60; round++) {
        const placed = randomPlaced(random, dim, 5, [kind]);
        const { shape, ...pose } = placed;
        const world = worldOf(shape, pose);
        const solid = new Solid(dim, placed);
        const corners = times(12, () => solid.support(randomDirection(random, dim)));
        const middle = add(pose.position, rotate(pose.rotation, scaled(meanPoint(shape), pose.scale)));
        if (kind !== 'flat') assert.equal(world.raycast(middle, randomDirection(random, dim)).distance, 0);
        for (const corner of corners) {
          const target = addScaled(middle, subtract(corner, middle), 0.95);
          const direction = rounded(randomDirection(random, dim));
          const hit = world.raycast(addScaled(target, direction, -40), direction);
          assert.ok(hit && hit.distance <= 40.001, JSON.stringify({ placed, target, direction }));
          assertNear(surfaceDistance(solid, hit.point), 0, 1e-4, 'distance from the surface');
          assertNear(dot(subtract(solid.support(hit.normal), hit.point), hit.normal), 0, 1e-4, 'reach past the plane');
          assert.ok(dot(hit.normal, direction) < 0);

          // A ray in a plane just clear of the shape misses.
          const outward = randomDirection(random, dim);
          const along = normalized(addScaled(direction, outward, -dot(direction, outward)));
          assert.equal(
            world.raycast(addScaled(addScaled(solid.support(outward), outward, 1e-3), along, -9), along),
            null,
          );
        }
        world.dispose();
      }
    });
  }

  test('rays along the axis of each round shape hit its end', () => {
    for (const type of dim === 3 ? ['capsule', 'cylinder', 'cone'] : ['capsule']) {
      const world = worldOf({ type, radius: 1, halfHeight: 2 });
      for (const side of [1, -1]) {
        const hit = world.raycast(vec(0, 10 * side, 0), vec(0, -side, 0));
        assertNear([hit.distance, ...hit.normal], [type === 'capsule' ? 7 : 8, ...vec(0, side, 0)], 1e-6, type);
      }
      assert.equal(world.raycast(vec(1.01, 10, 0), vec(0, -1, 0)), null);
    }
  });

  test('a hull that is a segment or a point is hit when aimed at', () => {
    const segment = worldOf({ type: 'hull', points: [...vec(0, -1, 0), ...vec(0, 1, 0)] });
    assertNear(segment.raycast(vec(-3, 0.5, 0), vec(1, 0, 0)).distance, 3, 1e-5);
    assert.equal(segment.raycast(vec(-3, 1.5, 0), vec(1, 0, 0)), null);
    assertNear(worldOf({ type: 'hull', points: vec(0, 1, 0) }).raycast(vec(-3, 1, 0), vec(1, 0, 0)).distance, 3, 1e-5);
  });

  test('a ray from ten million away hits a small ball at the right point', () => {
    const hit = worldOf(ball(0.01)).raycast(vec(-1e7, 0.006, 0), vec(1, 0, 0));
    assertNear(hit.point, vec(-0.008, 0.006, 0), 1e-8);
    assertNear(hit.normal, vec(-0.8, 0.6, 0), 1e-6);
  });

  test('mask, ignore and sensors choose the bodies, and ties go to the lowest slot', () => {
    const world = new World();
    const shape = world.createShape(box(0.5));
    const put = (x, init) => world.add(shape, { position: vec(x, 0, 0), ...init });
    const [first, second] = [put(6, { layer: 1 << 31 }), put(6, { flags: STATIC })];
    const sensor = put(2, { flags: SENSOR });
    put(1, { flags: DISABLED });
    const bodyOf = (options) => world.raycast(vec(0, 0, 0), vec(1, 0, 0), options)?.body;
    for (let round = 0; round < 30; round++) {
      const found = [bodyOf(), bodyOf({ ignore: first }), bodyOf({ mask: 1 }), bodyOf({ mask: 1 << 31 })];
      assert.deepEqual(found, [first, second, second, first]);
      assert.deepEqual([bodyOf({ sensors: true }), bodyOf({ mask: 0 })], [sensor, undefined]);
    }
    const all = world.raycastAll(vec(0, 0, 0), vec(1, 0, 0), { sensors: true });
    assert.deepEqual(
      all.map(({ body }) => body),
      [sensor, first, second],
    );
  });

  test('raycast, raycastAll and raycastMany agree with each body asked alone', () => {
    const random = makeRandom(5);
    const world = new World();
    const bodies = scatter(world, kit, random, 80, dim === 3 ? 8 : 25);
    const alone = bodies.map(({ shape, ...pose }) => worldOf(shape, pose));
    const origins = times(300, () => rounded(times(dim, () => between(random, -12, 12))));
    const directions = times(300, () => rounded(randomDirection(random, dim)));
    const options = { maxDistance: 20 };
    const expected = origins.map((origin, i) =>
      alone
        .map((other, body) => ({ ...other.raycast(origin, directions[i], options), body }))
        .filter((hit) => 'distance' in hit)
        .sort((a, b) => a.distance - b.distance),
    );
    assert.ok(expected.some((hits) => hits.length === 0) && expected.some((hits) => hits.length > 2));
    const many = world.raycastMany(new Float32Array(origins.flat()), new Float32Array(directions.flat()), options);
    expected.forEach((hits, i) => {
      assert.deepEqual(world.raycastAll(origins[i], directions[i], options), hits);
      assert.deepEqual(world.raycast(origins[i], directions[i], options), hits[0] ?? null);
      const { body = -1, distance = Infinity, normal = vec(0, 0, 0) } = hits[0] ?? {};
      assert.deepEqual(
        [many.body[i], many.distance[i], ...many.normal.subarray(dim * i, dim * (i + 1))],
        [body, distance, ...normal],
      );
    });
    assert.deepEqual(world.raycastMany(origins.flat(), directions.flat(), options), many);
  });

  test('raycastMany fills the arrays of `out`, and otherwise makes new ones', () => {
    const world = worldOf(ball(1));
    const kept = world.raycastMany([...vec(-3), ...vec(0, 5)], [...vec(1), ...vec(1)]);
    const { body } = kept;
    world.raycastMany(vec(0, 5), vec(1));
    assert.deepEqual([...body], [0, -1]);
    assert.equal(world.raycastMany(vec(0, 5), vec(1), { out: kept }), kept);
    assert.deepEqual([kept.count, kept.body === body, body[0]], [1, true, -1]);
    assert.equal(world.raycastMany([], []).count, 0);
  });

  test('bad rays are refused by name', () => {
    const world = worldOf(ball(1));
    assertRefused(() => world.raycast(vec(0), vec(0)), /direction/, /not zero/);
    assertRefused(() => world.raycast(vec(NaN), vec(1)), /origin\[0\]/);
    assertRefused(() => world.raycast(vec(0), vec(1), { maxDistance: -1 }), /maxDistance/);
    assertRefused(() => world.raycast(vec(0), vec(1), { layer: 1 }), /layer/);
    assertRefused(() => world.raycastMany(vec(0), [1]), /directions/);
    const [origins, directions] = [new Float32Array(2 * dim), new Float32Array(2 * dim).fill(1, 0, dim)];
    assertRefused(() => world.raycastMany(origins, directions), new RegExp(`directions\\[${dim}`));
    assertRefused(() => world.raycastMany(vec(0), vec(1), { out: { body: new Uint32Array(1) } }), /out.body/);
    assert.equal(world.raycast(vec(-3), vec(1)).distance, 2);
  });
});
