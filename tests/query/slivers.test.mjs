import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'flatcollide';
import { World as World2d } from 'flatcollide/2d';
import { assertNear } from '../support/assert.mjs';
import { between, makeRandom, randomRotation } from '../support/random.mjs';
import { rotate, times } from '../support/vector.mjs';

/** Two flat pyramids base to base, over the outline |x| + |z| = 1, with Y as the thin axis. */
const lensOf = (dim, thickness) =>
  times(2 * dim, (i) => times(dim, (k) => (k === i >> 1 ? (i & 1 ? 1 : -1) * (k === 1 ? thickness : 1) : 0)));

for (const [dim, Kind] of [
  [3, World],
  [2, World2d],
]) {
  test(`${dim}D: a ray hits a hull that is all but flat within its outline, and nowhere else`, () => {
    const random = makeRandom(1);
    const world = new Kind({ capacity: 1 });
    for (let round = 0; round < 300; round++) {
      const rotation = randomRotation(random, dim);
      const turned = (x, y, z) => rotate(rotation, [x, y, z].slice(0, dim));
      const points = lensOf(dim, 10 ** between(random, -7, -4)).flatMap((point) => turned(...point));
      world.clear();
      world.add(world.createShape({ type: 'hull', points }));
      for (let ray = 0; ray < 20; ray++) {
        const [x, z] = [between(random, -1.3, 1.3), dim === 3 ? between(random, -1, 1) : 0];
        const beyond = Math.abs(x) + Math.abs(z) - 1;
        const hit = world.raycast(turned(x, 2, z), turned(0, -1, 0));
        if (beyond > 0.001) assert.equal(hit, null);
        if (beyond < -0.001) assertNear(hit?.distance, 2, 0.001, 'distance');
      }
    }
  });
}

test('a ray that runs along a face of a hull hits no empty air', () => {
  const random = makeRandom(2);
  const world = new World({ capacity: 1 });
  const jitter = (x) => x + between(random, -1e-6, 1e-6);
  for (let round = 0; round < 2000; round++) {
    // A tetrahedron with an edge on the diagonal, from 1.5 to 3.
    const points = [1.5, 1.5, 1.5, 3, 3, 3, 3, 2, 2, 2, 2, 3].map(jitter);
    world.clear();
    world.add(world.createShape({ type: 'hull', points }));
    const hit = world.raycast([9, 9, 9], [-1, -1, -1]);
    if (hit) assertNear(hit.point[0], 2.25, 0.753, 'along the edge'); // tau is 0.003
  }
});

test('a ray that starts far from an off-centre sliver does not start inside it', () => {
  const [low, high] = [4095.21948, 4096];
  const points = [low, 4095.21826, high, high, high, high, high, low, low, low, low, low];
  const world = new World({ capacity: 1 });
  world.add(world.createShape({ type: 'hull', points }), { position: [-4094.21948, -4094.21826, -4095] });
  assert.ok((world.raycast([-3, -3, -3], [1, 1, 1])?.distance ?? Infinity) > 5);
});

test('a ray in the plane of a triangle, or the line of a segment, hits nothing before it', () => {
  const random = makeRandom(3);
  const whole = () => Math.round(between(random, -9, 9));
  const [world, flat] = [new World({ capacity: 1 }), new World2d({ capacity: 1 })];
  for (let round = 0; round < 500; round++) {
    const [along, across] = [
      [1 + Math.abs(whole()), whole(), whole()],
      [0, 1 + Math.abs(whole()), whole()],
    ];
    const at = (s, t) => along.map((x, k) => s * x + t * across[k]);
    world.clear();
    world.add(world.createShape({ type: 'mesh', positions: [...at(4, -1), ...at(4, 2), ...at(7, 0)] }));
    assert.ok((world.raycast([0, 0, 0], along)?.distance ?? Infinity) > 3.999 * Math.hypot(...along));

    const line = along.slice(0, 2);
    flat.clear();
    flat.add(flat.createShape({ type: 'chain', points: [4, 7].flatMap((s) => line.map((x) => s * x)) }));
    assert.ok((flat.raycast([0, 0], line)?.distance ?? Infinity) > 3.999 * Math.hypot(...line));
  }
});
