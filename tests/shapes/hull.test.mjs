import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccurate, assertNear } from '../support/assert.mjs';
import { placedBody, readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, integer, makeRandom, randomDirection, randomRotation } from '../support/random.mjs';
import { dot, rotate, scaled, times } from '../support/vector.mjs';

inBothDimensions(({ World, dim, vec, ball, box }) => {
  const hullOf = (points, maxVertices) => ({ type: 'hull', points: points.flat(), maxVertices });

  /** A function that measures how far a shape reaches along a unit direction, by its distance to a far ball. */
  function reachOf(description) {
    const world = new World({ capacity: 1 });
    const [shape, dotShape] = [description, ball(1)].map((d) => world.createShape(d));
    return (direction) => {
      const { pointA } = world.distance(shape, {}, dotShape, { position: scaled(direction, 1000) });
      return dot(pointA, direction);
    };
  }

  /** The points of a lattice that fills the cube from -1 to 1, turned and rounded to float32. */
  const latticeCube = (rotation) =>
    times(5 ** dim, (i) => times(dim, (k) => (Math.floor(i / 5 ** k) % 5) / 2 - 1)).map((p) =>
      rotate(rotation, p).map(Math.fround),
    );

  test('a hull of 100,000 points on a sphere is as round as they are', () => {
    const random = makeRandom(1);
    const reach = reachOf(hullOf(times(100_000, () => randomDirection(random, dim))));
    for (let i = 0; i < 20; i++) assertNear(reach(randomDirection(random, dim)), 1, 0.001);
  });

  test('maxVertices is spent on true corners, not on points of faces and edges', () => {
    const random = makeRandom(2);
    for (let round = 0; round < 10; round++) {
      const rotation = randomRotation(random, dim);
      const reach = reachOf(hullOf(latticeCube(rotation), 2 ** dim));
      for (let corner = 0; corner < 2 ** dim; corner++) {
        const signs = times(dim, (k) => ((corner >> k) & 1 ? 1 : -1));
        assertNear(reach(rotate(rotation, scaled(signs, dim ** -0.5))), Math.sqrt(dim), 0.001);
      }
    }
  });

  test('maxVertices keeps the corners that stand out most', () => {
    const random = makeRandom(3);
    const spikes = [vec(5, 0, 0), vec(-4, 0, 0), vec(0, 3, 0)];
    const points = [...times(500, () => randomDirection(random, dim)), ...spikes];
    for (const maxVertices of [3, 4, 12]) {
      const reach = reachOf(hullOf(points, maxVertices));
      for (const spike of spikes) assertNear(reach(spike.map(Math.sign)), Math.hypot(...spike), 0.001);
    }
  });

  /** A prism with up to 20 sides; in 2D, a regular polygon with up to 8. */
  function prism(random) {
    const sides = integer(random, 3, dim === 3 ? 20 : 8);
    const angleOf = (i) => (2 * Math.PI * i) / sides;
    const halfLength = between(random, 0.05, 1);
    return hullOf(
      times(2 * sides, (i) => vec(Math.cos(angleOf(i)), Math.sin(angleOf(i)), i < sides ? halfLength : -halfLength)),
    );
  }
  const rock = (random) => hullOf(times(integer(random, 4, dim === 3 ? 34 : 8), () => randomDirection(random, dim)));

  for (const margin of [0, 0.1]) {
    test(`a heap of rocks, prisms and primitives is accurate on the kernels, with margin ${margin}`, () => {
      const random = makeRandom(4);
      const count = 300;
      const primitives = [ball(0.6), box(0.9, 0.3, 0.5), { type: 'capsule', radius: 0.2, halfHeight: 0.8 }];
      const shapes = times(count, (i) => (i % 4 === 0 ? primitives[i % 3] : i % 2 ? rock(random) : prism(random)));
      const world = new World({ capacity: count, margin });
      for (const shape of shapes) {
        world.add(world.createShape(shape), {
          position: times(dim, () => between(random, 0, (3 * count) ** (1 / dim))),
          rotation: randomRotation(random, dim),
          scale: between(random, 0.3, 1.5),
        });
      }
      const contacts = world.collide();
      const found = new Map(
        readManifolds(contacts, dim).map((m, i) => [count * contacts.bodyA[i] + contacts.bodyB[i], m]),
      );
      const { candidates, generalPairs } = world.stats;
      assert.ok(found.size > 200, `${found.size} contacts`);
      assert.ok(generalPairs < candidates / 4, `${generalPairs} of ${candidates} pairs took the general path`);

      const near = world.candidates();
      for (let i = 0; i < near.count; i++) {
        const slots = [near.bodyA[i], near.bodyB[i]];
        const [a, b] = slots.map((slot) => placedBody(world, dim, slot, shapes[slot]));
        assertAccurate({ dim, a, b, margin }, found.get(count * slots[0] + slots[1]) ?? null);
      }
    });
  }
});
