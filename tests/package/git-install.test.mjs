import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { Consumer, EXPECTED, importing } from './consumer.mjs';

const NOT_SOURCE = ['.git', 'build', 'dist', 'node_modules'];

// This takes as long as a clean build, which is what npm does with a git dependency.
test('installed from a git URL, it builds itself and runs a collision', () => {
  // A repository of its own, so that the test sees the working tree and not the last commit.
  const repository = new Consumer();
  const filter = (path) => path === ROOT || !NOT_SOURCE.includes(basename(path));
  cpSync(ROOT, repository.folder, { recursive: true, filter });
  const settings = ['user.name=test', 'user.email=', 'commit.gpgsign=false'].flatMap((setting) => ['-c', setting]);
  repository.run('git', 'init');
  repository.run('git', 'add', '--all');
  repository.run('git', ...settings, 'commit', '--message', 'Snapshot');

  const consumer = new Consumer();
  consumer.install(`git+${pathToFileURL(repository.folder)}`, '--prefer-offline');
  assert.equal(consumer.node('main.mjs', `${importing()} console.log(report(World3, World2));`), EXPECTED);
});
