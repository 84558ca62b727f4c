import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { collectErrors, launchChromium } from '../support/browser.mjs';
import { PATIENCE_MS } from './page.mjs';

async function printedUrl(output) {
  for await (const line of createInterface(output)) {
    const url = line.match(/demo is at (http:\S+)/)?.[1];
    if (url) return url;
  }
  assert.fail('npm start ended without printing a URL');
}

test('npm start prints a URL at which 2D and 3D scenes run, threads can be chosen, and the manual is served', async (t) => {
  // No build, which would replace dist/ under the other tests. A process group, since npm starts a child of its own.
  const options = { cwd: ROOT, detached: true, stdio: ['ignore', 'pipe', 'inherit'] };
  const server = spawn('npm', ['start', '--', '--no-build'], options);
  t.after(() => server.exitCode === null && process.kill(-server.pid));
  const url = await printedUrl(server.stdout);

  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = collectErrors(page);
  for (const scene of ['bounce', 'inspector']) {
    await page.goto(`${url}?scene=${scene}&paused=1`);
    await page.waitForSelector(`body[data-running="${scene}"]`);
    assert.notEqual(await page.textContent('#contacts'), '0');
  }

  await page.goto(`${url}?scene=world&count=200&paused=1`);
  await page.waitForSelector('body[data-running]');
  const contacts = await page.textContent('#contacts');
  await page.getByLabel('2 threads').check();
  await page.waitForSelector('body[data-running] #readout:has-text("2 threads")');
  assert.equal(await page.textContent('#contacts'), contacts);

  await page.getByRole('link', { name: 'Manual', exact: true }).click();
  await page.getByRole('combobox').fill('raycastMany');
  await page.locator('pagefind-searchbox a[href*="queries.html"]').first().click();
  await page.waitForURL(/manual\/queries\.html/);
  assert.deepEqual(errors, []);
});
