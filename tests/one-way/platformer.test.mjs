import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playBody, playCharacter } from './platformer.mjs';
import { towerNames } from './towers.mjs';

const SEEDS = 12;
const FRAMES = 1000;

for (const dim of [2, 3]) {
  for (const name of towerNames(dim)) {
    for (const [who, play] of Object.entries({ characters: playCharacter, 'dynamic bodies': playBody })) {
      test(`${dim}D: ${who} jump through ${name}, and land on top`, () => {
        const tally = { jumps: 0, passages: 0, drops: 0 };
        for (let seed = 1; seed <= SEEDS; seed++) play(dim, name, seed, FRAMES, tally);
        assert.ok(tally.jumps > 80 && tally.passages > 30, JSON.stringify(tally));
        assert.ok(play === playBody || tally.drops > 20, JSON.stringify(tally));
      });
    }
  }
}
