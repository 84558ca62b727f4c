// Running a frame stage by stage, and timing each.

import { ContactReader } from './contacts.js';
import { Status } from './core.js';

/**
 * The last frame's counts and times. For looking inside: free to change between releases.
 * @typedef {object} Stats
 * @property {number} bodies those that took part
 * @property {number} candidates
 * @property {number} generalPairs the candidates that went through GJK, EPA and clipping
 * @property {number} manifolds
 * @property {number} points
 * @property {{ load: number, broad: number, narrow: number, manifolds: number, solve: number, total: number }} milliseconds
 */

/** The C API's fc_stage: broad, narrow, finish. */
const STAGES = 3;

export class Frame {
  #core;
  #clock = globalThis.performance ?? Date;
  /** When the frame began, when each stage did, when the last ended, and when the result was copied. */
  #times = new Float64Array(STAGES + 3);

  /** @param {import('./core.js').Core} core */
  constructor(core) {
    this.#core = core;
    this.reader = new ContactReader(core);
  }

  collide() {
    const core = this.#core;
    const times = this.#times;
    times[0] = this.#clock.now();
    core.load();
    for (let stage = 0; stage < STAGES; stage++) {
      times[1 + stage] = this.#clock.now();
      const status = core.api.run_stage(core.world, stage);
      if (status === Status.ok) continue;
      times.fill(0);
      this.reader.forget();
      core.check(status);
    }
    times[1 + STAGES] = this.#clock.now();
    const contacts = this.reader.read();
    times[2 + STAGES] = this.#clock.now();
    core.reportInvalid();
    return contacts;
  }

  /** @returns {Stats} */
  stats() {
    const { api, heap, world } = this.#core;
    const at = api.stats(world) >> 2;
    const [bodies, candidates, generalPairs] = heap.refresh().u32.subarray(at, at + 3);
    const [start, broad, narrow, finish, , end] = this.#times;
    return {
      bodies,
      candidates,
      generalPairs,
      manifolds: this.reader.contacts.count,
      points: this.reader.pointTotal,
      milliseconds: {
        load: broad - start,
        broad: narrow - broad,
        narrow: finish - narrow,
        manifolds: end - finish,
        solve: 0,
        total: end - start,
      },
    };
  }
}
