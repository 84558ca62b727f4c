import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bundleSize } from '../../bench/harness/bundle-size.mjs';
import { ensureEmscripten } from '../../scripts/lib/emscripten.mjs';
import { runTool } from '../../scripts/lib/shell.mjs';
import { Consumer, EXPECTED, importing, REPORT } from './consumer.mjs';

const consumer = new Consumer();
const packedFiles = consumer.installTarball();

test('the tarball holds only built files, and installs alone with no script', () => {
  const others = packedFiles.filter((path) => !/^(dist\/|LICENSE$|README\.md$|package\.json$)/.test(path));
  assert.deepEqual(others, []);
  assert.ok(packedFiles.includes('LICENSE'));
  const installed = readdirSync(consumer.path('node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(installed, ['flatcollide']);
  const { packages } = JSON.parse(readFileSync(consumer.path('package-lock.json'), 'utf8'));
  assert.ok(!packages['node_modules/flatcollide'].hasInstallScript);
});

test('Node runs a collision by import', () => {
  assert.equal(consumer.node('import.mjs', `${importing()} console.log(report(World3, World2));`), EXPECTED);
});

test('so it does with the core entries', () => {
  const source = `${importing('flatcollide/core', 'flatcollide/2d/core')} console.log(report(World3, World2));`;
  assert.equal(consumer.node('core.mjs', source), EXPECTED);
});

test("it runs with no TextEncoder, TextDecoder, Buffer or fetch, which Jest's jsdom or a browser lacks", () => {
  const source = `${REPORT}
    for (const name of ['TextEncoder', 'TextDecoder', 'Buffer', 'fetch']) delete globalThis[name];
    const entries = await Promise.all([import('flatcollide'), import('flatcollide/2d')]);
    console.log(report(...entries.map(({ World }) => World)));`;
  assert.equal(consumer.node('bare.mjs', source), EXPECTED);
});

test('Node runs a collision by require', { skip: !process.features.require_module && 'needs Node 20.19' }, () => {
  const source = `${REPORT} console.log(report(require('flatcollide').World, require('flatcollide/2d').World));`;
  assert.equal(consumer.node('require.cjs', source), EXPECTED);
});

test('the external entries run the exported .wasm files, and compile nothing themselves', () => {
  const source = `${importing('flatcollide/external', 'flatcollide/2d/external')}
    import { readFileSync } from 'node:fs';
    const compile = (file) => ({ wasm: new WebAssembly.Module(readFileSync(new URL(import.meta.resolve(file)))) });
    const options = ['flatcollide/flatcollide.wasm', 'flatcollide/flatcollide-2d.wasm'].map(compile);
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new Error('This host cannot compile.'); } });
    console.log(report(World3, World2, ...options));`;
  assert.equal(consumer.node('external.mjs', source), EXPECTED);
});

for (const entry of ['flatcollide', 'flatcollide/2d']) {
  test(`${entry}/external has the same exports, no inlined wasm, and asks for a module`, async () => {
    const [inlined, external] = await Promise.all([import(entry), import(`${entry}/external`)]);
    assert.deepEqual(Object.keys(external), Object.keys(inlined));
    assert.throws(() => new external.World(), { name: 'FlatcollideError', message: /wasm/ });
    const source = readFileSync(new URL(import.meta.resolve(`${entry}/external`)), 'utf8');
    assert.doesNotMatch(source, /\S{1000}/);
  });
}

test('importing adds no global, and does not compile the wasm', () => {
  const source = `
    delete globalThis.WebAssembly;
    const before = new Set(Reflect.ownKeys(globalThis));
    for (const entry of ['', '/2d', '/external', '/2d/external', '/core', '/2d/core', '/threads', '/2d/threads', '/three']) await import('flatcollide' + entry);
    console.log(Reflect.ownKeys(globalThis).filter((key) => !before.has(key)).length);`;
  assert.equal(consumer.node('effects.mjs', source), '0');
});

// The limits are for a release, which Emscripten 4 builds. Older compilers' sizes are shown, and do not fail.
const emscripten = readFileSync(join(ensureEmscripten().cmakeFile, '../../../../emscripten-version.txt'), 'utf8');
const isOldCompiler = /^"?3\./.test(emscripten) && `built by Emscripten ${emscripten.trim()}`;

const testSize = (entry, limit, todo) =>
  test(`${entry}, bundled, minified and gzipped, is at most ${limit / 1000} kB`, { todo }, async () => {
    const size = await bundleSize(entry, consumer.folder);
    assert.ok(size <= limit, `it is ${size} bytes`);
  });

testSize('flatcollide/core', 110_000, isOldCompiler);
testSize('flatcollide/2d/core', 60_000, isOldCompiler);

// The full entries miss their goals of 280 and 170 kB (docs/performance.md). These ceilings are alarms against waste.
testSize('flatcollide', 380_000, isOldCompiler);
testSize('flatcollide/2d', 285_000, isOldCompiler);

test('publint finds no fault', () => {
  assert.doesNotThrow(() => runTool('publint', ['run', consumer.tarball, '--strict'], { quiet: true }));
});

test('attw finds no fault', () => {
  assert.doesNotThrow(() => runTool('attw', [consumer.tarball], { quiet: true }));
});

for (const [module, moduleResolution] of [
  ['nodenext', 'nodenext'],
  ['esnext', 'bundler'],
]) {
  test(`the types accept right calls and refuse wrong ones, under ${moduleResolution} resolution`, () => {
    const compilerOptions = { strict: true, noEmit: true, target: 'es2022', types: [], module, moduleResolution };
    consumer.write({
      'tsconfig.json': JSON.stringify({ compilerOptions, files: ['types.mts'] }),
      'types.mts': readFileSync(new URL('types.mts', import.meta.url)),
    });
    assert.doesNotThrow(() => runTool('tsc', ['--project', consumer.folder], { quiet: true }));
  });
}
