// Builds the native library with sanitizers, and runs the C tests and examples.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { compile, configure } from './cmake.mjs';
import { ensurePrograms } from './install.mjs';
import { ROOT, run, which } from './shell.mjs';

/** @param {string[]} [programs] the tests to build and run, by file name without `.c`; else all */
export function testNative(programs = []) {
  const folder = join(ROOT, 'build/sanitize');
  // Debian's gcc brings its sanitizer runtimes with it.
  if (!process.env.CC && !which('cc', 'clang')) ensurePrograms('gcc');
  configure(folder, { FC_SANITIZE: 'ON', CMAKE_BUILD_TYPE: 'Debug', CMAKE_C_FLAGS_DEBUG: '-O1 -g1' });
  compile(folder, programs);
  const only = programs.length > 0 ? ['--tests-regex', `^(${programs.join('|')})$`] : [];
  run('ctest', ['--output-on-failure', '--parallel', String(availableParallelism()), ...only], { cwd: folder });
}
