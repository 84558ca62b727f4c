// Adding and removing bodies.

import { checkKeys, checkList, checkNumber, checkNumbers, checkQuaternions, checkVector, whole } from './check.js';
import { ColumnArrays, checkLength, DETECTION_COLUMNS } from './columns.js';
import { allocate, badArgument, FlatcollideError, unknownShape } from './errors.js';
import {
  FC_COLUMN_SCALE,
  FC_COLUMN_SHAPE,
  FC_MAX_CAPACITY,
  FC_OK,
  FC_SLOT_IN_USE,
  FC_UNKNOWN_SHAPE,
} from './layout.js';
import { CHUNK } from './slots.js';

/** @import { AngularVelocityLike, AnyDimension, RotationLike, VectorLike } from './vectors.js' */

/**
 * One body's values. Those left out take their defaults, except in the caller's own arrays.
 * @template [D=AnyDimension]
 * @typedef {object} BodyInit
 * @property {number} [id] the slot; by default the lowest free one
 * @property {VectorLike<D>} [position]
 * @property {RotationLike<D>} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 * @property {number} [scale]
 * @property {number} [layer]
 * @property {number} [mask]
 * @property {number} [flags]
 * @property {VectorLike<D>} [velocity]
 * @property {AngularVelocityLike<D>} [angularVelocity] a vector (2D: a number)
 * @property {number} [inverseMass]
 * @property {number} [restitution]
 * @property {number} [friction]
 * @property {number} [linearDamping]
 * @property {number} [angularDamping]
 * @property {number} [gravityScale]
 */

/**
 * Many bodies' values, each a flat array with a row for every body.
 * @typedef {{ [Key in keyof BodyInit]?: ArrayLike<number> }} BodyColumns
 */

/**
 * @typedef {import('./context.js').Context} Context
 * @typedef {import('./columns.js').ColumnArray} ColumnArray
 */

/** New bodies' rows, made whole before any of them reaches the world. */
class Rows {
  /**
   * @param {Context} context
   * @param {number} count
   * @param {boolean[]} [isUniform] by column: all its rows will be alike, so that one chunk of them can serve for all
   */
  constructor(context, count, isUniform = []) {
    this.slots = allocate(Uint32Array, count);
    this.strides = context.columns.map(({ width }, c) => (isUniform[c] ? 0 : width));
    this.arrays = context.columns.map(({ Type, width }, c) =>
      allocate(Type, width * (isUniform[c] ? Math.min(count, CHUNK) : count)),
    );
    this.words = this.arrays.map(({ buffer }) => new Uint32Array(buffer));
  }
}

/** The values that a column has when none are given. @param {Context} context @param {Rows} rows @param {number} c */
function fillDefaults(context, { slots, arrays }, c) {
  const { width, initial } = context.columns[c];
  const [array, stored] = [arrays[c], context.store.arrays[c]];
  if (!context.store.isCallers[c]) {
    array.fill(initial[0]);
    if (width === 4) for (let w = 3; w < array.length; w += 4) array[w] = 1;
    return;
  }
  const zeroIsUnset = c === FC_COLUMN_SCALE || width === 4;
  for (let row = 0; row < slots.length; row++) {
    let keep = !zeroIsUnset;
    for (let k = 0; k < width; k++) keep ||= stored[width * slots[row] + k] !== 0;
    for (let k = 0; k < width; k++) array[width * row + k] = keep ? stored[width * slots[row] + k] : initial[k];
  }
}

/** @param {Context} context @param {Rows} rows @param {number} row @param {number} status */
function refusal(context, { slots, arrays, strides }, row, status) {
  const { column } = context.lastError();
  if (status === FC_UNKNOWN_SHAPE) {
    return unknownShape(slots.length > 1 ? `shapes[${row}]` : 'shape', arrays[FC_COLUMN_SHAPE][row]);
  }
  if (status === FC_SLOT_IN_USE) {
    const message = `id ${slots[row]} is in use: remove that body first, or pick another id.`;
    return new FlatcollideError('SLOT_IN_USE', message, slots[row]);
  }
  const at = strides[column] * row;
  return context.invalidBody(slots[row], column, arrays[column].subarray(at, at + context.columns[column].width));
}

/** @param {ColumnArray} to @param {number} at @param {ColumnArray} from @param {number} start @param {number} length */
function copy(to, at, from, start, length) {
  if (length > 16) to.set(from.subarray(start, start + length), at);
  else for (let k = 0; k < length; k++) to[at + k] = from[start + k];
}

/** How many rows from `start` on go to successive slots, up to a chunk. @param {Uint32Array} slots @param {number} start */
function runLength(slots, start) {
  let length = 1;
  while (length < CHUNK && start + length < slots.length && slots[start + length] === slots[start] + length) length++;
  return length;
}

/** Adds all the rows, or none. @param {Context} context @param {Rows} rows */
function commit(context, rows) {
  const { api, columns, store, transfer } = context;
  const { slots, strides } = rows;
  for (let start = 0, length = 0; start < slots.length; start += length) {
    length = runLength(slots, start);
    const stage = transfer.stage();
    for (let c = 0; c < DETECTION_COLUMNS; c++) {
      copy(stage[c], 0, rows.words[c], strides[c] * start, columns[c].width * length);
    }
    const status = api.add_bodies(context.world, slots[start], length, transfer.rows);
    if (status === FC_OK) continue;
    const error = refusal(context, rows, start + context.lastError().body - slots[start], status);
    for (let row = 0; row < start; row++) api.remove_body(context.world, slots[row]);
    throw error;
  }
  for (let start = 0, length = 0; start < slots.length; start += length) {
    length = runLength(slots, start);
    for (let c = 0; c < columns.length; c++) {
      const { width } = columns[c];
      copy(store.arrays[c], width * slots[start], rows.arrays[c], strides[c] * start, width * length);
    }
    context.slots.take(slots[start], length);
  }
}

