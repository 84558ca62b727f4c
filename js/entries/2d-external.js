import { noModule } from '../module.js';
import { BaseWorld } from '../world.js';

export * from '../public.js';

/** @typedef {import('../shapes.js').Shape2D} Shape */

/**
 * A 2D world that runs on a module compiled by its host.
 * @extends {BaseWorld<Shape>}
 */
export class World extends BaseWorld {
  /** @param {import('../world.js').WorldOptions & { wasm: WebAssembly.Module }} options */
  constructor(options) {
    super(2, noModule, options);
  }
}
