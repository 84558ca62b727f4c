import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { SCENES } from '../../web/scenes/catalog.js';
import { phone, useDemo } from './page.mjs';

const visit = useDemo();
const MANUAL = { path: 'manual/', ready: 'main h1' };

test('at every width the first screen says what it is, how to install it and where the manual is', () =>
  visit('scene=bounce&count=100', async (demo) => {
    for (const [width, height] of [
      [320, 568],
      [568, 320],
      [761, 600],
      [844, 340],
      [1080, 700],
      [1600, 900],
    ]) {
      await demo.page.setViewportSize({ width, height });
      for (const part of ['.tagline', '.install', '.manual', '.start'])
        assert.ok(await demo.isInSight(part), `${part} at ${width}`);
      assert.equal(await demo.page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    assert.equal(await demo.text('#code'), SCENES[0].code);
    await demo.page.getByRole('link', { name: 'Get started' }).click();
    assert.equal(await demo.page.textContent('main h1'), 'Getting started');
    await demo.page.getByRole('link', { name: 'Demo', exact: true }).first().click();
    await demo.running('bounce');
  }));

/** Follows every link within the manual, and returns the pages that it saw and the links that lead nowhere. */
async function crawl(starts) {
  const links = new Set(starts.map((start) => new URL(start, location.href).href));
  const pages = new Map();
  const broken = [];
  for (const link of links) {
    const [url, anchor] = link.split('#');
    if (!pages.has(url)) {
      const response = await fetch(url);
      const isPage = response.ok && /manual\/.*\.html$/.test(url);
      const page = new DOMParser().parseFromString(isPage ? await response.text() : '', 'text/html');
      pages.set(url, response.ok && page);
      for (const element of page.querySelectorAll('[href], [src]')) {
        const target = new URL(element.getAttribute('href') ?? element.getAttribute('src'), url);
        if (target.origin === location.origin) links.add(target.href);
      }
    }
    const page = pages.get(url);
    if (!page || (anchor && !page.getElementById(decodeURIComponent(anchor)))) broken.push(link);
  }
  return { seen: [...pages.keys()].map((url) => url.split('/').pop()), broken };
}

test("every page of docs/ is in the manual, and every link and anchor there, and each scene's, leads somewhere", () =>
  visit(
    '',
    async ({ page }) => {
      const { seen, broken } = await page.evaluate(crawl, ['index.html', ...SCENES.map(({ topic }) => topic.page)]);
      assert.deepEqual(broken, []);
      for (const name of readdirSync(join(ROOT, 'docs')).filter((file) => file.endsWith('.md'))) {
        assert.ok(seen.includes(name.replace('.md', '.html')), name);
      }
    },
    MANUAL,
  ));

test('search finds the page that defines a call, and the manual fits a phone', () =>
  visit(
    '',
    async ({ page }) => {
      for (const [name, defined] of [
        ['overlapBounds', 'queries'],
        ['addMany', 'api'],
        ['cornerCorrection', 'characters'],
      ]) {
        await page.getByRole('combobox').fill(name);
        await page.locator(`pagefind-searchbox a[href*="/${defined}.html"]`).first().click();
        await page.waitForURL(new RegExp(`sub-path/manual/${defined}.html`));
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
      }
    },
    { ...MANUAL, ...phone(320, 568) },
  ));
