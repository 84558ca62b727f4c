import wasm from '#wasm-3d';
import { inlined } from '../module.js';
import { FullWorld } from '../world.js';

export * from './public-3d.js';

const builtIn = /* @__PURE__ */ inlined(wasm);

/**
 * A 3D world: shapes, bodies in typed arrays, and their contacts.
 * @extends {FullWorld<3>}
 */
export class World extends FullWorld {
  /** @param {import('../world.js').WorldOptions<3>} [options] */
  constructor(options) {
    super({ dim: 3, builtIn }, options);
  }
}
