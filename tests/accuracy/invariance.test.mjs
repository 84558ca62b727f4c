// Two answers that are each within tau of one truth are within 2 tau of each other.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccurate, assertNear } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { KINDS, pairSource } from '../support/pairs.mjs';
import { makeRandom, randomDirection, randomRotation } from '../support/random.mjs';
import { overlapAlong, Solid, truthOf } from '../support/reference.mjs';
import { collidePairs } from '../support/routes.mjs';
import { kindPairs } from '../support/trial.mjs';
import { addScaled, compose, dot, rotate, scaled, times } from '../support/vector.mjs';

inBothDimensions(({ World, dim }) => {
  /** Overlapping pairs of every two kinds, each with its truth. */
  function overlappingPairs(families, kinds = kindPairs(dim)) {
    const pairs = families.flatMap((family) => {
      const next = pairSource({ dim, family, seed: 8 });
      return kinds.flatMap((two) => times(2, () => next(...two)));
    });
    return pairs.map((pair) => ({ ...pair, truth: truthOf(pair) })).filter(({ truth }) => truth.depth > 2 * truth.tau);
  }

  /** The normal need not be unique, so the other answer's is asked to be as good for the first pair. */
  function assertAgree(pair, first, depth, normal, tolerance) {
    const label = JSON.stringify(pair);
    assertNear(depth, first.depth, tolerance, `depth of ${label}`);
    const overlap = overlapAlong(new Solid(dim, pair.a), new Solid(dim, pair.b), normal);
    assertNear(overlap, first.depth, tolerance, `overlap along the other normal of ${label}`);
  }

  for (const narrowPhase of ['auto', 'general']) {
    const collide = (pairs, margin = 0) => collidePairs(new World({ capacity: 64, narrowPhase, margin }), pairs);

    test(`swapping A and B only flips the normal (${narrowPhase})`, () => {
      const pairs = overlappingPairs(['random', 'shallow', 'tilted', 'thin', 'ratio']);
      const [straight, swapped] = [pairs, pairs.map(({ a, b }) => ({ dim, a: b, b: a }))].map((list) => collide(list));
      let opposed = 0;
      for (const [i, pair] of pairs.entries()) {
        assertAgree(pair, straight[i], swapped[i].depth, scaled(swapped[i].normal, -1), 2 * pair.truth.tau);
        if (dot(straight[i].normal, swapped[i].normal) < -0.99) opposed++;
      }
      assert.ok(
        pairs.length > 200 && opposed > 0.9 * pairs.length,
        `${opposed} of ${pairs.length} normals were opposite`,
      );
    });

    test(`moving and turning both alike changes nothing (${narrowPhase})`, () => {
      const random = makeRandom(9);
      const solidKinds = KINDS[dim].filter((kind) => kind !== 'point'); // a point's tau is below the rounding of the move
      const pairs = overlappingPairs(['random', 'shallow', 'aligned'], kindPairs(dim, solidKinds, solidKinds));
      const rotation = randomRotation(random, dim);
      const inverse = dim === 2 ? -rotation : rotation.map((x, k) => (k < 3 ? -x : x));
      const shift = randomDirection(random, dim);
      const move = (placed) => ({
        ...placed,
        position: addScaled(rotate(rotation, placed.position), shift, 20),
        rotation: compose(rotation, placed.rotation),
      });
      const [before, after] = [pairs, pairs.map(({ a, b }) => ({ dim, a: move(a), b: move(b) }))].map((list) =>
        collide(list),
      );
      const rounding = 1e-5; // of the moved poses to float32
      for (const [i, pair] of pairs.entries()) {
        assertAgree(pair, before[i], after[i].depth, rotate(inverse, after[i].normal), 2 * pair.truth.tau + rounding);
      }
      assert.ok(pairs.length > 100);
    });

    test(`depth is continuous from a gap through first touch (${narrowPhase})`, () => {
      const margin = 0.125;
      const steps = [-8, -3, -1, -0.3, -0.01, 0, 0.01, 0.3, 1, 3, 8];
      for (const { a, b, truth } of overlappingPairs(['shallow', 'aligned'])) {
        const at = (step) => addScaled(b.position, truth.normal, truth.depth - step * truth.tau).map(Math.fround);
        const path = steps.map((step) => ({ dim, margin, a, b: { ...b, position: at(step) } }));
        const contacts = collide(path, margin);
        for (const [i, pair] of path.entries()) assertAccurate(pair, contacts[i]);
        for (let i = 1; i < steps.length; i++) {
          const stride = steps[i] - steps[i - 1];
          assertNear(contacts[i].depth, contacts[i - 1].depth, (stride + 2.5) * truth.tau, JSON.stringify(path[i]));
        }
      }
    });
  }
});
