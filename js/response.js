// resolve and step: the motion columns on their way into wasm, and the results on their way out.

import { COORDINATE, checkNumber, checkNumbers } from './check.js';
import { DETECTION_COLUMNS } from './columns.js';
import { Transfer } from './transfer.js';

const DURATION = { test: (/** @type {number} */ x) => x >= 0 && x < Infinity, wanted: 'finite seconds, 0 or more' };

/**
 * Far past the longest step, and still finite as a float32. Any other `dt` is passed on as it came, since a new
 * number would be garbage.
 */
const LONGEST_DURATION = 1e30;

/** Of each group of columns, those from the first on that a call changes: position and rotation, or the velocities. */
const STEPPED_COLUMNS = 2;

/** @param {import('./core.js').Core} core @param {unknown} gravity */
export function setGravity(core, gravity) {
  const values = checkNumbers('gravity', gravity, core.dim, COORDINATE);
  const { f32 } = core.heap.refresh();
  for (let k = 0; k < core.dim; k++) f32[(core.scratch >> 2) + k] = values[k];
  core.check(core.api.set_gravity(core.world, core.scratch));
}

export class Response {
  #core;
  #frame;
  /** Made on first use, so that a game that only collides pays nothing. @type {Transfer | undefined} */
  #motion;

  /** @param {import('./core.js').Core} core @param {import('./frame.js').Frame} frame */
  constructor(core, frame) {
    this.#core = core;
    this.#frame = frame;
  }

  #upload() {
    const core = this.#core;
    this.#motion ??= new Transfer(core, DETECTION_COLUMNS, core.columns.length);
    this.#motion.upload(core.api.write_motion);
    return this.#motion;
  }

  resolve() {
    const core = this.#core;
    const motion = this.#upload();
    core.check(core.api.resolve(core.world));
    motion.download(core.api.read_motion, 1);
    const contacts = this.#frame.reader.read();
    this.#reportInvalid(0);
    return contacts;
  }

  /** @param {unknown} dt */
  step(dt) {
    const core = this.#core;
    const seconds = checkNumber('dt', dt, DURATION);
    this.#frame.start();
    const motion = this.#upload();
    const contacts = this.#frame.run(Math.fround(seconds) < Infinity ? seconds : LONGEST_DURATION);
    core.transfer.download(core.api.read_bodies, STEPPED_COLUMNS);
    motion.download(core.api.read_motion, STEPPED_COLUMNS);
    this.#frame.stop();
    this.#reportInvalid(1);
    return contacts;
  }

  /** @param {0 | 1} stepping */
  #reportInvalid(stepping) {
    const core = this.#core;
    if (!core.onInvalid) return;
    const motionErrors = core.findInvalid(core.api.check_motion, stepping);
    const errors = stepping ? core.findInvalid(core.api.check_bodies, 0) : undefined;
    core.tellInvalid(errors);
    core.tellInvalid(motionErrors);
  }
}
