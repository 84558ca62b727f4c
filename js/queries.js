// Rays, shape casts and overlaps.

import { BITS, COORDINATE, checkBoolean, checkKeys, checkNumber, checkNumbers } from './check.js';
import { NONE } from './core.js';
import { allocate, badArgument } from './errors.js';
import { checkPlaced, PLACEMENT_BYTES, writePlacement } from './pairs.js';

/**
 * Which bodies a query sees.
 * @typedef {object} Filter
 * @property {number} [mask] only those whose layer has one of these bits
 * @property {number} [ignore] a slot to leave out; -1 for none
 * @property {boolean} [sensors] sensors too
 */

/** @typedef {Filter & { maxDistance?: number }} RayOptions */

/**
 * @typedef {object} RayHit
 * @property {number} body
 * @property {number} part the triangle, child, segment or tile; 0 for a convex shape
 * @property {number} distance
 * @property {number[]} point
 * @property {number[]} normal unit, out of the body
 */

/**
 * @typedef {object} CastHit
 * @property {number} body
 * @property {number} part
 * @property {number} fraction of the translation
 * @property {number[]} point on the body
 * @property {number[]} normal unit, out of the body
 */

/**
 * @typedef {import('./core.js').Core} Core
 * @typedef {import('./pairs.js').Pose} Pose
 * @typedef {ArrayLike<number>} Vector
 */

/** Where a query's C structs stand in the scratch block, in bytes. */
export const FILTER_AT = 0;
export const RESULT_AT = 16;
export const INPUT_AT = 64;

/** The size of the C API's fc_hit, in words. */
export const HIT_WORDS = 9;

export const FILTER_KEYS = ['mask', 'ignore', 'sensors'];
export const RAY_KEYS = ['maxDistance', ...FILTER_KEYS];

/** @typedef {import('./check.js').Rule} Rule */

/** @type {Rule} */
const SLOT = { test: (x) => Number.isInteger(x) && x >= -1 && x < NONE, wanted: 'a slot, or -1 for none' };

/** @type {Rule} */
export const DISTANCE = { test: (x) => x >= 0, wanted: 'a number from 0 to Infinity' };

/** Of a direction, which is scaled before it is stored. @type {Rule} */
export const COMPONENT = { test: Number.isFinite, wanted: 'a finite number' };

/**
 * Writes an fc_filter, and returns its address.
 * @param {Core} core @param {Filter} filter
 */
export function writeFilter(core, { mask = NONE, ignore = -1, sensors = false }) {
  const { u32 } = core.heap.refresh();
  const at = (core.scratch + FILTER_AT) >> 2;
  u32[at] = checkNumber('mask', mask, BITS);
  u32[at + 1] = checkNumber('ignore', ignore, SLOT);
  u32[at + 2] = checkBoolean('sensors', sensors) ? 1 : 0;
  return core.scratch + FILTER_AT;
}

/** @param {Core} core @param {number} address @param {string} name @param {Vector} point */
export function writePoint(core, address, name, point) {
  const { f32 } = core.heap;
  checkNumbers(name, point, core.dim, COORDINATE);
  for (let k = 0; k < core.dim; k++) f32[(address >> 2) + k] = point[k];
  return address;
}

/**
 * Stores the vector at `from` in a list of finite numbers. One too long or too short for float32 is scaled first.
 * @param {Float32Array} f32 @param {number} at @param {Vector} list @param {number} from @param {number} dim
 */
export function storeDirection(f32, at, list, from, dim) {
  let longest = 0;
  for (let k = 0; k < dim; k++) longest = Math.max(longest, Math.abs(list[from + k]));
  const unit = longest > 1e30 || (longest > 0 && longest < 1e-25) ? longest : 1;
  for (let k = 0; k < dim; k++) f32[at + k] = list[from + k] / unit;
  return longest > 0;
}

export const NOT_ZERO = 'a direction: a vector that is not zero';

/** @param {Core} core @param {number} address @param {string} name @param {Vector} direction */
export function writeDirection(core, address, name, direction) {
  checkNumbers(name, direction, core.dim, COMPONENT);
  if (!storeDirection(core.heap.f32, address >> 2, direction, 0, core.dim))
    throw badArgument(name, direction, NOT_ZERO);
}

/**
 * Calls a C function of an fc_ray, and returns the index of its result's first word.
 * @param {Core} core
 * @param {(world: number, ray: number, filter: number, result: number) => number} call
 * @param {Vector} origin @param {Vector} direction @param {RayOptions | undefined} options
 */
