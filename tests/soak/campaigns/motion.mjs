// What continuous collision promises, over many seeds.
import { TRIALS } from '../../response/promises.mjs';

export const description = 'thrown, spun and squeezed bodies cross nothing, keep their travel and gain no energy';
export const size = 100;

const BODIES = 50;

/** The size is in rounds of every trial, in both dimensions. */
export function run({ seed, size, progress }) {
  for (let round = 0; round < size; round++) {
    for (const dim of [3, 2]) {
      for (const [title, trial] of Object.entries(TRIALS)) {
        try {
          trial({ dim, seed: seed + round, size: BODIES });
        } catch (cause) {
          throw new Error(`${dim}D, seed ${seed + round}: ${title}`, { cause });
        }
      }
    }
    progress(round + 1);
  }
}
