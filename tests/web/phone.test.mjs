import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SCENES } from '../../web/scenes/catalog.js';
import { phone, useDemo } from './page.mjs';

const visit = useDemo();
const WALK = 'scene=walk&count=12';
const [JUMP, FIRE] = ['Jump', 'Fire'].map((label) => `#actions button:text("${label}")`);

test('a second finger jumps, fires and presses Step while the first holds the stick', () =>
  visit(
    WALK,
    async (demo) => {
      await demo.page.locator('#step').scrollIntoViewIfNeeded();
      const stick = await demo.middleOf('#stick');
      await demo.touch('touchStart', { id: 0, x: stick.x, y: stick.y - 30 });
      const tap = async (selector) => {
        const finger = { id: 1, ...(await demo.middleOf(selector)) };
        await demo.touch('touchStart', { id: 0, x: stick.x, y: stick.y - 30 }, finger);
        await demo.touch('touchEnd', finger);
      };
      await demo.step(5);
      await tap(FIRE);
      await demo.step(10);
      await tap(JUMP);
      await demo.step(5);
      assert.equal(await demo.text('#readout'), 'Walking · In the air · Hits 1');
      await tap('#step');
      assert.equal((await demo.counts()).frame, 22);
    },
    phone(390, 720),
  ));

for (const size of [
  [390, 720],
  [844, 340],
  [375, 560],
  [320, 568],
  [568, 320],
]) {
  test(`at ${size.join('×')} the picture is in sight with each of its controls`, () =>
    visit(
      WALK,
      async (demo) => {
        const game = ['#stage', '#stick', JUMP, FIRE];
        for (const part of game) assert.ok(await demo.isInSight(part), part);
        for (const control of ['#pause', '#overlays', '#count', '#level-open', '#step']) {
          await demo.page.locator(control).scrollIntoViewIfNeeded();
          for (const part of [control, ...game]) assert.ok(await demo.isInSight(part), `${part}, at ${control}`);
        }
        assert.ok((await demo.box('#stage')).height > size[1] / 2);
      },
      phone(...size),
    ));
}

test('no scene overflows a page 320 wide', () =>
  visit(
    'scene=bounce&count=100',
    async (demo) => {
      for (const { id } of SCENES) {
        await demo.page.goto(new URL(`?scene=${id}&count=1&paused=1`, demo.page.url()).href);
        await demo.running(id);
        assert.equal(await demo.page.evaluate(() => document.documentElement.scrollWidth), 320, id);
      }
    },
    phone(320, 568),
  ));

/** The shares of the canvas's width and height that lie between its outermost marks. */
function coverage(canvas) {
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, width, height);
  const [columns, rows] = [new Set(), new Set()];
  for (let i = 0; i < width * height; i++) {
    if (data[4 * i + 3] === 0) continue;
    columns.add(i % width);
    rows.add(Math.floor(i / width));
  }
  const span = (marks) => Math.max(...marks) - Math.min(...marks);
  return [span(columns) / width, span(rows) / height];
}

for (const scene of ['bounce', 'swarms']) {
  test(`${scene} fills the stage when the phone is turned, and turned back`, () =>
    visit(
      `scene=${scene}&count=2000&show=`,
      async (demo) => {
        for (const [width, height] of [
          [932, 340],
          [340, 932],
        ]) {
          await demo.page.setViewportSize({ width, height });
          await demo.drawn();
          const shares = await demo.page.$eval('#canvas-2d', coverage);
          assert.ok(Math.min(...shares) > 0.8, String(shares));
        }
      },
      phone(340, 932),
    ));
}

test('a double tap on Race shows the race', () =>
  visit(
    'scene=bounce&count=2000',
    async (demo) => {
      const { page } = demo;
      await page.locator('#race').scrollIntoViewIfNeeded();
      const finger = await demo.middleOf('#race');
      await demo.touch('touchStart', finger);
      // Sent together, so that the taps are close in time however slow the page is.
      await Promise.all([demo.touch('touchEnd'), demo.touch('touchStart', finger), demo.touch('touchEnd')]);
      await page.waitForSelector('#race-winner:not(:empty)');
      assert.equal(await page.inputValue('#broad-phase'), 'quadtree');
    },
    phone(390, 720),
  ));
