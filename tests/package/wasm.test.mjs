// The .wasm files on their own, used only as include/ describes them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeRandom } from '../../bench/scenes.mjs';
import { listFiles, ROOT } from '../../scripts/lib/shell.mjs';

const FC_OK = 0;
const FC_BOX = 2;

const headers = listFiles(['include'], /\.h$/).map((file) => readFileSync(join(ROOT, file), 'utf8'));
const declared = [...headers.join('\n').matchAll(/^FC_EXPORT[^;]*?FC_API\((\w+)\)\(/gm)].map((match) => match[1]);

/** An instance, with helpers for structs, whose fields are all 32-bit words. */
function instantiate(module, dim) {
  const { exports } = new WebAssembly.Instance(module);
  const call = (name, ...args) => exports[`fc${dim}_${name}`](...args);
  const view = (Type, address, length) => new Type(exports.memory.buffer, address, length);
  const store = (Type, values) => {
    const address = call('alloc', 4 * values.length);
    view(Type, address, values.length).set(values);
    return address;
  };
  return { call, view, store, memory: exports.memory };
}

for (const [dim, file] of [
  [3, 'flatcollide.wasm'],
  [2, 'flatcollide-2d.wasm'],
]) {
  const module = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve(`flatcollide/${file}`))));

  test(`${file} imports nothing`, () => {
    assert.deepEqual(WebAssembly.Module.imports(module), []);
  });

  test(`${file} exports its memory and exactly the header's functions`, () => {
    const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
    assert.deepEqual(exported.sort(), [...declared.map((name) => `fc${dim}_${name}`), 'memory'].sort());
  });

  test(`${file} gives a null pointer when memory runs out, and goes on`, () => {
    const { call } = instantiate(module, dim);
    assert.equal(call('alloc', 2 ** 31), 0);
    const half = call('alloc', 2 ** 30);
    assert.notEqual(half, 0);
    assert.equal(call('alloc', 2 ** 30), 0);
    call('free', half);
    assert.equal(call('alloc', 2 ** 30), half);
    assert.notEqual(call('alloc', 0.999 * 2 ** 30), 0);
  });

  test(`${file} grows geometrically, so an engine that copies the heap each time copies little`, () => {
    const { call, memory } = instantiate(module, dim);
    let copied = 0;
    for (let i = 0; i < 8000; i++) {
      const before = memory.buffer.byteLength;
      assert.notEqual(call('alloc', 8000), 0);
      if (memory.buffer.byteLength > before) copied += before;
    }
    // Growing by half: the earlier sizes sum to about twice the last, of which two thirds at least are in use.
    assert.ok(copied < 2.1 * memory.buffer.byteLength && memory.buffer.byteLength < 1.6 * 8000 * 8000);
  });

  test(`${file} hands out aligned blocks that never overlap, and merges them when they are freed`, () => {
    const { call, view, memory } = instantiate(module, dim);
    const random = makeRandom(dim);
    const blocks = [];
    let highest = 0;
    const release = ({ address, bytes, mark }) => {
      assert.ok(view(Uint8Array, address, bytes).every((byte) => byte === mark));
      call('free', address);
    };
    for (let i = 0; i < 20_000; i++) {
      const slot = Math.floor(500 * random());
      if (blocks[slot]) release(blocks[slot]);
      const bytes = Math.floor(2 ** (16 * random())) - 1;
      const address = call('alloc', bytes);
      assert.ok(address > 0 && address % 64 === 0);
      highest = Math.max(highest, address + bytes);
      blocks[slot] = { address, bytes, mark: i % 256 };
      view(Uint8Array, address, bytes).fill(i);
    }
    blocks.forEach(release);

    const size = memory.buffer.byteLength;
    const start = call('alloc', 1);
    call('free', start);
    assert.equal(call('alloc', highest - start), start);
    assert.equal(memory.buffer.byteLength, size);
  });

  test(`${file} runs a collision with no wrapper`, () => {
    const { call, view, store } = instantiate(module, dim);
    const out = store(Uint32Array, [0]);
    assert.equal(call('create_world', 0, out), FC_OK);
    const [world] = view(Uint32Array, out, 1);

    const definition = store(Float32Array, [0, 0, 0, 0.5, 0.5, 0.5, 0, 0, 0]);
    view(Uint32Array, definition, 1)[0] = FC_BOX;
    assert.equal(call('create_shape', world, definition, out), FC_OK);
    const [box] = view(Uint32Array, out, 1);

    const up = [0, 1, 0].slice(0, dim);
    const positions = store(Float32Array, [...up.map(() => 0), ...up.map((x) => 0.75 * x)]);
    const rows = store(Uint32Array, [positions, 0, 0, store(Uint32Array, [box, box]), 0, 0, 0]);
    assert.equal(call('add_bodies', world, 0, 2, rows), FC_OK);
    assert.equal(call('collide', world), FC_OK);

    const [count, , bodyA, bodyB, , , normal, depth] = view(Uint32Array, call('contacts', world), 8);
    assert.deepEqual([count, ...view(Uint32Array, bodyA, 1), ...view(Uint32Array, bodyB, 1)], [1, 0, 1]);
    const found = [...view(Float32Array, normal, dim), ...view(Float32Array, depth, 1)];
    // Within the accuracy promise for unit boxes.
    for (const [i, truth] of [...up, 0.25].entries()) assert.ok(Math.abs(found[i] - truth) < 1e-3, `found ${found}`);
    call('destroy_world', world);
  });
}
