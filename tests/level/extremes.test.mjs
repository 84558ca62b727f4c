import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { readManifolds } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { BLOCKS, ROUGH } from '../support/levels.mjs';
import { logBetween, makeRandom, pick, randomRotation } from '../support/random.mjs';
import { KINDS, randomShape } from '../support/shapes.mjs';
import { norm, times, turn } from '../support/vector.mjs';

inBothDimensions(({ World, dim, vec, ball, box }) => {
  test('levels and bodies of any two sizes give finite contacts and distances', () => {
    const random = makeRandom(dim);
    const makers = [...Object.values(BLOCKS[dim]), ...Object.values(ROUGH[dim])];
    let touching = 0;
    for (let round = 0; round < 150; round++) {
      const world = new World({ capacity: 16, margin: pick(random, [0, 0, logBetween(random, 1e-6, 1e12)]) });
      const side = pick(random, [8, logBetween(random, 1e-12, 1e12)]);
      const scale = Math.min(logBetween(random, 1e-12, 1e13) / side, 1e14);
      const pose = { scale, rotation: pick(random, [turn(dim, 0), randomRotation(random, dim)]) };
      const level = world.createShape(pick(random, makers)(random, side));
      world.add(level, pose);
      for (let i = 0; i < 8; i++) {
        const shape = world.createShape(randomShape(random, dim, pick(random, KINDS[dim])));
        const placed = {
          position: times(dim, () => side * scale * pick(random, [0, 1, random()])),
          scale: pick(random, [side * scale * random(), logBetween(random, 1e-20, 1e13)]),
        };
        world.add(shape, { ...placed, layer: 2, mask: 1 });
        const { distance, pointA, pointB } = world.distance(level, pose, shape, placed);
        assert.ok([distance, ...pointA, ...pointB].every(Number.isFinite), `distance ${distance} in round ${round}`);
      }
      for (const { normal, points } of readManifolds(world.collide(), dim)) {
        assertNear(norm(normal), 1, 1e-4, `the normal's length in round ${round}`);
        assert.ok(points.flatMap(({ point, depth }) => [...point, depth]).every(Number.isFinite), `round ${round}`);
        touching++;
      }
      world.dispose();
    }
    assert.ok(touching > 300);
  });

  test('a floor holds a body alike at sizes from a thousandth to ten thousand, and far from the origin', () => {
    for (const make of Object.values(BLOCKS[dim])) {
      for (const [size, away] of [
        [2 ** -10, 0],
        [1, 8192],
        [8192, 8192],
      ]) {
        const world = new World();
        const level = world.createShape(make(makeRandom(5), 8 * size));
        const position = vec(away + 4 * size, away + (8.5 - 1 / 64) * size, away + 3 * size);
        for (const rider of [ball(size / 2), box(size / 2)]) {
          const { normal, depth } = world.contact(
            level,
            { position: vec(away, away, away) },
            world.createShape(rider),
            { position },
          );
          assertNear([...normal, depth / size], [...vec(0, 1), 1 / 64], 1e-5);
        }
      }
    }
  });
});
