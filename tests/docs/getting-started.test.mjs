// The game of docs/getting-started.md, put together from its blocks as a reader would.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { collectErrors, launchChromium, serveFolder } from '../support/browser.mjs';
import { FOLDER } from '../support/manual.mjs';

const root = join(FOLDER, 'getting-started');
mkdirSync(root, { recursive: true });
const text = readFileSync(join(ROOT, 'docs/getting-started.md'), 'utf8');
const blocks = [...text.matchAll(/```\w+\n(.*?)```/gs)].map(([, code]) => code);
for (const [name, start] of [
  ['game.js', '// game.js'],
  ['main.js', '// main.js'],
  ['index.html', '<!doctype'],
]) {
  writeFileSync(join(root, name), blocks.filter((code) => code.startsWith(start)).join('\n'));
}

test('the player can push the crate and collect every coin', async () => {
  const { update, state, world, player, crates, coins } = await import(pathToFileURL(join(root, 'game.js')).href);
  const { position } = world.bodies;
  const runTo = (x, jump = false) => {
    for (let frame = 0; frame < 300; frame++) {
      const gap = x - position[2 * player];
      update({ left: gap < -2, right: gap > 2, jump: jump && frame === 0 });
    }
  };
  runTo(500);
  assert.equal(state.score, 2);
  assert.ok(position[2 * crates[0]] > 500);
  runTo(230);
  runTo(336, true);
  runTo(388);
  runTo(496, true);
  assert.deepEqual([state.score, coins.size], [4, 0]);
});

test('in a browser, the right arrow key leads to the first coin', async (t) => {
  await build({ root, logLevel: 'error' });
  const server = await serveFolder(join(root, 'dist'));
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = collectErrors(page);
  await page.goto(server.url);
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => /Coins: [1-4]/.test(document.title), undefined, { timeout: 180_000 });
  assert.deepEqual(errors, []);
});
