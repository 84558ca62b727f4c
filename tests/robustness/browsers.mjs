// Runs a script in Chromium or Firefox, on a page served from loopback, and gets its answer back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT, which } from '../../scripts/lib/shell.mjs';
import { launchChromium } from '../support/browser.mjs';

const PATIENCE_MILLISECONDS = 300_000;
const SERVED = /^\/(dist|tests\/robustness|tests\/support)\/[\w-]+\.m?js$/;

/** No telemetry, updates or other background connections. Names are not resolved, so none could leave the machine. */
const FIREFOX_PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.enabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.search.update': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.max_script_run_time': 0,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
};

/** Each opens a page, and returns a function that closes the browser. */
export const OPENERS = {
  async chromium(url) {
    const browser = await launchChromium();
    await (await browser.newPage()).goto(url, { waitUntil: 'commit' });
    return () => browser.close();
  },

  async firefox(url, fail) {
    const path = process.env.FLATCOLLIDE_FIREFOX ?? which('firefox-esr', 'firefox');
    if (!path) throw new Error('Firefox is not on PATH. Install it, or set FLATCOLLIDE_FIREFOX to its path.');
    const profile = await mkdtemp(join(tmpdir(), 'flatcollide-firefox-'));
    const lines = Object.entries(FIREFOX_PREFERENCES).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    await writeFile(join(profile, 'user.js'), lines.join(''));
    const env = { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' };
    const firefox = spawn(path, ['--headless', '--no-remote', '--profile', profile, url], { env, stdio: 'ignore' });
    const closed = once(firefox, 'close').then(
      ([code]) => fail(new Error(`Firefox ended early, with code ${code}.`)),
      fail,
    );
    return async () => {
      firefox.kill();
      await closed;
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    };
  },
};

export const BROWSERS = Object.keys(OPENERS);

/**
 * Calls `work(libraries, input)` in a browser, with each entry point's exports by dimension. It crosses as text, so it
 * can use nothing from around it, but may import './NAME.mjs' from this folder. The input and the result cross as JSON.
 */
export async function runInBrowser(browser, work, input) {
  const page = `<!doctype html><script type="module">
    const answer = (outcome) => fetch('/answer', { method: 'POST', body: JSON.stringify(outcome) });
    try {
      const libraries = { 2: await import('/dist/2d.js'), 3: await import('/dist/3d.js') };
      answer({ result: await (${work})(libraries, ${JSON.stringify(input)}) });
    } catch (error) {
      answer({ error: error + '\\n' + error.stack });
    }</script>`;
  const server = createServer(async (request, response) => {
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
    if (request.url === '/tests/robustness/') return send('text/html', page);
    if (SERVED.test(request.url)) return send('text/javascript', await readFile(join(ROOT, request.url)));
    if (request.url === '/answer') server.emit('answer', JSON.parse(await text(request)));
    response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const answered = new Promise((resolve) => server.once('answer', resolve));
  const fail = (error) => server.emit('answer', { error });
  const timer = setTimeout(fail, PATIENCE_MILLISECONDS, 'no answer');
  let close;
  try {
    close = await OPENERS[browser](`http://127.0.0.1:${server.address().port}/tests/robustness/`, fail);
    const { result, error } = await answered;
    if (error) throw new Error(`In ${browser}: ${error}`);
    return result;
  } finally {
    clearTimeout(timer);
    await close?.();
    server.close().closeAllConnections();
  }
}
