// Worlds whose wasm memory a test can see.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { LIBRARIES } from './session.mjs';

export const MEGABYTE = 2 ** 20;

/** What `make` returns, and the `exports` of the wasm instance that it made. */
export function meter(make) {
  const { Instance } = WebAssembly;
  let exports;
  WebAssembly.Instance = class extends Instance {
    constructor(...args) {
      super(...args);
      exports = this.exports;
    }
  };
  try {
    const value = make();
    return { value, exports };
  } finally {
    WebAssembly.Instance = Instance;
  }
}

export function meteredWorld(dim, options) {
  const { value, exports } = meter(() => new LIBRARIES[dim].World(options));
  return { world: value, wasmBytes: () => exports.memory.buffer.byteLength };
}

/** The library's module with its memory limited to 16 MB, which is far quicker to use up than 2 GB. */
export function smallModule(dim) {
  const bytes = readFileSync(new URL(`../../dist/flatcollide${dim === 2 ? '-2d' : ''}.wasm`, import.meta.url));
  // The memory section: its id and size, one memory with a maximum, the first pages, and then the maximum in LEB128.
  const section = bytes.findIndex((_, at) => [5, 6, 1, 1].every((byte, k) => bytes[at + k] === byte));
  assert.deepEqual(
    [...bytes.subarray(section + 5, section + 8)],
    [0x80, 0x80, 0x02],
    'the maximum is not 32,768 pages',
  );
  bytes.set([0x80, 0x82, 0x00], section + 5);
  return new WebAssembly.Module(bytes);
}
