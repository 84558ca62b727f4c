import wasm from '#wasm-2d';
import { inlined } from '../module.js';
import { BaseWorld } from '../world.js';

export * from '../public.js';

/** @typedef {import('../shapes.js').Shape2D} Shape */

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 2D world: shapes, bodies in typed arrays, and their contacts.
 * @extends {BaseWorld<Shape>}
 */
export class World extends BaseWorld {
  /** @param {import('../world.js').WorldOptions} [options] */
  constructor(options) {
    super(2, builtIn, options);
  }
}
