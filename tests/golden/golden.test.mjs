// Holds each recorded run to its hash in hashes/. That guards sameness, not truth: a move or a rename must change no hash.
// After a change of behaviour that was meant, rewrite the hashes of the scenarios that it bears on:
//
//   FLATCOLLIDE_REWRITE=step,ccd node tests/golden/golden.test.mjs
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { play, SCENARIOS } from './scenarios.mjs';

const rewritten = process.env.FLATCOLLIDE_REWRITE?.split(',') ?? [];

for (const name of Object.keys(SCENARIOS)) {
  test(`the ${name} scenario gives its recorded hashes`, () => {
    const runs = { '3d': play(name, flatcollide3d, 3), '2d': play(name, flatcollide2d, 2) };
    for (const { counts } of Object.values(runs)) {
      for (const [what, count] of Object.entries(counts)) assert.ok(count >= 50, `only ${count} ${what}`);
    }
    const hashes = { '3d': runs['3d'].hash, '2d': runs['2d'].hash };
    const file = new URL(`hashes/${name}.json`, import.meta.url);
    if (rewritten.includes(name)) writeFileSync(file, `${JSON.stringify(hashes, null, 2)}\n`);
    assert.deepEqual(hashes, JSON.parse(readFileSync(file, 'utf8')));
  });
}
