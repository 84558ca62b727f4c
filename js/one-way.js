// Shapes that are solid from one side only.

import { writeDirection } from './queries.js';
import { createShape } from './shapes.js';

/** @import { VectorLike } from './vectors.js' */

/**
 * @template D
 * @typedef {object} OneWay
 * @property {VectorLike<D>} [oneWay] a local direction: the shape is solid only to what comes from that side
 */

/**
 * As createShape, for a description that may have `oneWay`.
 * @param {import('./context.js').Context} context
 * @param {{ type: string, oneWay?: VectorLike }} description
 * @param {Record<string, import('./shapes.js').Maker>} makers
 */
export function createSidedShape(context, description, makers) {
  const oneWay = description?.oneWay;
  if (oneWay === undefined) return createShape(context, description, makers, ['oneWay']);
  // It is read once, and checked before there is a shape to take back.
  context.heap.refresh();
  writeDirection(context, context.scratch, 'oneWay', oneWay);
  const direction = context.heap.vector(context.scratch >> 2, context.dim);
  const id = createShape(context, description, makers, ['oneWay']);
  context.heap.refresh().f32.set(direction, context.scratch >> 2);
  context.check(context.api.set_one_way(context.world, id, context.scratch));
  return id;
}
