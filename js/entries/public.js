// What every entry point exports beside its World.

export { FlatcollideError } from '../errors.js';
export { DISABLED, FAST, LOCK_ROTATION, SENSOR, STATIC } from '../flags.js';

/**
 * @typedef {import('../columns.js').Bodies} Bodies
 * @typedef {import('../bodies.js').BodyColumns} BodyColumns
 * @typedef {import('../contacts.js').Contacts} Contacts
 * @typedef {import('../contacts.js').Candidates} Candidates
 * @typedef {import('../errors.js').ErrorCode} ErrorCode
 */

// The types of arguments have array-likes for vectors. Given a dimension, as in `Pose<3>`, they are what a world takes.
/** @template [D=number] @typedef {import('../bodies.js').BodyInit<D>} BodyInit */
/** @template [D=number] @typedef {import('../pairs.js').Pose<D>} Pose */
