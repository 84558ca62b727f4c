import wasm from '#wasm-3d';
import { inlined } from '../module.js';
import { BaseWorld } from '../world.js';

export * from '../public.js';

/** @typedef {import('../shapes.js').Shape3D} Shape */

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 3D world: shapes, bodies in typed arrays, and their contacts.
 * @extends {BaseWorld<Shape>}
 */
export class World extends BaseWorld {
  /** @param {import('../world.js').WorldOptions} [options] */
  constructor(options) {
    super(3, builtIn, options);
  }
}
