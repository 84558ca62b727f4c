/**
 * @typedef {'INVALID_ARGUMENT' | 'OUT_OF_MEMORY' | 'INVALID_BODY' | 'UNKNOWN_BODY' | 'SLOT_IN_USE' | 'UNKNOWN_SHAPE'
 *   | 'SHAPE_IN_USE' | 'TOO_MANY_PAIRS' | 'LIMIT_EXCEEDED' | 'WORLD_FULL' | 'DISPOSED' | 'UNSUPPORTED'
 *   | 'INVALID_SNAPSHOT'} ErrorCode
 */

/** What every call throws for bad input. The world is as it was, and goes on working. */
export class FlatcollideError extends Error {
  /** Each entry point has a copy of this class, and takes the others' errors for its own. @param {unknown} value */
  static [Symbol.hasInstance](value) {
    // biome-ignore lint/complexity/noThisInStatic: `this` may be a subclass, which keeps the usual test
    if (this !== FlatcollideError) return super[Symbol.hasInstance](value);
    return (
      value instanceof Error &&
      (value.name === 'FlatcollideError' || Object.prototype.isPrototypeOf.call(FlatcollideError.prototype, value))
    );
  }

  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {number} [body]
   */
  constructor(code, message, body) {
    super(message);
    this.name = 'FlatcollideError';
    this.code = code;
    /** The slot of the body at fault, if one is. */
    this.body = body;
  }
}

const MOST_SHOWN = 6;

/**
 * A short text for any value at all.
 * @param {unknown} value
 * @returns {string}
 */
export function show(value, nested = false) {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const list = /** @type {ArrayLike<unknown>} */ (value);
  if (nested || !Number.isInteger(list.length)) return 'an object';
  if (list.length > MOST_SHOWN) return `an array of ${list.length}`;
  return `[${Array.from({ length: list.length }, (_, i) => show(list[i], true)).join(', ')}]`;
}

/**
 * The error for an argument with a wrong value.
 * @param {string} name
 * @param {unknown} value
 * @param {string} wanted what it must be instead
 */
export const badArgument = (name, value, wanted) =>
  new FlatcollideError('INVALID_ARGUMENT', `${name} is ${show(value)}: it must be ${wanted}.`);

/** @param {string} name @param {unknown} value @param {number} [body] */
export const unknownShape = (name, value, body) =>
  new FlatcollideError(
    'UNKNOWN_SHAPE',
    `${name} is ${show(value)}: it must be an id from this world's createShape that has not been destroyed.`,
    body,
  );

/** The name of the entry point that has everything. @param {number} dim */
export const fullEntry = (dim) => (dim === 3 ? "'flatcollide'" : "'flatcollide/2d'");

export const outOfMemory = () =>
  new FlatcollideError('OUT_OF_MEMORY', 'Out of memory: use a lower capacity, fewer pairs or smaller shapes.');

/**
 * A new typed array, or the library's own error if there is no memory for it.
 * @template T
 * @param {new (length: number) => T} Type
 * @param {number} length
 */
export function allocate(Type, length) {
  try {
    return new Type(length);
  } catch {
    throw outOfMemory();
  }
}
