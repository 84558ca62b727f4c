// A real browser and a static file server, for the tests and the benchmark.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';
import { chromium } from 'playwright-core';
import { which } from '../../scripts/lib/shell.mjs';

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Starts headless Chromium, from FLATCOLLIDE_CHROMIUM or PATH. WebGL runs in software.
 * @param {string[]} [args] more command-line switches
 */
export function launchChromium(args = []) {
  const executablePath = process.env.FLATCOLLIDE_CHROMIUM ?? which('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or set FLATCOLLIDE_CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: ['--disable-quic', '--enable-unsafe-swiftshader', ...args] });
}

/**
 * Collects a page's uncaught errors and console errors.
 * @param {import('playwright-core').Page} page
 * @returns {string[]} a list that grows as they happen
 */
export function collectErrors(page) {
  /** @type {string[]} */
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  return errors;
}

/**
 * Serves a folder on a free loopback port.
 * @param {string} folder
 * @param {{ base?: string, headers?: Record<string, string> }} [options] `base` is a sub-path such as '/games/demo/'
 * @returns {Promise<{ url: string, close: () => void }>} `url` ends in a slash
 */
export async function serveFolder(folder, { base = '/', headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const path = posix.normalize(decodeURIComponent((request.url ?? '/').split('?')[0]));
      if (!path.startsWith(base)) throw new Error('Outside the base path.');
      const file = join(folder, path.slice(base.length), path.endsWith('/') ? 'index.html' : '');
      const body = await readFile(file);
      response.writeHead(200, { 'content-type': CONTENT_TYPES[extname(file)] ?? 'text/plain', ...headers }).end(body);
    } catch {
      // Browsers ask for an icon unbidden, and would log a 404 as an error.
      response.writeHead(request.url === '/favicon.ico' ? 204 : 404).end();
    }
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(undefined)));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${base}`, close: () => server.close().closeAllConnections() };
}
