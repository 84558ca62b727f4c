import assert from 'node:assert/strict';
import { test } from 'node:test';
import { floorFile } from '../support/glb.mjs';
import { useDemo } from './page.mjs';

const visit = useDemo();
const WALK = 'scene=walk&count=12';

const choose = (page, name, bytes) =>
  page.setInputFiles('#level-file', { name, mimeType: 'model/gltf-binary', buffer: Buffer.from(bytes) });
const reads = (page, text) => page.waitForSelector(`#readout:has-text("${text}")`);

test("the character climbs the stairs, goes down the ramp, jumps and shoots, and the tour's hits do not count", () =>
  visit(WALK, async (demo) => {
    // The tour moves at 3.5 m/s: 11 m to the terrace, 14 m across it, and 5 m to the middle of the ramp.
    await demo.step(Math.round((60 * 30) / 3.5));
    const ramp = Math.round((Math.atan2(2, 7) * 180) / Math.PI);
    assert.equal(await demo.text('#readout'), `Touring · On the ground, slope ${ramp}° · Hits 0`);

    await demo.hold('w', 60);
    await demo.step(60);
    assert.equal(await demo.text('#readout'), 'Walking · On the ground, slope 0° · Hits 0');
    await demo.page.keyboard.press('Space');
    await demo.page.mouse.click(...(await demo.at(0.3, 0.6)));
    await demo.step(10);
    assert.equal(await demo.text('#readout'), 'Walking · In the air · Hits 1');
  }));

/** How many of the pixels around the middle of the picture are pink, as the character is in any light. */
async function pinkInMiddle(demo) {
  await demo.drawn();
  const { x, y } = await demo.middleOf('#stage');
  const png = await demo.page.screenshot({ clip: { x: x - 3, y: y - 3, width: 6, height: 6 } });
  return demo.page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(6, 6).getContext('2d');
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      const { data } = context.getImageData(0, 0, 6, 6);
      return data.filter((red, i) => i % 4 === 0 && red > 1.5 * data[i + 1] && red > 1.2 * data[i + 2]).length;
    },
    [...png],
  );
}

test('the character stays in sight behind a wall', () =>
  visit(WALK, async (demo) => {
    await demo.hold('w', 230); // up the stairs, and off the back of the terrace
    await demo.drag([0.5, 0.6], [0.5, 0.1]);
    assert.equal(await pinkInMiddle(demo), 36);
  }));

test('a character that jumps the fence comes back to the start', () =>
  visit(WALK, async (demo) => {
    await demo.hold('s', 170);
    await demo.page.keyboard.press('Space');
    await demo.hold('s', 45);
    await demo.hold('a', 45); // the turntable is just left of the start
    assert.match(await demo.text('#readout'), /On the turntable/);
  }));

test('a chosen .glb is walked on, raced, scaled and closed, and nothing that it names is fetched', () =>
  visit(WALK, async (demo) => {
    const { page } = demo;
    const requests = [];
    page.on('request', (request) => requests.push(`${request.method()} ${new URL(request.url()).pathname}`));
    const textured = {
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }],
      images: [{ uri: 'textures/absent.png' }],
    };
    await choose(page, '<b>floor.glb', floorFile(textured));
    await reads(page, 'floor.glb');
    await demo.hold('w', 30);
    assert.equal(await demo.text('#readout'), '<b>floor.glb: 2 triangles · On the ground, slope 0° · Hits 0');
    assert.deepEqual(
      requests.filter((request) => !/^GET .*\/assets\//.test(request)),
      [],
    );

    await page.click('#race');
    await page.waitForSelector('#race-winner:not(:empty)');
    await page.keyboard.press('Escape');
    await page.click('#level-shrink');
    await reads(page, 'scaled by 0.5');
    await demo.hold('w', 140); // 11.7 m, from the middle of a floor 20 wide
    assert.match(await demo.text('#readout'), /In the air/);
    await demo.step(60);
    assert.match(await demo.text('#readout'), /On the ground/);
    await page.click('#level-close');
    await reads(page, 'Touring');
  }));

test('a .glb in centimetres, dropped on another scene, opens the walk at a size to walk on', () =>
  visit('scene=bounce&count=100', async ({ page }) => {
    const bytes = [
      ...new Uint8Array(floorFile({ nodes: [{ mesh: 0, translation: [9e4, 0, 0], scale: [1e4, 1, 1e4] }] })),
    ];
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(content)], 'wide.glb'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, bytes);
    await reads(page, 'wide.glb: 2 triangles, scaled by 0.01');
  }));

test('a file that cannot be read gets its reason, and the scene goes on', () =>
  visit(WALK, async (demo) => {
    for (const [name, bytes, reason] of [
      ['photo.png', [0x89, 0x50, 0x4e, 0x47], 'not a glTF file'],
      ['nothing.glb', [], 'not a glTF file'],
      ['cut.glb', floorFile().slice(0, 200), 'damaged or cut short'],
      ['bare.glb', floorFile({ nodes: [{}] }), 'no triangles'],
      ['flat.glb', floorFile({ nodes: [{ mesh: 0, scale: [0, 0, 0] }] }), 'no level'],
      ['split.glb', floorFile({ buffers: [{ uri: 'split.bin', byteLength: 60 }] }), 'another file, split.bin'],
    ]) {
      await choose(demo.page, name, bytes);
      await demo.page.waitForSelector(`#message:has-text("${name} cannot be read")`);
      assert.match(await demo.text('#message'), new RegExp(reason));
    }
    await demo.page.click('#message-close');
    await demo.step();
    assert.equal((await demo.counts()).frame, 2);
    assert.ok(await demo.page.isHidden('#message'));
  }));
