// Paths and process helpers that the scripts share.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Tools that the build installs go here, where every checkout finds them. */
export const CACHE =
  process.env.FLATCOLLIDE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'flatcollide');

/** A failure whose message says everything: it is printed with no stack. */
export class ScriptError extends Error {}

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, quiet?: boolean }} RunOptions */

/**
 * Runs a program and throws if it fails. Its output goes to stderr, since `npm pack` keeps stdout for itself.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options] `quiet` shows the output only on failure.
 * @returns {string} the standard output, if quiet
 */
export function run(program, args, { cwd = ROOT, env = process.env, quiet = false } = {}) {
  const stdio = /** @type {import('node:child_process').StdioOptions} */ (quiet ? 'pipe' : ['ignore', 2, 2]);
  const result = spawnSync(program, args, { cwd, env, stdio, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (result.status === 0) return result.stdout ?? '';
  const output = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`;
  throw new ScriptError(`${output}\nFailed: ${program} ${args.join(' ').slice(0, 200)}`.trim());
}

/**
 * Runs a program that package.json installs.
 * @param {string} name
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function runTool(name, args, options) {
  return run(join(ROOT, 'node_modules/.bin', name), args, options);
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/**
 * The files under these folders whose names match, relative to the project and sorted.
 * @param {string[]} folders
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function listFiles(folders, pattern) {
  const present = folders.filter((folder) => existsSync(join(ROOT, folder)));
  const paths = present.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name).replaceAll(sep, '/');
      if (entry.name === 'node_modules' || entry.name === 'dist') return [];
      if (entry.isDirectory()) return listFiles([path], pattern);
      return pattern.test(path) ? [path] : [];
    }),
  );
  return paths.sort();
}

/**
 * Leaves an unchanged file alone, so that nothing that watches it starts over.
 * @param {string} path
 * @param {string | Uint8Array} content
 */
export function writeIfChanged(path, content) {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/**
 * Runs a script's body, and turns a ScriptError into its message and exit code 1.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
