// Rays, shape casts and overlaps.

import { BITS, COORDINATE, checkBoolean, checkKeys, checkList, checkNumber, checkVector } from './check.js';
import { allocate, badArgument } from './errors.js';
import { FC_IGNORE_LIST, FC_NONE, fc_filter, fc_hit, fc_hits, fc_placement, fc_ray, fc_slots } from './layout.js';
import { checkPlaced, writePlacement } from './pairs.js';

/** @import { AnyDimension, Vector, VectorLike } from './vectors.js' */

/**
 * Which bodies a query sees.
 * @typedef {object} Filter
 * @property {number} [mask] only those whose layer has one of these bits
 * @property {number | ArrayLike<number>} [ignore] a slot to leave out, or a list of them; -1 for none
 * @property {boolean} [sensors] sensors too
 */

/** @typedef {Filter & { maxDistance?: number }} RayOptions */

/** @typedef {RayOptions & { everyPart?: boolean }} RayAllOptions */

/**
 * @template [D=AnyDimension]
 * @typedef {object} RayHit
 * @property {number} body
 * @property {number} part the triangle, child, segment or tile; 0 for a convex shape
 * @property {number} distance
 * @property {Vector<D>} point
 * @property {Vector<D>} normal unit, out of the body
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} CastHit
 * @property {number} body
 * @property {number} part
 * @property {number} fraction of the translation
 * @property {Vector<D>} point on the body
 * @property {Vector<D>} normal unit, out of the body
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} NearestHit
 * @property {number} body
 * @property {number} part
 * @property {number} distance to its surface; 0 inside a solid
 * @property {Vector<D>} point the closest of the body
 */

/**
 * @typedef {import('./context.js').Context} Context
 * @typedef {import('./pairs.js').Pose} Pose
 */

/** Where a query's C structs stand in the scratch block, in bytes. */
export const FILTER_AT = 0;
export const RESULT_AT = 128;
export const INPUT_AT = 384;

export const FILTER_KEYS = ['mask', 'ignore', 'sensors'];
export const RAY_KEYS = ['maxDistance', ...FILTER_KEYS];
const RAY_ALL_KEYS = [...RAY_KEYS, 'everyPart'];

/** @typedef {import('./check.js').Rule} Rule */

/** @type {Rule} */
const SLOT = { test: (x) => Number.isInteger(x) && x >= -1 && x < FC_NONE, wanted: 'a slot, or -1 for none' };

/** @type {Rule} */
const IGNORED = { test: SLOT.test, wanted: 'a slot, a list of slots, or -1 for none' };

/** @type {Rule} */
export const DISTANCE = { test: (x) => x >= 0, wanted: 'a number from 0 to Infinity' };

/** Of a direction, which is scaled before it is stored. @type {Rule} */
export const COMPONENT = { test: Number.isFinite, wanted: 'a finite number' };

/**
 * What an fc_filter's `ignore` must be. A list is handed to the C world, with no garbage.
 * @param {Context} context @param {number | ArrayLike<number>} ignore
 */
function writeIgnored(context, ignore) {
  if (typeof ignore !== 'object' || ignore === null) {
    return checkNumber('ignore', ignore, IGNORED) === FC_IGNORE_LIST ? -1 : ignore;
  }
  const { api, heap } = context;
  const { length } = checkList('ignore', ignore);
  const address = heap.alloc(4 * length + 4);
  try {
    for (let i = 0; i < length; i++) {
      const slot = ignore[i];
      if (typeof slot !== 'number' || !SLOT.test(slot)) checkNumber(`ignore[${i}]`, slot, SLOT);
      heap.u32[(address >>> 2) + i] = slot;
    }
    context.check(api.set_ignore_list(context.world, address, length));
  } finally {
    api.free(address);
  }
  return FC_IGNORE_LIST | 0;
}

/**
 * Writes an fc_filter, and returns its address.
 * @param {Context} context @param {Filter} filter
 */
export function writeFilter(context, { mask = FC_NONE, ignore = -1, sensors = false }) {
  const ignored = writeIgnored(context, ignore);
  const { u32 } = context.heap.refresh();
  const at = (context.scratch + FILTER_AT) >> 2;
  u32[at + fc_filter.mask] = checkNumber('mask', mask, BITS);
  u32[at + fc_filter.ignore] = ignored;
  u32[at + fc_filter.sensors] = checkBoolean('sensors', sensors) ? 1 : 0;
  return context.scratch + FILTER_AT;
}

