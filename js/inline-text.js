// Turns the inlined wasm from text into bytes. scripts/lib/inline-text.mjs describes the text.

/**
 * @typedef {object} InlineText
 * @property {number[]} decoder the module that cmake/inline_decoder.c compiles to
 * @property {number[]} table the byte that each code stands for
 * @property {string} text
 * @property {number} length in bytes, once decoded
 * @property {number} ranksAt the byte at which the list of local variables starts
 */

const PAGE_BYTES = 65536;

/** @param {InlineText} inline */
export function decodeInline({ decoder, table, text, length, ranksAt }) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(decoder)));
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const tableAt = PAGE_BYTES * memory.grow(Math.ceil((table.length + text.length + length) / PAGE_BYTES));
  const textAt = tableAt + table.length;
  const outAt = textAt + text.length;
  const heap = new Uint8Array(memory.buffer);
  heap.set(table, tableAt);
  new TextEncoder().encodeInto(text, heap.subarray(textAt));
  /** @type {Function} */ (exports.fc_decode)(tableAt, textAt, ranksAt, outAt, length);
  return heap.subarray(outAt, outAt + length);
}
