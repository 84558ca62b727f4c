import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FAST, LOCK_ROTATION, STATIC, World } from 'flatcollide/2d';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { contains, distanceToEdges, drawnLength, edgesOf, polygonOf, rayToEdges, star } from '../support/outlines.mjs';
import { between, integer, makeRandom, randomDirection } from '../support/random.mjs';
import { addScaled, norm, subtract, times } from '../support/vector.mjs';

function worldOf(description, options) {
  const world = new World(options);
  const shape = world.createShape(description);
  world.add(shape, { flags: STATIC });
  return { world, shape };
}

const holds = (world, point) => world.overlapPoint(point).length > 0;

test('points, rays, distances, casts and contacts follow the outline, stretched and mirrored too', () => {
  const random = makeRandom(1);
  let [buried, touching] = [0, 0];
  for (let round = 0; round < 40; round++) {
    const drawn = [star(random, integer(random, 8, 60), 3, 8), star(random, integer(random, 5, 12), 0.5, 2)];
    for (const ring of drawn) if (random() < 0.5) ring.reverse();
    const scale = round % 2 ? [1, 1] : [-1.5, round % 4 ? 0.75 : -1];
    const rings = drawn.map((ring) => ring.map(([x, y]) => [x * scale[0], y * scale[1]]));
    const edges = edgesOf(rings);
    const world = new World();
    let shape = world.createShape(polygonOf(drawn));
    if (round % 2 === 0) shape = world.createShape({ type: 'scaled', shape, scale });
    world.add(shape, { flags: STATIC });
    assertNear(
      drawnLength(world),
      edges.reduce((sum, [a, b]) => sum + norm(subtract(a, b)), 0),
      1e-3,
    );
    const ball = world.createShape({ type: 'circle', radius: 0.2 });
    for (let i = 0; i < 150; i++) {
      const position = times(2, () => between(random, -9, 9));
      const [isInside, gap] = [contains(rings, position), distanceToEdges(edges, position)];
      assert.equal(holds(world, position), isInside);
      const direction = randomDirection(random, 2);
      const expected = isInside ? 0 : rayToEdges(edges, position, direction);
      assertNear(Math.min(world.raycast(position, direction)?.distance ?? 99, 99), Math.min(expected, 99), 1e-3);
      assertNear(world.distance(shape, {}, ball, { position }).distance, isInside ? 0 : Math.max(gap - 0.2, 0), 4e-4);
      const contact = world.contact(shape, {}, ball, { position });
      if (!isInside) assertNear(contact?.depth ?? 0, Math.max(0.2 - gap, 0), 4e-4);
      // A buried ball leaves by the nearest edge that has room beyond it.
      if (isInside)
        assert.ok(
          contact.depth > 0.2 + gap - 4e-4 &&
            !contains(rings, addScaled(position, contact.normal, contact.depth - 0.16)),
        );
      buried += isInside && contact.depth < 0.2 + gap + 4e-4;
      touching += !isInside && gap < 0.2;
      const hit =
        !isInside &&
        gap > 0.21 &&
        world.shapeCast(
          ball,
          { position },
          direction.map((x) => 5 * x),
        );
      if (!hit) continue;
      const center = addScaled(position, direction, 5 * hit.fraction);
      assertNear(distanceToEdges(edges, center), 0.2, 1e-3);
      assertNear(distanceToEdges(edges, addScaled(center, hit.normal, -0.2)), 0, 2e-3);
    }
  }
  assert.ok(buried > 1200 && touching > 150, `${buried} buried and ${touching} touching`);
});

/** The outline of a bitmap's pixels as a tracer gives it: one ring, with a point at every pixel's corner. */
function trace(isSet, start) {
  const ring = [];
  let [x, y, dx, dy] = [...start, 1, 0];
  do {
    ring.push([x, y]);
    [x, y] = [x + dx, y + dy];
    const ahead = (side) => isSet(Math.floor(x + (dx - side * dy) / 2), Math.floor(y + (dy + side * dx) / 2));
    if (ahead(-1)) [dx, dy] = [dy, -dx];
    else if (!ahead(1)) [dx, dy] = [-dy, dx];
  } while (x !== start[0] || y !== start[1] || dx !== 1);
  return [...ring, start];
}

test('traced sprites are taken as they come: closed twice, with points in line, and touching at corners', () => {
  const random = makeRandom(2);
  let pinched = 0;
  for (let round = 0; round < 200; round++) {
    const pixels = times(12, (y) => times(12, (x) => x + y === 0 || random() < 0.6));
    const ring = trace((x, y) => pixels[y]?.[x], [0, 0]);
    pinched += new Set(ring.map(String)).size < ring.length - 1;
    const { world } = worldOf(polygonOf([round % 2 ? ring : ring.toReversed()]));
    assertNear(drawnLength(world), ring.length - 1, 1e-4);
    for (const center of times(144, (i) => [(i % 12) + 0.4, Math.floor(i / 12) + 0.7])) {
      assert.equal(holds(world, center), contains([ring], center));
    }
  }
  assert.ok(pinched > 100);
});

