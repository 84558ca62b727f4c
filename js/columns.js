// The body columns: what each holds, and the arrays themselves.

import { BITS, COORDINATE, checkKeys, FINITE, NOT_NEGATIVE, POSITIVE, whole } from './check.js';
import { allocate, badArgument, FlatcollideError } from './errors.js';
import { FC_COLUMN_SHAPE, fc_bodies } from './layout.js';

/**
 * The state of every body, by slot. Write to the arrays directly.
 * @typedef {object} Bodies
 * @property {Float32Array} position 3 numbers a body (2D: 2)
 * @property {Float32Array} rotation a quaternion x, y, z, w (2D: one angle in radians)
 * @property {Float32Array} scale uniform
 * @property {Uint32Array} shape 0 in an empty slot
 * @property {Uint32Array} layer a pair needs `layerA & maskB` and `layerB & maskA`
 * @property {Uint32Array} mask
 * @property {Uint32Array} flags `STATIC`, `SENSOR`, `DISABLED`, `FAST`, `LOCK_ROTATION`
 * @property {Float32Array} velocity 3 numbers a body (2D: 2)
 * @property {Float32Array} angularVelocity 3 numbers a body (2D: 1)
 * @property {Float32Array} inverseMass 0 for a body that nothing pushes
 * @property {Float32Array} restitution
 * @property {Float32Array} friction
 * @property {Float32Array} linearDamping in `step` the speed falls as e^(-damping * seconds)
 * @property {Float32Array} angularDamping
 * @property {Float32Array} gravityScale
 */

/**
 * @typedef {Float32Array | Uint32Array} ColumnArray
 * @typedef {object} Column
 * @property {keyof Bodies} name
 * @property {new (length: number) => ColumnArray} Type
 * @property {number[]} initial one body's default
 * @property {number} width
 * @property {import('./check.js').Rule} rule
 */

const FLAGS = { ...whole(0, 31), wanted: 'a sum of STATIC, SENSOR, DISABLED, FAST and LOCK_ROTATION' };
const SHAPE = { ...whole(1, 2 ** 32 - 1), wanted: 'the id of a shape of this world' };

/**
 * The columns, in the order of the C API's fc_column.
 * @param {2 | 3} dim
 * @returns {Column[]}
 */
export function describeColumns(dim) {
  const zero = Array(dim).fill(0);
  /** @type {[keyof Bodies, Column['Type'], number[], Column['rule']][]} */
  const table = [
    ['position', Float32Array, zero, COORDINATE],
    ['rotation', Float32Array, dim === 3 ? [0, 0, 0, 1] : [0], FINITE],
    ['scale', Float32Array, [1], POSITIVE],
    ['shape', Uint32Array, [0], SHAPE],
    ['layer', Uint32Array, [1], BITS],
    ['mask', Uint32Array, [0xffffffff], BITS],
    ['flags', Uint32Array, [0], FLAGS],
    ['velocity', Float32Array, zero, COORDINATE],
    ['angularVelocity', Float32Array, dim === 3 ? zero : [0], COORDINATE],
    ['inverseMass', Float32Array, [1], NOT_NEGATIVE],
    ['restitution', Float32Array, [0], NOT_NEGATIVE],
    ['friction', Float32Array, [0.5], NOT_NEGATIVE],
    ['linearDamping', Float32Array, [0], NOT_NEGATIVE],
    ['angularDamping', Float32Array, [0], NOT_NEGATIVE],
    ['gravityScale', Float32Array, [1], COORDINATE],
  ];
  return table.map(([name, Type, initial, rule]) => ({ name, Type, initial, width: initial.length, rule }));
}

/** How many of the columns, from the first, detection reads. */
export const DETECTION_COLUMNS = fc_bodies.WORDS;

/** @param {Column} column @param {ColumnArray} array @param {number} capacity */
export function checkLength({ name, width }, array, capacity) {
  if (array.length >= width * capacity) return;
  throw new FlatcollideError(
    'INVALID_ARGUMENT',
    `bodies.${name} has ${array.length} numbers, and a capacity of ${capacity} needs ${width * capacity}: ` +
      'pass a long enough array in the bodies option of new World or reserve.',
  );
}

/** By tag and not by class, so that arrays from another realm pass. @param {Column} column @param {unknown} array */
function checkType({ name, Type }, array) {
  if (!ArrayBuffer.isView(array) || /** @type {ColumnArray} */ (array)[Symbol.toStringTag] !== Type.name) {
    throw badArgument(`bodies.${name}`, array, `a ${Type.name}`);
  }
}

/** @param {Column[]} columns @param {ColumnArray[]} arrays @param {number} capacity */
function checkApart(columns, arrays, capacity) {
  const endOf = (/** @type {number} */ c) => arrays[c].byteOffset + 4 * columns[c].width * capacity;
  arrays.forEach((array, c) => {
    const other = arrays.findIndex(
      (o, k) => k < c && o.buffer === array.buffer && o.byteOffset < endOf(c) && array.byteOffset < endOf(k),
    );
    if (other >= 0) throw badArgument(`bodies.${columns[c].name}`, array, `apart from bodies.${columns[other].name}`);
  });
}

/** The hidden key under which `world.bodies` has its ColumnArrays. */
const STORE = Symbol('store');

/**
 * The getter of `world.bodies.shape`. All worlds share it: with one each, V8 makes every property of `bodies` slow.
 * @this {{ [STORE]: ColumnArrays }}
 */
function exposeShape() {
  this[STORE].isShapeExposed = true;
  return this[STORE].arrays[FC_COLUMN_SHAPE];
}

/** One set of arrays, for one capacity. */
export class ColumnArrays {
  /** Whether the caller has ever held the shape column, and so may have swapped a body's shape unseen. */
  isShapeExposed = false;
  #names;

  /**
   * Takes the arrays that are given, keeps the caller's earlier ones, and makes the rest. Nothing is copied yet.
   * @param {Column[]} columns
   * @param {number} capacity
   * @param {Partial<Bodies> | undefined} given
   * @param {ColumnArrays} [earlier]
   */
  constructor(columns, capacity, given, earlier) {
    const names = columns.map(({ name }) => name);
    this.#names = names;
    const own = checkKeys('bodies', given, names);
    /** By column, whether the caller supplied the array. @type {boolean[]} */
    this.isCallers = names.map((name, c) => own[name] !== undefined || earlier?.isCallers[c] === true);
    /** @type {ColumnArray[]} */
    this.arrays = columns.map((column, c) => {
      const old = earlier?.arrays[c];
      const length = column.width * capacity;
      if (!this.isCallers[c]) return old?.length === length ? old : allocate(column.Type, length);
      const array = /** @type {ColumnArray} */ (own[column.name] === undefined ? old : own[column.name]);
      checkType(column, array);
      checkLength(column, array, capacity);
      return array;
    });
    checkApart(columns, this.arrays, capacity);
    this.isShapeExposed = this.isCallers[FC_COLUMN_SHAPE] || earlier?.isShapeExposed === true;
  }

  /**
   * Puts the arrays in `world.bodies`. Read-only, since one put in a column's place would never be looked at.
   * @param {object} bodies
   */
  publish(bodies) {
    Object.defineProperty(bodies, STORE, { value: this, configurable: true });
    this.#names.forEach((name, c) => {
      const access = c === FC_COLUMN_SHAPE ? { get: exposeShape } : { value: this.arrays[c] };
      Object.defineProperty(bodies, name, { ...access, enumerable: true, configurable: true });
    });
  }
}
