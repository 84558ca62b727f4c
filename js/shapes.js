// Creating and destroying shapes.

import {
  COORDINATE,
  checkChoice,
  checkKeys,
  checkList,
  checkNumber,
  checkNumbers,
  checkShapeId,
  checkVector,
  POSITIVE,
  whole,
} from './check.js';
import { badArgument, FlatcollideError, unknownShape } from './errors.js';
import { FC_COLUMN_SHAPE, FC_NONE, FC_SHAPE_IN_USE, FC_UNKNOWN_SHAPE, fc_bodies, fc_shape_def } from './layout.js';

/** @import { AnyDimension, VectorLike } from './vectors.js' */

/**
 * Round shapes stand along local Y. A cone's apex is at `+halfHeight`; a capsule's `halfHeight` is that of its inner
 * segment. A hull's `points` are flat and in any order.
 * @template [D=AnyDimension]
 * @typedef {{ type: 'box', halfExtents: VectorLike<D> }
 *   | { type: 'capsule', radius: number, halfHeight: number }
 *   | { type: 'hull', points: ArrayLike<number>, maxVertices?: number }} SharedConvex
 */

/**
 * @template D
 * @typedef {SharedConvex<D> | { type: 'sphere', radius: number }
 *   | { type: 'cylinder' | 'cone', radius: number, halfHeight: number }} Convex3D
 */

/** @template D @typedef {SharedConvex<D> | { type: 'circle', radius: number }} Convex2D */

/**
 * How to make a type of shape that is not convex.
 * @typedef {{ keys: string[], create: (context: Context, fields: Record<string, unknown>) => number }} Maker
 */

/** @typedef {import('./context.js').Context} Context */

/** The convex types, in the order of the C API's fc_shape_type. */
const CONVEX_TYPES = {
  2: ['circle', 'capsule', 'box', 'hull'],
  3: ['sphere', 'capsule', 'box', 'hull', 'cylinder', 'cone'],
};

const ROUND = ['type', 'radius', 'halfHeight'];
const KEYS = [['type', 'radius'], ROUND, ['type', 'halfExtents'], ['type', 'points', 'maxVertices'], ROUND, ROUND];

/** @param {Context} context @param {number} type @param {Record<string, unknown>} fields */
function createConvex(context, type, fields) {
  const { dim, heap, scratch } = context;
  const keys = KEYS[type];
  const size = (/** @type {string} */ key) => (keys.includes(key) ? checkNumber(key, fields[key], POSITIVE) : 0);
  const def = {
    type,
    radius: size('radius'),
    half_height: size('halfHeight'),
    half_extents: keys.includes('halfExtents') ? checkVector('halfExtents', fields.halfExtents, dim, POSITIVE) : 0,
  };
  const create = (hull = {}) => {
    const id = scratch + fc_shape_def.BYTES;
    context.check(context.api.create_shape(context.world, heap.write(scratch, fc_shape_def, { ...def, ...hull }), id));
    return heap.u32[id >> 2];
  };
  if (!keys.includes('points')) return create();

  const points = checkList('points', fields.points);
  if (points.length === 0 || points.length % dim !== 0) {
    throw badArgument('points', points, `a flat array of one or more points, ${dim} numbers each`);
  }
  checkNumbers('points', points, points.length, COORDINATE);
  const most = fields.maxVertices === undefined ? 0 : checkNumber('maxVertices', fields.maxVertices, whole(1, FC_NONE));
  return heap.borrow(4 * points.length, (address) => {
    heap.f32.set(points, address >> 2);
    return create({ points: address, point_count: points.length / dim, max_vertices: most });
  });
}

/**
 * @param {Context} context
 * @param {{ type: string }} description
 * @param {Record<string, Maker>} makers the entry point's other types than the convex ones
 * @param {string[]} [otherKeys] those that the caller deals with
 */
export function createShape(context, description, makers, otherKeys = []) {
  if (typeof description !== 'object' || description === null) {
    throw badArgument('description', description, "an object such as { type: 'box', halfExtents }");
  }
  const types = [...CONVEX_TYPES[context.dim], ...Object.keys(makers)];
  const type = checkChoice('type', description.type, types);
  const maker = makers[types[type]];
  const fields = checkKeys(`A ${types[type]}`, description, [...(maker ? maker.keys : KEYS[type]), ...otherKeys]);
  return maker ? maker.create(context, fields) : createConvex(context, type, fields);
}

/** @param {number} id @param {number} body */
function inUse(id, body) {
  const cure =
    body === FC_NONE ? 'a compound: destroy that first' : `body ${body}: remove it, or give it another shape`;
  return new FlatcollideError('SHAPE_IN_USE', `Shape ${id} is in use by ${cure}.`, body === FC_NONE ? undefined : body);
}

/**
 * Tells the C world of bodies that were given another shape than `id` since it last saw the columns.
 * @param {Context} context @param {number} id @param {Uint32Array} shapes
 */
function loadSwaps(context, id, shapes) {
  const { api, heap, scratch, slots, world } = context;
  api.read_bodies(world, scratch);
  const loaded = heap.refresh().u32[(scratch >> 2) + fc_bodies.shape] >> 2;
  const row = scratch + fc_bodies.BYTES;
  heap.write(scratch, fc_bodies, { shape: row });
  for (let slot = 0; slot < slots.end; slot++) {
    if (heap.u32[loaded + slot] !== id || !slots.has(slot)) continue;
    heap.u32[row >> 2] = shapes[slot];
    context.check(api.write_bodies(world, slot, 1, scratch));
  }
}

/** @param {Context} context @param {number} id */
export function destroyShape(context, id) {
  checkShapeId('id', id);
  const shapes = /** @type {Uint32Array} */ (context.store.arrays[FC_COLUMN_SHAPE]);
  // The C world knows which shapes are in use, but not what the caller has written since it last saw the columns.
  const mayBeSwapped = context.store.isShapeExposed && shapes.length > 0; // it has none once transferred away
  if (mayBeSwapped) {
    const column = shapes.subarray(0, context.slots.end);
    for (let slot = column.indexOf(id); slot >= 0; slot = column.indexOf(id, slot + 1)) {
      if (context.slots.has(slot)) throw inUse(id, slot);
    }
  }
  let status = context.api.destroy_shape(context.world, id);
  if (status === FC_SHAPE_IN_USE && mayBeSwapped && context.lastError().body !== FC_NONE) {
    loadSwaps(context, id, shapes);
    status = context.api.destroy_shape(context.world, id);
  }
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape('id', id);
  if (status === FC_SHAPE_IN_USE) throw inUse(id, context.lastError().body);
  context.check(status);
}