test('a last point that misses the first by rounding closes the outline, even if it overshoots', () => {
  for (const miss of [-1e-6, -2e-16, 2e-16, 1e-6]) {
    const ring = times(25, (i) => (i * Math.PI) / 12 + (i === 24 ? miss : 0)).map((angle, i) =>
      [Math.cos(angle), Math.sin(angle)].map((x) => x * (i % 2 ? 2 : 3)),
    );
    const side = norm(subtract(ring[1], ring[0]));
    assertNear(drawnLength(worldOf(polygonOf([ring])).world), 24 * side, 1e-4);
  }
});

const SQUARE = [0, 0, 4, 0, 4, 4, 0, 4];

test('keyholes, spikes with no width and holes that touch the outline leave no edges of their own', () => {
  for (const [points, holes, length] of [
    [[0, 0, 2, 0, 2, 1, 1, 1, 1, 3, 3, 3, 3, 1, 2, 1, 2, 0, 4, 0, 4, 4, 0, 4], [], 24],
    [[0, 0, 4, 0, 4, 2, 7, 2, 4, 2, 4, 4, 0, 4], [], 16],
    [SQUARE, [[1, 0, 3, 0, 3, 3, 1, 3]], 22],
    [SQUARE, [[2, 0, 3, 2, 1, 2]], 18 + 2 * Math.sqrt(5)],
    [
      SQUARE,
      [
        [1, 1, 2, 1, 2, 3, 1, 3],
        [2, 1, 3, 1, 3, 2, 2, 2],
      ],
      24,
    ],
  ]) {
    assertNear(drawnLength(worldOf({ type: 'polygon', points, holes }).world), length, 1e-5);
  }
});

test('a polygon that crosses itself is refused, saying where', () => {
  const world = new World();
  const refused = (points, holes, ...patterns) =>
    assertRefused(() => world.createShape({ type: 'polygon', points, holes }), ...patterns);
  refused([0, 0, 4, 4, 4, 0, 0, 4], [], /at \(2, 2\)/, /point 0 of points crosses the one from point 2 of points/);
  refused([0, 0, 2, 2, 5, 5, 5, -1, 2, 2, 0, 4], [], /crosses itself at \([02], [02]\)/);
  refused(SQUARE, [[3, 1, 5, 1, 5, 2, 3, 2]], /at \(4, [12]\)/, /holes\[0\]/);
  refused(SQUARE, [[5, 1, 6, 1, 6, 2]], /point 0 of holes\[0\]/, /outside the solid/);
  refused([0, 0, 1, 1, 2, 2], [], /enclose an area/);
  refused(SQUARE, [1, 1, 2, 1, 2, 2], /holes\[0\]/);
  refused([0, 0, 1, Number.NaN, 2, 0], [], /points\[3\]/);
  refused(new Float32Array(2 ** 18 + 2), [], /at most 131072/);

  const random = makeRandom(3);
  const side = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  for (let round = 0; round < 1000; round++) {
    const ring = times(integer(random, 4, 7), () => times(2, () => Math.fround(random())));
    const edges = edgesOf([ring]);
    const crosses = edges.some(([a, b]) =>
      edges.some(([c, d]) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0),
    );
    if (crosses) refused(ring.flat(), [], /crosses itself/);
    else assert.ok(world.createShape(polygonOf([ring])) > 0);
  }
});

/** A slab whose flat face, at y = 0, is cut by a seam under each tooth of the other side. */
const comb = (teeth, up) => [
  ...times(teeth + 1, (i) => [i, (i % 2) * 2e-5 * up]),
  ...times(2 * teeth + 1, (i) => [teeth - i / 2, up * (i % 2 ? 2 : 0.5)]),
];

function slide(ground, mover, position, steps, flags = 0) {
  const { world } = worldOf(ground, { gravity: [0, -10] });
  const body = world.add(world.createShape(mover), { position, velocity: [5, 0], friction: 0, flags });
  for (let i = 0; i < steps; i++) {
    for (const { normal } of readManifolds(world.step(1 / 60), 2)) assertNear(normal, [0, 1], 0.01);
  }
  assertNear(world.bodies.velocity.subarray(2 * body, 2 * body + 2), [5, 0], 0.02);
}