/** @param {Context} context @param {Uint32Array} slots */
function findFree(context, slots) {
  const { count, capacity } = context.slots;
  if (count + slots.length > capacity) {
    const message = `The world is full: it has ${count} bodies, and no room for ${slots.length} more in a capacity of ${capacity}.`;
    throw new FlatcollideError('WORLD_FULL', `${message} Raise it with reserve, or remove some.`);
  }
  context.slots.findFree(slots);
}

/** @param {Context} context */
function slotRule({ slots: { capacity } }) {
  const rule = whole(0, capacity - 1);
  rule.wanted += ', or the capacity raised with reserve';
  return rule;
}

/** @param {Context} context */
function checkLengths({ columns, store, slots }) {
  for (let c = 0; c < columns.length; c++) checkLength(columns[c], store.arrays[c], slots.capacity);
}

/** The calls that add bodies. */
export class Adder {
  #context;
  #keys;
  #one;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#keys = ['id', ...context.columns.map(({ name }) => name).filter((name) => name !== 'shape')];
    this.#one = new Rows(context, 1);
  }

  /** @param {number} shape @param {BodyInit | undefined} init */
  add(shape, init) {
    const context = this.#context;
    const rows = this.#one;
    if (typeof shape !== 'number' || !context.columns[FC_COLUMN_SHAPE].rule.test(shape))
      throw unknownShape('shape', shape);
    /** @type {Record<string, unknown>} */
    const values = checkKeys('init', init, this.#keys);
    checkLengths(context);
    if (values.id === undefined) findFree(context, rows.slots);
    else rows.slots[0] = checkNumber('id', values.id, slotRule(context));
    for (let c = 0; c < context.columns.length; c++) {
      const { name, width, rule } = context.columns[c];
      const value = c === FC_COLUMN_SHAPE ? shape : values[name];
      if (value === undefined) fillDefaults(context, rows, c);
      else if (width === 1) rows.arrays[c][0] = checkNumber(name, value, rule);
      else this.#fill(rows, c, checkVector(name, value, width, rule));
    }
    commit(context, rows);
    return rows.slots[0];
  }

  /** @param {ArrayLike<number>} shapes @param {BodyColumns | undefined} columns */
  addMany(shapes, columns) {
    const context = this.#context;
    const { length } = checkList('shapes', shapes);
    if (length > FC_MAX_CAPACITY) throw badArgument('shapes', shapes, `no longer than ${FC_MAX_CAPACITY}`);
    /** @type {Record<string, unknown>} */
    const values = checkKeys('columns', columns, this.#keys);
    checkLengths(context);
    const isUniform = context.columns.map(
      ({ name }, c) => c !== FC_COLUMN_SHAPE && values[name] === undefined && !context.store.isCallers[c],
    );
    const rows = new Rows(context, length, isUniform);
    if (values.id === undefined) findFree(context, rows.slots);
    else rows.slots.set(checkNumbers('id', values.id, length, slotRule(context)));
    context.columns.forEach(({ name, rule }, c) => {
      if (c === FC_COLUMN_SHAPE) rows.arrays[c].set(checkNumbers('shapes', shapes, length, rule));
      else if (values[name] === undefined) fillDefaults(context, rows, c);
      else this.#fill(rows, c, checkNumbers(name, values[name], rows.arrays[c].length, rule));
    });
    commit(context, rows);
    return rows.slots;
  }

  /** @param {Rows} rows @param {number} c @param {ArrayLike<number>} values */
  #fill({ arrays }, c, values) {
    const { name, width } = this.#context.columns[c];
    arrays[c].set(values);
    if (width === 4) checkQuaternions(name, arrays[c]);
  }
}

/** @param {Context} context @param {number} id */
export function remove(context, id) {
  context.check(context.api.remove_body(context.world, context.checkBody('id', id)));
  context.slots.release(id);
  context.store.arrays[FC_COLUMN_SHAPE][id] = 0;
}

/** @param {Context} context */
export function clear(context) {
  context.check(context.api.clear(context.world));
  const shapes = context.store.arrays[FC_COLUMN_SHAPE];
  if (shapes.length > 0) shapes.fill(0, 0, context.slots.end); // `fill` throws if the game transferred it away
  context.slots.clear();
}

/**
 * @param {Context} context
 * @param {number} wanted
 * @param {{ bodies?: Partial<import('./columns.js').Bodies> } | undefined} options
 */
export function reserve(context, wanted, options) {
  const old = context.slots.capacity;
  const capacity = Math.max(old, checkNumber('capacity', wanted, whole(0, FC_MAX_CAPACITY)));
  const { bodies } = checkKeys('options', options, ['bodies']);
  const store = new ColumnArrays(context.columns, capacity, bodies, context.store);
  const slots = capacity > old ? context.slots.grown(capacity) : context.slots;
  context.check(context.api.reserve(context.world, capacity));
  context.store.arrays.forEach((array, c) => {
    if (array.length > 0 && store.arrays[c] !== array)
      store.arrays[c].set(array.subarray(0, context.columns[c].width * old));
  });
  context.store = store;
  context.slots = slots;
}
