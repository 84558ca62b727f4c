// The `out` option of the calls that fill flat arrays.

import { checkKeys } from './check.js';
import { allocate, badArgument } from './errors.js';

/** By tag and not by class, so that arrays from another realm pass. @param {unknown} list @param {string} type */
export const isTyped = (list, type) =>
  ArrayBuffer.isView(list) && /** @type {any} */ (list)[Symbol.toStringTag] === type;

/**
 * The object to put a result in: the caller's, or a new one.
 * @template {object} T
 * @param {Partial<T> | undefined} out @param {readonly string[]} keys
 * @returns {Partial<T>}
 */
export function reusedResult(out, keys) {
  if (out === undefined) return {};
  checkKeys('out', out, keys);
  if (!Object.isExtensible(out)) throw badArgument('out', out, 'an object that can be written');
  return out;
}

/**
 * An array to fill: the caller's, or a new one.
 * @template {Uint8Array | Int32Array | Uint32Array | Float32Array} T
 * @param {T | undefined} given @param {string} name @param {new (length: number) => T} Type @param {number} length
 * @returns {T}
 */
export function resultArray(given, name, Type, length) {
  const array = given ?? allocate(Type, length);
  if (isTyped(array, Type.name) && array.length >= length) return array;
  throw badArgument(name, array, `a ${Type.name} of at least ${length} numbers`);
}
