// Runs clang-format, clang-tidy, Biome, tsc and the layer check, on everything or on some files and folders.
//
//   node scripts/lint.mjs [--fix] [paths...]
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { configure } from './lib/cmake.mjs';
import { ensureNodeModules, ensurePrograms } from './lib/install.mjs';
import { checkLayers } from './lib/layers.mjs';
import { listFiles, main, ROOT, ScriptError } from './lib/shell.mjs';

const FOLDERS = ['bench', 'cmake', 'docs', 'include', 'js', 'scripts', 'src', 'tests', 'web'];
const NATIVE_BUILD = join(ROOT, 'build/native');

/** Each tsc project, by the folders that it checks. */
const TYPE_PROJECTS = {
  js: 'js/tsconfig.json',
  web: 'tsconfig.json',
  scripts: 'tsconfig.json',
  bench: 'tsconfig.json',
};

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<string>} what the program printed if it failed, else ''
 */
function complaintsOf(program, args) {
  return new Promise((done) => {
    execFile(program, args, { cwd: ROOT, maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      done(error ? `${stdout}${stderr}`.trim() || error.message : '');
    });
  });
}

/**
 * @param {string[]} files
 * @param {boolean} fix
 */
async function clangFormat(files, fix) {
  if (files.length === 0) return [];
  ensurePrograms('clang-format');
  return [await complaintsOf('clang-format', [...(fix ? ['-i'] : ['--dry-run', '--Werror']), ...files])];
}

/**
 * Checks each library source once for each dimension that compiles it, and headers through their sources.
 * @param {string[]} files
 */
async function clangTidy(files) {
  // What is in cmake/ needs Emscripten's headers.
  const sources = files.filter((file) => file.endsWith('.c') && !file.startsWith('cmake/'));
  if (sources.length === 0) return [];
  ensurePrograms('clang-tidy');
  configure(NATIVE_BUILD, {}); // For its copy of cglm's headers.
  const flags = ['-std=c11', '-Wall', '-Wextra', '-Isrc', '-Iinclude', '-isystem', join(NATIVE_BUILD, 'cglm')];
  const jobs = sources.flatMap((file) => {
    const args = ['--quiet', file, '--', ...flags];
    if (!file.startsWith('src/') && !/^tests\/native\/.*_[23]d\.c$/.test(file)) return [args];
    return [3, 2].filter((d) => !file.endsWith(`_${5 - d}d.c`)).map((d) => [...args, `-DFC_DIM=${d}`]);
  });

  /** @type {string[]} */
  const complaints = [];
  const work = async () => {
    for (let job = jobs.pop(); job; job = jobs.pop()) complaints.push(await complaintsOf('clang-tidy', job));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return complaints.map((text) => text.replace(/^\d+ warnings? generated\.$/gm, '').trim());
}

/**
 * @param {string[]} files
 * @param {boolean} fix
 */
async function biome(files, fix) {
  if (files.length === 0) return [];
  const args = ['check', '--error-on-warnings', '--no-errors-on-unmatched', '--colors=off'];
  return [await complaintsOf(join(ROOT, 'node_modules/.bin/biome'), [...args, ...(fix ? ['--write'] : []), ...files])];
}

/**
 * tsc checks whole projects, so errors in files that were not asked about are left out afterwards.
 * @param {string[]} files
 * @param {boolean} isEverything
 */
async function typeCheck(files, isEverything) {
  const touched = Object.entries(TYPE_PROJECTS).filter(([folder]) => files.some((f) => f.startsWith(`${folder}/`)));
  const errors = [];
  for (const project of new Set(touched.map(([, path]) => path))) {
    const output = await complaintsOf(join(ROOT, 'node_modules/.bin/tsc'), ['--project', project, '--pretty', 'false']);
    errors.push(...output.split(/\n(?=\S)/));
  }
  return errors.filter((error) => isEverything || files.some((file) => error.startsWith(`${file}(`)));
}

await main(async () => {
  const { values, positionals } = parseArgs({ options: { fix: { type: 'boolean' } }, allowPositionals: true });
  const fix = values.fix ?? false;
  const paths = positionals.map((path) => relative(ROOT, resolve(path)));
  const unknown = paths.find((path) => !existsSync(join(ROOT, path)));
  if (unknown) throw new ScriptError(`There is no file or folder ${unknown}.`);
  const isWanted = (/** @type {string} */ file) => paths.some((path) => file === path || file.startsWith(`${path}/`));
  const files = listFiles(FOLDERS, /\.([ch]|m?[jt]s|css)$/).filter((file) => paths.length === 0 || isWanted(file));
  const cFiles = files.filter((file) => /\.[ch]$/.test(file));
  const otherFiles = files.filter((file) => !cFiles.includes(file));

  ensureNodeModules();
  const complaints = new Set([
    ...(await clangFormat(cFiles, fix)),
    ...(await biome(otherFiles, fix)),
    ...(await typeCheck(otherFiles, paths.length === 0)),
    ...checkLayers(files),
    ...(await clangTidy(cFiles)),
  ]);
  complaints.delete('');
  if (complaints.size > 0) throw new ScriptError([...complaints].join('\n'));
  console.log(`${files.length} files are clean.`);
});
