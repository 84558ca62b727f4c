// The two examples of docs/characters.md, played as they are printed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../support/assert.mjs';
import { importBlock } from '../support/manual.mjs';
import { times } from '../support/vector.mjs';

const positionIn = (world, dim) => (body) => [...world.bodies.position.subarray(dim * body, dim * body + dim)];

test('the 3D hero climbs the kerb, jumps, pushes the crate and rides the ferry', async () => {
  const { world, hero, crate, ferry, tick } = await importBlock('docs/characters.md', 'tick');
  const at = positionIn(world, 3);
  const play = (frames, input) => times(frames, () => tick(input));

  assert.ok(play(60, { x: 2 }).every(({ grounded }) => grounded));
  assertNear(at(hero), [2, 1.1, 0], 0.03); // its round foot goes that much farther around the edge
  play(1, { jump: true });
  const heights = times(60, () => tick({}) && at(hero)[1]);
  assertNear([Math.max(...heights), heights.at(-1)], [1.1 + 7 ** 2 / 40, 1.1], 0.07); // a frame's gravity comes first

  play(60, { x: -2 });
  play(90, { z: 2 });
  assertNear(at(crate), [0, 0.4, at(hero)[2] + 0.7], 0.1);
  assert.ok(at(crate)[2] > 3.4);

  play(Math.round(30 * at(hero)[2]), { z: -2 });
  assert.equal(play(120, { x: -3 }).at(-1).groundBody, ferry);
  const before = at(hero);
  world.bodies.velocity.set([-2, 1, 0], 3 * ferry);
  play(60, {});
  assertNear(at(hero), [before[0] - 2, 1.9, before[2]], 0.001);
});

test('the 2D hero pushes the crate, bumps its head, and jumps past the corner of the ledge onto it', async () => {
  const { world, hero, crate, frame } = await importBlock('docs/characters.md', 'frame');
  const at = positionIn(world, 2);
  const play = (frames, input) => times(frames, () => frame(input));
  const walkTo = (x) => play(30, { x: 2 * (x - at(hero)[0]) });
  const jump = () => [...play(1, { jump: true }), ...play(20, {})];

  play(240, { x: 60 });
  assertNear([...at(crate), ...at(hero)], [170, 74, 158, 72], 0.5);

  walkTo(40);
  assert.ok(jump().some(({ hitCeiling }) => hitCeiling));
  play(20, {});

  walkTo(51);
  assert.ok(jump().every(({ hitCeiling }) => !hitCeiling));
  assertNear(at(hero)[0], 54, 0.01);
  assert.ok(play(20, { x: -60 }).at(-1).grounded);
  assertNear(at(hero), [34, 24], 0.01);
});