/** @param {Context} context @param {number} address @param {string} name @param {VectorLike} point */
export function writePoint(context, address, name, point) {
  const { f32 } = context.heap;
  const values = checkVector(name, point, context.dim, COORDINATE);
  for (let k = 0; k < context.dim; k++) f32[(address >> 2) + k] = values[k];
  return address;
}

/**
 * Stores the vector at `from` in a list of finite numbers. One too long or too short for float32 is scaled first.
 * @param {Float32Array} f32 @param {number} at @param {ArrayLike<number>} list @param {number} from @param {number} dim
 */
export function storeDirection(f32, at, list, from, dim) {
  let longest = 0;
  for (let k = 0; k < dim; k++) longest = Math.max(longest, Math.abs(list[from + k]));
  const unit = longest > 1e30 || (longest > 0 && longest < 1e-25) ? longest : 1;
  for (let k = 0; k < dim; k++) f32[at + k] = list[from + k] / unit;
  return longest > 0;
}

export const NOT_ZERO = 'a direction: a vector that is not zero';

/** @param {Context} context @param {number} address @param {string} name @param {VectorLike} direction */
export function writeDirection(context, address, name, direction) {
  const values = checkVector(name, direction, context.dim, COMPONENT);
  if (!storeDirection(context.heap.f32, address >> 2, values, 0, context.dim))
    throw badArgument(name, values, NOT_ZERO);
}

/**
 * Calls a C function of an fc_ray, and returns the index of its result's first word.
 * @param {Context} context
 * @param {(world: number, ray: number, filter: number, result: number) => number} call
 * @param {VectorLike} origin @param {VectorLike} direction @param {RayOptions} given
 */
function callWithRay(context, call, origin, direction, given) {
  const { maxDistance = Infinity } = given;
  const filter = writeFilter(context, given);
  const ray = context.scratch + INPUT_AT;
  writePoint(context, ray + 4 * fc_ray.origin, 'origin', origin);
  writeDirection(context, ray + 4 * fc_ray.direction, 'direction', direction);
  context.heap.f32[(ray >> 2) + fc_ray.max_distance] = checkNumber('maxDistance', maxDistance, DISTANCE);
  context.check(call(context.world, ray, filter, context.scratch + RESULT_AT));
  return (context.scratch + RESULT_AT) >> 2;
}

/** @param {Context} context @param {number} at @returns {RayHit} */
export function readHit({ heap, dim }, at) {
  return {
    body: heap.u32[at + fc_hit.body],
    part: heap.u32[at + fc_hit.part],
    distance: heap.f32[at + fc_hit.distance],
    point: heap.vector(at + fc_hit.point, dim),
    normal: heap.vector(at + fc_hit.normal, dim),
  };
}

/** Reads an fc_hits. @param {Context} context @param {number} at */
function readHits(context, at) {
  const { u32 } = context.heap;
  const hits = [];
  const first = u32[at + fc_hits.hits] >>> 2;
  for (let i = 0; i < u32[at + fc_hits.count]; i++) hits.push(readHit(context, first + fc_hit.WORDS * i));
  return hits;
}

/** @param {Context} context @param {VectorLike} origin @param {VectorLike} direction @param {RayOptions} [options] */
export function raycast(context, origin, direction, options) {
  const at = callWithRay(context, context.api.raycast, origin, direction, checkKeys('options', options, RAY_KEYS));
  return context.heap.u32[at + fc_hit.body] === FC_NONE ? null : readHit(context, at);
}

/** @param {Context} context @param {VectorLike} origin @param {VectorLike} direction @param {RayAllOptions} [options] */
export function raycastAll(context, origin, direction, options) {
  const given = checkKeys('options', options, RAY_ALL_KEYS);
  const { everyPart = false } = given;
  const call = checkBoolean('everyPart', everyPart) ? context.api.raycast_parts : context.api.raycast_all;
  return readHits(context, callWithRay(context, call, origin, direction, given));
}

/**
 * Calls a C function of a placed shape and its translation, and returns the index of its result's first word.
 * @param {Context} context
 * @param {(world: number, shape: number, translation: number, filter: number, result: number) => number} call
 * @param {number} shape @param {Pose | undefined} pose @param {VectorLike} translation @param {Filter} [options]
 */
