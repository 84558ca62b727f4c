import { noModule } from '../module.js';
import { BaseWorld } from '../world.js';

export * from '../public.js';

/** @typedef {import('../shapes.js').Shape3D} Shape */

/**
 * A 3D world that runs on a module compiled by its host.
 * @extends {BaseWorld<Shape>}
 */
export class World extends BaseWorld {
  /** @param {import('../world.js').WorldOptions & { wasm: WebAssembly.Module }} options */
  constructor(options) {
    super(3, noModule, options);
  }
}
