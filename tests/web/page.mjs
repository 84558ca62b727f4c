// The built demo in Chromium. Software WebGL is slow, so pages are small and paused, and are stepped by hand.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { build } from 'vite';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { collectErrors, launchChromium, serveFolder } from '../support/browser.mjs';

export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

/** Only a fault makes a test wait this long, however busy the machine. */
export const PATIENCE_MS = 180_000;

/** Chromium's remark on its own software renderer. */
const DRIVER_NOTE = /GL Driver Message/;

const COUNT_IDS = ['bodies', 'candidates', 'contacts', 'frame'];

function driver(page) {
  // Twice, since a resize is noticed after the frame's callbacks.
  const drawn = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  let touchscreen;
  return {
    page,
    drawn,
    box: (selector) => page.locator(selector).boundingBox(),
    async middleOf(selector) {
      const { x, y, width, height } = await this.box(selector);
      return { x: x + width / 2, y: y + height / 2 };
    },
    /** For `touchEnd`, the points are those that lift; none means all. */
    async touch(type, ...touchPoints) {
      touchscreen ??= await page.context().newCDPSession(page);
      await touchscreen.send('Input.dispatchTouchEvent', { type, touchPoints });
    },
    /** Whether all of an element is in the window, with nothing over its middle. */
    isInSight: (selector) =>
      page.locator(selector).evaluate((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const isInside = left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
        return isInside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
      }),
    async drag(from, to) {
      await page.mouse.move(...(await this.at(...from)));
      await page.mouse.down();
      await page.mouse.move(...(await this.at(...to)));
      await page.mouse.up();
    },
    /** Waits until a scene has been built and drawn. */
    running: (scene) => page.waitForSelector(`body[data-running="${scene}"]`),
    query: () => page.evaluate(() => Object.fromEntries(new URLSearchParams(location.search))),
    async step(frames = 1) {
      await page.$eval('#step', (button, n) => Array.from({ length: n }, () => button.click()), frames);
      await drawn();
    },
    async hold(key, frames) {
      await page.keyboard.down(key);
      await this.step(frames);
      await page.keyboard.up(key);
    },
    async text(selector) {
      await drawn();
      return page.textContent(selector);
    },
    async counts() {
      await drawn();
      const texts = await page.evaluate((ids) => ids.map((id) => document.getElementById(id).textContent), COUNT_IDS);
      return Object.fromEntries(COUNT_IDS.map((id, i) => [id, Number(texts[i].replaceAll(',', ''))]));
    },
    /** The pixel at these shares of the stage's width and height. */
    async at(across, down) {
      const { x, y, width, height } = await page.locator('#stage').boundingBox();
      return [x + across * width, y + down * height];
    },
    /** How many pixels of the stage are close to a colour. It reads the page as shown, so WebGL counts too. */
    async pixelsOf(hex) {
      await drawn();
      const png = await page.screenshot({ clip: await page.locator('#stage').boundingBox() });
      return page.evaluate(countPixels, [png.toString('base64'), hex]);
    },
    /** The 2D canvas, to compare with itself at another time. */
    async picture() {
      await drawn();
      return page.$eval('#canvas-2d', (canvas) => canvas.toDataURL());
    },
  };
}

async function countPixels([base64, hex]) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const wanted = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
  let count = 0;
  for (let i = 0; i < data.length; i += 4) count += wanted.every((value, k) => Math.abs(data[i + k] - value) < 8);
  return count;
}

/**
 * Builds the demo and serves it from a sub-path with no special headers, for one test file. Returns
 * `visit(query, work, options)`, which opens a page, runs `work` on it, and asserts that the console stayed clean.
 */
export function useDemo(chromiumArgs) {
  const outDir = mkdtempSync(join(tmpdir(), 'flatcollide-demo-'));
  let server;
  let browser;
  before(async () => {
    await build({ root: join(ROOT, 'web'), logLevel: 'warn', build: { outDir, emptyOutDir: true } });
    server = await serveFolder(outDir, { base: '/some/sub-path/' });
    browser = await launchChromium(chromiumArgs);
  });
  after(async () => {
    await browser?.close();
    server?.close();
    rmSync(outDir, { recursive: true, force: true });
  });

  return async (
    query,
    work,
    { prepare, ready = 'body[data-running]', path = `?${query}&paused=1`, ...options } = {},
  ) => {
    const page = await browser.newPage({ viewport: { width: 900, height: 720 }, ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    try {
      const errors = collectErrors(page);
      page.on('console', (message) => {
        if (message.type() === 'warning' && !DRIVER_NOTE.test(message.text())) errors.push(message.text());
      });
      if (prepare) await page.addInitScript(prepare);
      await page.goto(server.url + path);
      await page.waitForSelector(ready);
      await work({ ...driver(page), errors });
      assert.deepEqual(errors, []);
    } finally {
      await page.close();
    }
  };
}
