// Adding and removing bodies.

import { checkKeys, checkList, checkNumber, checkNumbers, checkQuaternions, whole } from './check.js';
import { ColumnArrays, checkLength, DETECTION_COLUMNS } from './columns.js';
import { Status } from './core.js';
import { allocate, badArgument, FlatcollideError, unknownShape } from './errors.js';
import { CHUNK } from './slots.js';

/**
 * One body's values. Those left out take their defaults, except in the caller's own arrays.
 * @typedef {object} BodyInit
 * @property {number} [id] the slot; by default the lowest free one
 * @property {ArrayLike<number>} [position]
 * @property {ArrayLike<number> | number} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 * @property {number} [scale]
 * @property {number} [layer]
 * @property {number} [mask]
 * @property {number} [flags]
 * @property {ArrayLike<number>} [velocity]
 * @property {ArrayLike<number> | number} [angularVelocity] a vector (2D: a number)
 * @property {number} [inverseMass]
 * @property {number} [restitution]
 * @property {number} [friction]
 */

/**
 * Many bodies' values, each a flat array with a row for every body.
 * @typedef {{ [Key in keyof BodyInit]?: ArrayLike<number> }} BodyColumns
 */

/**
 * @typedef {import('./core.js').Core} Core
 * @typedef {import('./columns.js').ColumnArray} ColumnArray
 */

export const MAX_CAPACITY = 2 ** 24;

const SCALE = 2;
const SHAPE = 3;

/** New bodies' rows, made whole before any of them reaches the world. */
class Rows {
  /**
   * @param {Core} core
   * @param {number} count
   * @param {boolean[]} [isUniform] by column: all its rows will be alike, so that one chunk of them can serve for all
   */
  constructor(core, count, isUniform = []) {
    this.slots = allocate(Uint32Array, count);
    this.strides = core.columns.map(({ width }, c) => (isUniform[c] ? 0 : width));
    this.arrays = core.columns.map(({ Type, width }, c) =>
      allocate(Type, width * (isUniform[c] ? Math.min(count, CHUNK) : count)),
    );
    this.words = this.arrays.map(({ buffer }) => new Uint32Array(buffer));
  }
}

/** The values that a column has when none are given. @param {Core} core @param {Rows} rows @param {number} c */
function fillUnnamed(core, { slots, arrays }, c) {
  const { width, initial } = core.columns[c];
  const [array, stored] = [arrays[c], core.store.arrays[c]];
  if (!core.store.isOwn[c]) {
    array.fill(initial[0]);
    if (width === 4) for (let w = 3; w < array.length; w += 4) array[w] = 1;
    return;
  }
  const zeroIsUnset = c === SCALE || width === 4;
  for (let row = 0; row < slots.length; row++) {
    let keep = !zeroIsUnset;
    for (let k = 0; k < width; k++) keep ||= stored[width * slots[row] + k] !== 0;
    for (let k = 0; k < width; k++) array[width * row + k] = keep ? stored[width * slots[row] + k] : initial[k];
  }
}

