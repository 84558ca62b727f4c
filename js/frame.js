// Running a frame stage by stage, and timing each.

import { ContactReader } from './contacts.js';
import { Status } from './core.js';

/**
 * The last frame's counts and times. For looking inside: free to change between releases.
 * Timing pauses after 120 frames in which nobody read this, so the next reading has the last timed frame's times.
 * @typedef {object} Stats
 * @property {number} bodies those that took part
 * @property {number} candidates
 * @property {number} generalPairs the candidates that went through GJK, EPA and clipping
 * @property {number} awake the bodies that the last step moved
 * @property {number} manifolds
 * @property {number} points
 * @property {{ load: number, broad: number, narrow: number, manifolds: number, solve: number, total: number }} milliseconds
 */

/** The C API's fc_stage: broad, narrow, finish. */
const STAGES = 3;

/**
 * Engines box each reading of the clock, which would be a frame's only garbage. So only this many frames are timed:
 * a world's first, and those after each look at the stats.
 */
const TIMED_FRAMES = 120;

export class Frame {
  #core;
  #clock = globalThis.performance ?? Date;
  /** When the frame began, when each stage did, when the last ended, and when the result was copied. */
  #times = new Float64Array(STAGES + 3);
  #stepped = false;
  #framesToTime = TIMED_FRAMES;

  /** @param {import('./core.js').Core} core */
  constructor(core) {
    this.#core = core;
    this.reader = new ContactReader(core);
  }

  /** @param {number} moment an index into the times */
  #mark(moment) {
    if (this.#framesToTime > 0) this.#times[moment] = this.#clock.now();
  }

  collide() {
    this.start();
    const contacts = this.run();
    this.stop();
    this.#core.reportInvalid();
    return contacts;
  }

  start() {
    this.#mark(0);
  }

  stop() {
    this.#mark(2 + STAGES);
    if (this.#framesToTime > 0) this.#framesToTime--;
  }

  /** Loads the bodies, and runs the stages of a step if `dt` is given, or else of a collide. @param {number} [dt] */
  run(dt) {
    const core = this.#core;
    this.#stepped = dt !== undefined;
    core.load();
    for (let stage = 0; stage < STAGES; stage++) {
      this.#mark(1 + stage);
      const status =
        dt === undefined
          ? core.api.run_stage(core.world, stage)
          : core.api.run_step_stage(core.world, stage, stage === 0 ? dt : 0);
      if (status === Status.ok) continue;
      this.#times.fill(0);
      this.reader.forget();
      core.check(status);
    }
    this.#mark(1 + STAGES);
    return this.reader.read();
  }

  /** @returns {Stats} */
  stats() {
    this.#framesToTime = TIMED_FRAMES;
    const { api, heap, world } = this.#core;
    const at = api.stats(world) >> 2;
    const [bodies, candidates, generalPairs, awake] = heap.refresh().u32.subarray(at, at + 4);
    const [start, broad, narrow, finish, finished, end] = this.#times;
    const solve = this.#stepped ? finished - finish : 0;
    return {
      bodies,
      candidates,
      generalPairs,
      awake,
      manifolds: this.reader.contacts.count,
      points: this.reader.pointTotal,
      milliseconds: {
        load: broad - start,
        broad: narrow - broad,
        narrow: finish - narrow,
        manifolds: end - finish - solve,
        solve,
        total: end - start,
      },
    };
  }
}
