// Drives CMake for the wasm modules and for the native library.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { ensurePrograms, findCglm } from './install.mjs';
import { ROOT, run, ScriptError, which, writeIfChanged } from './shell.mjs';

/**
 * Configures a build folder, afresh if its settings have changed.
 * @param {string} folder
 * @param {Record<string, string>} variables
 * @param {NodeJS.ProcessEnv} [env]
 */
export function configure(folder, variables, env) {
  ensurePrograms('cmake');
  const hasNinja = Boolean(which('ninja'));
  if (!hasNinja) ensurePrograms('make');
  const settings = { ...variables, FC_CGLM_DIR: findCglm(), CMAKE_C_COMPILER_LAUNCHER: which('ccache') };
  const args = Object.entries(settings).flatMap(([name, value]) => (value ? [`-D${name}=${value}`] : []));
  args.push('-S', ROOT, '-B', folder, '-G', hasNinja ? 'Ninja' : 'Unix Makefiles');

  const stamp = join(folder, 'arguments.txt');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === args.join('\n')) return;
  rmSync(folder, { recursive: true, force: true });
  run('cmake', args, { env, quiet: true });
  writeIfChanged(stamp, args.join('\n'));
}

/** @param {string} output */
const withoutProgress = (output) => output.replace(/^(\[|-- ).*\n/gm, '');

/**
 * Builds targets (all, if none is named), and shows the compiler's warnings.
 * @param {string} folder
 * @param {string[]} targets
 * @param {NodeJS.ProcessEnv} [env]
 */
export function compile(folder, targets, env = process.env) {
  const args = ['--build', folder, '--parallel', String(availableParallelism())];
  if (targets.length > 0) args.push('--target', ...targets);
  // With paths made relative, ccache shares its objects between checkouts.
  const options = { env: { CCACHE_BASEDIR: ROOT, CCACHE_NOHASHDIR: '1', ...env }, quiet: true };
  try {
    const output = run('cmake', args, options);
    if (output.includes('warning:')) console.error(withoutProgress(output));
  } catch (error) {
    throw error instanceof ScriptError ? new ScriptError(withoutProgress(error.message)) : error;
  }
}
