// The world of the threads entry points.

import { contextOf } from '../base-world.js';
import { checkKeys, checkNumber, whole } from '../check.js';
import { badArgument, FlatcollideError } from '../errors.js';
import { FullWorld, OPTIONS } from '../world.js';
import { MOST_BYTES } from './memory.js';
import { Pool } from './pool.js';
import { coreCount } from './workers.js';

/**
 * @import { Dimension } from '../vectors.js'
 * @import { WorldOptions } from '../world.js'
 * @import { Modules } from './pool.js'
 */

/**
 * @typedef {object} ThreadOptions
 * @property {number} [threads] with the caller's; by default one for each core, up to 8
 * @property {number} [maxMemory] in bytes, that the world may grow to; 512 MB by default where it is shared
 */

const THREAD_OPTIONS = ['threads', 'maxMemory'];

/** The C API's FC_MAX_THREADS. */
const MOST_THREADS = 64;

/** Past this the serial part of a frame leaves little to gain, and the game has other work. */
const MOST_BY_DEFAULT = 8;

const THREADS = {
  test: (/** @type {number} */ x) => Number.isInteger(x) && x >= 1,
  wanted: 'a whole number from 1 up',
};

/** Room for every thread's stack, and as much again. */
const LEAST_BYTES = 2 ** 25;

/** Under this key `createWorld` passes a constructor the pool that it has started. */
const STARTED = Symbol('pool');

/** @type {WeakMap<object, Pool>} */
const poolOf = /* @__PURE__ */ new WeakMap();

/** Ends the workers of a world that was dropped without `dispose`. */
const dropped = /* @__PURE__ */ new FinalizationRegistry((/** @type {Pool} */ pool) => pool.close());

/**
 * @template {Dimension} D
 * @extends {FullWorld<D>}
 */
export class ThreadedWorld extends FullWorld {
  /**
   * @param {Modules} modules
   * @param {WorldOptions<D> | undefined} options
   */
  constructor(modules, options) {
    const misplaced = THREAD_OPTIONS.find((key) => key in Object(options));
    if (misplaced) {
      const cure = 'use await World.create(options), since workers take time to start';
      throw new FlatcollideError('INVALID_ARGUMENT', `new World does not take ${misplaced}: ${cure}.`);
    }
    /** @type {Pool} */
    const pool = Object(options)[STARTED] ?? Pool.alone(modules);
    super(pool.entry, options);
    pool.open(contextOf(this));
    poolOf.set(this, pool);
    if (pool.threads > 1) dropped.register(this, pool, this);
  }

  /** How many threads it got, with the caller's: 1 where memory cannot be shared. */
  get threads() {
    return openPool(this).threads;
  }

  /**
   * The last frame's counts and times, and the threads' totals. For looking inside: free to change between releases.
   * @returns {import('../frame.js').Stats & { threads: import('./pool.js').ThreadStats }}
   */
  get stats() {
    return { ...super.stats, threads: openPool(this).stats() };
  }

  /** Ends the workers, and lets go of the wasm instance. The arrays that were handed out stay readable. */
  dispose() {
    super.dispose();
    poolOf.get(this)?.close();
    poolOf.delete(this);
    dropped.unregister(this);
  }
}

/** @param {import('../base-world.js').BaseWorld} world */
function openPool(world) {
  contextOf(world); // It throws for a world that is disposed.
  return /** @type {Pool} */ (poolOf.get(world));
}

/**
 * Starts the workers, and then makes the world.
 * @template World
 * @param {new (options: {}) => World} World
 * @param {Modules} modules
 * @param {(import('../base-world.js').BaseOptions & ThreadOptions) | undefined} options
 */
export async function createWorld(World, modules, options) {
  if (typeof World !== 'function') throw badArgument('this', World, 'the class: call it as World.create()');
  const given = checkKeys('options', options, [...OPTIONS, ...THREAD_OPTIONS]);
  const { threads = Math.min(coreCount(), MOST_BY_DEFAULT), maxMemory } = given;
  checkNumber('threads', threads, THREADS);
  if (maxMemory !== undefined) checkNumber('maxMemory', maxMemory, whole(LEAST_BYTES, MOST_BYTES));
  const rest = Object.fromEntries(OPTIONS.map((key) => [key, Object(given)[key]]));
  // A module of the host's own is a plain one.
  const pool = await Pool.start(modules, given.wasm === undefined ? Math.min(threads, MOST_THREADS) : 1, maxMemory);
  try {
    return new World(Object.assign(rest, { [STARTED]: pool }));
  } catch (error) {
    pool.close();
    throw error;
  }
}
