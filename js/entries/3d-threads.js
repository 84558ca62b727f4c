import wasm from '#wasm-3d-threads';
import { inlinedForThreads } from '../threads/memory.js';
import { createWorld, ThreadedWorld } from '../threads/world.js';

export * from './public-3d.js';

/** @typedef {import('../threads/world.js').ThreadOptions} ThreadOptions */

const modules = /* @__PURE__ */ inlinedForThreads(3, wasm);

/**
 * A 3D world that shares its work among threads. Its results are those of the plain entry, bit for bit.
 * @extends {ThreadedWorld<3>}
 */
export class World extends ThreadedWorld {
  /** A world on one thread: `World.create` gives more. @param {import('../world.js').WorldOptions<3>} [options] */
  constructor(options) {
    super(modules, options);
  }

  /**
   * Starts the workers, and makes a world. Every call on that is synchronous.
   * @param {import('../world.js').WorldOptions<3> & ThreadOptions} [options]
   * @returns {Promise<World>}
   */
  static create(options) {
    // biome-ignore lint/complexity/noThisInStatic: `this` may be a subclass
    return createWorld(this, modules, options);
  }
}
