import wasm from '#wasm-2d-core';
import { CoreWorld } from '../core-world.js';
import { inlined } from '../module.js';

export * from './public.js';

/**
 * @typedef {import('../core-world.js').CoreOptions} WorldOptions
 * @typedef {import('../vectors.js').Vector<2>} Vector
 * @typedef {import('../vectors.js').VectorLike<2>} VectorLike
 * @typedef {import('../vectors.js').RotationLike<2>} RotationLike
 * @typedef {import('../pairs.js').PairContact<2>} PairContact
 * @typedef {import('../pairs.js').PairDistance<2>} PairDistance
 */

/** @template [D=number] @typedef {import('../shapes.js').Convex2D<D>} Shape */

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 2D world with detection alone: convex shapes, bodies in typed arrays, and their contacts.
 * @extends {CoreWorld<2>}
 */
export class World extends CoreWorld {
  /** @param {WorldOptions} [options] */
  constructor(options) {
    super({ dim: 2, builtIn }, options);
  }
}
