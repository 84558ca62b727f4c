// The wrapper's table of structs and numbers, held against include/ by the wasm compiler.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import * as flags from '../../js/flags.js';
import * as layout from '../../js/layout.js';
import { ensureEmscripten, environmentFor } from '../../scripts/lib/emscripten.mjs';
import { ROOT } from '../../scripts/lib/shell.mjs';

/** What must hold in C of one export of the table. */
function claimsOf(name, value) {
  if (typeof value === 'number') return [`${name} == ${value}`];
  const fields = Object.entries(value.TYPES).flatMap(([field, { isFloat, length }]) => [
    `offsetof(${name}, ${field}) == ${4 * value[field]}`,
    `sizeof(FIELD(${name}, ${field})) == ${4 * length}`,
    `IS_FLOAT(&FIELD(${name}, ${field})) == ${Number(isFloat)}`,
  ]);
  return [`sizeof(${name}) == ${value.BYTES}`, ...fields];
}

/** What the compiler has against a table, or ''. */
function complaintsAbout(table) {
  const claims = Object.entries(table).flatMap(([name, value]) => claimsOf(name, value));
  const input = `#include <stddef.h>
#include "flatcollide.h"
#define FIELD(type, field) ((type *)0)->field
#define IS_FLOAT(address) _Generic(address, float *: 1, float(*)[]: 1, float(*)[][3]: 1, default: 0)
${claims.map((claim) => `_Static_assert(${claim}, "");`).join('\n')}`;
  const { emcc } = ensureEmscripten();
  const args = ['-fsyntax-only', '-Iinclude', '-xc', '-'];
  const { status, stderr } = spawnSync(emcc, args, { input, cwd: ROOT, env: environmentFor(emcc), encoding: 'utf8' });
  return status === 0 ? '' : stderr || 'The compiler did not run.';
}

test('every offset, size, type and number in js/layout.js is that of the header', () => {
  const prefixedFlags = Object.fromEntries(Object.entries(flags).map(([name, bit]) => [`FC_${name}`, bit]));
  assert.equal(complaintsAbout({ ...layout, ...prefixedFlags }), '');
});

test('a wrong offset is caught', () => {
  assert.match(complaintsAbout({ fc_hit: { ...layout.fc_hit, part: 0 } }), /offsetof\(fc_hit, part\) == 0/);
});
