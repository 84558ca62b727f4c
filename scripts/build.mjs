// Builds dist/, installing whatever that takes. See docs/building.md.
//
//   node scripts/build.mjs [2|3] [--fast] [--names]
//
//   2, 3      only that dimension
//   --fast    skip wasm-opt and the type declarations; implies --names
//   --names   keep the wasm's function names, for profilers and stack traces
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureNodeModules } from './lib/install.mjs';
import { main, ROOT, runTool, ScriptError, writeIfChanged } from './lib/shell.mjs';
import { buildWasm } from './lib/wasm.mjs';

const DIST = join(ROOT, 'dist');
const GENERATED = join(ROOT, 'build/generated');

/**
 * Writes a module both as a file and as the JS module that the source imports as '#wasm-3d' or '#wasm-2d'.
 * @param {number} dimension
 * @param {{ fast?: boolean, names?: boolean }} options
 * @returns {number} its size in bytes
 */
function buildModule(dimension, options) {
  const [wasm] = buildWasm(join(ROOT, 'build/wasm'), [`flatcollide-${dimension}d`], options);
  writeIfChanged(join(DIST, dimension === 3 ? 'flatcollide.wasm' : 'flatcollide-2d.wasm'), wasm);
  writeIfChanged(
    join(GENERATED, `wasm-${dimension}d.js`),
    `export default '${Buffer.from(wasm).toString('base64')}';\n`,
  );
  return wasm.length;
}

/**
 * Bundles each entry into one ES module that imports nothing.
 * @param {number[]} dimensions
 */
async function bundle(dimensions) {
  const esbuild = await import('esbuild');
  /** @type {import('esbuild').Plugin} */
  const inlineWasm = {
    name: 'inline-wasm',
    setup(build) {
      build.onResolve({ filter: /^#wasm-/ }, ({ path }) => ({ path: join(GENERATED, `${path.slice(1)}.js`) }));
    },
  };
  const options = {
    absWorkingDir: ROOT,
    entryPoints: dimensions.flatMap((d) => [`js/entries/${d}d.js`, `js/entries/${d}d-external.js`]),
    outdir: DIST,
    plugins: [inlineWasm],
  };
  const { outputFiles } = await esbuild
    .build({ ...options, bundle: true, format: 'esm', platform: 'neutral', target: 'es2022', write: false })
    .catch(() => {
      throw new ScriptError('Bundling failed.'); // esbuild has printed the reason.
    });
  for (const file of outputFiles) writeIfChanged(file.path, file.contents);
}

function emitTypes() {
  rmSync(join(DIST, 'types'), { recursive: true, force: true });
  runTool('tsc', ['--project', 'js/tsconfig.json', '--noEmit', 'false', '--noCheck'], { quiet: true });
}

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { fast: { type: 'boolean' }, names: { type: 'boolean' } },
    allowPositionals: true,
  });
  const dimensions = positionals.length > 0 ? positionals.map(Number) : [3, 2];
  if (!dimensions.every((d) => d === 2 || d === 3)) {
    throw new ScriptError('Usage: node scripts/build.mjs [2|3] [--fast] [--names]');
  }

  ensureNodeModules();
  const sizes = dimensions.map((d) => `${d}D ${Math.round(buildModule(d, values) / 1000)} kB`);
  await bundle(dimensions);
  if (!values.fast) emitTypes();
  console.error(`Built dist/ (wasm: ${sizes.join(', ')}).`);
});
