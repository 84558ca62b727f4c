// Turns the inlined wasm from text into bytes. The text comes with its own decoder: a wasm module of
// a kilobyte or so, which is faster than cold JavaScript. scripts/inline/ has the formats.

/**
 * @typedef {object} InlineText
 * @property {number[]} decoder exports `memory` and `fc_code(input, output, length)`
 * @property {number[]} header the first bytes of its input
 * @property {string} text the rest, in ASCII
 * @property {number} length of the output, in bytes
 */

const PAGE_BYTES = 65536;

/** @param {InlineText} inline */
export function decodeInline({ decoder, header, text, length }) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(decoder)));
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const inputAt = PAGE_BYTES * memory.grow(Math.ceil((header.length + text.length + length) / PAGE_BYTES));
  const outputAt = inputAt + header.length + text.length;
  const heap = new Uint8Array(memory.buffer);
  heap.set(header, inputAt);
  new TextEncoder().encodeInto(text, heap.subarray(inputAt + header.length));
  /** @type {Function} */ (exports.fc_code)(inputAt, outputAt, length);
  return heap.subarray(outputAt, outputAt + length);
}
