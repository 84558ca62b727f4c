// step, and the gravity that it applies.

import { COORDINATE, checkNumber, checkVector } from './check.js';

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

/** @param {import('./base-world.js').Parts} parts @param {unknown} dt */
export function step({ context, frame, response }, dt) {
  const seconds = checkNumber('dt', dt, DURATION);
  frame.start();
  // Both in a way that leaves no trace of a bad value, if the game mends it after the throw.
  context.transfer.upload(context.api.sync_bodies);
  const motion = response.upload(context.api.offer_motion);
  const contacts = frame.run(Math.fround(seconds) < Infinity ? seconds : LONGEST_DURATION);
  context.transfer.download(context.api.read_bodies, STEPPED_COLUMNS);
  motion.download(context.api.read_motion, STEPPED_COLUMNS);
  frame.stop();
  if (context.onInvalid) {
    const motionErrors = context.findInvalid(context.api.check_motion, 1);
    context.notifyInvalid(context.findInvalid(context.api.check_bodies, 0));
    context.notifyInvalid(motionErrors);
  }
  return contacts;
}
