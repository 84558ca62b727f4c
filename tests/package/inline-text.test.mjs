import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import built from '../../build/generated/wasm-3d.js';
import { decodeInline } from '../../js/inline-text.js';
import { encodeInline } from '../../scripts/lib/inline-text.mjs';

test('any bytes come back from their inline text, which is printable ASCII', () => {
  const everyValue = Uint8Array.from({ length: 256 }, (_, i) => i);
  const survives = fc.property(fc.uint8Array({ maxLength: 2000, size: 'max' }), (bytes) => {
    const inline = encodeInline(bytes, built.decoder);
    assert.match(inline.text, /^[#-~]*$/);
    assert.deepEqual(decodeInline(inline), bytes);
  });
  fc.assert(survives, { seed: 1, examples: [[everyValue], [new Uint8Array(0)], [Uint8Array.of(0x20, 0x20, 0x20)]] });
});

test('the inlined module is the .wasm file', () => {
  const file = readFileSync(new URL(import.meta.resolve('flatcollide/flatcollide.wasm')));
  assert.ok(file.equals(decodeInline(built)));
});
