// The quick text for an inlined module; quick_decoder.c reads it. After gzip it is a third
// smaller than base64, and a tenth smaller than the .wasm file. There are two steps:
//
// 1. Code repeats itself, but with other local variables. So the byte after each local.get, local.set
//    or local.tee moves to a list at the end, as its rank among the most recently used. Nothing is
//    parsed: a byte that only looks like one of these instructions comes back all the same.
// 2. Each byte gets a fixed code, where base64 would shift bytes across its characters and hide their
//    repeats. A digit is a printable ASCII character from '#' on. One digit below SHORT_CODES is an index
//    into `table`, which lists the byte values, commonest first. Either higher digit, with the next one,
//    gives one of the remaining indices.

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

const FIRST_DIGIT = '#'.charCodeAt(0);
const DIGITS = 92;
const SHORT_CODES = 90;

/** JavaScript would need two characters for this digit, so it gets the rarest byte. */
const BACKSLASH = '\\'.charCodeAt(0) - FIRST_DIGIT;

/** @param {Uint8Array} bytes */
function splitLocals(bytes) {
  const recent = Array.from({ length: 256 }, (_, i) => i);
  const code = [];
  const ranks = [];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    code.push(byte);
    if (byte < LOCAL_GET || byte > LOCAL_TEE || at === bytes.length) continue;
    const rank = recent.indexOf(bytes[at++]);
    ranks.push(rank);
    recent.unshift(...recent.splice(rank, 1));
  }
  return { code, ranks };
}

/** @param {number[]} bytes */
function writeDigits(bytes) {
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
  return { table, text: bytes.map((byte) => codes[byte]).join('') };
}

/**
 * @param {Uint8Array} bytes
 * @param {Uint8Array} decoder the module that will read them back
 * @returns {import('../../js/inline-text.js').InlineText}
 */
export function encodeQuick(bytes, decoder) {
  const { code, ranks } = splitLocals(bytes);
  const { table, text } = writeDigits([...code, ...ranks]);
  const ranksAt = [0, 8, 16, 24].map((shift) => (code.length >> shift) & 0xff);
  return { decoder: [...decoder], length: bytes.length, header: [...ranksAt, ...table], text };
}
