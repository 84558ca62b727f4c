// Seeded random values.

/** @typedef {() => number} Random */

export const TAU = 2 * Math.PI;

/**
 * A seeded generator of numbers in [0, 1).
 * @param {number} seed
 */
export function makeRandom(seed) {
  let state = (Math.imul(seed, 0x9e3779b1) + 0x7f4a7c15) | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** @type {<T>(n: number, make: (i: number) => T) => T[]} */
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
/** @type {(random: Random, low: number, high: number) => number} */
export const between = (random, low, high) => low + (high - low) * random();
/** @param {Random} random */
export const gaussian = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(TAU * random());

/** @type {(random: Random, dim: number) => number[]} */
export function direction(random, dim) {
  const v = times(dim, () => gaussian(random));
  const length = Math.hypot(...v);
  return v.map((x) => x / length);
}

/** @type {<T>(random: Random, list: T[]) => T} */
export const oneOf = (random, list) => list[Math.floor(random() * list.length)];
