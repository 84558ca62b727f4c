// Finds a working Emscripten, or installs one.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { aptInstall } from './install.mjs';
import { CACHE, run, ScriptError, which, writeIfChanged } from './shell.mjs';

const CONDA_VERSION = '4.0.9';
const CONDA_PREFIX = join(CACHE, `emscripten-${CONDA_VERSION}`);

const PROBE = `#include <wasm_simd128.h>
__attribute__((used)) float twice(float x) {
    return wasm_f32x4_extract_lane(wasm_f32x4_add(wasm_f32x4_splat(x), wasm_f32x4_splat(x)), 0);
}`;

/** @typedef {{ emcc: string, wasmOpt: string, cmakeFile: string }} Emscripten */

/**
 * The environment to run a toolchain in: its own Python and Node come first.
 * @param {string} emcc
 * @returns {NodeJS.ProcessEnv}
 */
export function environmentFor(emcc) {
  return { ...process.env, PATH: `${dirname(emcc)}${delimiter}${process.env.PATH}` };
}

/**
 * Builds a small SIMD module, to see whether this emcc works, and asks it where its parts are.
 * @param {string | undefined} emcc
 * @returns {Emscripten | undefined}
 */
function probe(emcc) {
  if (!emcc || !existsSync(emcc)) return undefined;
  console.error(`Checking ${emcc} (a new one first builds its C library, in about a minute)...`);
  const cwd = mkdtempSync(join(tmpdir(), 'flatcollide-'));
  const options = { cwd, env: environmentFor(emcc), quiet: true };
  const setting = (/** @type {string} */ name) => run(join(dirname(emcc), 'em-config'), [name], options).trim();
  try {
    writeFileSync(join(cwd, 'probe.c'), PROBE);
    const flags = ['-O1', '-msimd128', '--no-entry', '-sWASM_BIGINT', '-sALLOW_MEMORY_GROWTH'];
    run(emcc, [...flags, 'probe.c', '-o', 'probe.wasm'], options);
    const wasmOpt = join(setting('BINARYEN_ROOT'), 'bin/wasm-opt');
    run(wasmOpt, ['--version'], options);
    return { emcc, wasmOpt, cmakeFile: join(setting('EMSCRIPTEN_ROOT'), 'cmake/Modules/Platform/Emscripten.cmake') };
  } catch (error) {
    console.error(`${emcc} does not work:\n${error}`);
    return undefined;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/**
 * As `probe`, but remembers the toolchains that passed.
 * @param {string | undefined} emcc
 * @returns {Emscripten | undefined}
 */
function check(emcc) {
  const record = join(CACHE, 'toolchains.json');
  /** @type {Emscripten[]} */
  const recorded = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : [];
  const known = recorded.filter((toolchain) => Object.values(toolchain).every((path) => existsSync(path)));
  const match = known.find((toolchain) => toolchain.emcc === emcc);
  if (match) return match;
  const toolchain = probe(emcc);
  if (toolchain) writeIfChanged(record, JSON.stringify([...known, toolchain], null, 2));
  return toolchain;
}

function installFromCondaForge() {
  const conda = which('micromamba', 'mamba', 'conda');
  if (!conda) return undefined;
  console.error(`Installing Emscripten ${CONDA_VERSION} from conda-forge into ${CONDA_PREFIX}...`);
  try {
    rmSync(CONDA_PREFIX, { recursive: true, force: true });
    mkdirSync(CACHE, { recursive: true });
    const source = ['--override-channels', '--channel', 'conda-forge', `emscripten=${CONDA_VERSION}`];
    run(conda, ['create', '--yes', '--prefix', CONDA_PREFIX, ...source], { quiet: true });
  } catch (error) {
    console.error(String(error));
  }
  return check(join(CONDA_PREFIX, 'bin/emcc'));
}

function installFromDebian() {
  return aptInstall(['emscripten']) ? check('/usr/bin/emcc') : undefined;
}

/** @returns {Emscripten} */
export function ensureEmscripten() {
  const chosen = process.env.FLATCOLLIDE_EMCC;
  const toolchain = chosen
    ? check(chosen)
    : (check(which('emcc')) ?? check(join(CONDA_PREFIX, 'bin/emcc')) ?? installFromCondaForge() ?? installFromDebian());
  if (toolchain) return toolchain;
  if (chosen) throw new ScriptError(`FLATCOLLIDE_EMCC is "${chosen}", which is not the full path of a working emcc.`);
  throw new ScriptError(`The build needs Emscripten 3.1.6 or later. Do one of these, then run it again:
  - install micromamba or conda, and the build will fetch Emscripten for itself;
  - sudo apt-get install emscripten (Debian, Ubuntu), or brew install emscripten (macOS);
  - install emsdk (https://emscripten.org) and put its emcc on PATH.`);
}
