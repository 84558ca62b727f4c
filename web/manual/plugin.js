// Puts the manual under manual/ in the demo's site, both when it is built and when it is served.
import { extname } from 'node:path';
import { buildManual } from './build.js';

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
};

/** @returns {import('vite').Plugin} */
export const manual = () => ({
  name: 'manual',

  async generateBundle() {
    for (const [path, source] of await buildManual()) {
      this.emitFile({ type: 'asset', fileName: `manual/${path}`, source });
    }
  },

  configureServer({ middlewares, watcher, config }) {
    /** Made when first asked for, and again after an edit. @type {ReturnType<typeof buildManual> | undefined} */
    let files;
    watcher.add(['docs', 'README.md'].map((path) => `${config.root}/../${path}`)).on('all', () => {
      files = undefined;
    });
    middlewares.use('/manual', async (request, response, next) => {
      if (request.originalUrl === '/manual') return response.writeHead(302, { location: '/manual/' }).end();
      files ??= buildManual();
      const path = (request.url ?? '').slice(1).split('?')[0] || 'index.html';
      const body = (await files.catch(next))?.get(path);
      if (response.headersSent) return;
      const headers = { ...config.server.headers, 'content-type': CONTENT_TYPES[extname(path)] ?? 'text/plain' };
      response.writeHead(body ? 200 : 404, headers).end(body ?? 'The manual has no such page.');
    });
  },
});
