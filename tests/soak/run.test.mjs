import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

function run(script, ...args) {
  return spawnSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args], { encoding: 'utf8' });
}

test('a quick soak of pairs passes', () => {
  const { status, stdout, stderr } = run('run.mjs', 'pairs', '--seed', '1', '--size', '40000');
  assert.equal(status, 0, stderr);
  assert.match(stdout, /0 of 40000 pairs failed/);
});

test('a seed replays the same pairs, and another seed gives others', () => {
  const [first, again, other] = ['5', '5', '6'].map(
    (seed) => run('pairs-tool.mjs', '--count', '1000', '--seed', seed).stdout,
  );
  assert.match(first, /of 1000 pairs/);
  assert.equal(again, first);
  assert.notEqual(other, first);
});

test('an unknown campaign is refused, with the names of the known ones', () => {
  const { status, stderr } = run('run.mjs', 'nonesuch');
  assert.equal(status, 2);
  assert.match(stderr, /nonesuch.*pairs/);
});
