// Where measurements run. Each gets a fresh process or page, so none inherits another's heap or JIT state.
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT, ScriptError } from '../../scripts/lib/shell.mjs';
import { importPeer } from './engines.mjs';

/**
 * Calls a function that a module exports. The arguments and the result must survive JSON.
 * @typedef {(moduleUrl: string | URL, name: string, ...args: unknown[]) => Promise<any>} Isolate
 * @typedef {{ name: string, isolate: Isolate, close: () => Promise<void> }} Host
 */

const CHILD = fileURLToPath(new URL('child.mjs', import.meta.url));

/**
 * @param {string[]} [flags] for Node
 * @returns {Host}
 */
export function nodeHost(flags = []) {
  return {
    name: `Node ${process.versions.node}`,
    async isolate(moduleUrl, name, ...args) {
      const call = JSON.stringify({ moduleUrl, name, args });
      const child = spawnSync(process.execPath, [...flags, CHILD, call], { stdio: ['ignore', 2, 2, 'pipe'] });
      if (child.status !== 0) throw new ScriptError(`The measurement failed: ${call}`);
      return JSON.parse(String(child.output[3]));
    },
    async close() {},
  };
}

/**
 * @param {boolean} withPeers whether they are installed, and wanted
 * @returns {Promise<Host>}
 */
export async function chromiumHost(withPeers) {
  const imports = {
    flatcollide: '/dist/3d.js',
    'flatcollide/2d': '/dist/2d.js',
    'flatcollide/core': '/dist/3d-core.js',
    'flatcollide/2d/core': '/dist/2d-core.js',
  };
  if (withPeers) Object.assign(imports, (await importPeer('import-map')).peerImports());
  const { launchChromium, serveFolder } = await import('../../tests/support/browser.mjs');
  const browser = await launchChromium();
  // Cross-origin isolation gives the page a 5 µs clock, and Jolt its shared memory.
  const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
  const server = await serveFolder(ROOT, { headers });
  return {
    name: `Chromium ${browser.version()}`,
    async isolate(moduleUrl, name, ...args) {
      const page = await browser.newPage();
      await page.goto(`${server.url}bench/harness/page.html`);
      await page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) });
      const url = server.url + relative(ROOT, fileURLToPath(moduleUrl));
      const call = { url, name, args };
      const result = await page.evaluate(async ({ url, name, args }) => (await import(url))[name](...args), call);
      await page.close();
      return result;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
