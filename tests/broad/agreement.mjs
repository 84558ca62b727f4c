// Worlds that differ only in their broad phase, and the assertion that they agree.

import assert from 'node:assert/strict';
import { copyContacts } from '../support/contacts.mjs';

export const treeName = (dim) => (dim === 3 ? 'octree' : 'quadtree');

/** Every broad phase but `brute`, with automatic tuning. */
export const broadPhases = (dim) => ['auto', 'bvh', 'grid', treeName(dim), 'kmeans', 'dbscan'];

/** Tuning far to either side of what suits bodies about 1 across. */
export const oddTunings = (dim) => [
  ...[1e-40, 0.3, 1.1, 40, 1e15].map((cellSize) => ({ type: 'grid', cellSize })),
  ...[1, 5, 100_000].map((leafSize) => ({ type: treeName(dim), leafSize })),
  ...[1, 3, 100_000].map((k) => ({ type: 'kmeans', k, seed: k })),
  ...[1e-40, 0.7, 1e15].map((eps) => ({ type: 'dbscan', eps, minPoints: 2 })),
  ...[1, 9, 100_000].map((minPoints) => ({ type: 'dbscan', minPoints })),
];

const bytesOf = (array, length) => Buffer.from(array.slice(0, length).buffer);

/** The candidates and the contacts of a frame, as bytes by field. */
function recordFrame(world, dim) {
  const candidates = world.candidates();
  const contacts = world.collide();
  const fields = {
    candidateA: bytesOf(candidates.bodyA, candidates.count),
    candidateB: bytesOf(candidates.bodyB, candidates.count),
  };
  const { count, endedCount, ...arrays } = copyContacts(contacts, dim);
  for (const [field, array] of Object.entries(arrays)) fields[field] = Buffer.from(array.buffer);
  return { count: contacts.count, fields };
}

/** One world for `brute` and one for each choice, all from `make(broadPhase)`. */
export class Rivals {
  constructor(dim, choices, make) {
    this.dim = dim;
    this.choices = ['brute', ...choices];
    this.worlds = this.choices.map(make);
  }

  /** Does the same to each world. */
  each(change) {
    this.worlds.forEach(change);
  }

  /** Collides each world, asserts that all match `brute` bit for bit, and returns the number of manifolds. */
  assertAgree(when = '') {
    const frames = this.worlds.map((world) => recordFrame(world, this.dim));
    frames.forEach(({ fields }, i) => {
      for (const [field, bytes] of Object.entries(fields)) {
        const expected = frames[0].fields[field];
        const sizes = `${bytes.length} bytes against ${expected.length}`;
        assert.ok(bytes.equals(expected), `${JSON.stringify(this.choices[i])} differs in ${field} ${when}: ${sizes}`);
      }
    });
    return frames[0].count;
  }
}
