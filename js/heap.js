import { outOfMemory } from './errors.js';

/** @import { Dimension, Vector } from './vectors.js' */

const MAX_BYTES = 2 ** 31 - 1;

/** Views of a wasm instance's memory. Any call into the module may grow it: `refresh` before reading. */
export class Heap {
  u8 = new Uint8Array(0);
  u32 = new Uint32Array(0);
  f32 = new Float32Array(0);
  #api;
  #memory;

  /** @param {{ api: import('./module.js').Api, memory: WebAssembly.Memory }} instance */
  constructor({ api, memory }) {
    this.#api = api;
    this.#memory = memory;
    this.refresh();
  }

  /** Growth leaves the old views empty. @param {WebAssembly.Memory} _memory */
  isCurrent(_memory) {
    return this.u8.length > 0;
  }

  refresh() {
    if (this.isCurrent(this.#memory)) return this;
    const { buffer } = this.#memory;
    this.u8 = new Uint8Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    return this;
  }

  /** The address of a new block. @param {number} bytes */
  alloc(bytes) {
    const address = bytes <= MAX_BYTES ? this.#api.alloc(bytes) : 0;
    this.refresh();
    if (address === 0) throw outOfMemory();
    return address;
  }

  /** @param {number} address */
  free(address) {
    this.#api.free(address);
  }

  /**
   * Lends `work` a block for a large input.
   * @template T
   * @param {number} bytes
   * @param {(address: number) => T} work
   */
  borrow(bytes, work) {
    const address = this.alloc(bytes);
    try {
      return work(address);
    } finally {
      this.free(address);
    }
  }

  /**
   * Writes a struct, with zeros for the fields that are left out, and returns its address. A call that must make no
   * garbage writes its fields one by one instead.
   * @template {string} Field
   * @param {number} address
   * @param {import('./layout.js').Struct<Field>} struct
   * @param {Partial<Record<Field, number | ArrayLike<number>>>} values
   */
  write(address, struct, values) {
    const { u32, f32 } = this.refresh();
    const at = address >> 2;
    u32.fill(0, at, at + struct.WORDS);
    for (const field of /** @type {Field[]} */ (Object.keys(values))) {
      const value = /** @type {number | ArrayLike<number> | undefined} */ (values[field]);
      const view = struct.TYPES[field].isFloat ? f32 : u32;
      if (typeof value === 'object') view.set(value, at + struct[field]);
      else view[at + struct[field]] = value ?? 0;
    }
    return address;
  }

  /**
   * A plain array of the floats from index `at` of `f32`.
   * @param {number} at @param {Dimension} dim
   * @returns {Vector}
   */
  vector(at, dim) {
    const { f32 } = this;
    return dim === 2 ? [f32[at], f32[at + 1]] : [f32[at], f32[at + 1], f32[at + 2]];
  }
}

/** A block of wasm memory that only grows. */
export class Block {
  address = 0;
  #size = 0;

  /** What it held is lost if it moves. @param {Heap} heap @param {number} size */
  reserve(heap, size) {
    if (size <= this.#size) return;
    const grown = size + Math.floor(size / 4);
    const address = heap.alloc(grown);
    heap.free(this.address);
    this.address = address;
    this.#size = grown;
  }
}
