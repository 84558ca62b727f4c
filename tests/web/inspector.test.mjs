import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Ink } from '../../web/palette.js';
import { useDemo } from './page.mjs';

const visit = useDemo();

/** Two cubes of side 2: B is turned by 45 degrees about Y, and sunk 0.25 into A. Their common part is an octagon. */
const OCTAGON = 'scene=inspector&saved=0_-1_0_0_0_0_1_0_0.75_0_0_0.3827_0_0.9239';

test('each stage tells what the geometry says', () =>
  visit(OCTAGON, async (demo) => {
    for (const [stage, told] of [
      ['1 GJK', /holds the origin/],
      ['2 EPA', /EPA found .* 0\.250 along \(0\.00, 1\.00, 0\.00\)/],
      ['3 Faces', /a face of 4 corners of A meets a face of 4 corners of B/],
      ['4 Clip', /8 corners/],
      ['5 Points', /4 points.*0\.250 deep/],
    ]) {
      await demo.page.getByLabel(stage).check();
      assert.match(await demo.text('#readout'), told);
    }
    await demo.page.selectOption('[name=b]', 'sphere');
    assert.match(await demo.text('#readout'), /1 point, with its normal.*0\.250 deep/);
  }));

test('shapes are moved and turned by mouse and keys, and the link keeps their poses', () =>
  visit(`${OCTAGON}&stage=gjk`, async (demo) => {
    const { page } = demo;
    const poseOfB = async () => (await demo.query()).saved.split('_').slice(7).map(Number);
    await page.mouse.move(...(await demo.at(0.5, 0.33)));
    await page.mouse.down();
    await page.mouse.move(...(await demo.at(0.5, 0.2)));
    await page.mouse.up();
    const lifted = await poseOfB();
    const told = await demo.text('#readout');
    assert.ok(Math.abs(told.match(/closest points, ([\d.]+) apart/)[1] - (lifted[1] - 1)) < 0.001, told);

    await page.getByLabel('Turn').check();
    await page.focus('#canvas-2d');
    await demo.hold('ArrowUp', 10);
    const turned = await poseOfB();
    assert.deepEqual(turned.slice(0, 3), lifted.slice(0, 3));
    assert.notDeepEqual(turned.slice(3), lifted.slice(3));

    const gap = async () => (await demo.text('#readout')).match(/([\d.]+) apart/)[1];
    const before = await gap();
    await page.reload();
    await demo.running('inspector');
    assert.ok(Math.abs((await gap()) - before) < 0.002);
  }));

test('it can be left for another 3D scene and a 2D one, and come back to', () =>
  visit(OCTAGON, async (demo) => {
    const told = await demo.text('#readout');
    for (const [key, scene] of [
      ['6', 'walk'],
      ['3', 'swarms'],
    ]) {
      await demo.page.keyboard.press(key);
      await demo.running(scene);
      await demo.page.goBack();
      await demo.running('inspector');
      assert.equal(await demo.text('#readout'), told);
    }
  }));

test('while paused, the counts and the overlays follow a drag', () =>
  visit(`${OCTAGON}&stage=faces&show=normals`, async (demo) => {
    assert.equal((await demo.counts()).contacts, 1);
    assert.ok((await demo.pixelsOf(Ink.normals)) > 0);
    await demo.drag([0.5, 0.33], [0.5, 0.15]);
    assert.match(await demo.text('#readout'), /apart/);
    assert.equal((await demo.counts()).contacts, 0);
    assert.equal(await demo.pixelsOf(Ink.normals), 0);
  }));

test('the readout and the tools cover none of the stage', () =>
  visit(OCTAGON, async (demo) => {
    const stage = await demo.box('#stage');
    for (const part of ['#readout', '#tools']) assert.ok((await demo.box(part)).y >= stage.y + stage.height);
  }));
