// A world's workers, and the memory that they share with it.

import { SharedHeap, sharedMemory, unsharedMemory } from './memory.js';
import { startWorkers } from './workers.js';

/**
 * @import { Helper } from './workers.js'
 * @typedef {{ dim: 2 | 3, shared: () => WebAssembly.Module, unshared: () => WebAssembly.Module }} Modules
 */

/**
 * Totals since the world was made. Timing pauses when nobody has read them for long.
 * @typedef {object} ThreadStats
 * @property {number} jobs the loops that were shared out
 * @property {number} tasks their parts
 * @property {number} workerTasks those that the caller did not run itself
 * @property {number} milliseconds that the jobs took
 */

/** The same as the caller's: see cmake/wasm.cmake. */
const STACK_BYTES = 2 ** 18;

/** Each reading of the clock is garbage, so only this many jobs are timed after each look at the stats. */
const TIMED_JOBS = 10_000;

/** A browser's main thread may not. */
function maySleep() {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0);
    return true;
  } catch {
    return false;
  }
}

/** It holds nothing that leads back to its world, so that a world which is dropped can be collected. */
export class Pool {
  #helpers;
  /** @type {(() => void) | undefined} */
  #closeInWasm;
  #totals = { jobs: 0, tasks: 0, workerTasks: 0, milliseconds: 0 };
  #jobsToTime = 0;

  /**
   * @param {Modules} modules
   * @param {WebAssembly.Memory} memory
   * @param {Helper[]} helpers none unless the memory is shared
   */
  constructor({ dim, shared, unshared }, memory, helpers) {
    this.#helpers = helpers;
    this.threads = 1 + helpers.length;
    const env = { memory, job_begins: this.#jobBegins, job_ends: this.#jobEnds };
    /** @type {import('../context.js').Entry} */
    this.entry =
      helpers.length > 0
        ? { dim, builtIn: shared, imports: { env }, Heap: SharedHeap }
        : { dim, builtIn: unshared, imports: { env } };
  }

  /** @param {Modules} modules @param {number} [maxMemory] */
  static alone(modules, maxMemory) {
    return new Pool(modules, unsharedMemory(maxMemory), []);
  }

  /**
   * With as many of the threads as can be had.
   * @param {Modules} modules @param {number} threads @param {number | undefined} maxMemory
   */
  static async start(modules, threads, maxMemory) {
    const memory = threads > 1 ? sharedMemory(maxMemory) : undefined;
    if (!memory) return Pool.alone(modules, maxMemory);
    const helpers = await startWorkers(threads - 1, { module: modules.shared(), memory, prefix: `fc${modules.dim}_` });
    return helpers.length > 0 ? new Pool(modules, memory, helpers) : Pool.alone(modules, maxMemory);
  }

  /** Sets the workers to work for a world that was made with `entry`. @param {import('../context.js').Context} context */
  open(context) {
    if (this.threads === 1) return;
    const { api, heap, world } = context;
    const stacks = heap.alloc(STACK_BYTES * this.#helpers.length);
    context.check(api.pool_open(world, this.threads, Number(maySleep())));
    this.#closeInWasm = api.pool_close;
    for (const [i, helper] of this.#helpers.entries()) helper.work(i + 1, stacks + STACK_BYTES * (i + 1));
  }

  close() {
    this.#closeInWasm?.();
    for (const helper of this.#helpers) helper.end();
  }

  #jobBegins = () => {
    if (this.#jobsToTime > 0) this.#totals.milliseconds -= performance.now();
  };

  #jobEnds = (/** @type {number} */ tasks, /** @type {number} */ workerTasks) => {
    const totals = this.#totals;
    totals.jobs++;
    totals.tasks += tasks;
    totals.workerTasks += workerTasks;
    if (this.#jobsToTime === 0) return;
    this.#jobsToTime--;
    totals.milliseconds += performance.now();
  };

  /** @returns {ThreadStats} */
  stats() {
    this.#jobsToTime = TIMED_JOBS;
    return { ...this.#totals };
  }
}
