import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useDemo } from './page.mjs';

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
    const winner = await page.locator('.fastest').first().locator('span').allTextContents();
    assert.match(await demo.text('#race-winner'), new RegExp(`^${winner[0]}.* (wins|tie), at ${winner[2]}`));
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

test('a click on the current tab keeps its settings, and adds nothing to the history', () =>
  visit(`${SMALL}&broad=grid`, async (demo) => {
    const state = async () => [await demo.query(), await demo.counts(), await demo.page.evaluate(() => history.length)];
    await demo.step(2);
    const before = await state();
    await demo.page.getByRole('link', { name: 'Bouncing shapes' }).click();
    await demo.page.keyboard.press('1');
    assert.deepEqual(await state(), before);
  }));

/** Makes each reading of the clock later than the last by `globalThis.tick` milliseconds. */
function fakeClock() {
  let now = 0;
  performance.now = () => {
    now += globalThis.tick ?? 1000;
    return now;
  };
}

test("the times shown after a change of broad phase are the new one's alone, also while paused", () =>
  visit(
    SMALL,
    async (demo) => {
      await demo.step(10);
      assert.equal(await demo.text('#time-broad'), '1000.00');
      await demo.page.evaluate(() => Object.assign(globalThis, { tick: 1 }) && undefined);
      await demo.page.selectOption('#broad-phase', 'bvh');
      assert.equal(await demo.text('#time-broad'), '1.00');
      await demo.step();
      assert.equal(await demo.text('#time-broad'), '1.00');
      assert.equal((await demo.counts()).frame, 12);
    },
    { prepare: fakeClock },
  ));

test('after a click on any control the keys do what the hint says', () =>
  visit('scene=stacks&count=14', async (demo) => {
    const { page } = demo;
    const closeMenu = () => page.keyboard.press('Escape');
    const clicks = {
      '#reset': () => demo.running('stacks'),
      '#step': () => {},
      '#actions button': () => {},
      '#overlays [value=bounds]': () => {},
      '#broad-phase': closeMenu,
      '#race': () => page.click('#race-dialog [type=submit]'),
    };
    for (const [selector, then] of Object.entries(clicks)) {
      await page.click(selector);
      await then();
      const [{ bodies, frame }, query] = [await demo.counts(), await demo.query()];
      for (const key of ['Space', 'ArrowDown', 'n']) await page.keyboard.press(key);
      const after = await demo.counts();
      assert.deepEqual([after.bodies, after.frame, await demo.query()], [bodies + 1, frame + 1, query], selector);
    }
  }));

test('a control that is reached by Tab keeps its own keys', () =>
  visit(SMALL, async (demo) => {
    await demo.page.click('#step');
    await demo.page.keyboard.press('Tab');
    await demo.page.keyboard.press('Space');
    await demo.running('bounce');
    assert.equal((await demo.counts()).frame, 1);
  }));

test('the arrow keys scroll a page that is too long, until the stage is clicked', () =>
  visit(
    SMALL,
    async (demo) => {
      const { page } = demo;
      await page.keyboard.press('ArrowDown');
      await page.waitForFunction(() => scrollY > 0);
      await page.click('#canvas-2d');
      await page.evaluate(() =>
        addEventListener('keydown', (event) => Object.assign(globalThis, { isTaken: event.defaultPrevented })),
      );
      await page.keyboard.press('ArrowDown');
      assert.equal(await page.evaluate(() => globalThis.isTaken), true);
    },
    { viewport: { width: 500, height: 600 } },
  ));

test('a double click on Race picks no lane and closes nothing', () =>
  visit(SMALL, async (demo) => {
    const { page } = demo;
    for (const under of ['.lane:last-child', '#race-dialog [type=submit]']) {
      await page.click('#race');
      const { x, y } = await demo.middleOf(under);
      await page.keyboard.press('Escape');
      const moveRace = (button, at) => Object.assign(button.style, { position: 'fixed', ...at }) && undefined;
      await page.$eval('#race', moveRace, { left: `${x - 20}px`, top: `${y - 10}px` });
      await page.mouse.dblclick(x, y);
      await page.waitForSelector('#race-winner:not(:empty)');
      assert.equal(await page.inputValue('#broad-phase'), 'quadtree');
      await page.keyboard.press('Escape');
    }
  }));

test('Back closes the race, running or over, and leaves the other scene alone', () =>
  visit(SMALL, async (demo) => {
    const { page } = demo;
    for (const shown of ['#race-dialog[open]', '#race-winner:not(:empty)']) {
      await page.keyboard.press('3');
      await demo.running('swarms');
      await page.click('#race');
      await page.waitForSelector(shown);
      await page.goBack();
      await demo.running('bounce');
      await demo.step();
      assert.ok((await page.isHidden('#race-dialog')) && (await page.isHidden('#notice')));
      assert.equal(await page.inputValue('#broad-phase'), 'quadtree');
    }
  }));
