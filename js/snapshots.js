// save, restore and hash: the bytes on their way into wasm and out of it.

import { allocate, badArgument, FlatcollideError } from './errors.js';
import { Block } from './heap.js';
import {
  FC_INVALID_SNAPSHOT,
  FC_NONE,
  FC_OK,
  FC_SNAPSHOT_HEADER_BYTES,
  fc_live_columns,
  fc_snapshot,
} from './layout.js';
import { LiveColumns } from './live-columns.js';
import { isTyped } from './reuse.js';

/** @import { Parts } from './base-world.js' */

/** Bytes leave wasm through lasting views of this size, since a view of just the right length would be garbage. */
const PAGE = 1024;

/** Where in the scratch block the results go. The columns' struct is at its start. */
const RESULT_AT = fc_live_columns.BYTES;
const HEADER_AT = RESULT_AT + fc_snapshot.BYTES;

/** By fc_snapshot_fault, given the number that comes with it. @type {((n: number) => string)[]} */
const FAULTS = [
  () => 'These bytes are not a snapshot: pass what save returned, and send or store it as binary, not as text.',
  (n) =>
    n === FC_NONE
      ? 'The snapshot is cut short within its header.'
      : `The snapshot is cut short or has bytes added: it was saved with ${n}. Pass just the view that save returned.`,
  () => 'The snapshot is damaged.',
  () => 'The snapshot is of a later format: open it with the release that saved it, or a later one.',
  (n) => `The snapshot is of a ${n}D world: restore it in one.`,
  (n) => `The snapshot needs a capacity of ${n}: raise this world's with reserve.`,
  (n) => `The snapshot needs a maxPairs of at least ${n}: make the world with a higher one.`,
  (n) =>
    `The snapshot needs shape ${n}, which this world lacks: make the same shapes in the same order, and keep them.`,
  (n) => `Shape ${n} is not the one that the snapshot was saved with: make the same shapes in the same order.`,
];

/** @param {unknown} value */
const isBuffer = (value) => /^\[object (Shared)?ArrayBuffer\]$/.test(Object.prototype.toString.call(value));

/** Sockets and files hand bytes over in any of these forms. @param {unknown} bytes @returns {Uint8Array} */
function asBytes(bytes) {
  if (isTyped(bytes, 'Uint8Array')) return /** @type {Uint8Array} */ (bytes);
  if (!isBuffer(bytes)) throw badArgument('bytes', bytes, 'a Uint8Array or an ArrayBuffer');
  const buffer = /** @type {ArrayBuffer} */ (bytes);
  return buffer.byteLength > 0 ? new Uint8Array(buffer) : new Uint8Array(0); // a detached one cannot be viewed
}

export class Snapshots {
  #context;
  #reader;
  #columns;
  #incoming = new Block();
  /** @type {Uint8Array[]} */
  #pages = [];

  /** @param {Parts} parts */
  constructor({ context, frame }) {
    this.#context = context;
    this.#reader = frame.reader;
    this.#columns = new LiveColumns(context);
  }

  /** @param {Uint8Array} to @param {number} address @param {number} size */
  #copyOut(to, address, size) {
    const { u8 } = this.#context.heap;
    // A view's offset becomes 0 when memory grows.
    if (this.#pages.length > 0 && this.#pages[0].byteOffset !== address) this.#pages = [];
    const pages = this.#pages;
    let done = 0;
    for (let page = 0; done + PAGE <= size; page++, done += PAGE) {
      if (page === pages.length) pages.push(u8.subarray(address + done, address + done + PAGE));
      to.set(pages[page], done);
    }
    for (; done < size; done++) to[done] = u8[address + done];
  }

  /** @param {Uint8Array | undefined} into */
  save(into) {
    const context = this.#context;
    const { api, heap, scratch } = context;
    if (into !== undefined && !isTyped(into, 'Uint8Array')) throw badArgument('into', into, 'a Uint8Array');
    this.#columns.upload();
    context.check(api.save(context.world, scratch, scratch + RESULT_AT));
    const at = (scratch + RESULT_AT) >> 2;
    const size = heap.u32[at + fc_snapshot.size];
    const bytes = into !== undefined && into.length >= size ? into.subarray(0, size) : allocate(Uint8Array, size);
    this.#copyOut(bytes, heap.u32[at + fc_snapshot.bytes], size);
    return bytes;
  }

  hash() {
    const context = this.#context;
    this.#columns.upload();
    context.check(context.api.hash(context.world, context.scratch, context.scratch + RESULT_AT));
    return context.heap.u32[(context.scratch + RESULT_AT) >> 2];
  }

  /** @param {number} status */
  #check(status) {
    if (status === FC_INVALID_SNAPSHOT) {
      const { column, element } = this.#context.lastError();
      throw new FlatcollideError('INVALID_SNAPSHOT', FAULTS[column](element));
    }
    this.#context.check(status);
  }

  /** How many slots the bytes need. It refuses what it can before any memory is taken. @param {Uint8Array} bytes */
  #peek(bytes) {
    const { api, heap, scratch, world } = this.#context;
    const { u8 } = heap.refresh();
    for (let i = 0; i < FC_SNAPSHOT_HEADER_BYTES && i < bytes.length; i++) u8[scratch + HEADER_AT + i] = bytes[i];
    this.#check(api.peek_snapshot(world, scratch + HEADER_AT, Math.min(bytes.length, FC_NONE), scratch + RESULT_AT));
    return heap.u32[(scratch + RESULT_AT) >> 2];
  }

  /** @param {unknown} given */
  restore(given) {
    const context = this.#context;
    const bytes = asBytes(given);
    const slotCount = this.#peek(bytes);
    this.#incoming.reserve(context.heap, bytes.length);
    this.#columns.layOut(slotCount);
    context.heap.u8.set(bytes, this.#incoming.address);
    const status = context.api.restore(context.world, this.#incoming.address, bytes.length, context.scratch);
    if (status !== FC_OK) this.#reader.forget();
    this.#check(status);
    this.#columns.download(slotCount);
    return this.#reader.read();
  }
}

/** @param {Parts} parts */
export function snapshotsOf(parts) {
  parts.snapshots ??= new Snapshots(parts);
  return parts.snapshots;
}
