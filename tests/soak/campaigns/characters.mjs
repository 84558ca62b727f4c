// Bots on generated levels, and on those of FLATCOLLIDE_LEVELS, judged by the four rules of docs/characters.md.
import assert from 'node:assert/strict';
import { Arena, runBot } from '../../character/bots/bots.mjs';
import { botLevels } from '../../character/bots/levels.mjs';

export const description = 'characters make progress, get no gifts, cross nothing and stand still';
export const size = 10_000_000;

/** The generated levels are made anew after this many moves on each. */
const MOVES_A_LEVEL = 100_000;

/** Makes `size` moves, or a few more, shared equally among the levels. */
export async function run({ seed, size: moves, progress }) {
  const tally = { moves: 0 };
  const breaches = [];
  for (let round = 0; tally.moves < moves; round++) {
    const levels = Object.entries(await botLevels(seed + 7919 * round));
    const share = Math.min(MOVES_A_LEVEL, (moves - tally.moves) / levels.length);
    for (const [level, make] of levels) {
      const arena = new Arena(make());
      const end = tally.moves + share;
      for (let bot = 0; tally.moves < end; bot++) {
        assert.ok(bot < share, `no bot fits in ${level}`);
        const botSeed = (100_003 * seed + 1009 * round + bot) % 2 ** 31;
        for (const breach of runBot(arena, botSeed, tally)) breaches.push({ level, round, ...breach });
        progress(tally.moves, `${breaches.length} breaches`);
      }
    }
  }
  const counts = Object.entries(tally).map(([name, count]) => `${count} ${name}`);
  const list = breaches.map((breach) => JSON.stringify(breach)).join('\n');
  assert.ok(breaches.length === 0, `${breaches.length} breaches in ${counts.join(', ')}:\n${list}`);
  return counts.join(', ');
}
