// What the full 3D entry points export beside their World.

export * from './public-full.js';

/**
 * @typedef {import('../vectors.js').Vector<3>} Vector
 * @typedef {import('../vectors.js').VectorLike<3>} VectorLike
 * @typedef {import('../vectors.js').RotationLike<3>} RotationLike
 * @typedef {import('../pairs.js').PairContact<3>} PairContact
 * @typedef {import('../pairs.js').PairDistance<3>} PairDistance
 * @typedef {import('../queries.js').RayHit<3>} RayHit
 * @typedef {import('../queries.js').CastHit<3>} CastHit
 * @typedef {import('../queries.js').NearestHit<3>} NearestHit
 * @typedef {import('../characters.js').MoveResult<3>} MoveResult
 * @typedef {import('../inspect.js').Inspection<3>} Inspection
 */

/** @template [D=number] @typedef {import('../level-shapes.js').Shape3D<D>} Shape */
