// Running a frame stage by stage, and timing each.

import { ContactReader } from './contacts.js';
import { FC_OK, fc_stats } from './layout.js';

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
  #context;
  #clock = globalThis.performance ?? Date;
  /** When the frame began, when each stage did, when the last ended, and when the result was copied. */
  #times = new Float64Array(STAGES + 3);
  #stepped = false;
  #framesToTime = TIMED_FRAMES;

  /** @param {import('./context.js').Context} context */
  constructor(context) {
    this.#context = context;
    this.reader = new ContactReader(context);
  }

  /** @param {number} index into the times */
  #mark(index) {
    if (this.#framesToTime > 0) this.#times[index] = this.#clock.now();
  }

  collide() {
    this.start();
    this.#context.load();
    const contacts = this.run();
    this.stop();
    this.#context.reportInvalid();
    return contacts;
  }

  start() {
    this.#mark(0);
  }

  stop() {
    this.#mark(2 + STAGES);
    if (this.#framesToTime > 0) this.#framesToTime--;
  }

  /** With the bodies loaded, runs the stages of a step if `dt` is given, or else of a collide. @param {number} [dt] */
  run(dt) {
    const context = this.#context;
    this.#stepped = dt !== undefined;
    for (let stage = 0; stage < STAGES; stage++) {
      this.#mark(1 + stage);
      const status =
        dt === undefined
          ? context.api.run_stage(context.world, stage)
          : context.api.run_step_stage(context.world, stage, stage === 0 ? dt : 0);
      if (status === FC_OK) continue;
      this.#times.fill(0);
      this.reader.forget();
      context.check(status);
    }
    this.#mark(1 + STAGES);
    return this.reader.read();
  }

  /** @returns {Stats} */
  stats() {
    this.#framesToTime = TIMED_FRAMES;
    const { api, heap, world } = this.#context;
    const at = api.stats(world) >> 2;
    const { u32 } = heap.refresh();
    const [start, broad, narrow, finish, finished, end] = this.#times;
    const solve = this.#stepped ? finished - finish : 0;
    return {
      bodies: u32[at + fc_stats.bodies],
      candidates: u32[at + fc_stats.candidates],
      generalPairs: u32[at + fc_stats.general_pairs],
      awake: u32[at + fc_stats.awake],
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
