// `npm run quick`: rebuilds what has changed, without optimising, and runs one test file.
//
//   npm run quick -- FILE [2|3]
//
//   FILE   a *.test.mjs, or a C test in tests/native/
//   2, 3   rebuild only that dimension's module, and skip the suites of the other
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { buildDist, MODULES } from './lib/dist.mjs';
import { testNative } from './lib/native.mjs';
import { main, ROOT, ScriptError } from './lib/shell.mjs';

await main(async () => {
  const [given, only, ...rest] = process.argv.slice(2);
  if (!given || rest.length > 0 || ![undefined, '2', '3'].includes(only)) {
    throw new ScriptError('Usage: npm run quick -- FILE [2|3]');
  }
  const file = resolve(process.env.INIT_CWD ?? '.', given);
  if (!existsSync(file)) throw new ScriptError(`There is no file ${given}.`);
  if (file.endsWith('.c')) return testNative([basename(file, '.c')]);

  // The package's own tests, and those of threads and the demo, use other entries. Most others import both full ones,
  // whichever they go on to use.
  const needsAll = ['package', 'threads', 'web'].some((folder) => file.startsWith(join(ROOT, 'tests', folder, '/')));
  const modules = MODULES.filter(({ variant }) => needsAll || variant === 'full').filter(
    ({ dimension, entries }) => !only || dimension === Number(only) || !existsSync(join(ROOT, `dist/${entries[0]}.js`)),
  );
  await buildDist(modules, { fast: true });
  const env = { ...process.env, FLATCOLLIDE_DIMENSION: only };
  const { status } = spawnSync(process.execPath, ['--test-reporter=spec', file], { cwd: ROOT, env, stdio: 'inherit' });
  process.exitCode = status ?? 1;
});