function callWithRay(core, call, origin, direction, options) {
  const given = checkKeys('options', options, RAY_KEYS);
  const { maxDistance = Infinity } = given;
  const filter = writeFilter(core, given);
  const ray = writePoint(core, core.scratch + INPUT_AT, 'origin', origin);
  writeDirection(core, ray + 12, 'direction', direction);
  core.heap.f32[(ray >> 2) + 6] = checkNumber('maxDistance', maxDistance, DISTANCE);
  core.check(call(core.world, ray, filter, core.scratch + RESULT_AT));
  return (core.scratch + RESULT_AT) >> 2;
}

/** @param {Core} core @param {number} at @returns {RayHit} */
export function readHit({ heap, dim }, at) {
  return {
    body: heap.u32[at],
    part: heap.u32[at + 1],
    distance: heap.f32[at + 2],
    point: heap.vector(at + 3, dim),
    normal: heap.vector(at + 6, dim),
  };
}

/** Reads an fc_hits. @param {Core} core @param {number} at */
export function readHits(core, at) {
  const { u32 } = core.heap;
  const hits = [];
  for (let i = 0; i < u32[at]; i++) hits.push(readHit(core, (u32[at + 1] >>> 2) + HIT_WORDS * i));
  return hits;
}

/** @param {Core} core @param {Vector} origin @param {Vector} direction @param {RayOptions} [options] */
export function raycast(core, origin, direction, options) {
  const at = callWithRay(core, core.api.raycast, origin, direction, options);
  return core.heap.u32[at] === NONE ? null : readHit(core, at);
}

/** @param {Core} core @param {Vector} origin @param {Vector} direction @param {RayOptions} [options] */
export function raycastAll(core, origin, direction, options) {
  return readHits(core, callWithRay(core, core.api.raycast_all, origin, direction, options));
}

/**
 * @param {Core} core @param {number} shape @param {Pose | undefined} pose @param {Vector} translation
 * @param {Filter} [options]
 * @returns {CastHit | null}
 */
export function shapeCast(core, shape, pose, translation, options) {
  const filter = writeFilter(core, checkKeys('options', options, FILTER_KEYS));
  const [placement, result] = [core.scratch + INPUT_AT, core.scratch + RESULT_AT];
  writePlacement(core, placement, shape, pose);
  const way = writePoint(core, placement + PLACEMENT_BYTES, 'translation', translation);
  checkPlaced(core, core.api.shape_cast(core.world, placement, way, filter, result), placement);
  const { body, part, distance, point, normal } = readHit(core, result >> 2);
  return body === NONE ? null : { body, part, fraction: distance, point, normal };
}

/** Copies the fc_slots that a call left. @param {Core} core */
function readSlots(core) {
  const { u32 } = core.heap;
  const at = (core.scratch + RESULT_AT) >> 2;
  const slots = allocate(Uint32Array, u32[at]);
  const first = u32[at + 1] >>> 2;
  for (let i = 0; i < slots.length; i++) slots[i] = u32[first + i];
  return slots;
}

/** @param {Core} core @param {Vector} point @param {Filter} [options] */
export function overlapPoint(core, point, options) {
  const filter = writeFilter(core, checkKeys('options', options, FILTER_KEYS));
  const input = writePoint(core, core.scratch + INPUT_AT, 'point', point);
  core.check(core.api.overlap_point(core.world, input, filter, core.scratch + RESULT_AT));
  return readSlots(core);
}

/** @param {Core} core @param {Vector} min @param {Vector} max @param {Filter} [options] */
export function overlapBounds(core, min, max, options) {
  const filter = writeFilter(core, checkKeys('options', options, FILTER_KEYS));
  const low = writePoint(core, core.scratch + INPUT_AT, 'min', min);
  const high = writePoint(core, low + 12, 'max', max);
  for (let k = 0; k < core.dim; k++) {
    if (min[k] > max[k]) throw badArgument(`max[${k}]`, max[k], `at least min[${k}], which is ${min[k]}`);
  }
  core.check(core.api.overlap_bounds(core.world, low, high, filter, core.scratch + RESULT_AT));
  return readSlots(core);
}

/** @param {Core} core @param {number} shape @param {Pose} [pose] @param {Filter} [options] */
export function overlapShape(core, shape, pose, options) {
  const filter = writeFilter(core, checkKeys('options', options, FILTER_KEYS));
  const placement = core.scratch + INPUT_AT;
  writePlacement(core, placement, shape, pose);
  checkPlaced(core, core.api.overlap_shape(core.world, placement, filter, core.scratch + RESULT_AT), placement);
  return readSlots(core);
}
