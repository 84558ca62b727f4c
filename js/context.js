import { ColumnArrays, DETECTION_COLUMNS, describeColumns } from './columns.js';
import { FlatcollideError, fullEntry, outOfMemory, show } from './errors.js';
import { FAST } from './flags.js';
import { Heap } from './heap.js';
import {
  FC_INVALID_BODY,
  FC_LIMIT_EXCEEDED,
  FC_OK,
  FC_OUT_OF_MEMORY,
  FC_TOO_MANY_PAIRS,
  fc_error,
  fc_world_def,
} from './layout.js';
import { instantiate } from './module.js';
import { Slots } from './slots.js';
import { Transfer } from './transfer.js';

/** @import { Dimension } from './vectors.js' */

const SCRATCH_BYTES = 1024;

/**
 * What sets one entry point apart from the others.
 * @typedef {object} Entry
 * @property {Dimension} dim
 * @property {() => WebAssembly.Module} builtIn its inlined module
 * @property {boolean} [isCore] it has detection alone
 * @property {import('./module.js').Imports} [imports]
 * @property {typeof Heap} [Heap] for a memory that is shared
 */

/**
 * @typedef {object} Settings checked options
 * @property {Entry} entry
 * @property {WebAssembly.Module} module
 * @property {number} capacity
 * @property {number} maxPairs
 * @property {number} margin
 * @property {number} narrowPhase
 * @property {Partial<import('./columns.js').Bodies> | undefined} bodies
 * @property {((body: number, message: string) => void) | undefined} onInvalid
 */

/** What the parts of the wrapper share: one wasm instance, the C world in it, and the columns. */
export class Context {
  #isInCallback = false;

  /** @param {Settings} settings */
  constructor({ entry, module, capacity, maxPairs, margin, narrowPhase, bodies, onInvalid }) {
    const { dim, isCore = false } = entry;
    this.dim = dim;
    this.isCore = isCore;
    this.maxPairs = maxPairs;
    this.onInvalid = onInvalid;
    this.columns = describeColumns(dim);
    this.store = new ColumnArrays(this.columns, capacity, bodies);
    this.slots = new Slots(capacity);
    const instance = instantiate(module, dim, entry.imports);
    this.api = instance.api;
    this.heap = new (entry.Heap ?? Heap)(instance);
    /** The address of a block for one call's small arguments and results. */
    this.scratch = this.heap.alloc(SCRATCH_BYTES);

    const def = { capacity, max_pairs: maxPairs, margin, narrow_phase: narrowPhase, skip_invalid: onInvalid ? 1 : 0 };
    const result = this.scratch + fc_world_def.BYTES;
    this.check(this.api.create_world(this.heap.write(this.scratch, fc_world_def, def), result));
    /** The address of the C world. @type {number} */
    this.world = this.heap.u32[result >> 2];
    /** @type {Transfer} */
    this.transfer = new Transfer(this, 0, DETECTION_COLUMNS);
  }

  /** The C API's fc_error. */
  lastError() {
    const at = this.api.last_error(this.world) >> 2;
    const { u32 } = this.heap.refresh();
    return { body: u32[at + fc_error.body], column: u32[at + fc_error.column], element: u32[at + fc_error.element] };
  }

  /**
   * The error for a body with an invalid value in a column.
   * @param {number} body
   * @param {number} column an fc_column
   * @param {ArrayLike<number>} [value] if it is not in the column
   */
  invalidBody(body, column, value) {
    const { name, width, rule } = this.columns[column];
    const row = value ?? this.store.arrays[column].subarray(width * body, width * (body + 1));
    let wanted = width > 1 ? `each ${rule.wanted}` : rule.wanted;
    if (width === 4) wanted = 'a finite quaternion that is not zero';
    if (name === 'scale') wanted = 'above 0, and small enough to keep the shape within 1e15';
    if (name === 'flags' && this.isCore && row[0] & FAST) wanted = `without FAST, which ${fullEntry(this.dim)} has`;
    const message = `The ${name} of body ${body} is ${show(width > 1 ? row : row[0])}: it must be ${wanted}.`;
    return new FlatcollideError('INVALID_BODY', message, body);
  }

  /** Follows every call that returns a status: refreshes the heap's views, and throws. @param {number} status */
  check(status) {
    this.heap.refresh();
    if (status !== FC_OK) throw this.#errorFor(status);
  }

  /** A caller that can say more about a status deals with it first. @param {number} status */
  #errorFor(status) {
    if (status === FC_OUT_OF_MEMORY) return outOfMemory();
    if (status === FC_INVALID_BODY) {
      const { body, column } = this.lastError();
      return this.invalidBody(body, column);
    }
    if (status === FC_TOO_MANY_PAIRS) {
      const cure = 'spread the bodies out, filter them by layer and mask, or raise maxPairs';
      return new FlatcollideError('TOO_MANY_PAIRS', `There are more pairs than maxPairs, ${this.maxPairs}: ${cure}.`);
    }
    const code = status === FC_LIMIT_EXCEEDED ? 'LIMIT_EXCEEDED' : 'INVALID_ARGUMENT';
    return new FlatcollideError(code, `An argument is out of range (status ${status}): see the documented limits.`);
  }

  /** The slot of a body that exists. @param {string} name @param {unknown} slot */
  checkBody(name, slot) {
    if (this.slots.has(slot)) return /** @type {number} */ (slot);
    const message = `${name} is ${show(slot)}: it must be the slot of a body that was added and not removed.`;
    throw new FlatcollideError('UNKNOWN_BODY', message, Number.isInteger(slot) ? Number(slot) : undefined);
  }

  /** Brings the C world up to date with the columns that detection reads. */
  load() {
    this.transfer.upload(this.api.write_bodies);
  }

  /**
   * Runs a call that reads the live columns through the C world's preview, which changes no later result.
   * @template T
   * @param {() => T} work
   */
  preview(work) {
    this.transfer.upload(this.api.preview_bodies);
    const result = work();
    this.reportInvalid(1);
    return result;
  }

  /** Tells `onInvalid` of each body that was left out. It comes last, since that may change the world. */
  reportInvalid(preview = 0) {
    if (this.onInvalid) this.notifyInvalid(this.findInvalid(this.api.check_bodies, preview));
  }

  /**
   * The errors of all the bodies that a C function finds fault with, if there are any.
   * @param {(world: number, first: number, option: number) => number} search
   * @param {number} option
   */
  findInvalid(search, option) {
    let errors;
    for (let next = 0; search(this.world, next, option) !== FC_OK; ) {
      const { body, column } = this.lastError();
      errors ??= [];
      errors.push({ body, message: this.invalidBody(body, column).message });
      next = body + 1;
    }
    return errors;
  }

  /** @param {{ body: number, message: string }[] | undefined} errors */
  notifyInvalid(errors) {
    const { onInvalid } = this;
    // A call made from inside the callback would find the same bodies again, without end.
    if (!errors || !onInvalid || this.#isInCallback) return;
    this.#isInCallback = true;
    try {
      for (const { body, message } of errors) onInvalid(body, message);
    } finally {
      this.#isInCallback = false;
    }
  }
}
