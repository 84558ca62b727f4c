// The threads entries' module, and the memory that it runs on.

import { FlatcollideError } from '../errors.js';
import { Heap } from '../heap.js';
import { inlined } from '../module.js';

const PAGE_BYTES = 65536;

/** As cmake/wasm.cmake links the module. */
const INITIAL_PAGES = 6;
export const MOST_BYTES = 2 ** 31;

/**
 * An engine sets a shared memory's whole maximum aside at once, and phones refuse the 2 GB that the plain entries may
 * grow to.
 */
const DEFAULT_BYTES = 2 ** 29;

/** With less than this, a world is better off on one thread and a memory that can grow. */
const LEAST_FALLBACK_BYTES = 2 ** 27;

/** The module's import of its memory, up to the byte that says "has a maximum, and is shared". */
const MEMORY_IMPORT = '\x06memory\x02\x03';
const HAS_MAXIMUM = '\x01';

/**
 * The module for either kind of memory, compiled on first use. They differ in one bit of an import: atomic instructions
 * work on any memory, and one thread never waits.
 * @param {2 | 3} dim
 * @param {string} base64
 */
export function inlinedForThreads(dim, base64) {
  const unshare = (/** @type {string} */ bytes) =>
    bytes.replace(MEMORY_IMPORT, MEMORY_IMPORT.slice(0, -1) + HAS_MAXIMUM);
  return { dim, shared: inlined(base64), unshared: inlined(base64, unshare) };
}

/**
 * A memory that workers can be given, or undefined if there is none to be had.
 * @param {number | undefined} maxBytes if it is not given, less than the default will do
 */
export function sharedMemory(maxBytes) {
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) return undefined;
  for (let bytes = maxBytes ?? DEFAULT_BYTES; bytes >= (maxBytes ?? LEAST_FALLBACK_BYTES); bytes /= 2) {
    try {
      const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: pagesOf(bytes), shared: true });
      return memory.buffer instanceof SharedArrayBuffer ? memory : undefined;
    } catch {
      // There is no room for that much.
    }
  }
  return undefined;
}

/** @param {number} [maxBytes] */
export function unsharedMemory(maxBytes = MOST_BYTES) {
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: pagesOf(maxBytes) });
  } catch (error) {
    throw new FlatcollideError('OUT_OF_MEMORY', `There is no room for another world (${error}): dispose of one first.`);
  }
}

/** @param {number} bytes */
const pagesOf = (bytes) => Math.floor(bytes / PAGE_BYTES);

/** Growth leaves the old views of a shared memory as they were: still good, but too short. */
export class SharedHeap extends Heap {
  /** @param {WebAssembly.Memory} memory */
  isCurrent(memory) {
    return this.u8.buffer === memory.buffer;
  }
}
