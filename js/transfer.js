import { checkLength } from './columns.js';
import { CHUNK } from './slots.js';

/** A chunk's views are made anew only when its bodies have come or gone by this many slots. */
const SLACK = 32;

/** Moves a group of columns into wasm, a chunk at a time, through one small buffer there. */
export class Transfer {
  /** The address of the C struct that points at each column's part of the buffer. */
  rows;
  #context;
  #first;
  #columns;
  /** @type {number[]} */
  #addresses = [];
  /** Those parts. All views are of words, so that copies are bit for bit. @type {Uint32Array[]} */
  #stage = [];
  /**
   * Each chunk's part of each array, and of the C world's copy of it.
   * @type {({ length: number, views: Uint32Array[], results: Uint32Array[] } | undefined)[]}
   */
  #chunks = [];
  /** The arrays that those are views of. @type {unknown} */
  #source;

  /**
   * @param {import('./context.js').Context} context
   * @param {number} first the group is the columns from this one up to `end`
   * @param {number} end
   */
  constructor(context, first, end) {
    this.#context = context;
    this.#first = first;
    this.#columns = context.columns.slice(first, end);
    const words = this.#columns.reduce((sum, { width }) => sum + width * CHUNK, 0);
    let address = context.heap.alloc(4 * (words + end - first));
    for (const { width } of this.#columns) {
      this.#addresses.push(address);
      address += 4 * width * CHUNK;
    }
    this.rows = address;
    context.heap.u32.set(this.#addresses, address >> 2);
  }

  /** The buffer's part for each column. */
  stage() {
    if (this.#stage.length === 0 || this.#stage[0].length === 0) this.#viewStage();
    return this.#stage;
  }

  #viewStage() {
    const { buffer } = this.#context.heap.refresh().u8;
    this.#stage = this.#columns.map(({ width }, c) => new Uint32Array(buffer, this.#addresses[c], width * CHUNK));
  }

  /** A chunk's part of each array, up to its last body or a little past. @param {number} chunk */
  viewsOf(chunk) {
    const used = this.#context.slots.used[chunk];
    const cached = this.#chunks[chunk];
    return cached && cached.length >= used && cached.length <= used + 2 * SLACK ? cached : this.#viewChunk(chunk);
  }

  /** @param {number} chunk */
  #viewChunk(chunk) {
    const { slots, store } = this.#context;
    const length = Math.min(slots.used[chunk] + SLACK, CHUNK, slots.capacity - CHUNK * chunk);
    const views = this.#columns.map(({ width }, c) => {
      const array = store.arrays[this.#first + c];
      return new Uint32Array(array.buffer, array.byteOffset + 4 * width * CHUNK * chunk, width * length);
    });
    const made = { length, views, results: /** @type {Uint32Array[]} */ ([]) };
    this.#chunks[chunk] = made;
    return made;
  }

  /**
   * Hands every chunk that has bodies to a C function.
   * @param {(world: number, first: number, count: number, rows: number) => number} write
   */
  upload(write) {
    const context = this.#context;
    const { slots, store } = context;
    if (this.#source !== store) this.#chunks = [];
    this.#source = store;
    // A caller's buffer may have been detached or shrunk.
    for (let c = 0; c < this.#columns.length; c++) {
      checkLength(this.#columns[c], store.arrays[this.#first + c], slots.capacity);
    }
    for (let chunk = 0; CHUNK * chunk < slots.end; chunk++) {
      if (slots.used[chunk] === 0) continue;
      const stage = this.stage();
      const { length, views } = this.viewsOf(chunk);
      for (let c = 0; c < views.length; c++) stage[c].set(views[c]);
      context.check(write(context.world, CHUNK * chunk, length, this.rows));
    }
  }

  /**
   * Copies the first columns of the group back from the C world, after an `upload`. That took in every row that this
   * writes, so those that the C world left alone keep their bits.
   * @param {(world: number, columns: number) => number} read points a C struct at the world's columns
   * @param {number} count
   */
  download(read, count) {
    const context = this.#context;
    const { slots, heap } = context;
    context.check(read(context.world, context.scratch));
    for (let chunk = 0; CHUNK * chunk < slots.end; chunk++) {
      if (slots.used[chunk] === 0) continue;
      const { views, results } = this.viewsOf(chunk);
      for (let c = 0; c < count; c++) {
        const at = (heap.u32[(context.scratch >> 2) + c] >>> 2) + this.#columns[c].width * CHUNK * chunk;
        // A view's offset becomes 0 when memory grows.
        if (results[c]?.byteOffset !== 4 * at) results[c] = heap.u32.subarray(at, at + views[c].length);
        views[c].set(results[c]);
      }
    }
  }
}
