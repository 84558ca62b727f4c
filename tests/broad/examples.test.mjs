import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { World } from 'flatcollide';
import { sceneWorld } from '../support/scene.mjs';

/** The numbers in each line that an example prints. */
function runExample(name, count) {
  const path = fileURLToPath(new URL(`../../docs/examples/${name}.mjs`, import.meta.url));
  const lines = execFileSync(process.execPath, [path, `${count}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  assert.equal(lines.length, 5);
  return lines.map((line) => line.match(/\d+/g).map(Number));
}

test('the large world example reports what brute force finds', () => {
  const { world, setFrame } = sceneWorld(World, 'level', { count: 10_000, broadPhase: 'brute' });
  let touching = 0;
  for (const [frame, candidates, manifolds, , began, ended] of runExample('large-world', 10_000)) {
    setFrame(frame);
    touching += began - ended;
    assert.deepEqual([candidates, manifolds, touching], [world.candidates().count, world.collide().count, manifolds]);
    assert.ok(manifolds > 0);
  }
});

test('the swarms example finds the flocks, and what brute force finds', () => {
  const { world, setFrame } = sceneWorld(World, 'swarms', { count: 3000, broadPhase: 'brute' });
  for (const [frame, flocks, , within, others] of runExample('swarms', 3000)) {
    setFrame(frame);
    assert.ok(flocks >= 6 && flocks <= 12, `${flocks} flocks: the scene has six, and their fringes may add a few`);
    assert.equal(within + others, world.collide().count);
    assert.ok(within > 5 * others);
  }
});
