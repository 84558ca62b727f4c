// resolve and step: the motion columns on their way into wasm, and the results on their way out.

import { COORDINATE, checkNumber, checkVector } from './check.js';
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

/** @param {import('./context.js').Context} context @param {unknown} gravity */
export function setGravity(context, gravity) {
  const values = checkVector('gravity', gravity, context.dim, COORDINATE);
  const { f32 } = context.heap.refresh();
  for (let k = 0; k < context.dim; k++) f32[(context.scratch >> 2) + k] = values[k];
  context.check(context.api.set_gravity(context.world, context.scratch));
}

export class Response {
  #context;
  #frame;
  /** Made on first use, so that a game that only collides pays nothing. @type {Transfer | undefined} */
  #motion;

  /** @param {import('./context.js').Context} context @param {import('./frame.js').Frame} frame */
  constructor(context, frame) {
    this.#context = context;
    this.#frame = frame;
  }

  /** @param {Parameters<Transfer['upload']>[0]} write */
  #upload(write) {
    const context = this.#context;
    this.#motion ??= new Transfer(context, DETECTION_COLUMNS, context.columns.length);
    this.#motion.upload(write);
    return this.#motion;
  }

  resolve() {
    const context = this.#context;
    const motion = this.#upload(context.api.write_motion);
    context.check(context.api.resolve(context.world));
    motion.download(context.api.read_motion, 1);
    const contacts = this.#frame.reader.read();
    this.#reportInvalid(0);
    return contacts;
  }

  /** @param {unknown} dt */
  step(dt) {
    const context = this.#context;
    const seconds = checkNumber('dt', dt, DURATION);
    this.#frame.start();
    // Both in a way that leaves no trace of a bad value, if the game mends it after the throw.
    context.transfer.upload(context.api.sync_bodies);
    const motion = this.#upload(context.api.offer_motion);
    const contacts = this.#frame.run(Math.fround(seconds) < Infinity ? seconds : LONGEST_DURATION);
    context.transfer.download(context.api.read_bodies, STEPPED_COLUMNS);
    motion.download(context.api.read_motion, STEPPED_COLUMNS);
    this.#frame.stop();
    this.#reportInvalid(1);
    return contacts;
  }

  /** @param {0 | 1} stepping */
  #reportInvalid(stepping) {
    const context = this.#context;
    if (!context.onInvalid) return;
    const motionErrors = context.findInvalid(context.api.check_motion, stepping);
    const errors = stepping ? context.findInvalid(context.api.check_bodies, 0) : undefined;
    context.notifyInvalid(errors);
    context.notifyInvalid(motionErrors);
  }
}
