// Impulses, the velocity of a point, and mass. They read one body's live rows, and leave the C world's copy alone.

import { COORDINATE, checkShapeId, checkVector } from './check.js';
import { checkLength } from './columns.js';
import { unknownShape } from './errors.js';
import {
  FC_COLUMN_ANGULAR_VELOCITY,
  FC_COLUMN_FLAGS,
  FC_COLUMN_INVERSE_MASS,
  FC_COLUMN_POSITION,
  FC_COLUMN_ROTATION,
  FC_COLUMN_SCALE,
  FC_COLUMN_SHAPE,
  FC_COLUMN_VELOCITY,
  FC_UNKNOWN_SHAPE,
  fc_body_state,
  fc_mass_properties,
  fc_placement,
} from './layout.js';

/**
 * @import { Context } from './context.js'
 * @import { AnyDimension, Vector } from './vectors.js'
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} MassProperties
 * @property {number} volume in 2D the area
 * @property {Vector<D>} centerOfMass
 * @property {D extends 3 ? number[] : D extends 2 ? number : any} inertia for a mass of 1, about that centre, on the
 *   shape's axes: the nine numbers of a symmetric matrix (2D: one number)
 */

/** Each column's place in an fc_body_state, in words. */
const VELOCITIES = [
  { column: FC_COLUMN_VELOCITY, word: fc_body_state.velocity },
  { column: FC_COLUMN_ANGULAR_VELOCITY, word: fc_body_state.angular_velocity },
];
const FIELDS = [
  { column: FC_COLUMN_SHAPE, word: fc_placement.shape },
  { column: FC_COLUMN_POSITION, word: fc_placement.position },
  { column: FC_COLUMN_ROTATION, word: fc_placement.rotation },
  { column: FC_COLUMN_SCALE, word: fc_placement.scale },
  { column: FC_COLUMN_FLAGS, word: fc_body_state.flags },
  { column: FC_COLUMN_INVERSE_MASS, word: fc_body_state.inverse_mass },
  ...VELOCITIES,
];

/** In the scratch block, two vectors follow the state. */
const POINT_AT = fc_body_state.BYTES;
const VECTOR_AT = POINT_AT + 12;

/** @param {Context} context @param {number} body */
function writeState({ columns, store, slots, heap, scratch }, body) {
  const { u32, f32 } = heap.refresh();
  for (const { column, word } of FIELDS) {
    const { width, Type } = columns[column];
    const array = store.arrays[column];
    checkLength(columns[column], array, slots.capacity);
    const view = Type === Float32Array ? f32 : u32;
    for (let k = 0; k < width; k++) view[(scratch >> 2) + word + k] = array[width * body + k];
  }
}

/** Returns its address. @param {Context} context @param {number} offset @param {ArrayLike<number>} vector */
function writeVector({ dim, heap, scratch }, offset, vector) {
  for (let k = 0; k < dim; k++) heap.f32[((scratch + offset) >> 2) + k] = vector[k];
  return scratch + offset;
}

/** @param {Context} context @param {number} body @param {unknown} impulse @param {unknown} point */
export function applyImpulse(context, body, impulse, point) {
  const { api, world, dim, columns, scratch } = context;
  const vector = checkVector('impulse', impulse, dim, COORDINATE);
  const at = point === undefined ? undefined : checkVector('point', point, dim, COORDINATE);
  writeState(context, context.checkBody('body', body));
  const pointAddress = at ? writeVector(context, POINT_AT, at) : 0;
  context.check(api.apply_impulse(world, body, scratch, writeVector(context, VECTOR_AT, vector), pointAddress));
  for (const { column, word } of VELOCITIES) {
    const { width } = columns[column];
    const array = context.store.arrays[column];
    for (let k = 0; k < width; k++) array[width * body + k] = context.heap.f32[(scratch >> 2) + word + k];
  }
}

/** @param {Context} context @param {number} body @param {unknown} point */
export function velocityAt(context, body, point) {
  const { api, world, dim, scratch } = context;
  const at = checkVector('point', point, dim, COORDINATE);
  writeState(context, context.checkBody('body', body));
  context.check(api.velocity_at(world, body, scratch, writeVector(context, POINT_AT, at), scratch + VECTOR_AT));
  return context.heap.vector((scratch + VECTOR_AT) >> 2, dim);
}

/** @param {Context} context @param {number} shape @returns {MassProperties} */
export function massProperties(context, shape) {
  const { api, world, dim, heap, scratch } = context;
  const status = api.mass_properties(world, checkShapeId('shape', shape), scratch);
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape('shape', shape);
  context.check(status);
  const at = scratch >> 2;
  const inertia = at + fc_mass_properties.inertia;
  return {
    volume: heap.f32[at + fc_mass_properties.volume],
    centerOfMass: heap.vector(at + fc_mass_properties.center, dim),
    inertia: dim === 3 ? Array.from(heap.f32.subarray(inertia, inertia + 9)) : heap.f32[inertia],
  };
}
