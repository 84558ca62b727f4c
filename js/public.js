// What every entry point exports beside its World.

export { FlatcollideError } from './errors.js';
export { DISABLED, FAST, LOCK_ROTATION, SENSOR, STATIC } from './flags.js';

/**
 * @typedef {import('./world.js').WorldOptions} WorldOptions
 * @typedef {import('./columns.js').Bodies} Bodies
 * @typedef {import('./bodies.js').BodyInit} BodyInit
 * @typedef {import('./bodies.js').BodyColumns} BodyColumns
 * @typedef {import('./contacts.js').Contacts} Contacts
 * @typedef {import('./contacts.js').Candidates} Candidates
 * @typedef {import('./pairs.js').Pose} Pose
 * @typedef {import('./pairs.js').PairContact} PairContact
 * @typedef {import('./pairs.js').PairDistance} PairDistance
 * @typedef {import('./errors.js').ErrorCode} ErrorCode
 */
