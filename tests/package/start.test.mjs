// What the first `new World` says when the engine will not start the module.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { World } from 'flatcollide';

const wasm = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve('flatcollide/flatcollide.wasm'))));

/** Makes one of WebAssembly's constructors throw, for the length of a test. */
function refuse(t, name, error) {
  const original = WebAssembly[name];
  t.after(() => Object.assign(WebAssembly, { [name]: original }));
  WebAssembly[name] = class {
    constructor() {
      throw error;
    }
  };
}

const tooLarge = (name) =>
  new RangeError(`WebAssembly.${name} is disallowed on the main thread, if the buffer size is larger than 4KB.`);

test("an old Chrome's refusal to compile on the main thread names a Worker", (t) => {
  refuse(t, 'Module', tooLarge('Compile'));
  assert.throws(() => new World(), { code: 'UNSUPPORTED', message: /larger than 4KB.*Chrome before 115.*Worker/ });
});

test('so does its refusal to instantiate a compiled module, which is no lack of memory', (t) => {
  refuse(t, 'Instance', tooLarge('Instance'));
  assert.throws(() => new World({ wasm }), { code: 'UNSUPPORTED', message: /Chrome before 115.*Worker/ });
});

test('a lack of memory is called that', (t) => {
  refuse(t, 'Instance', new RangeError('WebAssembly.Instance(): Out of memory: Cannot allocate Wasm memory'));
  assert.throws(() => new World({ wasm }), { code: 'OUT_OF_MEMORY', message: /dispose/ });
});
