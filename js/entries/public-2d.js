// What the full 2D entry points export beside their World.

export * from './public-full.js';

/**
 * @typedef {import('../vectors.js').Vector<2>} Vector
 * @typedef {import('../vectors.js').VectorLike<2>} VectorLike
 * @typedef {import('../vectors.js').RotationLike<2>} RotationLike
 * @typedef {import('../pairs.js').PairContact<2>} PairContact
 * @typedef {import('../pairs.js').PairDistance<2>} PairDistance
 * @typedef {import('../queries.js').RayHit<2>} RayHit
 * @typedef {import('../queries.js').CastHit<2>} CastHit
 * @typedef {import('../queries.js').NearestHit<2>} NearestHit
 * @typedef {import('../characters.js').MoveResult<2>} MoveResult
 * @typedef {import('../inspect.js').Inspection<2>} Inspection
 */

/** @template [D=number] @typedef {import('../level-shapes.js').Shape2D<D>} Shape */
