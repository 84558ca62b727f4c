import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Ink } from '../../web/palette.js';
import { SCENES } from '../../web/scenes/catalog.js';
import { useDemo } from './page.mjs';

const visit = useDemo();

for (const { id, name, counts } of SCENES) {
  test(`${name} finds contacts, and draws their points`, () =>
    visit(`scene=${id}&count=${counts[0]}&show=&stage=faces`, async (demo) => {
      await demo.step(2);
      const { bodies, contacts, candidates } = await demo.counts();
      assert.ok(bodies >= counts[0] && contacts > 0 && candidates > 0, `${bodies}, ${candidates}, ${contacts}`);
      const before = await demo.pixelsOf(Ink.points);
      await demo.page.getByLabel('Points', { exact: true }).check();
      assert.ok((await demo.pixelsOf(Ink.points)) > before);
    }));
}

test('the swarms are clustered by either method', () =>
  visit('scene=swarms&count=500', async (demo) => {
    assert.match(await demo.text('#readout'), /DBSCAN: [2-9] clusters, noise [1-9]/);
    await demo.page.getByLabel('k-means').check();
    assert.equal(await demo.text('#readout'), 'k-means: 7 clusters');
    assert.equal((await demo.query()).clusters, 'kmeans');
  }));

test('the pyramid stands and sleeps until a ball is thrown at it', () =>
  visit('scene=stacks&count=14', async (demo) => {
    await demo.step(120);
    assert.equal(await demo.text('#readout'), '0 of 14 bodies awake');
    await demo.page.mouse.click(...(await demo.at(0.5, 0.5)));
    await demo.step(30);
    assert.equal(await demo.text('#readout'), '15 of 15 bodies awake');
  }));

test('balls that are thrown, at the pyramid or wide of it, come to rest', () =>
  visit('scene=stacks&count=14', async (demo) => {
    await demo.page.keyboard.press('Space');
    await demo.step(30);
    await demo.page.mouse.click(...(await demo.at(0.1, 0.1)));
    await demo.step(20 * 60);
    assert.match(await demo.text('#readout'), /^0 of 1\d bodies awake/);
  }));

for (const [query, overlay, pixelsEach] of [
  ['scene=bounce&count=3000', 'normals', 8],
  ['scene=world&count=1000', 'normals', 4],
  ['scene=world&count=1000', 'points', 8],
]) {
  test(`${overlay} are plain to see in ${query}, in a colour that no body has`, () =>
    visit(`${query}&show=`, async (demo) => {
      await demo.step(5);
      assert.equal(await demo.pixelsOf(Ink[overlay]), 0);
      await demo.page.check(`#overlays [value=${overlay}]`);
      assert.ok((await demo.pixelsOf(Ink[overlay])) > pixelsEach * (await demo.counts()).contacts);
    }));
}

function recordLabels() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  globalThis.labels = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const { actualBoundingBoxAscent, width } = this.measureText(text);
    const margins = [x, y - actualBoundingBoxAscent, this.canvas.clientWidth - x - width, this.canvas.clientHeight - y];
    if (this.canvas.id === 'canvas-2d') globalThis.labels.push(Math.min(...margins));
    fillText.call(this, text, x, y);
  };
}

test("every cluster's label is within the stage", () =>
  visit(
    'scene=swarms&clusters=kmeans',
    async (demo) => {
      for (let look = 0; look < 3; look++) await demo.step(20);
      const margins = await demo.page.evaluate(() => globalThis.labels);
      assert.ok(margins.length >= 21 && Math.min(...margins) >= 0);
    },
    { prepare: recordLabels },
  ));

test('a change of count keeps the camera, and Reset puts it back', () =>
  visit('scene=stacks&count=14&show=points', async (demo) => {
    const first = await demo.picture();
    await demo.drag([0.3, 0.5], [0.4, 0.6]);
    await demo.page.mouse.wheel(0, 200);
    await demo.page.focus('#count');
    await demo.page.keyboard.press('Shift+Tab');
    const turned = await demo.picture();
    assert.ok(turned !== first);
    for (const key of ['ArrowRight', 'ArrowLeft']) {
      await demo.page.press('#count', key);
      await demo.running('stacks');
    }
    assert.ok((await demo.picture()) === turned);
    await demo.page.click('#reset');
    await demo.running('stacks');
    assert.ok((await demo.picture()) === first);
  }));

for (const scene of ['stacks', 'walk']) {
  test(`in ${scene} the camera cannot be dragged under the floor`, () =>
    visit(`scene=${scene}&count=1`, async (demo) => {
      await demo.page.mouse.move(...(await demo.at(0.5, 0.9)));
      await demo.page.mouse.wheel(0, 1000);
      await demo.drag([0.5, 0.9], [0.5, 0.05]);
      // From beneath, the floor is not drawn, and nearly all of the picture is background.
      const { width, height } = await demo.box('#stage');
      assert.ok((await demo.pixelsOf(Ink.stage)) < 0.75 * width * height);
    }));
}

test('on a page that is not isolated, Large world offers no threads, and says why', () =>
  visit('scene=world&count=200&threads=4', async (demo) => {
    assert.match(await demo.text('#readout'), /^1 thread.*isolated/);
    assert.equal(await demo.page.locator('[name=threads]').count(), 0);
  }));
