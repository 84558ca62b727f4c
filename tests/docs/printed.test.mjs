// In the manual, `console.log(...); // → text` is a claim. Each page's blocks that make one are run, and held to it.
// A block that begins with an import starts a program, and one that does not goes on with the last.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { World } from 'flatcollide';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { FOLDER } from '../support/manual.mjs';

/** As the manual prints a value: numbers to two decimals, and every kind of array in brackets. */
function print(value) {
  if (typeof value === 'number') return String(Number(value.toFixed(2)));
  return Array.isArray(value) || ArrayBuffer.isView(value) ? `[${Array.from(value, print).join(', ')}]` : String(value);
}

for (const page of readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))) {
  const blocks = [...readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  const programs = blocks
    .filter((code) => code.includes('// →'))
    .join('\0')
    .split(/\0(?=import )/)
    .filter(Boolean);
  programs.forEach((program, i) => {
    test(`example ${i + 1} of ${page} prints what it says`, async (t) => {
      const file = join(FOLDER, `printed-${page}-${i}.js`);
      writeFileSync(file, program.replaceAll('\0', '\n'));
      const printed = [];
      t.mock.method(console, 'log', (...values) => printed.push(values.map(print).join(' ')));
      await import(pathToFileURL(file).href);
      assert.deepEqual(
        printed,
        [...program.matchAll(/\/\/ → ([^:\n]*)/g)].map(([, claim]) => claim),
      );
    });
  });
}

test('the API reference lists every method of a world', () => {
  const [list] = readFileSync(join(ROOT, 'docs/api.md'), 'utf8').match(/## Every call.*?\n## /s);
  for (let owner = World.prototype; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === 'function' && name !== 'constructor') assert.ok(list.includes(`\`${name}\``), name);
    }
  }
});
