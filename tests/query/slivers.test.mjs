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
