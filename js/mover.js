// The character mover.

import { checkKeys, checkNumber, NOT_NEGATIVE } from './check.js';
import { checkLength, DETECTION_COLUMNS } from './columns.js';
import { FlatcollideError } from './errors.js';
import {
  FC_COLUMN_POSITION,
  FC_INVALID_ARGUMENT,
  FC_LIMIT_EXCEEDED,
  FC_NONE,
  fc_move,
  fc_move_result,
} from './layout.js';
import { FILTER_KEYS, INPUT_AT, RESULT_AT, readHits, writeDirection, writeFilter, writePoint } from './queries.js';

/** @import { AnyDimension, Vector, VectorLike } from './vectors.js' */

/**
 * @template [D=AnyDimension]
 * @typedef {object} Walking
 * @property {VectorLike<D> | null} [up] +Y by default; null for a view from above, where all is wall
 * @property {number} [maxSlope] the steepest ground, in radians; 45 degrees by default
 * @property {number} [stepHeight] the highest step that it climbs; 0 by default
 * @property {number} [snapDistance] the deepest drop that it follows without leaving the ground; 0 by default
 */

/**
 * @template [D=AnyDimension]
 * @typedef {Walking<D> & import('./queries.js').Filter} MoveOptions
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} MoveResult
 * @property {boolean} grounded
 * @property {Vector<D>} groundNormal zero in the air
 * @property {number} groundBody -1 in the air
 * @property {{ body: number, part: number, point: Vector<D>, normal: Vector<D> }[]} hits what it ran into, in order
 */

/** @typedef {import('./context.js').Context} Context */

const KEYS = ['up', 'maxSlope', 'stepHeight', 'snapDistance', ...FILTER_KEYS];
const UP = { 2: [0, 1], 3: [0, 1, 0] };

/** @type {import('./check.js').Rule} */
const SLOPE = { test: (x) => x >= 0 && x <= Math.fround(Math.PI / 2), wanted: 'an angle in radians, from 0 to pi / 2' };

/**
 * Writes one body's live columns, as an fc_bodies and the row behind it.
 * @param {Context} context @param {number} address @param {number} body
 */
function writeRow(context, address, body) {
  const { u32, f32 } = context.heap;
  let at = (address >> 2) + DETECTION_COLUMNS;
  for (let c = 0; c < DETECTION_COLUMNS; c++) {
    const column = context.columns[c];
    const array = context.store.arrays[c];
    checkLength(column, array, context.slots.capacity);
    const to = column.Type === Float32Array ? f32 : u32;
    u32[(address >> 2) + c] = 4 * at;
    for (let k = 0; k < column.width; k++) to[at++] = array[column.width * body + k];
  }
  return address;
}

/**
 * @param {Context} context @param {number} body @param {VectorLike} translation @param {MoveOptions} [options]
 * @returns {MoveResult}
 */
export function moveAndSlide(context, body, translation, options) {
  const { dim, heap } = context;
  context.checkBody('body', body);
  const given = checkKeys('options', options, KEYS);
  const { up = UP[dim], maxSlope = Math.PI / 4, stepHeight = 0, snapDistance = 0 } = given;
  const filter = writeFilter(context, given);
  const move = context.scratch + INPUT_AT;
  writePoint(context, move + 4 * fc_move.translation, 'translation', translation);
  const words = move >> 2;
  if (up === null) heap.f32.fill(0, words + fc_move.up, words + fc_move.up + dim);
  else writeDirection(context, move + 4 * fc_move.up, 'up', up);
  heap.f32[words + fc_move.max_slope] = checkNumber('maxSlope', maxSlope, SLOPE);
  heap.f32[words + fc_move.step_height] = checkNumber('stepHeight', stepHeight, NOT_NEGATIVE);
  heap.f32[words + fc_move.snap_distance] = checkNumber('snapDistance', snapDistance, NOT_NEGATIVE);

  const row = writeRow(context, move + fc_move.BYTES, body);
  const status = context.api.move_and_slide(context.world, body, row, move, filter, context.scratch + RESULT_AT);
  if (status === FC_INVALID_ARGUMENT) {
    const message = `The shape of body ${body} is level geometry: moveAndSlide needs a convex shape or a compound.`;
    throw new FlatcollideError('INVALID_ARGUMENT', message, body);
  }
  if (status === FC_LIMIT_EXCEEDED) {
    const message = `translation would take body ${body} past 1e15: it must be shorter.`;
    throw new FlatcollideError('LIMIT_EXCEEDED', message, body);
  }
  context.check(status);

  const at = (context.scratch + RESULT_AT) >> 2;
  const position = context.store.arrays[FC_COLUMN_POSITION];
  for (let k = 0; k < dim; k++) position[dim * body + k] = heap.f32[at + fc_move_result.position + k];
  return {
    grounded: heap.u32[at + fc_move_result.ground_body] !== FC_NONE,
    groundNormal: heap.vector(at + fc_move_result.ground_normal, dim),
    groundBody: heap.u32[at + fc_move_result.ground_body] | 0,
    hits: readHits(context, at + fc_move_result.hits).map(({ body, part, point, normal }) => ({
      body,
      part,
      point,
      normal,
    })),
  };
}
