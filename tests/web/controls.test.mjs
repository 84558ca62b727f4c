import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHONE, useDemo } from './page.mjs';

const visit = useDemo();
const SMALL = 'scene=bounce&count=100';

test('step, play, pause and reset work by button and by key', () =>
  visit(SMALL, async (demo) => {
    const { page } = demo;
    const first = await demo.picture();
    await page.click('#step');
    await page.keyboard.press('n');
    assert.equal((await demo.counts()).frame, 3);
    assert.ok((await demo.picture()) !== first);

    await page.click('#pause');
    await page.waitForFunction(() => Number(document.getElementById('frame').textContent) > 5);
    await page.keyboard.press('p');
    const { frame } = await demo.counts();
    assert.equal((await demo.counts()).frame, frame);

    await page.click('#reset');
    await demo.running('bounce');
    assert.equal((await demo.counts()).frame, 1);
    assert.ok((await demo.picture()) === first);
  }));

test('each control changes the scene and the URL, and the URL brings it back', () =>
  visit(`${SMALL}&show=`, async (demo) => {
    const { page } = demo;
    await page.press('#count', 'ArrowRight');
    await demo.running('bounce');
    assert.equal((await demo.counts()).bodies, 500 + 1); // and the disc
    const pictures = new Set([await demo.picture()]);
    for (const name of ['Bounds', 'Partition', 'Points', 'Normals']) {
      await page.getByLabel(name).check();
      pictures.add(await demo.picture());
    }
    await page.selectOption('#broad-phase', 'bvh');
    const last = await demo.picture();
    assert.equal(pictures.add(last).size, 6);
    const show = 'bounds partition points normals';
    assert.deepEqual(await demo.query(), { scene: 'bounce', count: '500', broad: 'bvh', show, paused: '1' });

    await page.reload();
    await demo.running('bounce');
    assert.ok((await demo.picture()) === last);
  }));

test('links, number keys and the back button change the scene', () =>
  visit(SMALL, async (demo) => {
    await demo.page.getByRole('link', { name: 'Swarms' }).click();
    await demo.running('swarms');
    await demo.page.goBack();
    await demo.running('bounce');
    assert.equal((await demo.counts()).bodies, 100 + 1);
    await demo.page.keyboard.press('3');
    await demo.running('swarms');
  }));

test('nonsense in the URL falls back to the defaults', () =>
  visit('scene=nowhere&count=-5&broad=octree&show=x', async (demo) => {
    await demo.running('bounce');
    assert.equal(await demo.text('#count-value'), '100');
    assert.equal(await demo.page.inputValue('#broad-phase'), 'quadtree');
  }));

test('the race times all seven broad phases, which agree, and leaves the scene as it was', () =>
  visit(SMALL, async (demo) => {
    const { page } = demo;
    const before = await demo.counts();
    await page.click('#race');
    await page.waitForSelector('#race-status:not(:has-text("Racing"))');
    assert.match(await demo.text('#race-status'), /^Pairs found by each: \d+, among 101 bodies/);
    const times = await page.locator('.lane .time').allTextContents();
    assert.equal(times.filter((time) => /^[\d.]+ ms$/.test(time)).length, 7);
    await page.getByRole('button', { name: 'Grid' }).click();
    assert.equal(await page.inputValue('#broad-phase'), 'grid');
    assert.deepEqual(await demo.counts(), before);
  }));

test('the pointer and the arrow keys stir the shapes', () =>
  visit(SMALL, async (demo) => {
    const outcomes = [];
    const point = async () => demo.page.mouse.move(...(await demo.at(0.2, 0.8)));
    for (const act of [() => {}, () => {}, () => demo.hold('ArrowLeft', 10), point]) {
      await demo.page.keyboard.press('r');
      await demo.running('bounce');
      await act();
      await demo.step(21 - (await demo.counts()).frame);
      outcomes.push(await demo.picture());
    }
    assert.ok(outcomes[0] === outcomes[1], 'left alone, it runs the same way each time');
    assert.equal(new Set(outcomes).size, 3);
  }));

test('on a phone nothing overflows, and touch works the stick and the buttons', () =>
  visit(
    'scene=walk&count=12',
    async (demo) => {
      const { page } = demo;
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
      const { x, y, width, height } = await page.locator('#stick').boundingBox();
      const session = await page.context().newCDPSession(page);
      const touch = (type, touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
      await touch('touchStart', [{ x: x + width / 2, y: y + 0.9 * height }]);
      await demo.step(10);
      await touch('touchEnd', []);
      await page.getByRole('button', { name: 'Jump' }).tap();
      await demo.step(5);
      assert.match(await demo.text('#readout'), /^Walking · In the air/);
    },
    PHONE,
  ));
