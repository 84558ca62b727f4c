import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import built2d from '../../build/generated/wasm-2d.js';
import built3d from '../../build/generated/wasm-3d.js';
import { decodeInline } from '../../js/inline-text.js';
import { encodeDense, encodeQuick } from '../../scripts/inline/encode.mjs';

const encoderOf = (format) => readFileSync(new URL(`../../build/wasm/${format}-encoder.wasm`, import.meta.url));

const FORMATS = [
  ['quick', encodeQuick, built3d, 'flatcollide.wasm'],
  ['dense', encodeDense, built2d, 'flatcollide-2d.wasm'],
];

/** Every value; nothing; instructions that are cut short; and a run that makes the odds extreme, then breaks. */
const HARD_CASES = [
  [...Array(256).keys()],
  [],
  [0x20, 0x20, 0x20],
  [0x41, 0x80],
  [0xfd, 0x0c, 1],
  [...Array(9999).fill(0), 255],
];

for (const [name, encode, built, file] of FORMATS) {
  test(`any bytes come back from their ${name} text, which is printable ASCII`, () => {
    const survives = fc.property(fc.uint8Array({ maxLength: 2000, size: 'max' }), (bytes) => {
      const inline = encode(bytes, encoderOf(name), built.decoder);
      assert.match(inline.text, /^[#-~]*$/);
      assert.deepEqual(decodeInline(inline), bytes);
    });
    fc.assert(survives, { seed: 1, numRuns: 50, examples: HARD_CASES.map((bytes) => [Uint8Array.from(bytes)]) });
  });

  test(`the inlined module is ${file}`, () => {
    assert.ok(readFileSync(new URL(import.meta.resolve(`flatcollide/${file}`))).equals(decodeInline(built)));
  });
}
