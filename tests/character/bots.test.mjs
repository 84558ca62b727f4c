import assert from 'node:assert/strict';
import { test } from 'node:test';
import { meshLevel } from '../../bench/levels/level.mjs';
import { Arena, runBot } from './bots/bots.mjs';
import { makeFigure } from './bots/figures.mjs';
import { Geometry } from './bots/geometry.mjs';
import { Judge } from './bots/judge.mjs';
import { botLevels } from './bots/levels.mjs';

const BOTS = 16;
const tally = {};

for (const [name, make] of Object.entries(await botLevels(1))) {
  test(`bots keep the four rules in ${name}`, () => {
    const arena = new Arena(make());
    const bots = arena.level.figures ? BOTS / 4 : BOTS; // those are slow to judge
    for (let seed = 1; seed <= bots; seed++) assert.deepEqual(runBot(arena, seed, tally), []);
  });
}

test('bots that met rare cases in the soak keep the rules', async () => {
  for (const [name, level, bot] of [
    ['crags', 201, 20100674], // Rounding takes it off ground that meets a steep face at a small angle.
    ['heightfield', 201, 20100603],
    ['crags', 203, 20300658], // It follows the foot of a steep face for more than a stride.
    ['blocks', 201, 20100667], // It leans on the side of a stair, or on a rock, beside something higher.
    ['blocks', 104, 10400402],
  ]) {
    assert.deepEqual(runBot(new Arena((await botLevels(level))[name]()), bot, {}), []);
  }
});

test('the bots met steps, walls, ceilings and presses', () => {
  for (const event of ['grounded', 'stepped', 'hitWall', 'hitCeiling', 'squeezed']) {
    assert.ok(tally[event] > 100, JSON.stringify(tally));
  }
});

test('the judge catches a breach of each rule', () => {
  const outline = [
    [-9, 0],
    [2, 0],
    [2, 0.2],
    [4, 0.2],
    [4, 0.7],
    [9, 0.7],
  ];
  const strips = outline.slice(1).flatMap((to, i) => [
    [
      [...outline[i], -9],
      [...outline[i], 9],
      [...to, 9],
    ],
    [
      [...outline[i], -9],
      [...to, 9],
      [...to, -9],
    ],
  ]);
  const geometry = new Geometry(meshLevel(strips), [0, 0, 0]);
  const verdict = (x, y, wish, moved, claims = {}) => {
    const rules = { maxSlope: Math.PI / 4, stepHeight: 0.3, snapDistance: 0.3 };
    const judge = new Judge(geometry, makeFigure(3, 'box', 0.3, 0.9), rules, 0.001);
    const from = [x, y + 0.9, 0];
    const standing = { from, to: from, wish: [0, -0.01, 0], grounded: true, groundNormal: [0, 1, 0], hits: [] };
    assert.equal(judge.check(standing), undefined);
    return judge.check({ ...standing, wish: [wish, -0.01, 0], to: [x + moved[0], y + 0.9 + moved[1], 0], ...claims });
  };
  const wallAt = (x, y) => ({ hits: [{ point: [x, y, 0], normal: [-1, 0, 0] }] });

  assert.equal(verdict(0, 0, 0.1, [0.1, 0]), undefined);
  assert.equal(verdict(3.7, 0.2, 0.1, [0, 0], wallAt(4, 0.3)), undefined);
  assert.match(verdict(0, 0, 0.1, [0, 0]), /progress/);
  assert.match(verdict(0, 0, 0.1, [0, 0], wallAt(0.3, 0.9)), /progress/);
  assert.match(verdict(1.7, 0, 0.1, [0, 0], wallAt(2, 0.1)), /progress/);
  assert.match(verdict(0, 0, 0.1, [0, 0], { ...wallAt(0.3, 0.9), grounded: false }), /progress/);
  assert.match(verdict(0, 0, 0.1, [0.11, 0]), /no gifts/);
  assert.match(verdict(3.7, 0.2, 0.05, [0.05, 0.5]), /no gifts/);
  assert.match(verdict(0, 0, 0, [0, -0.01]), /no crossing/);
  assert.match(verdict(0, 0, 0, [0, -2]), /no crossing/);
  assert.match(verdict(0, 0, 0, [0, 0], { grounded: false }), /stillness/);
  assert.match(verdict(1.75, 0.2, -0.1, [-0.1, 0], { grounded: false }), /stillness/);
  assert.match(verdict(1.75, 0.2, -0.1, [-0.1, 0]), /stillness/);
});
