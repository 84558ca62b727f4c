// Builds dist/, installing whatever that takes. See docs/building.md.
//
//   node scripts/build.mjs [2|3] [--fast] [--all] [--names]
//
//   2, 3      only that dimension
//   --fast    only the full modules, with no wasm-opt and no type declarations; implies --names
//   --all     with --fast, the other modules too
//   --names   keep the wasm's function names, for profilers and stack traces
import { parseArgs } from 'node:util';
import { buildDist, MODULES } from './lib/dist.mjs';
import { main, ScriptError } from './lib/shell.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { fast: { type: 'boolean' }, all: { type: 'boolean' }, names: { type: 'boolean' } },
    allowPositionals: true,
  });
  const dimensions = positionals.length > 0 ? positionals.map(Number) : [3, 2];
  if (!dimensions.every((d) => d === 2 || d === 3)) {
    throw new ScriptError('Usage: node scripts/build.mjs [2|3] [--fast] [--all] [--names]');
  }
  const isEveryVariant = values.all || !values.fast;
  const modules = MODULES.filter(
    ({ dimension, variant }) => dimensions.some((d) => d === dimension) && (isEveryVariant || variant === 'full'),
  );
  await buildDist(modules, values);
});
