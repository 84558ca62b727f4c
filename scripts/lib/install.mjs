// Installs what is missing: npm packages, and Debian's packages where that is allowed.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, ROOT, run, ScriptError, which } from './shell.mjs';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * Runs `npm ci` in a folder, unless each of its dependencies is there at the pinned version.
 * @param {string} [folder]
 */
export function ensureNodeModules(folder = ROOT) {
  const { dependencies, devDependencies } = readJson(join(folder, 'package.json'));
  const isCurrent = Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = join(folder, 'node_modules', name, 'package.json');
    return existsSync(manifest) && readJson(manifest).version === version;
  });
  if (isCurrent) return;
  console.error('Installing npm packages...');
  // No dependency needs an install script, and our own `prepare` would start this build again.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder });
}

/**
 * Installs Debian packages. That takes root: the scripts never call sudo.
 * @param {string[]} packages
 * @returns {boolean} whether they are now installed
 */
export function aptInstall(packages) {
  if (process.getuid?.() !== 0 || !which('apt-get')) return false;
  console.error(`Installing ${packages.join(', ')}...`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, quiet: true };
  try {
    run('apt-get', ['update'], options);
    run('apt-get', ['install', '--yes', '--no-install-recommends', ...packages], options);
    return true;
  } catch (error) {
    console.error(String(error));
    return false;
  }
}

/**
 * Makes sure that programs are on PATH. Each has a Debian package of its own name.
 * @param {string[]} programs
 */
export function ensurePrograms(...programs) {
  const missing = programs.filter((program) => !which(program));
  if (missing.length === 0 || aptInstall(missing)) return;
  throw new ScriptError(
    `Please install ${missing.join(' and ')}. On Debian or Ubuntu: sudo apt-get install ${missing.join(' ')}`,
  );
}

/** Makes sure of clang and its libFuzzer, which Debian packages apart, with the symbolizer that names a crash's lines. */
export function ensureLibFuzzer() {
  ensurePrograms('clang');
  const folder = run('clang', ['--print-runtime-dir'], { quiet: true }).trim();
  const isThere = () => existsSync(folder) && readdirSync(folder).some((name) => name.includes('fuzzer'));
  if (isThere() || aptInstall(['libclang-rt-dev', 'llvm'])) return;
  throw new ScriptError('Please install libFuzzer. On Debian or Ubuntu: sudo apt-get install libclang-rt-dev llvm');
}

/**
 * Finds cglm, or unpacks Debian's into the cache, which needs no root. cmake/cglm.cmake takes it if it is the
 * pinned version, as Debian 12's is, and otherwise fetches that release.
 * @returns {string | undefined} the folder that holds cglm/cglm.h
 */
export function findCglm() {
  const folder = join(CACHE, 'cglm');
  const find = () => ['/usr/include', join(folder, 'usr/include')].find((f) => existsSync(join(f, 'cglm/cglm.h')));
  if (find() || !which('apt-get')) return find();
  try {
    mkdirSync(folder, { recursive: true });
    run('apt-get', ['download', 'libcglm-dev'], { cwd: folder, quiet: true });
    const archive = readdirSync(folder).find((name) => name.endsWith('.deb')) ?? '';
    run('dpkg', ['-x', archive, '.'], { cwd: folder, quiet: true });
  } catch {
    // A machine that has never run `apt-get update` knows no packages.
    aptInstall(['libcglm-dev']);
  }
  return find();
}
