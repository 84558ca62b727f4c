import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

/**
 * The bytes that a whole package adds to a page: bundled, minified and gzipped, inlined wasm included.
 * @param {string} specifier
 * @param {string} folder where the specifier is resolved from
 */
export async function bundleSize(specifier, folder) {
  const stdin = { contents: `export * from '${specifier}';`, resolveDir: folder };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false });
  return gzipSync(outputFiles[0].contents).length;
}
