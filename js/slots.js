import { allocate } from './errors.js';

/**
 * Columns cross into wasm this many slots at a time: few enough to be compared while still in cache.
 * It is FC_COLUMN_BLOCK in C.
 */
export const CHUNK = 4096;

/** Bodies are counted in aligned blocks of 2 to these powers of slots, so that a search skips full or empty ones. */
const BLOCK_SHIFTS = [6, 12, 18];

/** Which slots hold a body. */
export class Slots {
  count = 0;
  /** Every slot from here on is empty. */
  end = 0;
  #live;
  /** For each size of block, the bodies in each block. */
  #blockCounts;

  /** @param {number} capacity */
  constructor(capacity) {
    this.capacity = capacity;
    this.#live = allocate(Uint8Array, capacity);
    this.#blockCounts = BLOCK_SHIFTS.map((shift) => allocate(Uint32Array, (capacity >> shift) + 1));
    /** For each chunk, how many of its slots reach up to its last body. */
    this.used = allocate(Uint16Array, Math.ceil(capacity / CHUNK));
  }

  /** A copy with more room. @param {number} capacity */
  grown(capacity) {
    const slots = new Slots(capacity);
    slots.#live.set(this.#live);
    for (const [level, counts] of this.#blockCounts.entries()) slots.#blockCounts[level].set(counts);
    slots.used.set(this.used);
    slots.count = this.count;
    slots.end = this.end;
    return slots;
  }

  /** @param {unknown} slot */
  has(slot) {
    return typeof slot === 'number' && this.#live[slot] === 1;
  }

  /** The size of the largest block around a slot that is all taken, or all free, as that slot is. @param {number} slot */
  #uniformBlockSize(slot) {
    let size = 1;
    for (let level = 0; level < BLOCK_SHIFTS.length; level++) {
      const shift = BLOCK_SHIFTS[level];
      if (this.#blockCounts[level][slot >> shift] !== this.#live[slot] << shift) break;
      size = 1 << shift;
    }
    return size;
  }

  /** Fills `slots` with the lowest free ones, of which there must be enough. @param {Uint32Array} slots */
  findFree(slots) {
    for (let slot = this.count === this.end ? this.end : 0, found = 0; found < slots.length; slot++) {
      if (this.#live[slot] === 0) slots[found++] = slot;
      else slot |= this.#uniformBlockSize(slot) - 1;
    }
  }

  /** One past the last body below `end`, or `start` if there is none from there on. @param {number} start @param {number} end */
  #endWithin(start, end) {
    while (end > start && this.#live[end - 1] === 0) end = (end - 1) & -this.#uniformBlockSize(end - 1);
    return Math.max(start, end);
  }

  /** Fills a run of empty slots. @param {number} first @param {number} count */
  take(first, count) {
    const end = first + count;
    this.#live.fill(1, first, end);
    this.count += count;
    for (let level = 0; level < BLOCK_SHIFTS.length; level++) {
      const shift = BLOCK_SHIFTS[level];
      for (let block = first >> shift; block << shift < end; block++) {
        this.#blockCounts[level][block] += Math.min(end, (block + 1) << shift) - Math.max(first, block << shift);
      }
    }
    this.end = Math.max(this.end, end);
    for (let chunk = Math.floor(first / CHUNK); CHUNK * chunk < end; chunk++) {
      this.used[chunk] = Math.max(this.used[chunk], Math.min(end - CHUNK * chunk, CHUNK));
    }
  }

  /** @param {number} slot */
  release(slot) {
    const chunk = Math.floor(slot / CHUNK);
    const start = CHUNK * chunk;
    this.#live[slot] = 0;
    this.count--;
    for (let level = 0; level < BLOCK_SHIFTS.length; level++) this.#blockCounts[level][slot >> BLOCK_SHIFTS[level]]--;
    this.used[chunk] = this.#endWithin(start, start + this.used[chunk]) - start;
    this.end = this.#endWithin(0, this.end);
  }

  clear() {
    this.#live.fill(0, 0, this.end);
    for (const counts of [...this.#blockCounts, this.used]) counts.fill(0);
    this.count = this.end = 0;
  }
}
