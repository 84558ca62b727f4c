// Choosing the broad phase.

import { BITS, checkChoice, checkKeys, checkNumber, POSITIVE, whole } from './check.js';
import { FC_MAX_CAPACITY, fc_broad_phase_def } from './layout.js';

/**
 * A broad phase by name, or with tuning. It changes speed only, never a result. Tuning that is left out is
 * automatic, and its keys are free to change between releases. 'octree' is for 3D and 'quadtree' for 2D.
 * @typedef {'auto' | 'bvh' | 'grid' | 'octree' | 'quadtree' | 'kmeans' | 'dbscan' | 'brute'
 *   | { type: 'auto' | 'bvh' | 'brute' }
 *   | { type: 'grid', cellSize?: number }
 *   | { type: 'octree' | 'quadtree', leafSize?: number }
 *   | { type: 'kmeans', k?: number, seed?: number }
 *   | { type: 'dbscan', eps?: number, minPoints?: number }} BroadPhase
 */

/** The types, in the order of the C API's fc_broad_phase. @param {number} dim */
export const broadPhaseTypes = (dim) => [
  'auto',
  'bvh',
  'grid',
  dim === 3 ? 'octree' : 'quadtree',
  'kmeans',
  'dbscan',
  'brute',
];

/** The tuning keys of each type. */
const KEYS_BY_TYPE = [[], [], ['cellSize'], ['leafSize'], ['k', 'seed'], ['eps', 'minPoints'], []];

/**
 * @param {import('./context.js').Context} context
 * @param {BroadPhase} choice
 */
export function setBroadPhase(context, choice) {
  const tuned = typeof choice === 'object' && choice !== null;
  /** @type {Record<string, unknown>} */
  const given = tuned ? choice : { type: choice };
  const type = checkChoice(tuned ? 'broadPhase.type' : 'broadPhase', given.type, broadPhaseTypes(context.dim));
  const keys = KEYS_BY_TYPE[type];
  checkKeys('broadPhase', given, ['type', ...keys]);

  /** Zero is automatic. @param {string} key @param {import('./check.js').Rule} rule */
  const tuning = (key, rule) => {
    const value = given[key];
    return value === undefined ? 0 : checkNumber(`broadPhase.${key}`, value, rule);
  };
  const count = whole(1, FC_MAX_CAPACITY);
  const def = context.heap.write(context.scratch, fc_broad_phase_def, {
    type,
    cell_size: tuning('cellSize', POSITIVE),
    leaf_size: tuning('leafSize', count),
    k: tuning('k', count),
    seed: tuning('seed', BITS),
    eps: tuning('eps', POSITIVE),
    min_points: tuning('minPoints', count),
  });
  context.check(context.api.set_broad_phase(context.world, def));
}
