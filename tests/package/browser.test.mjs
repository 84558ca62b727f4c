// The installed package in Chromium, through each bundler with no configuration, and with none.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { collectErrors, launchChromium, serveFolder } from '../support/browser.mjs';
import { Consumer, EXPECTED, importing } from './consumer.mjs';

const consumer = new Consumer();
consumer.installTarball();
const browser = await launchChromium();
after(() => browser.close());

const DIST = '/node_modules/flatcollide/dist';
const SHOW = 'document.title = report(World3, World2);';
const UNBUNDLED = importing(`${DIST}/3d.js`, `${DIST}/2d.js`);
const pageWith = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

/** Opens a folder's page, which must put the report in its title and log no error. */
async function assertReports(folder, headers) {
  const server = await serveFolder(consumer.folder, { headers });
  const page = await browser.newPage();
  const errors = collectErrors(page);
  try {
    await page.goto(`${server.url}${folder}/`);
    for (let wait = 0; wait < 600 && errors.length === 0 && !(await page.title()); wait++)
      await page.waitForTimeout(50);
    assert.deepEqual(errors, []);
    assert.equal(await page.title(), EXPECTED);
  } finally {
    await page.close();
    server.close();
  }
}

test('a production build by Vite runs', async () => {
  consumer.write({ 'vite/index.html': pageWith('./main.js'), 'vite/main.js': importing() + SHOW });
  await vite.build({ root: consumer.path('vite'), base: './', logLevel: 'error' });
  await assertReports('vite/dist');
});

test('a production build by webpack runs', async () => {
  consumer.write({ 'webpack/dist/index.html': pageWith('main.js'), 'webpack/src/index.js': importing() + SHOW });
  const options = {
    mode: 'production',
    context: consumer.path('webpack'),
    output: { path: consumer.path('webpack/dist') },
  };
  const stats = await new Promise((resolve, reject) => {
    webpack(options, (error, result) => (error ? reject(error) : resolve(result)));
  });
  assert.deepEqual(stats.compilation.errors, []);
  await assertReports('webpack/dist');
});

test('a production build by esbuild runs', async () => {
  consumer.write({ 'esbuild/index.html': pageWith('bundle.js'), 'esbuild/main.js': importing() + SHOW });
  const files = { entryPoints: [consumer.path('esbuild/main.js')], outfile: consumer.path('esbuild/bundle.js') };
  const { warnings } = await esbuild.build({ ...files, bundle: true, minify: true });
  assert.deepEqual(warnings, []);
  await assertReports('esbuild');
});

test('a plain module script runs', async () => {
  consumer.write({ 'plain/index.html': `<!doctype html><script type="module">${UNBUNDLED}${SHOW}</script>` });
  await assertReports('plain');
});

test('a module Worker runs', async () => {
  consumer.write({
    'worker/index.html': pageWith('main.js'),
    'worker/main.js': `new Worker('worker.js', { type: 'module' }).onmessage = ({ data }) => { document.title = data; };`,
    'worker/worker.js': `${UNBUNDLED} postMessage(report(World3, World2));`,
  });
  await assertReports('worker');
});

test("a page whose CSP allows only 'self' and 'wasm-unsafe-eval' runs", async () => {
  consumer.write({ 'csp/index.html': pageWith('main.js'), 'csp/main.js': UNBUNDLED + SHOW });
  await assertReports('csp', { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" });
});

test('the external entries run modules that the page streams', async () => {
  consumer.write({
    'external/index.html': pageWith('main.js'),
    'external/main.js': `${importing(`${DIST}/3d-external.js`, `${DIST}/2d-external.js`)}
      const stream = async (file) => ({ wasm: await WebAssembly.compileStreaming(fetch('${DIST}/' + file)) });
      document.title = report(World3, World2, await stream('flatcollide.wasm'), await stream('flatcollide-2d.wasm'));`,
  });
  await assertReports('external');
});
