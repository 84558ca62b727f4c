// What the adapters share.
//
// An adapter exports `async load(scene, { fresh })`, which builds a world at frame 0 and returns
//   frame(position, rotation, read = true) -> { pairs, points, coreMs }
//   destroy()
// With `read` false it sets the poses and detects, but reads no contacts. `coreMs` is taken from
// such frames, since some engines call back into JS in the middle of their step.
// With `fresh`, an engine that keeps the old manifold of a pair that barely moved is told not to.

export { time } from '../harness/statistics.mjs';
export { moversOf, poseAt } from '../scenes.mjs';

export function requireDim(scene, dim) {
  if (scene.dim !== dim) throw new Error(`this peer is ${dim}D only`);
}

const CAPACITY = 1 << 19;

/** Where each adapter copies its manifolds. Points with a gap, and pairs with only such points, are dropped. */
export class Contacts {
  pairs = 0;
  points = 0;
  bodies = new Uint32Array(2 * CAPACITY);
  normals = new Float32Array(3 * CAPACITY);
  pointData = new Float32Array(4 * CAPACITY);
  #pointsInPairs = 0;

  clear() {
    this.pairs = this.points = this.#pointsInPairs = 0;
  }

  addPoint(x, y, z, depth) {
    if (depth < 0) return;
    const at = 4 * this.points++;
    this.pointData[at] = x;
    this.pointData[at + 1] = y;
    this.pointData[at + 2] = z;
    this.pointData[at + 3] = depth;
  }

  /** Closes a pair over the points added since the last one. */
  endPair(a, b, nx, ny, nz) {
    if (this.points === this.#pointsInPairs) return;
    this.#pointsInPairs = this.points;
    const pair = this.pairs++;
    this.bodies[2 * pair] = a;
    this.bodies[2 * pair + 1] = b;
    this.normals[3 * pair] = nx;
    this.normals[3 * pair + 1] = ny;
    this.normals[3 * pair + 2] = nz;
  }

  result(coreMs) {
    return { pairs: this.pairs, points: this.points, coreMs };
  }
}

/** Pairs of body indices, in the order first given, kept up to date from an engine's begin and end events. */
export class PairSet {
  first = [];
  second = [];
  #slots = new Map();

  add(a, b) {
    const key = pairKey(a, b);
    if (this.#slots.has(key)) return;
    this.#slots.set(key, this.first.length);
    this.first.push(a);
    this.second.push(b);
  }

  remove(a, b) {
    const key = pairKey(a, b);
    const slot = this.#slots.get(key);
    if (slot === undefined) return;
    this.#slots.delete(key);
    const lastA = this.first.pop();
    const lastB = this.second.pop();
    if (slot === this.first.length) return;
    this.first[slot] = lastA;
    this.second[slot] = lastB;
    this.#slots.set(pairKey(lastA, lastB), slot);
  }
}

const pairKey = (a, b) => Math.min(a, b) * 2 ** 24 + Math.max(a, b);
