// Choosing the broad phase.

import { MAX_CAPACITY } from './bodies.js';
import { BITS, checkChoice, checkKeys, checkNumber, POSITIVE, whole } from './check.js';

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

/** The tuning keys of each type, in the order of the C API's types. */
const KEYS_BY_TYPE = [[], [], ['cellSize'], ['leafSize'], ['k', 'seed'], ['eps', 'minPoints'], []];

/**
 * @param {import('./core.js').Core} core
 * @param {BroadPhase} choice
 */
export function setBroadPhase(core, choice) {
  const names = ['auto', 'bvh', 'grid', core.dim === 3 ? 'octree' : 'quadtree', 'kmeans', 'dbscan', 'brute'];
  const tuned = typeof choice === 'object' && choice !== null;
  /** @type {Record<string, unknown>} */
  const given = tuned ? choice : { type: choice };
  const type = checkChoice(tuned ? 'broadPhase.type' : 'broadPhase', given.type, names);
  const keys = KEYS_BY_TYPE[type];
  checkKeys('broadPhase', given, ['type', ...keys]);

  /** Zero is automatic. @param {string} key @param {import('./check.js').Rule} rule */
  const tuning = (key, rule) => {
    const value = given[key];
    return value === undefined ? 0 : checkNumber(`broadPhase.${key}`, value, rule);
  };
  const count = whole(1, MAX_CAPACITY);
  const cellSize = tuning('cellSize', POSITIVE);
  const eps = tuning('eps', POSITIVE);
  const def = [
    type,
    0,
    tuning('leafSize', count),
    tuning('k', count),
    tuning('seed', BITS),
    0,
    tuning('minPoints', count),
  ];

  const { u32, f32 } = core.heap.refresh();
  const at = core.scratch >> 2;
  u32.set(def, at);
  f32[at + 1] = cellSize;
  f32[at + 5] = eps;
  core.check(core.api.set_broad_phase(core.world, core.scratch));
}