/** @param {Core} core @param {Rows} rows @param {number} row @param {number} status */
function refusal(core, { slots, arrays, strides }, row, status) {
  const { column } = core.lastError();
  if (status === Status.unknownShape) {
    return unknownShape(slots.length > 1 ? `shapes[${row}]` : 'shape', arrays[SHAPE][row]);
  }
  if (status === Status.slotInUse) {
    const message = `id ${slots[row]} is in use: remove that body first, or pick another id.`;
    return new FlatcollideError('SLOT_IN_USE', message, slots[row]);
  }
  const at = strides[column] * row;
  return core.invalidBody(slots[row], column, arrays[column].subarray(at, at + core.columns[column].width));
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

/** Adds all the rows, or none. @param {Core} core @param {Rows} rows */
function commit(core, rows) {
  const { api, columns, store, transfer } = core;
  const { slots, strides } = rows;
  for (let start = 0, length = 0; start < slots.length; start += length) {
    length = runLength(slots, start);
    const stage = transfer.stage();
    for (let c = 0; c < DETECTION_COLUMNS; c++) {
      copy(stage[c], 0, rows.words[c], strides[c] * start, columns[c].width * length);
    }
    const status = api.add_bodies(core.world, slots[start], length, transfer.rows);
    if (status === Status.ok) continue;
    const error = refusal(core, rows, start + core.lastError().body - slots[start], status);
    for (let row = 0; row < start; row++) api.remove_body(core.world, slots[row]);
    throw error;
  }
  for (let start = 0, length = 0; start < slots.length; start += length) {
    length = runLength(slots, start);
    for (let c = 0; c < columns.length; c++) {
      const { width } = columns[c];
      copy(store.arrays[c], width * slots[start], rows.arrays[c], strides[c] * start, width * length);
    }
    core.slots.take(slots[start], length);
  }
}

/** @param {Core} core @param {Uint32Array} slots */
function findFree(core, slots) {
  const { count, capacity } = core.slots;
  if (count + slots.length > capacity) {
    const message = `The world is full: it has ${count} bodies, and no room for ${slots.length} more in a capacity of ${capacity}.`;
    throw new FlatcollideError('WORLD_FULL', `${message} Raise it with reserve, or remove some.`);
  }
  core.slots.findFree(slots);
}

/** @param {Core} core */
function slotRule({ slots: { capacity } }) {
  const rule = whole(0, capacity - 1);
  rule.wanted += ', or the capacity raised with reserve';
  return rule;
}

/** @param {Core} core */
function checkLengths({ columns, store, slots }) {
  for (let c = 0; c < columns.length; c++) checkLength(columns[c], store.arrays[c], slots.capacity);
}

/** The calls that add bodies. */
export class Adder {
  #core;
  #keys;
  #one;

  /** @param {Core} core */
  constructor(core) {
    this.#core = core;
    this.#keys = ['id', ...core.columns.map(({ name }) => name).filter((name) => name !== 'shape')];
    this.#one = new Rows(core, 1);
  }

  /** @param {number} shape @param {BodyInit | undefined} init */
  add(shape, init) {
    const core = this.#core;
    const rows = this.#one;
    if (typeof shape !== 'number' || !core.columns[SHAPE].rule.test(shape)) throw unknownShape('shape', shape);
    /** @type {Record<string, unknown>} */
    const values = checkKeys('init', init, this.#keys);
    checkLengths(core);
    if (values.id === undefined) findFree(core, rows.slots);
    else rows.slots[0] = checkNumber('id', values.id, slotRule(core));
    for (let c = 0; c < core.columns.length; c++) {
      const { name, width, rule } = core.columns[c];
      const value = c === SHAPE ? shape : values[name];
      if (value === undefined) fillUnnamed(core, rows, c);
      else if (width === 1) rows.arrays[c][0] = checkNumber(name, value, rule);
      else this.#fill(rows, c, value);
    }
    commit(core, rows);
    return rows.slots[0];
  }

  /** @param {ArrayLike<number>} shapes @param {BodyColumns | undefined} columns */
  addMany(shapes, columns) {
    const core = this.#core;
    const { length } = checkList('shapes', shapes);
    if (length > MAX_CAPACITY) throw badArgument('shapes', shapes, `no longer than ${MAX_CAPACITY}`);
    /** @type {Record<string, unknown>} */
    const values = checkKeys('columns', columns, this.#keys);
    checkLengths(core);
    const isUniform = core.columns.map(
      ({ name }, c) => c !== SHAPE && values[name] === undefined && !core.store.isOwn[c],
    );
    const rows = new Rows(core, length, isUniform);
    if (values.id === undefined) findFree(core, rows.slots);
    else rows.slots.set(checkNumbers('id', values.id, length, slotRule(core)));
    core.columns.forEach(({ name, rule }, c) => {
      if (c === SHAPE) rows.arrays[c].set(checkNumbers('shapes', shapes, length, rule));
      else if (values[name] === undefined) fillUnnamed(core, rows, c);
      else this.#fill(rows, c, values[name]);
    });
    commit(core, rows);
    return rows.slots;
  }

  /** @param {Rows} rows @param {number} c @param {unknown} value */
  #fill({ arrays }, c, value) {
    const { name, width, rule } = this.#core.columns[c];
    arrays[c].set(checkNumbers(name, value, arrays[c].length, rule));
    if (width === 4) checkQuaternions(name, arrays[c]);
  }
}

/** @param {Core} core @param {number} id */
export function remove(core, id) {
  core.check(core.api.remove_body(core.world, core.checkBody('id', id)));
  core.slots.release(id);
  core.store.arrays[SHAPE][id] = 0;
}

/** @param {Core} core */
export function clear(core) {
  core.check(core.api.clear(core.world));
  for (let slot = core.slots.end - 1; slot >= 0; slot--) {
    core.store.arrays[SHAPE][slot] = 0;
    if (core.slots.has(slot)) core.slots.release(slot);
  }
}

/**
 * @param {Core} core
 * @param {number} wanted
 * @param {{ bodies?: Partial<import('./columns.js').Bodies> } | undefined} options
 */
export function reserve(core, wanted, options) {
  const old = core.slots.capacity;
  const capacity = Math.max(old, checkNumber('capacity', wanted, whole(0, MAX_CAPACITY)));
  const { bodies } = checkKeys('options', options, ['bodies']);
  const store = new ColumnArrays(core.columns, capacity, bodies, core.store);
  const slots = capacity > old ? core.slots.grown(capacity) : core.slots;
  core.check(core.api.reserve(core.world, capacity));
  core.store.arrays.forEach((array, c) => {
    if (array.length > 0 && store.arrays[c] !== array)
      store.arrays[c].set(array.subarray(0, core.columns[c].width * old));
  });
  core.store = store;
  core.slots = slots;
}
