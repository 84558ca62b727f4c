// Checks that includes and imports point one way, from each layer to those below it, and that C has no circles.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { findCircles } from './circles.mjs';
import { listFiles, ROOT } from './shell.mjs';

/** Lowest first. Folders on one level do not see each other. */
const C_LAYERS = [
  ['base'],
  ['shapes', 'pool'],
  ['bodies'],
  ['broad', 'narrow', 'motion'],
  ['collide', 'query'],
  ['ccd', 'character'],
  ['dynamics'],
  ['debug', 'snapshot'],
  ['api', 'core'],
];

/** @param {string} folder */
const levelOf = (folder) => C_LAYERS.findIndex((layer) => layer.includes(folder));

/**
 * @param {string} file
 * @param {string} text
 */
function checkC(file, text) {
  const folder = file.split('/')[1];
  if (levelOf(folder) < 0) return [`${file}: src/${folder} is not a layer listed in scripts/lib/layers.mjs`];
  return [...text.matchAll(/^\s*#\s*include "(?:\.\.\/)*((\w+)\/.*)"/gm)]
    .filter(([, , target]) => target !== folder && levelOf(target) >= levelOf(folder))
    .map(([, path]) => `${file}: src/${folder} may not include ${path}`);
}

/**
 * The wrapper imports only itself and its wasm. The demo reaches the library only by its package name.
 * @param {string} file
 * @param {string} text
 */
function checkJs(file, text) {
  const folder = file.split('/')[0];
  const isAllowed = (/** @type {string} */ path) =>
    path.startsWith('.')
      ? posix.join(posix.dirname(file), path).startsWith(`${folder}/`)
      : folder === 'web' || path.startsWith('#wasm-');
  return [...text.matchAll(/^(?:import|export|\})(?:[^'\n]* from)? '([^']+)';/gm)]
    .filter(([, path]) => !isAllowed(path))
    .map(([, path]) => `${file}: ${folder}/ may not import ${path}`);
}

/**
 * @param {string[]} files relative to the project
 * @returns {string[]} one line for each fault
 */
export function checkLayers(files) {
  const read = (/** @type {string} */ file) => readFileSync(join(ROOT, file), 'utf8');
  const isSource = (/** @type {string} */ file) => /^src\/.*\.[ch]$/.test(file);
  const faults = files.flatMap((file) => {
    if (isSource(file)) return checkC(file, read(file));
    return /^(js|web)\/.*\.m?js$/.test(file) ? checkJs(file, read(file)) : [];
  });
  if (!files.some(isSource)) return faults;
  // The stand-ins of src/core are never linked with the functions that they stand for.
  const linked = listFiles(['src'], /\.[ch]$/).filter((file) => !file.startsWith('src/core/'));
  return [...faults, ...findCircles(new Map(linked.map((file) => [file, read(file)])))];
}
