// Writes dist/: the wasm files, one bundle for each entry, and the type declarations.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureNodeModules } from './install.mjs';
import { ROOT, runTool, ScriptError, writeIfChanged } from './shell.mjs';
import { buildWasm } from './wasm.mjs';

const DIST = join(ROOT, 'dist');

/** The oldest engines that can parse the bundles. The README names them. */
const TARGETS = ['chrome91', 'firefox90', 'safari16.4', 'node20'];

/**
 * @typedef {object} Module
 * @property {string} name CMake builds it as flatcollide-NAME, and js/ imports it in base64 as '#wasm-NAME'
 * @property {number} dimension
 * @property {'full' | 'core' | 'threads'} variant
 * @property {string[]} entries those in js/entries/ that run on it
 * @property {string} [file] its name in dist/, if it is shipped as a file too
 */

/** @type {Module[]} */
export const MODULES = [
  { name: '3d', dimension: 3, variant: 'full', entries: ['3d', '3d-external'], file: 'flatcollide.wasm' },
  { name: '2d', dimension: 2, variant: 'full', entries: ['2d', '2d-external'], file: 'flatcollide-2d.wasm' },
  { name: '3d-core', dimension: 3, variant: 'core', entries: ['3d-core'] },
  { name: '2d-core', dimension: 2, variant: 'core', entries: ['2d-core'] },
  { name: '3d-threads', dimension: 3, variant: 'threads', entries: ['3d-threads'] },
  { name: '2d-threads', dimension: 2, variant: 'threads', entries: ['2d-threads'] },
];

/** The entries that have no wasm. */
const HELPER_ENTRIES = ['three'];

/**
 * Bundles each entry into one ES module that imports nothing.
 * @param {string[]} entries
 * @param {Map<string, Buffer>} wasmByName
 */
async function bundle(entries, wasmByName) {
  const esbuild = await import('esbuild');
  /** @type {import('esbuild').Plugin} */
  const inlineWasm = {
    name: 'inline-wasm',
    setup(build) {
      build.onResolve({ filter: /^#wasm-/ }, ({ path }) => ({ path: path.slice('#wasm-'.length), namespace: 'wasm' }));
      build.onLoad({ filter: /^/, namespace: 'wasm' }, ({ path }) => ({
        contents: wasmByName.get(path),
        loader: 'base64',
      }));
    },
  };
  const options = {
    absWorkingDir: ROOT,
    entryPoints: entries.map((entry) => `js/entries/${entry}.js`),
    outdir: DIST,
    plugins: [inlineWasm],
  };
  const { outputFiles } = await esbuild
    .build({ ...options, bundle: true, format: 'esm', platform: 'neutral', target: TARGETS, write: false })
    .catch(() => {
      throw new ScriptError('Bundling failed.'); // esbuild has printed the reason.
    });
  for (const file of outputFiles) writeIfChanged(file.path, file.contents);
}

function emitTypes() {
  rmSync(join(DIST, 'types'), { recursive: true, force: true });
  runTool('tsc', ['--project', 'js/tsconfig.json', '--noEmit', 'false', '--noCheck'], { quiet: true });
}

/**
 * @param {Module[]} modules
 * @param {{ fast?: boolean, names?: boolean }} options `fast` skips wasm-opt and the types; both keep function names
 */
export async function buildDist(modules, options) {
  ensureNodeModules();
  const targets = modules.map(({ name }) => `flatcollide-${name}`);
  const built = buildWasm(join(ROOT, 'build/wasm'), targets, options);
  for (const [i, { file }] of modules.entries()) if (file) writeIfChanged(join(DIST, file), built[i]);
  await bundle(
    [...modules.flatMap(({ entries }) => entries), ...HELPER_ENTRIES],
    new Map(modules.map(({ name }, i) => [name, built[i]])),
  );
  if (!options.fast) emitTypes();
  const sizes = modules.map(({ name }, i) => `${name} ${Math.round(built[i].length / 1000)} kB`);
  console.error(`Built dist/ (wasm: ${sizes.join(', ')}).`);
}
