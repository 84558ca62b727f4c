// The text in which the wasm is inlined. Base64 would shift the bytes across its characters, which
// hides their repeats from gzip and costs 30%. Here each byte always gets the same code, so the
// text compresses as well as the .wasm file does.
//
// A digit is a printable ASCII character from '#' on. One digit below SHORT_CODES is an index into
// `table`, which lists the byte values, commonest first. Either higher digit, with the next one,
// gives one of the remaining indices.

/** @typedef {{ length: number, table: number[], text: string }} InlineText `length` is in bytes */

export const FIRST_DIGIT = 35;
export const DIGITS = 92;
export const SHORT_CODES = 90;

/** @param {InlineText} inline */
export function decodeInline({ length, table, text }) {
  const bytes = new Uint8Array(length);
  for (let i = 0, at = 0; i < length; i++) {
    let index = text.charCodeAt(at++) - FIRST_DIGIT;
    if (index >= SHORT_CODES)
      index = SHORT_CODES + (index - SHORT_CODES) * DIGITS + text.charCodeAt(at++) - FIRST_DIGIT;
    bytes[i] = table[index];
  }
  return bytes;
}
