// Characters and dynamic bodies in towers of one-way storeys.
import { playBody, playCharacter } from '../../one-way/platformer.mjs';
import { towerNames } from '../../one-way/towers.mjs';

export const description = 'what jumps through one-way shapes lands on them, and is never lifted, snagged or dropped';
export const size = 5_000_000;

const FRAMES = 1000;

/** Plays `size` frames, or a few more. */
export function run({ seed, size: frames, progress }) {
  const tally = { jumps: 0, passages: 0, drops: 0 };
  for (let played = 0, round = 0; played < frames; round++) {
    for (const dim of [2, 3]) {
      for (const name of towerNames(dim)) {
        for (const play of [playCharacter, playBody]) {
          try {
            play(dim, name, (100_003 * seed + round) % 2 ** 31, FRAMES, tally);
          } catch (cause) {
            throw new Error(`${play.name} in ${dim}D, on ${name}`, { cause });
          }
          played += FRAMES;
        }
      }
    }
    progress(played);
  }
  return `${tally.jumps} jumps, ${tally.passages} passages, ${tally.drops} drops`;
}
