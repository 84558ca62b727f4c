import wasm from '#wasm-3d-core';
import { CoreWorld } from '../core-world.js';
import { inlined } from '../module.js';

export * from './public.js';

/**
 * @typedef {import('../core-world.js').CoreOptions} WorldOptions
 * @typedef {import('../vectors.js').Vector<3>} Vector
 * @typedef {import('../vectors.js').VectorLike<3>} VectorLike
 * @typedef {import('../vectors.js').RotationLike<3>} RotationLike
 * @typedef {import('../pairs.js').PairContact<3>} PairContact
 * @typedef {import('../pairs.js').PairDistance<3>} PairDistance
 */

/** @template [D=number] @typedef {import('../shapes.js').Convex3D<D>} Shape */

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 3D world with detection alone: convex shapes, bodies in typed arrays, and their contacts.
 * @extends {CoreWorld<3>}
 */
export class World extends CoreWorld {
  /** @param {WorldOptions} [options] */
  constructor(options) {
    super({ dim: 3, builtIn }, options);
  }
}
