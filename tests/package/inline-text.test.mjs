import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decodeInline } from '../../js/inline-text.js';
import { encodeInline } from '../../scripts/lib/inline-text.mjs';

test('any bytes come back from their inline text, which is printable ASCII', () => {
  const everyValue = Uint8Array.from({ length: 256 }, (_, i) => i);
  const survives = fc.property(fc.uint8Array({ maxLength: 2000, size: 'max' }), (bytes) => {
    const inline = encodeInline(bytes);
    assert.match(inline.text, /^[#-~]*$/);
    assert.deepEqual(decodeInline(inline), bytes);
  });
  fc.assert(survives, { seed: 1, examples: [[everyValue], [new Uint8Array(0)]] });
});
