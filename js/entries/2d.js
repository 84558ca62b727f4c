import wasm from '#wasm-2d';
import { inlined } from '../module.js';
import { FullWorld } from '../world.js';

export * from './public-2d.js';

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 2D world: shapes, bodies in typed arrays, and their contacts.
 * @extends {FullWorld<2>}
 */
export class World extends FullWorld {
  /** @param {import('../world.js').WorldOptions<2>} [options] */
  constructor(options) {
    super({ dim: 2, builtIn }, options);
  }
}
