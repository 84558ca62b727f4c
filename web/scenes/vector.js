/** @import { Vector } from '../types.js' */

/** `a + factor * b` @param {Vector} a @param {Vector} b */
export const add = (a, b, factor = 1) => a.map((x, k) => x + factor * b[k]);

/** @param {Vector} a @param {Vector} b */
export const subtract = (a, b) => add(a, b, -1);

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a.reduce((sum, x, k) => sum + x * b[k], 0);

/** Zero stays zero. @param {Vector} a @param {number} length */
export const withLength = (a, length) => a.map((x) => (x * length) / (Math.hypot(...a) || 1));

/** One body's entry in a column. @param {Float32Array} column @param {number} body */
export const rowOf = (column, body, width = 3) => Array.from(column.subarray(width * body, width * (body + 1)));
