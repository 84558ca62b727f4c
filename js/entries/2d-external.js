import { noModule } from '../module.js';
import { FullWorld } from '../world.js';

export * from './public-2d.js';

/**
 * A 2D world that runs on a module compiled by its host.
 * @extends {FullWorld<2>}
 */
export class World extends FullWorld {
  /** @param {import('../world.js').WorldOptions<2> & { wasm: WebAssembly.Module }} options */
  constructor(options) {
    super({ dim: 2, builtIn: noModule }, options);
  }
}
