// Exact inputs at which a foot is a fraction of a millimetre below a crest, or over a steep bevel.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { STATIC, World } from 'flatcollide';
import { World as World2D } from 'flatcollide/2d';
import { assertNear } from '../support/assert.mjs';

const STEPPING = { stepHeight: 0.3, snapDistance: 0.3 };
const CAPSULE = { type: 'capsule', radius: 0.3, halfHeight: 0.6 };
const BOX = { type: 'box', halfExtents: [0.3, 0.9, 0.3] };

/** Drops a character on a level, and returns its x after each of `count` moves. */
function walk(world, level, shape, position, count, move, options) {
  const hero = world.add(world.createShape(shape), { position });
  world.add(world.createShape(level), { flags: STATIC });
  world.moveAndSlide(
    hero,
    position.map((_, k) => (k === 1 ? -100 : 0)),
  );
  return Array.from({ length: count }, () => world.moveAndSlide(hero, move, options) && world.bodies.position[0]);
}

const strip = (outline, depth) => ({
  type: 'mesh',
  positions: outline.flatMap(([x, y]) => [x, y, -depth, x, y, depth]),
  indices: outline.slice(1).flatMap((_, i) => [0, 1, 2, 1, 3, 2].map((k) => 2 * i + k)),
});

test('a box in pixels passes a crest of 3°', () => {
  const chain = { type: 'chain', points: [0, -6, 100, 0, 200, -11] };
  const path = walk(new World2D(), chain, { type: 'box', halfExtents: [8, 16] }, [35, 60], 140, [1, -0.25]);
  assertNear(path.at(-1), 175, 0.2);
});

test('in 2D a tiny rise, a ridge and a kerb stop nobody', () => {
  const box = { type: 'box', halfExtents: [0.4, 0.9] };
  const slope = Math.tan((5 * Math.PI) / 180);
  for (const [points, shape, position, speed] of [
    [[-9, 0, 0, 0, 0.1, 0.0003, 9, 0.0003], box, [-1, 0.9], 2],
    [[-5, -5 * slope, 0, 0, 9, -9 * slope], box, [-0.6693, 2], 4],
    [[-9, 0, 0, 0, 0, 0.15, 9, 0.15], { type: 'capsule', radius: 0.5, halfHeight: 0.4 }, [-0.5, 2], 0.5],
  ]) {
    const move = [speed / 60, -9.81 / 3600];
    const path = walk(new World2D(), { type: 'chain', points }, shape, position, 180 / speed, move, STEPPING);
    assertNear(path.at(-1), position[0] + 3, 0.05); // a round foot goes that much farther around the kerb
  }
});

test('the top of a 1% grade stops nobody', () => {
  const cylinder = { type: 'cylinder', radius: 0.3, halfHeight: 0.9 };
  for (const [shape, after, speed] of [
    [CAPSULE, -1, 4],
    [BOX, 0, 1.5],
    [cylinder, 0, 1.5],
  ]) {
    const ridge = strip(
      [
        [-10, -0.1],
        [0, 0],
        [10, after],
      ],
      20,
    );
    const path = walk(new World(), ridge, shape, [-0.5, 3, 0], 120, [speed / 60, -20 / 3600, 0]);
    assertNear(path.at(-1), 2 * speed - 0.5, 0.001);
  }
});

test('snapping down a bevel of 49° adds no sideways travel', () => {
  const kerb = strip(
    [
      [-5, 0.25],
      [0, 0.25],
      [0.22, 0],
      [5, 0],
    ],
    5,
  );
  for (const shape of [BOX, CAPSULE]) {
    const path = walk(new World(), kerb, shape, [-0.5, 1.15, 0], 100, [0.025, -0.005, 0], { snapDistance: 0.3 });
    assert.ok(
      path.every((x, i) => Math.abs(x - (0.025 * (i + 1) - 0.5)) < 0.001),
      `${path}`,
    );
  }
});
