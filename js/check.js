// Checks of arguments. Each returns the value, or throws an error that names it.

import { badArgument, FlatcollideError, show, unknownShape } from './errors.js';

export const MAX_COORDINATE = 1e15;

/**
 * What a number must be. Floats are judged as they will be stored, in float32.
 * @typedef {object} Rule
 * @property {(x: number) => boolean} test
 * @property {string} wanted
 * @property {typeof Float32Array | typeof Uint32Array} [rangeIn] in an array of this type, all numbers pass if the
 *   least and the greatest do
 */

/** @type {Rule} */
export const FINITE = {
  test: (x) => Number.isFinite(Math.fround(x)),
  wanted: 'a finite number',
  rangeIn: Float32Array,
};

/** @type {Rule} */
export const COORDINATE = {
  test: (x) => Math.abs(x) <= MAX_COORDINATE,
  wanted: 'a finite number, from -1e15 to 1e15',
  rangeIn: Float32Array,
};

/** @type {Rule} */
export const POSITIVE = {
  test: (x) => Math.fround(x) > 0 && x <= MAX_COORDINATE,
  wanted: 'a finite number above 0, up to 1e15',
  rangeIn: Float32Array,
};

/** @type {Rule} */
export const NOT_NEGATIVE = {
  test: (x) => x >= 0 && x <= MAX_COORDINATE,
  wanted: 'a finite number from 0 to 1e15',
  rangeIn: Float32Array,
};

/** Negative too, since `1 << 31` and `~0` are. @type {Rule} */
export const BITS = {
  test: (x) => x === x >>> 0 || x === (x | 0),
  wanted: 'a whole number of 32 bits',
  rangeIn: Uint32Array,
};

/** @param {number} least @param {number} most @returns {Rule} */
export const whole = (least, most) => ({
  test: (x) => Number.isInteger(x) && x >= least && x <= most,
  wanted: `a whole number from ${least} to ${most}`,
  rangeIn: Uint32Array,
});

const LENGTH = whole(0, 2 ** 32 - 1);

/** @param {string} name @param {unknown} value @param {Rule} rule */
export function checkNumber(name, value, rule) {
  if (typeof value !== 'number' || !rule.test(value)) throw badArgument(name, value, rule.wanted);
  return value;
}

/** @param {string} name @param {unknown} value */
export function checkBoolean(name, value) {
  if (typeof value !== 'boolean') throw badArgument(name, value, 'true or false');
  return value;
}

/**
 * An array-like of any length; its items are not looked at.
 * @param {string} name @param {unknown} value
 */
export function checkList(name, value) {
  const list = /** @type {ArrayLike<number>} */ (value);
  if (typeof value !== 'object' || value === null || !LENGTH.test(list.length)) {
    throw badArgument(name, value, 'an array or a typed array');
  }
  return list;
}

/** Shorter arrays are quicker to check number by number. */
const LONG_ARRAY = 64;

/** Passes a long typed array by its least and greatest numbers alone. @param {ArrayLike<number>} list @param {Rule} rule */
function isWithin(list, rule) {
  if (list.length < LONG_ARRAY || !rule.rangeIn || !(list instanceof rule.rangeIn)) return false;
  let least = list[0];
  let greatest = least;
  for (let i = 1; i < list.length; i++) {
    const x = list[i];
    if (x < least) least = x;
    else if (x > greatest) greatest = x;
    else if (Number.isNaN(x)) return false;
  }
  return rule.test(least) && rule.test(greatest);
}

/**
 * An array-like of exactly `length` numbers.
 * @param {string} name @param {unknown} value @param {number} length @param {Rule} rule
 */
export function checkNumbers(name, value, length, rule) {
  const list = /** @type {ArrayLike<number>} */ (value);
  if (typeof value !== 'object' || value === null || list.length !== length) {
    throw badArgument(name, value, `an array of ${length} numbers`);
  }
  if (isWithin(list, rule)) return list;
  for (let i = 0; i < length; i++) {
    const x = list[i];
    if (typeof x !== 'number' || !rule.test(x)) throw badArgument(`${name}[${i}]`, x, rule.wanted);
  }
  return list;
}

/**
 * One vector or quaternion, given as an array-like or as an object with `x`, `y`, `z` and `w`.
 * @param {string} name @param {unknown} value @param {number} length @param {Rule} rule
 * @returns {ArrayLike<number>}
 */
export function checkVector(name, value, length, rule) {
  const named = /** @type {Record<string, unknown>} */ (value);
  if (typeof value !== 'object' || value === null || named[0] !== undefined || named.x === undefined) {
    if (named?.length === length) return checkNumbers(name, value, length, rule);
    throw badArgument(name, value, `an array of ${length} numbers, or { ${[...'xyzw'.slice(0, length)].join(', ')} }`);
  }
  const x = checkComponent(name, 'x', named.x, rule);
  const y = checkComponent(name, 'y', named.y, rule);
  if (length === 2) return [x, y];
  const z = checkComponent(name, 'z', named.z, rule);
  return length === 3 ? [x, y, z] : [x, y, z, checkComponent(name, 'w', named.w, rule)];
}

/** @param {string} name @param {string} key @param {unknown} value @param {Rule} rule */
function checkComponent(name, key, value, rule) {
  if (typeof value !== 'number' || !rule.test(value)) throw badArgument(`${name}.${key}`, value, rule.wanted);
  return value;
}

/**
 * A rotation as the C structs hold it: a quaternion, or in 2D an angle alone.
 * @param {string} name @param {unknown} value @param {number} dim
 */
export function checkRotation(name, value, dim) {
  return dim === 2 ? [checkNumber(name, value, FINITE)] : checkQuaternions(name, checkVector(name, value, 4, FINITE));
}

/**
 * Quaternions, already known to be finite, none of which may be zero.
 * @param {string} name @param {ArrayLike<number>} list
 */
export function checkQuaternions(name, list) {
  const { fround } = Math;
  for (let i = 0; i < list.length; i += 4) {
    if (fround(list[i]) || fround(list[i + 1]) || fround(list[i + 2]) || fround(list[i + 3])) continue;
    const label = list.length > 4 ? `${name}[${i}..${i + 3}]` : name;
    throw badArgument(label, [0, 0, 0, 0], 'a quaternion that is not zero, such as [0, 0, 0, 1]');
  }
  return list;
}

/** A number that can be a shape's id; the C world knows whether it is. @param {string} name @param {unknown} id */
export function checkShapeId(name, id) {
  if (typeof id !== 'number' || id !== id >>> 0 || id === 0) throw unknownShape(name, id);
  return id;
}

const NO_OPTIONS = Object.freeze({});

/**
 * An object with no other keys than `keys`. Undefined counts as an empty one.
 * @template {object} T
 * @param {string} name @param {T | undefined} value @param {readonly string[]} keys
 * @returns {Partial<T>}
 */
export function checkKeys(name, value, keys) {
  if (value === undefined) return NO_OPTIONS;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw badArgument(name, value, 'an object');
  for (const key in value) {
    if (keys.includes(key)) continue;
    throw new FlatcollideError('INVALID_ARGUMENT', `${name} has an unknown key ${show(key)}: use ${keys.join(', ')}.`);
  }
  return value;
}

/**
 * The index of `value` among `choices`.
 * @param {string} name @param {unknown} value @param {readonly string[]} choices
 */
export function checkChoice(name, value, choices) {
  const index = choices.indexOf(/** @type {string} */ (value));
  if (index < 0) throw badArgument(name, value, `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`);
  return index;
}
