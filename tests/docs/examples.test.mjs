// The code in the README and the manual runs as it is printed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { World } from 'flatcollide';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { assertNear } from '../support/assert.mjs';
import { collectErrors, launchChromium, serveFolder } from '../support/browser.mjs';

const FOLDER = join(ROOT, 'build', 'doc-examples');
mkdirSync(FOLDER, { recursive: true });

/** Saves the JS block of a page that holds `marker`, inside the package so that its imports resolve. */
function saveBlock(page, marker, name) {
  const blocks = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const found = blocks.filter((code) => code.includes(marker));
  assert.equal(found.length, 1);
  writeFileSync(join(FOLDER, name), found[0]);
  return join(FOLDER, name);
}

const importBlock = (page, marker) =>
  import(pathToFileURL(saveBlock(page, `function ${marker}(`, `${marker}.js`)).href);

/** A binary glTF file: a unit square, which its node stretches to a floor 40 wide at a height of 2. */
function floorFile() {
  const data = Buffer.concat([
    Buffer.from(Float32Array.of(-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1).buffer),
    Buffer.from(Uint16Array.of(0, 2, 1, 0, 3, 2).buffer),
  ]);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [0, 2, 0], scale: [20, 1, 20] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, 0, -1], max: [1, 0, 1] },
      { bufferView: 0, byteOffset: 48, componentType: 5123, count: 6, type: 'SCALAR' },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const header = [Buffer.from('glTF'), words(2, 28 + json.length + data.length)];
  const chunks = [words(json.length), Buffer.from('JSON'), json, words(data.length), Buffer.from('BIN\0'), data];
  return new Uint8Array(Buffer.concat([...header, ...chunks])).buffer;
}

test("the README's example prints the overlap of its crates", () => {
  const file = saveBlock('README.md', 'new World', 'readme.js');
  const env = { ...process.env, FORCE_COLOR: '0' };
  assert.equal(execFileSync(process.execPath, [file], { encoding: 'utf8', env }), '0 1 0.25\n');
});

test('balls in an InstancedMesh come to rest on a glTF level', async () => {
  const { rain } = await importBlock('docs/recipes.md', 'rain');
  const { balls, update } = rain(await new GLTFLoader().parseAsync(floorFile(), ''), 20);
  for (let frame = 0; frame < 120; frame++) update(1 / 60);
  for (let i = 0; i < 20; i++) {
    const at = [...balls.instanceMatrix.array.subarray(16 * i + 12, 16 * i + 15)];
    assertNear(at, [i % 8, 2.25, Math.floor(i / 8)], 0.01); // a soft contact sinks a few millimetres
  }
});

test('a player on ECS arrays collects the coins on its way, once each', async () => {
  const game = await importBlock('docs/recipes.md', 'tick');
  game.position.set([100, 0, 200, 0, 200, 50], 2 * 3);
  game.velocity[2 * 7] = 300;
  game.addPlayer(7);
  for (const entity of [3, 4, 5]) game.addCoin(entity);
  for (let frame = 0; frame < 60; frame++) game.tick(1 / 60);
  assert.equal(game.score[7], 2);
});

test('a crate falls to the floor in a Worker', async (t) => {
  const entryPoints = ['main.js', 'physics.js'].map((name) => saveBlock('docs/recipes.md', `// ${name}`, name));
  const outdir = join(FOLDER, 'site');
  await build({ entryPoints, outdir, bundle: true, format: 'esm' });
  writeFileSync(join(outdir, 'index.html'), '<!doctype html><link rel="icon" href="data:,">');
  const server = await serveFolder(outdir);
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = collectErrors(page);
  await page.goto(server.url);
  const { count, height } = await page.evaluate(async () => {
    const { step } = await import('./main.js');
    for (let frame = 0; frame < 120; frame++) await step(1 / 60);
    const { count, position } = await step(1 / 60);
    return { count, height: position[1] };
  });
  assert.equal(count, 1);
  assertNear(height, 0.5, 0.01);
  assert.deepEqual(errors, []);
});

test("events drain as Rapier's do", async () => {
  const { drainCollisionEvents } = await importBlock('docs/recipes.md', 'drainCollisionEvents');
  const world = new World();
  const ball = world.createShape({ type: 'sphere', radius: 1 });
  world.addMany([ball, ball]);
  const events = [];
  for (const x of [1, 1.5, 3]) {
    world.bodies.position[0] = x;
    drainCollisionEvents(world.collide(), (...event) => events.push([x, ...event]));
  }
  assert.deepEqual(events, [
    [1, 0, 1, true],
    [3, 0, 1, false],
  ]);
});

test('the bare wasm counts the contacts in a row of balls', async () => {
  const { countContacts } = await importBlock('docs/c-api.md', 'countContacts');
  const bytes = readFileSync(fileURLToPath(import.meta.resolve('flatcollide/flatcollide.wasm')));
  assert.equal(countContacts(new WebAssembly.Module(bytes), [0, 0, 0, 0.9, 0, 0, 1.8, 0, 0, 5, 0, 0]), 2);
});

test('every link between the pages leads to a file', () => {
  const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', ...pages.map((name) => join('docs', name))]) {
    for (const [, target] of readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)) {
      assert.ok(existsSync(join(ROOT, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
