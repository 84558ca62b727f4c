import { noModule } from '../module.js';
import { FullWorld } from '../world.js';

export * from './public-3d.js';

/**
 * A 3D world that runs on a module compiled by its host.
 * @extends {FullWorld<3>}
 */
export class World extends FullWorld {
  /** @param {import('../world.js').WorldOptions<3> & { wasm: WebAssembly.Module }} options */
  constructor(options) {
    super({ dim: 3, builtIn: noModule }, options);
  }
}
