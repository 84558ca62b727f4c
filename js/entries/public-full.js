// What the full entry points export beside their World, in either dimension.

export * from './public.js';

/**
 * @typedef {import('../broad-phase.js').BroadPhase} BroadPhase
 * @typedef {import('../clusters.js').DbscanOptions} DbscanOptions
 * @typedef {import('../clusters.js').KmeansOptions} KmeansOptions
 * @typedef {import('../clusters.js').Clusters} Clusters
 * @typedef {import('../clusters.js').KmeansClusters} KmeansClusters
 * @typedef {import('../queries.js').Filter} Filter
 * @typedef {import('../queries.js').RayOptions} RayOptions
 * @typedef {import('../queries.js').RayAllOptions} RayAllOptions
 * @typedef {import('../ray-batch.js').RayBatchOptions} RayBatchOptions
 * @typedef {import('../ray-batch.js').RayHits} RayHits
 * @typedef {import('../characters.js').MoveResults} MoveResults
 * @typedef {import('../inspect.js').DebugLayers} DebugLayers
 */

/** @template [D=number] @typedef {import('../world.js').WorldOptions<D>} WorldOptions */
/** @template [D=number] @typedef {import('../characters.js').MoveOptions<D>} MoveOptions */
/** @template [D=number] @typedef {import('../characters.js').MoveManyOptions<D>} MoveManyOptions */

/** For code that serves both dimensions. @typedef {import('../world.js').FullWorld<import('../vectors.js').AnyDimension>} AnyWorld */
