// Writes bytes as text, in the format that js/inline-text.js describes and reads.
import { DIGITS, FIRST_DIGIT, SHORT_CODES } from '../../js/inline-text.js';

/** JavaScript would need two characters for this digit, so it gets the rarest byte. */
const BACKSLASH = '\\'.charCodeAt(0) - FIRST_DIGIT;

/**
 * @param {Uint8Array} bytes
 * @returns {import('../../js/inline-text.js').InlineText}
 */
export function encodeInline(bytes) {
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
  return { length: bytes.length, table, text: Array.from(bytes, (byte) => codes[byte]).join('') };
}
