// What every entry point exports beside its World.

export { FlatcollideError } from './errors.js';
export { DISABLED, FAST, LOCK_ROTATION, SENSOR, STATIC } from './flags.js';

/**
 * @typedef {import('./world.js').WorldOptions} WorldOptions
 * @typedef {import('./broad-phase.js').BroadPhase} BroadPhase
 * @typedef {import('./columns.js').Bodies} Bodies
 * @typedef {import('./bodies.js').BodyInit} BodyInit
 * @typedef {import('./bodies.js').BodyColumns} BodyColumns
 * @typedef {import('./contacts.js').Contacts} Contacts
 * @typedef {import('./contacts.js').Candidates} Candidates
 * @typedef {import('./clusters.js').DbscanOptions} DbscanOptions
 * @typedef {import('./clusters.js').KmeansOptions} KmeansOptions
 * @typedef {import('./clusters.js').Clusters} Clusters
 * @typedef {import('./clusters.js').KmeansClusters} KmeansClusters
 * @typedef {import('./pairs.js').Pose} Pose
 * @typedef {import('./pairs.js').PairContact} PairContact
 * @typedef {import('./pairs.js').PairDistance} PairDistance
 * @typedef {import('./queries.js').Filter} Filter
 * @typedef {import('./queries.js').RayOptions} RayOptions
 * @typedef {import('./queries.js').RayHit} RayHit
 * @typedef {import('./queries.js').CastHit} CastHit
 * @typedef {import('./ray-batch.js').RayBatchOptions} RayBatchOptions
 * @typedef {import('./ray-batch.js').RayHits} RayHits
 * @typedef {import('./mover.js').MoveOptions} MoveOptions
 * @typedef {import('./mover.js').MoveResult} MoveResult
 * @typedef {import('./inspect.js').DebugLayers} DebugLayers
 * @typedef {import('./inspect.js').Inspection} Inspection
 * @typedef {import('./errors.js').ErrorCode} ErrorCode
 */
