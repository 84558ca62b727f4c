import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { bundleSize } from '../harness/bundle-size.mjs';

export const about = 'bundled, minified and gzipped size, wasm included';

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, table }) {
  const rows = [];
  for (const [dim, entry, file] of /** @type {const} */ ([
    [3, 'flatcollide', 'flatcollide.wasm'],
    [2, 'flatcollide/2d', 'flatcollide-2d.wasm'],
  ])) {
    const rapier = peers.includes('rapier')
      ? (await bundleSize(`@dimforge/rapier${dim}d-simd-compat`, join(ROOT, 'bench/peers'))) / 1000
      : undefined;
    const fileBytes = gzipSync(readFileSync(join(ROOT, 'dist', file))).length;
    for (const suffix of ['', '/external', '/core']) {
      const ours = ((await bundleSize(entry + suffix, ROOT)) + (suffix === '/external' ? fileBytes : 0)) / 1000;
      rows.push({ entry: entry + suffix, flatcollide: ours, rapier, ratio: rapier && rapier / ours });
    }
  }
  table('Bundled, minified and gzipped, in kB', rows);
}
