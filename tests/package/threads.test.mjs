// The installed threads entries in Chromium and Firefox, through each bundler with no configuration.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import * as esbuild from 'esbuild';
import * as flatcollide from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import * as vite from 'vite';
import webpack from 'webpack';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { BROWSERS, OPENERS } from '../robustness/browsers.mjs';
import { serveFolder } from '../support/browser.mjs';
import { CROWD, playCrowd } from '../threads/crowd.mjs';
import { Consumer } from './consumer.mjs';

const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const NO_WORKERS = { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** `report()` gives the threads and the hash of a run in each dimension. */
const REPORT = `
import * as library3 from 'flatcollide/threads';
import * as library2 from 'flatcollide/2d/threads';
import { CROWD, playCrowd } from ${JSON.stringify(join(ROOT, 'tests/threads/crowd.mjs'))};
async function play(library) {
  const world = await library.World.create({ ...CROWD, threads: 3 });
  const { threads } = world;
  const { hash } = playCrowd(world, library, { rounds: 1 });
  for (let i = 0; threads > 1 && i < 500 && !world.stats.threads.workerTasks; i++) {
    await new Promise((resume) => setTimeout(resume, 10));
    world.step(1 / 60);
  }
  const helped = world.stats.threads.workerTasks > 0;
  world.dispose();
  return { threads, helped, hash };
}
const report = () => play(library3).then(async (first) => [first, await play(library2)]).catch(String);`;

/** A page takes its answer to the address after the # in its own. */
const ANSWER = `(answer) => location.replace(location.hash.slice(1) + '?' + encodeURIComponent(JSON.stringify(answer)))`;
const MAIN = `${REPORT} report().then(${ANSWER});`;
const pageWith = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

const consumer = new Consumer();
consumer.installTarball();
consumer.write({
  'vite/index.html': pageWith('./main.js'),
  'vite/main.js': MAIN,
  'webpack/dist/index.html': pageWith('main.js'),
  'webpack/src/index.js': MAIN,
  'worker/index.html': pageWith('main.js'),
  'worker/main.js': `new Worker('bundle.js').onmessage = ({ data }) => (${ANSWER})(data);`,
  'worker/worker.js': `${REPORT} report().then((answer) => postMessage(answer));`,
});

test('Vite, webpack and esbuild bundle them, and have nothing to say of workers or of Node', async () => {
  const warnings = [];
  const customLogger = { ...vite.createLogger('error'), warn: (text) => warnings.push(text) };
  await vite.build({ root: consumer.path('vite'), base: './', customLogger });
  const options = {
    mode: 'production',
    context: consumer.path('webpack'),
    output: { path: consumer.path('webpack/dist') },
  };
  const { compilation } = await new Promise((resolve, reject) => {
    webpack(options, (error, result) => (error ? reject(error) : resolve(result)));
  });
  warnings.push(...compilation.errors, ...compilation.warnings);
  const files = { entryPoints: [consumer.path('worker/worker.js')], outfile: consumer.path('worker/bundle.js') };
  warnings.push(...(await esbuild.build({ ...files, bundle: true, minify: true })).warnings);
  const isAboutSize = (warning) => /size limit|chunks are larger|performance recommendations/.test(warning);
  assert.deepEqual(
    warnings.filter((warning) => !isAboutSize(warning)),
    [],
  );
});

const hashes = [flatcollide, flatcollide2d].map(
  (library) => playCrowd(new library.World(CROWD), library, { rounds: 1 }).hash,
);

const VISITS = [
  ['Vite, isolated', 'vite/dist/', ISOLATED, 3],
  ['webpack, isolated', 'webpack/dist/', ISOLATED, 3],
  ['Vite, not isolated', 'vite/dist/', {}, 1],
  ['webpack, not isolated', 'webpack/dist/', {}, 1],
  ['in a Worker, isolated', 'worker/', ISOLATED, 3],
  ['under a CSP that refuses the workers', 'vite/dist/', { ...ISOLATED, ...NO_WORKERS }, 1],
];

for (const browser of BROWSERS) {
  test(`${browser} gives Node's bits, on as many threads as the page allows`, { timeout: 900_000 }, async (t) => {
    const servers = await Promise.all(VISITS.map(([, , headers]) => serveFolder(consumer.folder, { headers })));
    const answers = [];
    // It sends the browser from each page to the next.
    const guide = createServer((request, response) => {
      if (request.url.startsWith('/?')) answers.push(JSON.parse(decodeURIComponent(request.url.slice(2))));
      const next = answers.length;
      if (next < VISITS.length) response.writeHead(302, { location: `${servers[next].url}${VISITS[next][1]}#${url}` });
      else guide.emit('done');
      response.end();
    });
    await once(guide.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${guide.address().port}/`;
    const done = once(guide, 'done');
    t.after(() => {
      for (const server of servers) server.close();
      guide.close().closeAllConnections();
    });
    t.after(await OPENERS[browser](url, (error) => answers.length < VISITS.length && guide.emit('error', error)));
    await done;
    for (const [i, [name, , , threads]] of VISITS.entries()) {
      const expected = hashes.map((hash) => ({ threads, helped: threads > 1, hash }));
      assert.deepEqual({ [name]: answers[i] }, { [name]: expected });
    }
  });
}
