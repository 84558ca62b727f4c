// Writes the two texts for an inlined module, which quick_coder.c and dense_coder.c describe.

const PAGE_BYTES = 65536;

/** In the dense text a bit costs at most 16 bits, so a byte at most this many digits. The quick one needs less room. */
const MOST_DIGITS_A_BYTE = 22;

const FIRST_DIGIT = '#'.charCodeAt(0);
const DIGITS = 92;
const SHORT_CODES = 90;

/** JavaScript would need two characters for this digit, so it gets the rarest byte. */
const BACKSLASH = '\\'.charCodeAt(0) - FIRST_DIGIT;

/**
 * @typedef {import('../../js/inline-text.js').InlineText} InlineText
 * @typedef {(bytes: Uint8Array, encoder: Uint8Array, decoder: Uint8Array) => InlineText} Encode the last two are
 *   the format's coder, built with FC_ENCODER and without
 */

/** @param {Uint8Array} bytes @param {Uint8Array} encoder */
function runEncoder(bytes, encoder) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(encoder)));
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const bytesAt = PAGE_BYTES * memory.grow(1 + Math.ceil(((1 + MOST_DIGITS_A_BYTE) * bytes.length) / PAGE_BYTES));
  const outputAt = bytesAt + 4 * Math.ceil(bytes.length / 4);
  new Uint8Array(memory.buffer).set(bytes, bytesAt);
  /** @type {number} */
  const count = /** @type {Function} */ (exports.fc_code)(outputAt, bytesAt, bytes.length);
  return { output: Buffer.from(memory.buffer, outputAt), count };
}

/**
 * Each byte gets a fixed code, where base64 would shift bytes across its characters and hide their repeats. A digit
 * is a printable ASCII character from '#' on. One digit below SHORT_CODES is an index into `table`, which lists the
 * byte values, commonest first. Either higher digit, with the next one, gives one of the remaining indices.
 * @param {number[][]} streams
 */
function writeDigits(streams) {
  const counts = new Uint32Array(256);
  for (const byte of streams.flat()) counts[byte]++;
  const table = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  table.splice(BACKSLASH, 0, ...table.splice(-1));

  /** @type {string[]} */
  const codes = [];
  for (const [index, byte] of table.entries()) {
    const long = index - SHORT_CODES;
    const digits = long < 0 ? [index] : [SHORT_CODES + Math.floor(long / DIGITS), long % DIGITS];
    codes[byte] = String.fromCharCode(...digits.map((digit) => FIRST_DIGIT + digit));
  }
  return { table, texts: streams.map((stream) => stream.map((byte) => codes[byte]).join('')) };
}

/** @type {Encode} */
export function encodeQuick(bytes, encoder, decoder) {
  const { output, count } = runEncoder(bytes, encoder);
  const streams = Array.from({ length: count }, (_, kind) => {
    const start = 4 * count + 256 + kind * bytes.length;
    return [...output.subarray(start, start + output.readUInt32LE(4 * kind))];
  });
  const { table, texts } = writeDigits(streams);
  const lengths = new Uint8Array(Uint32Array.from(texts, (text) => text.length).buffer);
  return { decoder: [...decoder], length: bytes.length, header: [...lengths, ...table], text: texts.join('') };
}

/** @type {Encode} */
export function encodeDense(bytes, encoder, decoder) {
  const { output, count } = runEncoder(bytes, encoder);
  return { decoder: [...decoder], length: bytes.length, header: [], text: output.toString('ascii', 0, count) };
}
