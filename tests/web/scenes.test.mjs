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

test('the character climbs the stairs, goes down the ramp, jumps and shoots', () =>
  visit('scene=walk&count=12', async (demo) => {
    // The tour moves at 3.5 m/s: 11 m to the terrace, 14 m across it, and 5 m to the middle of the ramp.
    await demo.step(Math.round((60 * 30) / 3.5));
    const ramp = Math.round((Math.atan2(2, 7) * 180) / Math.PI);
    assert.match(await demo.text('#readout'), new RegExp(`Touring · On the ground, slope ${ramp}°`));

    await demo.hold('w', 60);
    await demo.step(60);
    const [, hits] = (await demo.text('#readout')).match(/Walking · On the ground, slope 0° · Hits (\d+)/);
    await demo.page.keyboard.press('Space');
    await demo.page.mouse.click(...(await demo.at(0.3, 0.6)));
    await demo.step(10);
    assert.equal(await demo.text('#readout'), `Walking · In the air · Hits ${Number(hits) + 1}`);
  }));
