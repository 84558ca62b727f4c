import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FAST, STATIC, World } from 'flatcollide';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { between, integer, makeRandom, randomDirection, randomRotation } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

const field = (heights, holes) => ({ type: 'heightfield', heights, rows: 9, columns: 9, spacing: [1, 1], holes });

/** Flat, with a shaft from 3 to 5 on both axes. */
const SHAFT = field(
  new Float32Array(81),
  times(64, (i) => [27, 28, 35, 36].includes(i)),
);

test('the ground around holes is that of one tall prism for each triangle, mirrored or not', () => {
  const random = makeRandom(1);
  for (const scale of [
    [1, 1, 1],
    [-1, 2, 1],
    [0.5, 1, -2],
    [-1, 1, -1],
  ]) {
    const [heights, holes] = [times(81, () => 0.3 * random()), times(64, () => random() < 0.3)];
    const world = new World();
    const shape = world.createShape({ type: 'scaled', shape: world.createShape(field(heights, holes)), scale });
    const corner = (i) => [(i % 9) * scale[0], heights[i] * scale[1], Math.floor(i / 9) * scale[2]];
    const children = times(64, (cell) => cell + Math.floor(cell / 8))
      .filter((_, cell) => !holes[cell])
      .flatMap((i) => [
        [i, i + 1, i + 9],
        [i + 10, i + 1, i + 9],
      ])
      .map((triangle) => triangle.map(corner).flatMap(([x, y, z]) => [x, y, z, x, -40, z]))
      .map((points) => ({ shape: world.createShape({ type: 'hull', points }) }));
    const prisms = world.createShape({ type: 'compound', children });
    world.add(shape, { layer: 1, flags: STATIC });
    world.add(prisms, { layer: 2, flags: STATIC });
    const probes = [
      { type: 'sphere', radius: 0.2 },
      { type: 'box', halfExtents: [0.1, 0.2, 0.15] },
    ].map((probe) => world.createShape(probe));
    for (let i = 0; i < 1500; i++) {
      const position = [between(random, -1, 9) * scale[0], between(random, -2, 1), between(random, -1, 9) * scale[2]];
      const direction = randomDirection(random, 3);
      const [hit, expected] = [1, 2].map((mask) => world.raycast(position, direction, { mask, maxDistance: 20 }));
      assertNear(
        hit ? [hit.distance, ...hit.normal] : [],
        expected ? [expected.distance, ...expected.normal] : [],
        2e-3,
      );
      const placed = [probes[i % 2], { position, rotation: randomRotation(random, 3) }];
      const gap = world.distance(prisms, {}, ...placed).distance;
      assertNear(world.distance(shape, {}, ...placed).distance, gap, 1e-3);
      const [contact, own] = [shape, prisms].map((ground) => world.contact(ground, {}, ...placed));
      if (gap > 1e-3) assert.equal(contact, null);
      if (own?.depth > 1e-3) assert.ok(contact?.depth > 0, `${position}`);
      if (i % 2 === 0 && own?.depth < 0.19) assertNear(contact.depth, own.depth, 1e-3);
    }
  }
});

test('bodies and characters fall down a hole, and its walls keep them in', () => {
  const world = new World({ gravity: [0, -10, 0] });
  world.add(world.createShape(SHAFT), { flags: STATIC });
  const box = world.createShape({ type: 'box', halfExtents: [0.3, 0.3, 0.3] });
  const alone = { layer: 2, mask: 1, friction: 0 };
  const fallers = [
    world.add(box, { position: [4, 1, 4], ...alone }),
    world.add(box, { position: [4, -2, 4], velocity: [4, 0, 3], ...alone }),
    world.add(box, { position: [4, -2, 4], velocity: [-200, 0, 0], flags: FAST, ...alone }),
  ];
  const stayer = world.add(box, { position: [2.9, 0.3, 4], ...alone });
  const hero = world.add(box, { position: [1, 0.3, 3.5], inverseMass: 0, layer: 4, mask: 1 });
  for (let i = 0; i < 120; i++) {
    world.step(1 / 60);
    world.moveAndSlide(hero, [0.05, -0.15, 0]);
  }
  for (const body of [...fallers, hero]) {
    const [x, y, z] = world.bodies.position.subarray(3 * body);
    assert.ok(y < -5 && Math.max(Math.abs(x - 4), Math.abs(z - 4)) < 0.72, `${[x, y, z]}`);
  }
  assertNear(world.bodies.position.subarray(3 * stayer, 3 * stayer + 3), [2.9, 0.3, 4], 0.01);
});

test('after any edits a field gives the bits of one that was made with those heights', () => {
  const random = makeRandom(2);
  const heights = new Float32Array(81);
  const populate = () => {
    const world = new World();
    const shape = world.createShape(field(heights, SHAFT.holes));
    world.add(shape, { flags: STATIC });
    const ball = world.createShape({ type: 'sphere', radius: 0.6 });
    for (let i = 0; i < 81; i++)
      world.add(ball, { position: [i % 9, 4 * (i % 4), Math.floor(i / 9)], layer: 2, mask: 1 });
    return { world, shape };
  };
  const seen = (world) => [
    world.candidates().count,
    readManifolds(world.collide(), 3).map(({ began, ...manifold }) => manifold),
    times(9, (i) => world.raycast([i + 0.1, 50, 1.2], [0, -1, 0], { mask: 1 })?.distance),
  ];
  const { world, shape } = populate();
  for (let i = 0; i < 150; i++) {
    const index = i % 2 ? integer(random, 0, 80) : heights.indexOf(Math.max(...heights));
    heights[index] = between(random, -3, i % 2 ? 14 : 0);
    world.setHeight(shape, index, heights[index]);
    assert.deepEqual(seen(world), seen(populate().world));
  }
});

test('lowering the ground wakes what sleeps on it', () => {
  const world = new World({ gravity: [0, -10, 0] });
  const shape = world.createShape(SHAFT);
  world.add(shape, { flags: STATIC });
  const body = world.add(world.createShape({ type: 'box', halfExtents: [0.3, 0.3, 0.3] }), {
    position: [1.5, 0.3, 1.5],
  });
  for (let i = 0; i < 200; i++) world.step(1 / 60);
  for (const index of [10, 11, 19, 20]) world.setHeight(shape, index, -0.5);
  for (let i = 0; i < 200; i++) world.step(1 / 60);
  assertNear(world.bodies.position[3 * body + 1], -0.2, 0.01);
});

test('bad holes and edits are refused', () => {
  const world = new World();
  const shape = world.createShape(SHAFT);
  assertRefused(() => world.createShape({ ...SHAFT, holes: new Uint8Array(81) }), /an array of 64, one for each cell/);
  assertRefused(() => world.setHeight(shape, 81, 0), /index is 81/);
  assertRefused(() => world.setHeight(shape, 0, Number.NaN), /value is NaN/);
  assertRefused(() => world.setHeight(world.createShape({ type: 'sphere', radius: 1 }), 0, 0), /heightfield/);
});
