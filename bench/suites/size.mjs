import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { bundleSize } from '../harness/bundle-size.mjs';

export const about = 'bundled, minified and gzipped size, wasm included';

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ peers, table }) {
  const rows = [];
  for (const [dim, entry] of /** @type {const} */ ([
    [3, 'flatcollide'],
    [2, 'flatcollide/2d'],
  ])) {
    const ours = (await bundleSize(entry, ROOT)) / 1000;
    const rapier = peers.includes('rapier')
      ? (await bundleSize(`@dimforge/rapier${dim}d-simd-compat`, join(ROOT, 'bench/peers'))) / 1000
      : undefined;
    rows.push({ entry, flatcollide: ours, rapier, ratio: rapier && rapier / ours });
  }
  table('Bundled, minified and gzipped, in kB', rows);
}
