// Creating and destroying shapes.

import {
  COORDINATE,
  checkChoice,
  checkKeys,
  checkList,
  checkNumber,
  checkNumbers,
  checkShapeId,
  POSITIVE,
  whole,
} from './check.js';
import { NONE, Status } from './core.js';
import { badArgument, FlatcollideError, unknownShape } from './errors.js';
import { LEVEL_SHAPES } from './level-shapes.js';

/**
 * Round shapes stand along local Y. A cone's apex is at `+halfHeight`; a capsule's `halfHeight` is that of its inner
 * segment. A hull's `points` are flat and in any order.
 * @typedef {{ type: 'box', halfExtents: ArrayLike<number> }
 *   | { type: 'capsule', radius: number, halfHeight: number }
 *   | { type: 'hull', points: ArrayLike<number>, maxVertices?: number }
 *   | import('./level-shapes.js').Compound} SharedShape
 * @typedef {SharedShape
 *   | { type: 'sphere', radius: number }
 *   | { type: 'cylinder' | 'cone', radius: number, halfHeight: number }
 *   | import('./level-shapes.js').Mesh
 *   | import('./level-shapes.js').Heightfield} Shape3D
 * @typedef {SharedShape
 *   | { type: 'circle', radius: number }
 *   | import('./level-shapes.js').Chain
 *   | import('./level-shapes.js').Tilemap} Shape2D
 */

/** @typedef {import('./core.js').Core} Core */

/** The convex types, in the order of the C API's fc_shape_type. */
const CONVEX_TYPES = {
  2: ['circle', 'capsule', 'box', 'hull'],
  3: ['sphere', 'capsule', 'box', 'hull', 'cylinder', 'cone'],
};

const ROUND = ['type', 'radius', 'halfHeight'];
const KEYS = [['type', 'radius'], ROUND, ['type', 'halfExtents'], ['type', 'points', 'maxVertices'], ROUND, ROUND];

/** The words of fc_shape_def, and after them the new id. */
const Def = { type: 0, radius: 1, halfHeight: 2, halfExtents: 3, points: 6, pointCount: 7, maxVertices: 8, id: 9 };

/** @param {Core} core @param {number} type @param {Record<string, unknown>} fields */
function createConvex(core, type, fields) {
  const { dim, heap, scratch } = core;
  const at = scratch >> 2;
  const keys = KEYS[type];
  heap.refresh().u32.fill(0, at, at + Def.id);
  heap.u32[at + Def.type] = type;
  for (const key of /** @type {const} */ (['radius', 'halfHeight'])) {
    if (keys.includes(key)) heap.f32[at + Def[key]] = checkNumber(key, fields[key], POSITIVE);
  }
  if (keys.includes('halfExtents')) {
    heap.f32.set(checkNumbers('halfExtents', fields.halfExtents, dim, POSITIVE), at + Def.halfExtents);
  }
  const create = () => {
    core.check(core.api.create_shape(core.world, scratch, scratch + 4 * Def.id));
    return heap.u32[at + Def.id];
  };
  if (!keys.includes('points')) return create();

  const points = checkList('points', fields.points);
  if (points.length === 0 || points.length % dim !== 0) {
    throw badArgument('points', points, `a flat array of one or more points, ${dim} numbers each`);
  }
  checkNumbers('points', points, points.length, COORDINATE);
  const most = fields.maxVertices === undefined ? 0 : checkNumber('maxVertices', fields.maxVertices, whole(1, NONE));
  return heap.borrow(4 * points.length, (address) => {
    heap.f32.set(points, address >> 2);
    heap.u32.set([address, points.length / dim, most], at + Def.points);
    return create();
  });
}

/** @param {Core} core @param {Shape2D | Shape3D} description */
export function createShape(core, description) {
  if (typeof description !== 'object' || description === null) {
    throw badArgument('description', description, "an object such as { type: 'box', halfExtents }");
  }
  const makers = LEVEL_SHAPES[core.dim];
  const types = [...CONVEX_TYPES[core.dim], ...Object.keys(makers)];
  const type = checkChoice('type', description.type, types);
  const maker = makers[types[type]];
  const fields = checkKeys(`A ${types[type]}`, description, maker ? maker.keys : KEYS[type]);
  return maker ? maker.create(core, fields) : createConvex(core, type, fields);
}

/** @param {number} id @param {number} body */
function inUse(id, body) {
  const cure = body === NONE ? 'a compound: destroy that first' : `body ${body}: remove it, or give it another shape`;
  return new FlatcollideError('SHAPE_IN_USE', `Shape ${id} is in use by ${cure}.`, body === NONE ? undefined : body);
}

/**
 * Tells the C world of bodies that were given another shape than `id` since it last saw the columns.
 * @param {Core} core @param {number} id @param {Uint32Array} shapes
 */
function loadSwaps(core, id, shapes) {
  const { api, heap, scratch, slots, world } = core;
  const at = scratch >> 2;
  api.read_bodies(world, scratch);
  const loaded = heap.refresh().u32[at + 3] >> 2;
  heap.u32.set([0, 0, 0, scratch + 28, 0, 0, 0], at); // an fc_bodies with a shape column alone, which follows it
  for (let slot = 0; slot < slots.end; slot++) {
    if (heap.u32[loaded + slot] !== id || !slots.has(slot)) continue;
    heap.u32[at + 7] = shapes[slot];
    core.check(api.write_bodies(world, slot, 1, scratch));
  }
}

/** @param {Core} core @param {number} id */
export function destroyShape(core, id) {
  checkShapeId('id', id);
  const shapes = /** @type {Uint32Array} */ (core.store.arrays[3]);
  for (let slot = 0; slot < core.slots.end; slot++)
    if (shapes[slot] === id && core.slots.has(slot)) throw inUse(id, slot);
  let status = core.api.destroy_shape(core.world, id);
  if (status === Status.shapeInUse && core.lastError().body !== NONE) {
    loadSwaps(core, id, shapes);
    status = core.api.destroy_shape(core.world, id);
  }
  if (status === Status.unknownShape) throw unknownShape('id', id);
  if (status === Status.shapeInUse) throw inUse(id, core.lastError().body);
  core.check(status);
}