function callWithCast(context, call, shape, pose, translation, options) {
  const filter = writeFilter(context, checkKeys('options', options, FILTER_KEYS));
  const [placement, result] = [context.scratch + INPUT_AT, context.scratch + RESULT_AT];
  writePlacement(context, placement, shape, pose);
  const way = writePoint(context, placement + fc_placement.BYTES, 'translation', translation);
  checkPlaced(context, call(context.world, placement, way, filter, result), placement);
  return result >> 2;
}

/** @param {RayHit} hit @returns {CastHit} */
const asCastHit = ({ body, part, distance, point, normal }) => ({ body, part, fraction: distance, point, normal });

/**
 * @param {Context} context @param {number} shape @param {Pose | undefined} pose @param {VectorLike} translation
 * @param {Filter} [options]
 */
export function shapeCast(context, shape, pose, translation, options) {
  const hit = readHit(context, callWithCast(context, context.api.shape_cast, shape, pose, translation, options));
  return hit.body === FC_NONE ? null : asCastHit(hit);
}

/**
 * @param {Context} context @param {number} shape @param {Pose | undefined} pose @param {VectorLike} translation
 * @param {Filter} [options]
 */
export function shapeCastAll(context, shape, pose, translation, options) {
  const at = callWithCast(context, context.api.shape_cast_all, shape, pose, translation, options);
  return readHits(context, at).map(asCastHit);
}

/**
 * @param {Context} context @param {VectorLike} from @param {RayOptions} [options]
 * @returns {NearestHit | null}
 */
export function nearest(context, from, options) {
  const given = checkKeys('options', options, RAY_KEYS);
  const { maxDistance = Infinity } = given;
  const limit = checkNumber('maxDistance', maxDistance, DISTANCE);
  const filter = writeFilter(context, given);
  const input = writePoint(context, context.scratch + INPUT_AT, 'point', from);
  const result = context.scratch + RESULT_AT;
  context.check(context.api.nearest(context.world, input, limit, filter, result));
  const { body, part, distance, point } = readHit(context, result >> 2);
  return body === FC_NONE ? null : { body, part, distance, point };
}

/** Copies the fc_slots that a call left. @param {Context} context */
function readSlots(context) {
  const { u32 } = context.heap;
  const at = (context.scratch + RESULT_AT) >> 2;
  const slots = allocate(Uint32Array, u32[at + fc_slots.count]);
  const first = u32[at + fc_slots.slots] >>> 2;
  for (let i = 0; i < slots.length; i++) slots[i] = u32[first + i];
  return slots;
}

/** @param {Context} context @param {VectorLike} point @param {Filter} [options] */
export function overlapPoint(context, point, options) {
  const filter = writeFilter(context, checkKeys('options', options, FILTER_KEYS));
  const input = writePoint(context, context.scratch + INPUT_AT, 'point', point);
  context.check(context.api.overlap_point(context.world, input, filter, context.scratch + RESULT_AT));
  return readSlots(context);
}

/** @param {Context} context @param {VectorLike} min @param {VectorLike} max @param {Filter} [options] */
export function overlapBounds(context, min, max, options) {
  const filter = writeFilter(context, checkKeys('options', options, FILTER_KEYS));
  const least = checkVector('min', min, context.dim, COORDINATE);
  const most = checkVector('max', max, context.dim, COORDINATE);
  const low = context.scratch + INPUT_AT;
  const high = low + 4 * context.dim;
  for (let k = 0; k < context.dim; k++) {
    if (least[k] > most[k]) throw badArgument(`max[${k}]`, most[k], `at least min[${k}], which is ${least[k]}`);
    context.heap.f32[(low >> 2) + k] = least[k];
    context.heap.f32[(high >> 2) + k] = most[k];
  }
  context.check(context.api.overlap_bounds(context.world, low, high, filter, context.scratch + RESULT_AT));
  return readSlots(context);
}

/** @param {Context} context @param {number} shape @param {Pose} [pose] @param {Filter} [options] */
export function overlapShape(context, shape, pose, options) {
  const filter = writeFilter(context, checkKeys('options', options, FILTER_KEYS));
  const placement = context.scratch + INPUT_AT;
  writePlacement(context, placement, shape, pose);
  checkPlaced(
    context,
    context.api.overlap_shape(context.world, placement, filter, context.scratch + RESULT_AT),
    placement,
  );
  return readSlots(context);
}
