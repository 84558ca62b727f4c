// The reference judges everything else, so it is checked here against closed forms and brute force.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from './assert.mjs';
import { FAMILIES, KINDS, pairSource } from './pairs.mjs';
import { makeRandom, randomDirection } from './random.mjs';
import {
  checkContact,
  checkDistance,
  depthBounds,
  overlapAlong,
  Solid,
  surfaceDistance,
  tau,
  truthOf,
} from './reference.mjs';
import { satDepth } from './sat.mjs';
import { turn } from './vector.mjs';

const solidsOf = ({ dim, a, b }) => [new Solid(dim, a), new Solid(dim, b)];

function assertBrackets(pair, truth) {
  const [a, b] = solidsOf(pair);
  const { lower, upper } = depthBounds(a, b);
  const slack = tau(a, b) * 1e-4;
  const report = `${truth} against [${lower}, ${upper}] for ${JSON.stringify(pair)}`;
  assert.ok(lower <= truth + slack && truth <= upper + slack && upper - lower <= tau(a, b) / 50, report);
}

for (const dim of [2, 3]) {
  test(`${dim}D: the bounds bracket the brute-force depth of overlapping polytopes`, () => {
    let overlapping = 0;
    for (const family of FAMILIES) {
      const next = pairSource({ dim, family, seed: 1 });
      for (let i = 0; i < 60; i++) {
        const pair = next('box', ['box', 'segment', 'point', 'hull'][i % 4]);
        if (pair.b.shape.points?.length > 36) continue;
        const [a, b] = solidsOf(pair);
        const depth = satDepth(a, pair.a.shape, b, pair.b.shape);
        if (depth < 0) assert.ok(depthBounds(a, b).lower <= depth + tau(a, b) * 1e-4);
        else assertBrackets(pair, depth);
        if (depth > 0) overlapping++;
      }
    }
    assert.ok(overlapping > 200);
  });

  test(`${dim}D: the bounds bracket the closed form of a ball against each primitive`, () => {
    for (const family of FAMILIES) {
      const next = pairSource({ dim, family, seed: 2 });
      for (const kind of KINDS[dim].slice(0, KINDS[dim].indexOf('hull'))) {
        for (let i = 0; i < 30; i++) {
          const pair = next(kind, KINDS[dim][0]);
          const [a, ball] = solidsOf(pair);
          assertBrackets(pair, ball.rounding - a.closedFormDistance(ball.position));
        }
      }
    }
  });

  test(`${dim}D: the bounds close on every kind and family, and no direction beats the lower one`, () => {
    const random = makeRandom(3);
    for (const family of FAMILIES) {
      const next = pairSource({ dim, family, seed: 3 });
      for (const pair of KINDS[dim].flatMap((kindA) => KINDS[dim].map((kindB) => next(kindA, kindB)))) {
        const [a, b] = solidsOf(pair);
        const { lower, upper, normal } = depthBounds(a, b, { hint: randomDirection(random, dim) });
        assertBrackets(pair, Math.min(upper, depthBounds(a, b).upper));
        assertNear(overlapAlong(a, b, normal), upper, tau(a, b) * 1e-4);
        for (let i = 0; i < 20; i++)
          assert.ok(overlapAlong(a, b, randomDirection(random, dim)) >= lower - tau(a, b) * 1e-4);
      }
    }
  });
}

test('concentric and flat shapes have the depths that geometry gives', () => {
  const rod = { shape: { type: 'cylinder', radius: 1, halfHeight: 5 } };
  const square = { shape: { type: 'hull', points: [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1] } };
  const capsule = { shape: { type: 'capsule', radius: 0.5, halfHeight: 2 } };
  const point = { shape: { type: 'hull', points: [0, 0, 0] } };
  assertBrackets({ dim: 3, a: rod, b: rod }, 2);
  assertBrackets({ dim: 3, a: rod, b: { ...capsule, scale: 2 } }, 2);
  assertBrackets({ dim: 3, a: square, b: square }, 0);
  assertBrackets({ dim: 3, a: square, b: { ...square, position: [5, 4, 0] } }, -5);
  assertBrackets({ dim: 3, a: capsule, b: { ...capsule, rotation: turn(3, 1) } }, 1);
  assertBrackets({ dim: 3, a: point, b: point }, 0);
  assertBrackets({ dim: 3, a: { shape: { type: 'cone', radius: 3, halfHeight: 2 } }, b: point }, 1.2);
});

test('a hull of a box has the surface of that box', () => {
  const solid = new Solid(2, {
    shape: { type: 'hull', points: [-2, -1, 2, -1, 2, 1, -2, 1] },
    position: [10, 0],
    scale: 2,
  });
  assertNear(surfaceDistance(solid, [17, 6]), 5, 1e-6);
  assertNear(surfaceDistance(solid, [10, 0.5]), -1.5, 1e-6);
});

test('tau comes from the scaled local box, origin included', () => {
  const a = { shape: { type: 'hull', points: [9, 0, 10, 1] }, scale: 2 };
  const b = { shape: { type: 'capsule', radius: 1, halfHeight: 1.5 } };
  assertNear(truthOf({ dim: 2, a, b }).tau, 0.001 * 5 + 0.000002 * 20, 1e-12);
});

test('each way of being wrong is named', () => {
  const shape = { type: 'hull', points: [-1, -1, 1, -1, 1, 1, -1, 1] };
  const at = (y, margin) => ({ dim: 2, margin, a: { shape }, b: { shape, position: [0, y] } });
  const point = { point: [0, 0.75], depth: 0.5, id: 1 };
  const right = { normal: [0, 1], depth: 0.5, points: [point] };
  const clauses = (pair, change) => [
    ...new Set(checkContact(pair, change && { ...right, ...change }).map((f) => f.clause)),
  ];
  assert.deepEqual(clauses(at(1.5), {}), []);
  assert.deepEqual(clauses(at(1.999), null), []);
  assert.deepEqual(clauses(at(1.997), null), ['missed']);
  assert.deepEqual(clauses(at(2.05, 0.1), null), ['missed']);
  assert.deepEqual(clauses(at(2.01), { depth: -0.01, points: [{ point: [0, 1.005], depth: -0.01 }] }), ['phantom']);
  assert.deepEqual(clauses(at(1.497), {}), ['depth']);
  assert.deepEqual(clauses(at(1.503), {}), ['depth']);
  assert.deepEqual(clauses(at(1.5), { normal: [0.002, 1] }), ['normal']);
  assert.deepEqual(clauses(at(1.5), { normal: [0, 1.001] }), ['unit']);
  assert.deepEqual(clauses(at(1.5), { depth: Number.NaN }), ['finite']);
  assert.deepEqual(clauses(at(1.5), { points: [] }), ['count']);
  assert.deepEqual(clauses(at(1.5), { points: [point, point] }), ['ids']);
  assert.deepEqual(clauses(at(1.5), { points: [{ ...point, depth: 0.499 }] }), ['deepest']);
  assert.deepEqual(clauses(at(1.5), { points: [{ ...point, point: [1.03, 0.75] }] }), ['point']);
  assert.deepEqual(clauses(at(1.5), { points: [{ ...point, point: [0, 0.72] }] }), ['point']);
  const gap = { distance: 1, pointA: [0, 1], pointB: [0, 2] };
  assert.deepEqual(checkDistance(at(3), gap), []);
  assert.equal(checkDistance(at(3.01), gap)[0].clause, 'distance');
  assert.equal(checkDistance(at(3), { ...gap, pointB: [1, 2] })[0].clause, 'witness');
});
