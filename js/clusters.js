// Grouping the bodies by position.

import { BITS, checkChoice, checkKeys, checkNumber, POSITIVE, whole } from './check.js';
import { allocate } from './errors.js';
import { fc_clusters } from './layout.js';

/**
 * @typedef {object} DbscanOptions
 * @property {'dbscan'} type
 * @property {number} eps neighbours are at most this far apart
 * @property {number} [minPoints] the neighbours that make a context point, itself included; 4 by default
 */

/**
 * @typedef {object} KmeansOptions
 * @property {'kmeans'} type
 * @property {number} k how many clusters; there are fewer only if there are fewer distinct positions
 * @property {number} [seed] picks the first centres; 0 by default
 */

/**
 * @typedef {object} Clusters
 * @property {number} count
 * @property {Int32Array} label by slot; -1 for noise, disabled bodies and empty slots
 */

/** @typedef {Clusters & { centers: Float32Array }} KmeansClusters each centre is a vector, its cluster's mean */

/**
 * @template Options
 * @typedef {Options extends KmeansOptions ? KmeansClusters : Clusters} ClustersFor
 */

const COUNT = whole(1, 2 ** 32 - 1);
const KEYS = { dbscan: ['type', 'eps', 'minPoints'], kmeans: ['type', 'k', 'seed'] };

/**
 * @param {import('./context.js').Context} context
 * @param {DbscanOptions | KmeansOptions} options
 * @returns {Clusters | KmeansClusters}
 */
export function clusters(context, options) {
  const { api, world, scratch } = context;
  checkKeys('options', options, [...new Set([...KEYS.dbscan, ...KEYS.kmeans])]);
  checkChoice('type', options?.type, Object.keys(KEYS));
  checkKeys('options', options, KEYS[options.type]);
  const isKmeans = options.type === 'kmeans';
  const {
    eps,
    minPoints = 4,
    k,
    seed = 0,
  } = /** @type {Partial<Omit<DbscanOptions, 'type'> & Omit<KmeansOptions, 'type'>>} */ (options);
  const tuning = isKmeans
    ? [checkNumber('k', k, COUNT), checkNumber('seed', seed, BITS)]
    : [checkNumber('eps', eps, POSITIVE), checkNumber('minPoints', minPoints, COUNT)];

  return context.preview(() => {
    context.check((isKmeans ? api.kmeans_clusters : api.dbscan_clusters)(world, ...tuning, scratch));
    const { u32, f32 } = context.heap;
    const at = scratch >> 2;
    const count = u32[at + fc_clusters.count];
    const label = allocate(Int32Array, context.slots.capacity);
    label.set(new Int32Array(u32.buffer, u32[at + fc_clusters.label], label.length));
    if (!isKmeans) return { count, label };
    const centers = allocate(Float32Array, context.dim * count);
    centers.set(new Float32Array(f32.buffer, u32[at + fc_clusters.centers], centers.length));
    return { count, label, centers };
  });
}
