// Many rays in one call, in flat arrays.

import { COORDINATE, checkKeys, checkList, checkNumber } from './check.js';
import { badArgument } from './errors.js';
import { FC_INVALID_ARGUMENT, fc_ray_batch } from './layout.js';
import { COMPONENT, DISTANCE, INPUT_AT, NOT_ZERO, RAY_KEYS, storeDirection, writeFilter } from './queries.js';
import { isTyped, resultArray, reusedResult } from './reuse.js';

/**
 * Each ray's nearest hit.
 * @typedef {object} RayHits
 * @property {number} count of rays
 * @property {Int32Array} body -1 for a miss
 * @property {Uint32Array} part
 * @property {Float32Array} distance Infinity for a miss
 * @property {Float32Array} normal 3 numbers a ray (2D: 2); zero for a miss
 */

/**
 * @typedef {import('./queries.js').RayOptions & { out?: Partial<RayHits> }} RayBatchOptions
 * @typedef {import('./context.js').Context} Context
 */

const KEYS = [...RAY_KEYS, 'out'];

const RESULTS = /** @type {const} */ ([
  ['body', Int32Array],
  ['part', Uint32Array],
  ['distance', Float32Array],
  ['normal', Float32Array],
]);
const OUT_KEYS = ['count', ...RESULTS.map(([name]) => name)];

/**
 * The arrays to fill: the caller's, and new ones where there are none.
 * @param {Partial<RayHits> | undefined} out @param {number} count @param {number} dim
 */
function resultArrays(out, count, dim) {
  const given = reusedResult(out, OUT_KEYS);
  return RESULTS.map(([name, Type]) =>
    resultArray(given[name], `out.${name}`, /** @type {any} */ (Type), name === 'normal' ? dim * count : count),
  );
}

/**
 * Throws for a ray that is not valid.
 * @param {ArrayLike<number>} origins @param {ArrayLike<number>} directions @param {number} first @param {number} dim
 */
function checkRay(origins, directions, first, dim) {
  let isZero = true;
  for (let i = first; i < first + dim; i++) {
    const [origin, direction] = [origins[i], directions[i]];
    if (typeof origin !== 'number' || !COORDINATE.test(origin)) checkNumber(`origins[${i}]`, origin, COORDINATE);
    if (!COMPONENT.test(direction)) checkNumber(`directions[${i}]`, direction, COMPONENT);
    isZero &&= direction === 0;
  }
  if (isZero) throw badArgument(`directions[${first}..${first + dim - 1}]`, Array(dim).fill(0), NOT_ZERO);
}

/**
 * Float32Arrays are copied whole, and C checks them.
 * @param {Context} context @param {number} at @param {ArrayLike<number>} origins @param {ArrayLike<number>} directions
 */
function writeRays({ heap: { f32 }, dim }, at, origins, directions) {
  const { length } = origins;
  if (isTyped(origins, 'Float32Array') && isTyped(directions, 'Float32Array')) {
    f32.set(directions, at + length);
  } else {
    for (let i = 0; i < length; i += dim) {
      checkRay(origins, directions, i, dim);
      storeDirection(f32, at + length + i, directions, i, dim);
    }
  }
  f32.set(origins, at);
}

/**
 * @param {Context} context @param {ArrayLike<number>} origins @param {ArrayLike<number>} directions
 * @param {RayBatchOptions} [options]
 * @returns {RayHits}
 */
export function raycastMany(context, origins, directions, options) {
  const { dim, heap } = context;
  const given = checkKeys('options', options, KEYS);
  const { maxDistance = Infinity, out } = given;
  checkNumber('maxDistance', maxDistance, DISTANCE);
  const { length } = checkList('origins', origins);
  if (length % dim !== 0) throw badArgument('origins.length', length, `a multiple of ${dim}`);
  if (checkList('directions', directions).length !== length) {
    throw badArgument('directions.length', directions.length, `that of origins, ${length}`);
  }
  const count = length / dim;
  const filter = writeFilter(context, given);
  const arrays = resultArrays(out, count, dim);

  if (count > 0) {
    heap.borrow(12 * (length + count), (address) => {
      writeRays(context, address >>> 2, origins, directions);
      const starts = [0, 1, 2, 3].map((i) => address + 8 * length + 4 * count * i);
      const [body, part, distance, normal] = starts;
      const rays = { count, origins: address, directions: address + 4 * length, max_distance: maxDistance };
      const batch = heap.write(context.scratch + INPUT_AT, fc_ray_batch, { ...rays, body, part, distance, normal });
      const status = context.api.raycast_many(context.world, batch, filter);
      if (status === FC_INVALID_ARGUMENT) checkRay(origins, directions, dim * context.lastError().element, dim);
      context.check(status);
      const buffer = /** @type {ArrayBuffer} */ (heap.u8.buffer);
      RESULTS.forEach(([name, Type], i) => {
        arrays[i].set(new Type(buffer, starts[i], name === 'normal' ? length : count));
      });
    });
  }
  const [body, part, distance, normal] = arrays;
  return /** @type {RayHits} */ (Object.assign(out ?? {}, { count, body, part, distance, normal }));
}
