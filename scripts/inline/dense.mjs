// Writes the dense text for an inlined module, which dense_coder.c describes.

const PAGE_BYTES = 65536;

/** A bit costs at most 16 bits, so a byte at most this many six-bit digits. The text ends with five more. */
const MOST_DIGITS_A_BYTE = 22;

/**
 * @param {Uint8Array} bytes
 * @param {Uint8Array} encoder dense_coder.c, built with FC_ENCODER
 * @param {Uint8Array} decoder and without
 * @returns {import('../../js/inline-text.js').InlineText}
 */
export function encodeDense(bytes, encoder, decoder) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(encoder)));
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const bytesAt = PAGE_BYTES * memory.grow(1 + Math.ceil(((1 + MOST_DIGITS_A_BYTE) * bytes.length) / PAGE_BYTES));
  const textAt = bytesAt + bytes.length;
  new Uint8Array(memory.buffer).set(bytes, bytesAt);
  const digits = /** @type {Function} */ (exports.fc_code)(textAt, bytesAt, bytes.length);
  const text = Buffer.from(memory.buffer, textAt, digits).toString();
  return { decoder: [...decoder], length: bytes.length, header: [], text };
}
