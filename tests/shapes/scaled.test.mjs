import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, logBetween, makeRandom, randomDirection, randomRotation, randomSign } from '../support/random.mjs';
import { addScaled, dot, norm, normalized, rotate, scaled, subtract, times, turn } from '../support/vector.mjs';

const product = (u, v) => u.map((x, k) => x * v[k]);
const quotient = (u, v) => u.map((x, k) => x / v[k]);
const inverse = (rotation) => (typeof rotation === 'number' ? -rotation : product(rotation, [-1, -1, -1, 1]));

/** How far an ellipsoid reaches along a unit direction. */
const reach = (axes, rotation, direction) => norm(product(axes, rotate(inverse(rotation), direction)));

inBothDimensions(({ World, STATIC, FAST, dim, vec, ball, box }) => {
  const stretch = (world, description, scale) =>
    world.createShape({ type: 'scaled', shape: world.createShape(description), scale });
  const cloud = (random, count) => times(count * dim, () => between(random, -1, 1));
  const floors = {
    box: [box(30, 1, 30), vec(0, -1)],
    facets: [
      dim === 3
        ? { type: 'mesh', positions: [-30, 0, -30, 30, 0, -30, 30, 0, 30, -30, 0, 30], indices: [0, 1, 2, 0, 2, 3] }
        : { type: 'chain', points: [-30, 0, 0, 0, 30, 0] },
      vec(0, 0),
    ],
    grid:
      dim === 3
        ? [
            { type: 'heightfield', heights: new Float32Array(61 * 61), rows: 61, columns: 61, spacing: [1, 1] },
            [-30, 0, -30],
          ]
        : [{ type: 'tilemap', tiles: times(60, () => 1), rows: 1, columns: 60, tileSize: 1 }, [-30, -1]],
  };

  test('a ray meets a scaled shape where the unscaled ray meets its source', () => {
    const random = makeRandom(dim);
    const any = () => times(dim, () => randomSign(random) * logBetween(random, 0.3, 3));
    const even = () => times(dim, () => randomSign(random) * 1.7);
    const upright = () => product(even(), [1, 0.4, 1]);
    const compound = (world, children) => ({
      type: 'compound',
      children: children.map((child) => ({
        shape: world.createShape(child),
        position: cloud(random, 1),
        rotation: randomRotation(random, dim),
      })),
    });
    const capsule = { type: 'capsule', radius: 0.4, halfHeight: 0.5 };
    const round = dim === 3 ? ['cylinder', 'cone'].map((type) => ({ type, radius: 0.6, halfHeight: 0.8 })) : [];
    const heights = cloud(random, 10);
    const cases = [
      [() => ball(0.8), any],
      [() => box(0.5, 0.7, 0.9), any],
      [() => ({ type: 'hull', points: cloud(random, 12) }), any],
      [() => capsule, even],
      ...round.map((shape) => [() => shape, upright]),
      [(world) => compound(world, [ball(0.6), box(0.3, 0.5, 0.7), { type: 'hull', points: cloud(random, 6) }]), any],
      [(world) => compound(world, [capsule, box(0.4), ...round]), even],
      [
        () =>
          dim === 3 ? { type: 'mesh', positions: cloud(random, 33) } : { type: 'chain', points: cloud(random, 11) },
        any,
      ],
    ];
    const field = {
      type: 'heightfield',
      heights,
      rows: 5,
      columns: 6,
      spacing: [0.4, 0.3],
      holes: times(20, (i) => i % 7 === 1),
    };
    if (dim === 3) cases.push([() => field, () => any().map((x, k) => (k === 1 ? Math.abs(x) : x))]);
    for (const [describe, pickScale] of cases) {
      let hits = 0;
      for (let round = 0; round < 12; round++) {
        const world = new World();
        const source = world.createShape(describe(world));
        // The second scaling starts from ellipsoids, turned children and mirrored fields.
        const [first, second] = [pickScale(), pickScale()];
        const between = world.createShape({ type: 'scaled', shape: source, scale: first });
        world.add(source, { layer: 1 });
        world.add(world.createShape({ type: 'scaled', shape: between, scale: second }), { layer: 2 });
        world.destroyShape(between);
        const scale = product(first, second);
        for (let i = 0; i < 40; i++) {
          const origin = scaled(randomDirection(random, dim), 3);
          const direction = normalized(subtract(cloud(random, 1), origin));
          const plain = world.raycast(origin, direction, { mask: 1 });
          const hit = world.raycast(product(origin, scale), product(direction, scale), { mask: 2 });
          assert.equal(hit?.part, plain?.part);
          if (!hit || plain.distance === 0) continue;
          assertNear(quotient(hit.point, scale), plain.point, 1e-3);
          assertNear(normalized(product(hit.normal, scale)), plain.normal, 5e-3);
          hits++;
        }
      }
      assert.ok(hits > 80);
    }
  });

  test('an ellipsoid has the depth that its equation gives, against planes, balls and other ellipsoids', () => {
    const random = makeRandom(5);
    const world = new World();
    const grounds = Object.values(floors).map(([floor, position]) => [world.createShape(floor), { position }]);
    for (let round = 0; round < 400; round++) {
      const [axes, otherAxes] = times(2, () => times(dim, () => logBetween(random, 0.3, 1.5)));
      if (round % 2) otherAxes.fill(0.5);
      const [rotation, otherRotation] = times(2, () => randomRotation(random, dim));
      const [shape, other] = [axes, otherAxes].map((scale) => stretch(world, ball(1), scale));
      const tolerance = 2e-3 * Math.min(Math.max(...axes), Math.max(...otherAxes));
      const tip = (half, turned, n) =>
        rotate(turned, product(half, normalized(product(half, rotate(inverse(turned), n)))));

      const depth = logBetween(random, 0.001, 0.25);
      const position = vec(between(random, -1, 1), reach(axes, rotation, vec(0, 1)) - depth, between(random, -1, 1));
      for (const [ground, pose] of grounds) {
        const contact = world.contact(ground, pose, shape, { position, rotation });
        assertNear([...contact.normal, contact.depth], [...vec(0, 1), depth], 3e-3);
        const lowest = addScaled(position, tip(axes, rotation, vec(0, 1)), -1);
        assertNear(contact.points[0].point, addScaled(lowest, vec(0, 1), depth / 2), 0.03);
      }

      // The two touch along `normal`, and are then moved along it by `gap`.
      const [normal, gap] = [randomDirection(random, dim), between(random, -0.05, 0.05)];
      const touching = addScaled(tip(axes, rotation, normal), tip(otherAxes, otherRotation, normal), 1);
      const pair = [
        shape,
        { rotation },
        other,
        { position: addScaled(touching, normal, gap), rotation: otherRotation },
      ];
      assertNear(world.distance(...pair).distance, Math.max(gap, 0), tolerance);
      const contact = world.contact(...pair);
      assertNear(contact?.depth ?? 0, Math.max(-gap, 0), tolerance);
      if (!contact) continue;
      const overlap =
        reach(axes, rotation, contact.normal) +
        reach(otherAxes, otherRotation, contact.normal) -
        dot(pair[3].position, contact.normal);
      assertNear(overlap, -gap, tolerance);
    }
  });

  for (const [name, [floor, position]] of Object.entries(floors)) {
    test(`on ${name} an ellipsoid settles on its flattest side, stops a quick fall, and walks`, () => {
      const world = new World({ gravity: vec(0, -10) });
      world.add(world.createShape(floor), { position, flags: STATIC });
      const shape = stretch(world, ball(1), vec(0.8, 0.3, 0.5));
      const lying = world.add(shape, { position: vec(0.3, 0.31, 0.2) });
      const rocking = world.add(shape, { position: vec(5, 0.5), rotation: turn(dim, 0.3) });
      const quick = world.add(shape, { position: vec(-5, 9), velocity: vec(0, -400), flags: FAST });
      const heightOf = (body) => world.bodies.position[dim * body + 1];
      for (let i = 0; i < 600; i++) {
        world.step(1 / 60);
        assert.ok(heightOf(rocking) > 0.29 && heightOf(rocking) < 0.51 && heightOf(quick) > 0.28);
      }
      assertNear(world.bodies.position.subarray(dim * lying, dim * lying + dim), vec(0.3, 0.3, 0.2), 0.005);
      const hero = world.add(shape, { position: vec(10, 0.5), inverseMass: 0 });
      for (let i = 0; i < 100; i++) world.moveAndSlide(hero, vec(0.1, -0.1));
      assertNear([world.bodies.position[dim * hero], heightOf(hero)], [20, 0.3], 0.002);
    });
  }

  test('an ellipsoid is drawn on its surface, has tight bounds, and swings with its own inertia', () => {
    const world = new World({ gravity: vec(0, 0) });
    const axes = vec(2, 0.5, 1);
    const body = world.add(stretch(world, ball(1), axes), { friction: 0, restitution: 0 });
    const ends = world.debugLines();
    assert.ok(ends.length > 40);
    for (let i = 0; i < ends.length; i += dim)
      assertNear(norm(quotient([...ends.subarray(i, i + dim)], axes)), 1, 1e-5);
    assert.equal(world.overlapBounds(vec(2.001, -1, -1), vec(3, 1, 1)).length, 0);

    // One frictionless push: the spin over the speed is the arm over the square of the radius of gyration.
    const point = vec(1.2, 0.4);
    const normal = normalized(quotient(point, product(axes, axes)));
    world.add(world.createShape(ball(0.3)), {
      position: addScaled(point, normal, 0.3),
      velocity: scaled(normal, -0.1),
      friction: 0,
    });
    world.step(1 / 600);
    const speed = norm([...world.bodies.velocity.subarray(dim * body, dim * body + dim)]);
    const arm = point[0] * normal[1] - point[1] * normal[0];
    assertNear(world.bodies.angularVelocity[dim === 3 ? 2 : 0] / speed, -arm / (4.25 / (dim + 2)), 0.03);
  });

  test('what would not be exact is refused, naming the cure', () => {
    const world = new World();
    const capsule = { type: 'capsule', radius: 1, halfHeight: 1 };
    assertRefused(() => stretch(world, capsule, vec(1, 2, 1)), /scale is/, /make it anew/);
    const children = [box(1), capsule].map((child) => ({ shape: world.createShape(child) }));
    assertRefused(() => stretch(world, { type: 'compound', children }, vec(1, 2, 1)), /child 1/);
    if (dim === 3) assertRefused(() => stretch(world, { ...capsule, type: 'cone' }, [1, 1, 2]), /hull of it/);
    else assertRefused(() => stretch(world, floors.grid[0], [1, 2]), /tileSize/);
    assertRefused(() => stretch(world, box(1), vec(1, 0, 1)), /leave the shape a size/);
    assertRefused(() => stretch(world, box(1e9), vec(1, 1e9, 1)), /within 1e15/);
    assertRefused(() => world.createShape({ type: 'scaled', shape: 999, scale: vec(1, 1, 1) }), /shape is 999/);
  });
});
