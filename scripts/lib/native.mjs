// Builds the native library with sanitizers: for the C tests and examples, and for the fuzzers.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { compile, configure } from './cmake.mjs';
import { ensureLibFuzzer, ensurePrograms } from './install.mjs';
import { ROOT, run, which } from './shell.mjs';

const DEBUG = { CMAKE_BUILD_TYPE: 'Debug', CMAKE_C_FLAGS_DEBUG: '-O1 -g1' };

/** @param {string[]} [programs] the tests to build and run, by file name without `.c`; else all */
export function testNative(programs = []) {
  const folder = join(ROOT, 'build/sanitize');
  // Debian's gcc brings its sanitizer runtimes with it.
  if (!process.env.CC && !which('cc', 'clang')) ensurePrograms('gcc');
  configure(folder, { FC_SANITIZE: 'ON', ...DEBUG });
  compile(folder, programs);
  const only = programs.length > 0 ? ['--tests-regex', `^(${programs.join('|')})$`] : [];
  run('ctest', ['--output-on-failure', '--parallel', String(availableParallelism()), ...only], { cwd: folder });
}

/** Runs tests/native/threads.c under ThreadSanitizer, which cannot be combined with the others. */
export function testForRaces() {
  const folder = join(ROOT, 'build/races');
  configure(folder, { FC_SANITIZE_THREADS: 'ON', ...DEBUG });
  compile(folder, ['threads']);
  run(join(folder, 'threads'), []);
}

/**
 * @param {string} group a program in tests/fuzz, by file name without `.c`
 * @returns {string} the path of its fuzzer
 */
export function buildFuzzer(group) {
  const folder = join(ROOT, 'build/fuzz');
  ensureLibFuzzer();
  configure(folder, { FC_FUZZ: 'ON', FC_TESTS: 'OFF', CMAKE_C_COMPILER: 'clang', ...DEBUG });
  compile(folder, [`fuzz_${group}`]);
  return join(folder, `fuzz_${group}`);
}
