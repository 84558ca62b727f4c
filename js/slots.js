import { allocate } from './errors.js';

/**
 * Columns cross into wasm this many slots at a time: few enough to be compared while still in cache.
 * It is FC_COLUMN_BLOCK in C.
 */
export const CHUNK = 4096;

/** Which slots hold a body. */
export class Slots {
  count = 0;
  /** Every slot from here on is empty. */
  end = 0;
  /** Every slot below this is taken. */
  #lowestFree = 0;

  /** @param {number} capacity */
  constructor(capacity) {
    this.capacity = capacity;
    this.live = allocate(Uint8Array, capacity);
    /** For each chunk, how many of its slots reach up to its last body. */
    this.used = allocate(Uint16Array, Math.ceil(capacity / CHUNK));
  }

  /** A copy with more room. @param {number} capacity */
  grown(capacity) {
    const slots = new Slots(capacity);
    slots.live.set(this.live);
    slots.used.set(this.used);
    slots.count = this.count;
    slots.end = this.end;
    return slots;
  }

  /** @param {unknown} slot */
  has(slot) {
    return typeof slot === 'number' && this.live[slot] === 1;
  }

  /** Fills `slots` with the lowest free ones, of which there must be enough. @param {Uint32Array} slots */
  findFree(slots) {
    const { live } = this;
    while (live[this.#lowestFree] === 1) this.#lowestFree++;
    for (let slot = this.#lowestFree, found = 0; found < slots.length; slot++) {
      if (live[slot] === 0) slots[found++] = slot;
    }
  }

  /** @param {number} first @param {number} count */
  take(first, count) {
    const end = first + count;
    this.live.fill(1, first, end);
    this.count += count;
    this.end = Math.max(this.end, end);
    for (let chunk = Math.floor(first / CHUNK); CHUNK * chunk < end; chunk++) {
      this.used[chunk] = Math.max(this.used[chunk], Math.min(end - CHUNK * chunk, CHUNK));
    }
  }

  /** @param {number} slot */
  release(slot) {
    const { live, used } = this;
    const chunk = Math.floor(slot / CHUNK);
    live[slot] = 0;
    this.count--;
    this.#lowestFree = Math.min(this.#lowestFree, slot);
    while (used[chunk] > 0 && live[CHUNK * chunk + used[chunk] - 1] === 0) used[chunk]--;
    while (this.end > 0 && live[this.end - 1] === 0) this.end--;
  }
}