test('nothing catches on a seam, whether it slides on a polygon or is one', () => {
  const floor = polygonOf([comb(30, -1)]);
  slide(floor, { type: 'box', halfExtents: [0.4, 0.4] }, [1, 0.395], 240);
  slide(floor, { type: 'circle', radius: 0.4 }, [1, 0.395], 240);
  slide(floor, polygonOf([comb(3, 1)]), [1, -0.004], 240);
  const ledge = [-0.3, -1, -0.3, 0, 0.3, 0, 0.3, -1];
  for (const ground of [
    { type: 'chain', points: ledge },
    { type: 'hull', points: ledge },
  ]) {
    slide(ground, polygonOf([comb(30, 1)]), [-28, -0.004], 240, LOCK_ROTATION);
  }
});

test('a spike that enters along a seam is pushed back by the face', () => {
  const { world } = worldOf({ type: 'chain', points: [-0.05, -1, 0, 0.1, 0.05, -1] });
  const body = world.add(world.createShape(polygonOf([comb(8, 1)])));
  for (let x = -7.5; x < -0.5; x += 0.125) {
    world.bodies.position[2 * body] = x;
    const deepest = readManifolds(world.collide(), 2).sort((a, b) => b.depth - a.depth)[0];
    assertNear([...deepest.normal, deepest.depth], [0, 1, 0.1], 2e-3);
  }
});

test('two polygons whose spikes cross are at least as deep as any two of their triangles', () => {
  const random = makeRandom(5);
  const world = new World();
  let shallow = 0;
  for (let round = 0; round < 60; round++) {
    const [a, b] = times(2, () => {
      const radii = times(10, (i) => (i % 2 ? between(random, 0.2, 0.3) : between(random, 0.45, 0.65)));
      const ring = radii.map((radius, i) => [
        radius * Math.cos((i * Math.PI) / 5),
        radius * Math.sin((i * Math.PI) / 5),
      ]);
      const fan = edgesOf([ring]).map((edge) => ({
        shape: world.createShape({ type: 'hull', points: [0, 0, ...edge.flat()] }),
      }));
      return [polygonOf([ring]), { type: 'compound', children: fan }].map((one) => world.createShape(one));
    });
    for (let i = 0; i < 400; i++) {
      const position = addScaled([0, 0], randomDirection(random, 2), between(random, 0.6, 1.2));
      const [whole, least] = [0, 1].map((k) => world.contact(a[k], {}, b[k], { position, rotation: i })?.depth ?? 0);
      if (least === 0 || least > 0.02) continue;
      assert.ok(whole > least - 0.003, `${whole} is less than ${least}`);
      shallow++;
    }
  }
  assert.ok(shallow > 500);
});

/** Drops ten stars, and gives the height of each one's lowest corner after 15 s, and its spin. */
function drop(ground, launch) {
  const random = makeRandom(4);
  const { world } = worldOf(ground, { gravity: [0, -10] });
  const rings = times(10, () => star(random, 14, 0.3, 1));
  for (const [i, ring] of rings.entries()) {
    world.add(world.createShape(polygonOf([ring])), { position: [8 * i - 40, 4], ...launch });
  }
  for (let i = 0; i < 900; i++) world.step(1 / 60);
  return rings.map((ring, i) => {
    const [angle, height] = [world.bodies.rotation[i + 1], world.bodies.position[2 * i + 3]];
    const lowest = Math.min(...ring.map(([x, y]) => height + x * Math.sin(angle) + y * Math.cos(angle)));
    return [lowest, world.bodies.angularVelocity[i + 1]];
  });
}

for (const ground of [
  { type: 'chain', points: [-2000, 0, 0, 0, 2000, 0] },
  { type: 'hull', points: [-2000, 0, 2000, 0, 0, -90] },
  { type: 'polygon', points: [-2000, 0, 2000, 0, 2000, -9, 0, -2, -2000, -9] },
]) {
  test(`polygons come to rest on a ${ground.type}`, () => {
    for (const ending of drop(ground, {})) assertNear(ending, [0, 0], 0.01);
  });
  test(`quick polygons do not pass through a ${ground.type}`, () => {
    for (const [lowest] of drop(ground, { velocity: [0, -150], flags: FAST })) assert.ok(lowest > -0.01, `${lowest}`);
  });
}

test('a polygon turns about the middle of its area, holes left out', () => {
  const world = new World({ gravity: [0, 0] });
  const shape = world.createShape({ type: 'polygon', points: SQUARE, holes: [[1, 1, 2, 1, 2, 3, 1, 3]] });
  const body = world.add(shape, { angularVelocity: Math.PI });
  for (let i = 0; i < 100; i++) world.step(0.01);
  assertNear(world.bodies.position.subarray(2 * body, 2 * body + 2), [(2 * (16 * 2 - 2 * 1.5)) / 14, 4], 5e-3);
});
