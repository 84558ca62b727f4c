// Seeded random values. `random` is a function from makeRandom.
import { normalized, times } from './vector.mjs';

export { makeRandom } from '../../bench/scenes.mjs';

export const between = (random, low, high) => low + (high - low) * random();
export const logBetween = (random, low, high) => low * (high / low) ** random();
export const integer = (random, low, high) => low + Math.floor(random() * (high - low + 1));
export const pick = (random, list) => list[Math.floor(random() * list.length)];
export const randomSign = (random) => (random() < 0.5 ? -1 : 1);

const gaussian = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()) || 1;

export const randomDirection = (random, dim) => normalized(times(dim, () => gaussian(random)));
export const randomRotation = (random, dim) => (dim === 3 ? randomDirection(random, 4) : between(random, -7, 7));
