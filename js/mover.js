// The character mover.

import { checkKeys, checkNumber, NOT_NEGATIVE } from './check.js';
import { checkLength, DETECTION_COLUMNS } from './columns.js';
import { NONE, Status } from './core.js';
import { FlatcollideError } from './errors.js';
import { FILTER_KEYS, INPUT_AT, RESULT_AT, readHits, writeDirection, writeFilter, writePoint } from './queries.js';

/**
 * @typedef {object} Walking
 * @property {ArrayLike<number> | null} [up] +Y by default; null for a view from above, where all is wall
 * @property {number} [maxSlope] the steepest ground, in radians; 45 degrees by default
 * @property {number} [stepHeight] the highest step that it climbs; 0 by default
 * @property {number} [snapDistance] the deepest drop that it follows without leaving the ground; 0 by default
 * @typedef {Walking & import('./queries.js').Filter} MoveOptions
 */

/**
 * @typedef {object} MoveResult
 * @property {boolean} grounded
 * @property {number[]} groundNormal zero in the air
 * @property {number} groundBody -1 in the air
 * @property {{ body: number, part: number, point: number[], normal: number[] }[]} hits what it ran into, in order
 */

/** @typedef {import('./core.js').Core} Core */

const KEYS = ['up', 'maxSlope', 'stepHeight', 'snapDistance', ...FILTER_KEYS];
const UP = { 2: [0, 1], 3: [0, 1, 0] };

/** The size of the C API's fc_move. */
const MOVE_BYTES = 36;

/** @type {import('./check.js').Rule} */
const SLOPE = { test: (x) => x >= 0 && x <= Math.fround(Math.PI / 2), wanted: 'an angle in radians, from 0 to pi / 2' };

/**
 * Writes one body's live columns, as an fc_bodies and the row behind it.
 * @param {Core} core @param {number} address @param {number} body
 */
function writeRow(core, address, body) {
  const { u32, f32 } = core.heap;
  let at = (address >> 2) + DETECTION_COLUMNS;
  for (let c = 0; c < DETECTION_COLUMNS; c++) {
    const column = core.columns[c];
    const array = core.store.arrays[c];
    checkLength(column, array, core.slots.capacity);
    const to = column.Type === Float32Array ? f32 : u32;
    u32[(address >> 2) + c] = 4 * at;
    for (let k = 0; k < column.width; k++) to[at++] = array[column.width * body + k];
  }
  return address;
}

/**
 * @param {Core} core @param {number} body @param {ArrayLike<number>} translation @param {MoveOptions} [options]
 * @returns {MoveResult}
 */
export function moveAndSlide(core, body, translation, options) {
  const { dim, heap } = core;
  core.checkBody('body', body);
  const given = checkKeys('options', options, KEYS);
  const { up = UP[dim], maxSlope = Math.PI / 4, stepHeight = 0, snapDistance = 0 } = given;
  const filter = writeFilter(core, given);
  const move = writePoint(core, core.scratch + INPUT_AT, 'translation', translation);
  const words = move >> 2;
  if (up === null) heap.f32.fill(0, words + 3, words + 6);
  else writeDirection(core, move + 12, 'up', up);
  heap.f32[words + 6] = checkNumber('maxSlope', maxSlope, SLOPE);
  heap.f32[words + 7] = checkNumber('stepHeight', stepHeight, NOT_NEGATIVE);
  heap.f32[words + 8] = checkNumber('snapDistance', snapDistance, NOT_NEGATIVE);

  const row = writeRow(core, move + MOVE_BYTES, body);
  const status = core.api.move_and_slide(core.world, body, row, move, filter, core.scratch + RESULT_AT);
  if (status === Status.invalidArgument) {
    const message = `The shape of body ${body} is level geometry: moveAndSlide needs a convex shape or a compound.`;
    throw new FlatcollideError('INVALID_ARGUMENT', message, body);
  }
  if (status === Status.limitExceeded) {
    const message = `translation would take body ${body} past 1e15: it must be shorter.`;
    throw new FlatcollideError('LIMIT_EXCEEDED', message, body);
  }
  core.check(status);

  const at = (core.scratch + RESULT_AT) >> 2; // an fc_move_result
  const position = core.store.arrays[0];
  for (let k = 0; k < dim; k++) position[dim * body + k] = heap.f32[at + k];
  return {
    grounded: heap.u32[at + 3] !== NONE,
    groundNormal: heap.vector(at + 4, dim),
    groundBody: heap.u32[at + 3] | 0,
    hits: readHits(core, at + 7).map(({ body, part, point, normal }) => ({ body, part, point, normal })),
  };
}
