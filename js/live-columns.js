// A copy in wasm of all the game's columns as they are now, which a snapshot is made from and restored to.

import { checkLength } from './columns.js';
import { Block } from './heap.js';
import { fc_live_columns } from './layout.js';
import { CHUNK } from './slots.js';

/** Rows are copied so many at a time through lasting views, since a view of just the right length would be garbage. */
const PAGE_ROWS = 64;

/** @param {Uint32Array} to @param {number} at @param {Uint32Array} from @param {number} start @param {number} length */
function copyWords(to, at, from, start, length) {
  for (let k = 0; k < length; k++) to[at + k] = from[start + k];
}

export class LiveColumns {
  #context;
  #block = new Block();
  /** How many rows each column has room for. */
  #rows = 0;
  /** The game's arrays as words, so that copies are bit for bit. @type {Uint32Array[]} */
  #words = [];
  /** The arrays that those are views of. @type {unknown} */
  #source;
  /** For each page and column, the game's part and the copy's. @type {{ own: Uint32Array[], copy: Uint32Array[] }[]} */
  #pages = [];

  /** @param {import('./context.js').Context} context */
  constructor(context) {
    this.#context = context;
  }

  #viewColumns() {
    const { columns, slots, store } = this.#context;
    this.#words = store.arrays.map(
      ({ buffer, byteOffset }, c) => new Uint32Array(buffer, byteOffset, columns[c].width * slots.capacity),
    );
    this.#source = store;
    this.#pages = [];
  }

  /** @param {number} slotCount */
  #grow(slotCount) {
    const rows = slotCount + PAGE_ROWS;
    let rowBytes = 1;
    for (const { width } of this.#context.columns) rowBytes += 4 * width;
    this.#block.reserve(this.#context.heap, rowBytes * rows);
    this.#rows = rows;
    this.#pages = [];
  }

  /** Puts an fc_live_columns with so many rows at the start of the scratch block. @param {number} slotCount */
  layOut(slotCount) {
    const { columns, heap, scratch, slots, store } = this.#context;
    // A caller's buffer may have been detached or shrunk.
    for (let c = 0; c < columns.length; c++) checkLength(columns[c], store.arrays[c], slots.capacity);
    if (this.#source !== store) this.#viewColumns();
    if (slotCount >= this.#rows) this.#grow(slotCount);
    const { u32 } = heap.refresh();
    const at = scratch >> 2;
    u32[at + fc_live_columns.slot_count] = slotCount;
    let address = this.#block.address;
    for (let c = 0; c < columns.length; c++) {
      u32[at + fc_live_columns.position + c] = address;
      address += 4 * columns[c].width * this.#rows;
    }
    u32[at + fc_live_columns.is_filled] = address;
  }

  /** The index in `u32` of a column that has been laid out. @param {number} c */
  #columnAt(c) {
    const { heap, scratch } = this.#context;
    return heap.u32[(scratch >> 2) + fc_live_columns.position + c] >>> 2;
  }

  /** @param {number} first the page's first row */
  #viewPage(first) {
    const { columns, heap } = this.#context;
    const view = (/** @type {Uint32Array} */ words, /** @type {number} */ at, /** @type {number} */ width) =>
      words.subarray(at + width * first, at + width * (first + PAGE_ROWS));
    return {
      own: columns.map(({ width }, c) => view(this.#words[c], 0, width)),
      copy: columns.map(({ width }, c) => view(heap.u32, this.#columnAt(c), width)),
    };
  }

  /** @param {number} first @param {boolean} isUpload */
  #copyPage(first, isUpload) {
    const index = first / PAGE_ROWS;
    // Growth leaves the views of wasm memory empty.
    if (!this.#pages[index]?.copy[0].length) this.#pages[index] = this.#viewPage(first);
    const { own, copy } = this.#pages[index];
    const to = isUpload ? copy : own;
    const from = isUpload ? own : copy;
    for (let c = 0; c < to.length; c++) to[c].set(from[c]);
  }

  /** @param {number} first @param {number} end @param {boolean} isUpload */
  #copyRows(first, end, isUpload) {
    const { columns, heap } = this.#context;
    for (let row = first, next = 0; row < end; row = next) {
      next = Math.min(end, row - (row % PAGE_ROWS) + PAGE_ROWS);
      if (next - row === PAGE_ROWS) this.#copyPage(row, isUpload);
      for (let c = 0; c < columns.length && next - row < PAGE_ROWS; c++) {
        const { width } = columns[c];
        const at = this.#columnAt(c) + width * row;
        if (isUpload) copyWords(heap.u32, at, this.#words[c], width * row, width * (next - row));
        else copyWords(this.#words[c], width * row, heap.u32, at, width * (next - row));
      }
    }
  }

  upload() {
    const { slots } = this.#context;
    this.layOut(slots.end);
    for (let chunk = 0; CHUNK * chunk < slots.end; chunk++)
      this.#copyRows(CHUNK * chunk, CHUNK * chunk + slots.used[chunk], true);
  }

  /** Empties a slot, and leaves its rows as a new world has them. @param {number} slot */
  #vacate(slot) {
    const { columns, slots } = this.#context;
    slots.release(slot);
    for (let c = 0; c < columns.length; c++)
      this.#words[c].fill(0, columns[c].width * slot, columns[c].width * (slot + 1));
  }

  /** Takes the slots and rows that a restore has left in the copy. @param {number} slotCount */
  download(slotCount) {
    const { heap, scratch, slots } = this.#context;
    const { u8 } = heap;
    const isFilled = heap.u32[(scratch >> 2) + fc_live_columns.is_filled];
    while (slots.end > slotCount) this.#vacate(slots.end - 1);
    for (let slot = 0; slot < slotCount; slot++) {
      const first = slot;
      for (; slot < slotCount && u8[isFilled + slot] === 1; slot++) if (!slots.has(slot)) slots.take(slot, 1);
      this.#copyRows(first, slot, false);
      if (slots.has(slot)) this.#vacate(slot);
    }
  }
}
