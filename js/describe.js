// What the makers of shapes with parts share: handing a description to C, and taking the new id.

import { COORDINATE } from './check.js';
import { badArgument, FlatcollideError } from './errors.js';
import { FC_INVALID_ARGUMENT, FC_LIMIT_EXCEEDED } from './layout.js';

/** @import { Context } from './context.js' */

/** The new id goes at the start of the scratch block, and the description after it. @param {Context} context */
export const idAddress = (context) => context.scratch;

/**
 * Writes a description, and returns its address.
 * @template {string} Field
 * @param {Context} context
 * @param {import('./layout.js').Struct<Field>} struct
 * @param {Partial<Record<Field, number | ArrayLike<number>>>} values
 */
export const describe = (context, struct, values) => context.heap.write(idAddress(context) + 4, struct, values);

/**
 * The new shape's id, or the error for a status. All that C can still refuse is the shape as a whole.
 * @param {Context} context @param {number} status @param {string} name @param {unknown} value @param {string} wanted
 */
export function created(context, status, name, value, wanted) {
  if (status === FC_INVALID_ARGUMENT) throw badArgument(name, value, wanted);
  if (status === FC_LIMIT_EXCEEDED) {
    throw new FlatcollideError('LIMIT_EXCEEDED', `${name} is too long: a shape has at most 2^27 parts, so split it.`);
  }
  context.check(status);
  return context.heap.u32[idAddress(context) >> 2];
}

/**
 * Copies `count` runs of `width` coordinates to the heap, packed. They start `stride` apart, from `offset`.
 * @param {Context} context @param {number} address @param {string} name @param {ArrayLike<number>} list
 */
export function copyCoordinates(context, address, name, list, count = list.length, width = 1, stride = 1, offset = 0) {
  const { f32 } = context.heap;
  for (let run = 0, to = address >> 2; run < count; run++) {
    for (let from = offset + run * stride, end = from + width; from < end; from++) {
      const x = list[from];
      if (typeof x !== 'number' || !COORDINATE.test(x)) throw badArgument(`${name}[${from}]`, x, COORDINATE.wanted);
      f32[to++] = x;
    }
  }
}
