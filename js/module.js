// Compiling and instantiating the wasm, synchronously.

import { badArgument, FlatcollideError } from './errors.js';

/** @param {string} text a character for each byte */
function toBytes(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {unknown} error */
const cannotStart = (error) =>
  new FlatcollideError(
    'UNSUPPORTED',
    `The WebAssembly module could not be started (${error}). It needs WebAssembly SIMD and, under a ` +
      "Content-Security-Policy, 'wasm-unsafe-eval'. Chrome before 115 starts it only in a Worker. " +
      'A host that cannot compile bytes can pass a compiled module as the wasm option.',
  );

/**
 * A function that compiles the inlined module on its first call.
 * @param {string} base64
 * @param {(bytes: string) => string} [edit] changes the module first
 * @returns {() => WebAssembly.Module}
 */
export function inlined(base64, edit = (bytes) => bytes) {
  /** @type {WebAssembly.Module | undefined} */
  let module;
  return () => {
    try {
      module ??= new WebAssembly.Module(toBytes(edit(atob(base64))));
    } catch (error) {
      throw cannotStart(error);
    }
    return module;
  };
}

/** For the entries with no inlined module. @returns {never} */
export function noModule() {
  throw badArgument('wasm', undefined, 'a WebAssembly.Module, since this entry has none built in');
}

/**
 * The C API by its names without their prefix, such as `collide`.
 * @typedef {Record<string, (...numbers: number[]) => number>} Api
 */

/** Only the threads entries' modules have any. @typedef {{ env: { memory: WebAssembly.Memory } }} Imports */

/**
 * @param {WebAssembly.Module} module
 * @param {2 | 3} dim
 * @param {Imports} [imports]
 * @returns {{ api: Api, memory: WebAssembly.Memory }}
 */
export function instantiate(module, dim, imports) {
  const prefix = `fc${dim}_`;
  const wanted = `a WebAssembly.Module compiled from flatcollide${dim === 2 ? '-2d' : ''}.wasm`;
  let exports;
  try {
    exports = new WebAssembly.Instance(module, imports).exports;
  } catch (error) {
    if (error instanceof TypeError || error instanceof WebAssembly.LinkError) throw badArgument('wasm', module, wanted);
    // Engines have no one class for running out of memory, but each says the word.
    if (!/memor(y|ies)/i.test(String(error))) throw cannotStart(error);
    throw new FlatcollideError('OUT_OF_MEMORY', `There is no room for another world (${error}): dispose of one first.`);
  }
  if (!(`${prefix}create_world` in exports)) throw badArgument('wasm', module, wanted);
  const functions = Object.entries(exports).filter(([name]) => name.startsWith(prefix));
  return {
    api: /** @type {Api} */ (Object.fromEntries(functions.map(([name, call]) => [name.slice(prefix.length), call]))),
    memory: /** @type {WebAssembly.Memory} */ (exports.memory ?? imports?.env.memory),
  };
}
