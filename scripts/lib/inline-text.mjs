// The text in which the wasm is inlined. Base64 would shift the bytes across its characters, which
// hides their repeats from gzip and costs 30%. Here each byte always gets the same code, so the
// text compresses as well as the .wasm file does. cmake/inline_decoder.c reads it.
//
// A digit is a printable ASCII character from '#' on. One digit below SHORT_CODES is an index into
// `table`, which lists the byte values, commonest first. Either higher digit, with the next one,
// gives one of the remaining indices.

const FIRST_DIGIT = '#'.charCodeAt(0);
const DIGITS = 92;
const SHORT_CODES = 90;

/** JavaScript would need two characters for this digit, so it gets the rarest byte. */
const BACKSLASH = '\\'.charCodeAt(0) - FIRST_DIGIT;

/**
 * @param {Uint8Array} bytes
 * @param {Uint8Array} decoder the module that will read them back
 * @returns {import('../../js/inline-text.js').InlineText}
 */
export function encodeInline(bytes, decoder) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const table = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  table.splice(BACKSLASH, 0, ...table.splice(-1));

  /** @type {string[]} */
  const codes = [];
  for (const [index, byte] of table.entries()) {
    const long = index - SHORT_CODES;
    const digits = long < 0 ? [index] : [SHORT_CODES + Math.floor(long / DIGITS), long % DIGITS];
    codes[byte] = String.fromCharCode(...digits.map((digit) => FIRST_DIGIT + digit));
  }
  const text = Array.from(bytes, (byte) => codes[byte]).join('');
  return { decoder: [...decoder], table, text, length: bytes.length };
}
