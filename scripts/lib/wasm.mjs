// Compiles the C pipeline to wasm, and finishes each module for shipping.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, configure } from './cmake.mjs';
import { ensureEmscripten, environmentFor } from './emscripten.mjs';
import { run, ScriptError } from './shell.mjs';
import { keepExports } from './wasm-exports.mjs';

const PUBLIC_EXPORT = /^(memory$|fc[23]_)/;

/** What a module that shares its memory has beyond that, for js/threads/. */
const THREADS = { exports: ['__stack_pointer'], imports: ['memory', 'job_begins', 'job_ends'], features: ['threads'] };
const PLAIN = { exports: [], imports: [], features: [] };

/** The features that every engine with wasm SIMD also has. wasm-opt refuses a module that uses another. */
const FEATURES = ['simd', 'bulk-memory', 'nontrapping-float-to-int', 'sign-ext', 'mutable-globals'];

/**
 * @param {string} wasmOpt
 * @param {Uint8Array} bytes
 * @param {string} path where the result is kept, so that the same input is optimised only once
 * @param {boolean} names
 * @param {string[]} features
 */
function optimise(wasmOpt, bytes, path, names, features) {
  // Each round finds what whole-program analysis or inlining has opened up. Never add --traps-never-happen:
  // it deletes the unused reads that stand in for a prefetch (src/base/cache.h).
  const flags = ['--gufa', '-O3', '-O3', '--low-memory-unused', '--strip-producers', '--strip-target-features'];
  // Left to itself, wasm-opt inlines every function that has one caller, which undoes FC_STEP.
  flags.push('--one-caller-inline-max-function-size=20');
  flags.push(names ? '--debuginfo' : '--strip-debug', ...features.map((feature) => `--enable-${feature}`));
  const key = createHash('sha256').update(bytes).update(flags.join()).digest('hex');
  if (!existsSync(`${path}.key`) || readFileSync(`${path}.key`, 'utf8') !== key) {
    writeFileSync(`${path}.key`, '');
    writeFileSync(path, bytes);
    run(wasmOpt, [...flags, path, '-o', path], { quiet: true });
    writeFileSync(`${path}.key`, key);
  }
  return readFileSync(path);
}

/**
 * @param {string} folder CMake's build folder
 * @param {string[]} targets as cmake/wasm.cmake names them
 * @param {{ fast?: boolean, names?: boolean }} [options] `fast` skips wasm-opt; both keep function names
 * @returns {Buffer[]} one module for each target
 */
export function buildWasm(folder, targets, { fast = false, names = false } = {}) {
  const { emcc, wasmOpt, cmakeFile } = ensureEmscripten();
  const env = environmentFor(emcc);
  configure(folder, { CMAKE_TOOLCHAIN_FILE: cmakeFile }, env);
  compile(folder, targets, env);

  return targets.map((target) => {
    const linked = readFileSync(join(folder, `${target}.wasm`));
    /** @type {typeof THREADS} */
    const extra = target.endsWith('-threads') ? THREADS : PLAIN;
    const trimmed = keepExports(linked, (name) => PUBLIC_EXPORT.test(name) || extra.exports.includes(name));
    const path = join(folder, `${target}.optimised.wasm`);
    const bytes = fast ? trimmed : optimise(wasmOpt, trimmed, path, names, [...FEATURES, ...extra.features]);
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes))
      .map(({ name }) => name)
      .filter((name) => !extra.imports.includes(name));
    if (imports.length === 0) return bytes;
    throw new ScriptError(
      `${target}.wasm must not import ${imports.join(', ')}. Does the C code print, exit or read a clock?`,
    );
  });
}
