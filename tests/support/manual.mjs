// The code of the README and the manual, as files that can be run.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/shell.mjs';

export const FOLDER = join(ROOT, 'build', 'doc-examples');
mkdirSync(FOLDER, { recursive: true });

/** Saves the JS block of a page that holds `marker`, inside the package so that its imports resolve. */
export function saveBlock(page, marker, name) {
  const blocks = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const found = blocks.filter((code) => code.includes(marker));
  assert.equal(found.length, 1);
  writeFileSync(join(FOLDER, name), found[0]);
  return join(FOLDER, name);
}

export const importBlock = (page, marker) =>
  import(pathToFileURL(saveBlock(page, `function ${marker}(`, `${basename(page, '.md')}-${marker}.js`)).href);
