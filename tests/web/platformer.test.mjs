import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create } from '../../web/scenes/platformer.js';
import { placesOf } from '../../web/scenes/platformer-map.js';
import { assertNear } from '../support/assert.mjs';
import { phone, useDemo } from './page.mjs';

const visit = useDemo();

/** The scene with no page, and a player for it. */
function play() {
  const scene = create({ count: placesOf('x').length }, 2);
  const { world } = scene.cast;
  const at = (body = scene.hero) => [...world.bodies.position.subarray(2 * body, 2 * body + 2)];
  const frame = (axis, ...held) => scene.advance({ axis, held: new Set(held) });
  const toward = (x) => Math.max(-1, Math.min(6 * (x - at()[0]), 1));
  const repeat = (frames, work) => Array.from({ length: frames }, work);
  return {
    ...scene,
    world,
    at,
    frame,
    repeat,
    feet: () => at()[1] - 0.5,
    runTo: (x, frames = 120) => repeat(frames, () => frame([toward(x), 0])),
    jumpTo(x) {
      scene.actions.find(({ label }) => label === 'Jump').run();
      repeat(45, () => frame([toward(x), 0], 'Space'));
    },
    waitFor(condition) {
      for (let left = 1000; !condition(); left--) frame([0, 0]) && assert.ok(left > 0);
    },
  };
}

test('the player jumps up through a ledge, stands on it, and drops back through', () => {
  const { runTo, jumpTo, feet, frame, repeat } = play();
  runTo(2.5);
  jumpTo(2.5);
  assertNear(feet(), 4, 0.01);
  frame([0, -1]);
  repeat(40, () => frame([0, 0]));
  assertNear(feet(), 2, 0.01);
});

test('the player runs over the slopes without leaving the ground', () => {
  const { frame, repeat, readout, at } = play();
  repeat(5, () => frame([0, 0]));
  repeat(78, () => frame([1, 0]) && assert.match(readout(), /On the ground/));
  // Uphill its speed is along the slope, so it loses what the two climbs are longer than wide.
  const lost = Math.hypot(2, 1) - 2 + Math.SQRT2 - 1;
  assertNear(at(), [3.5 + (78 * 9) / 60 - lost, 2.5], 0.1);
});

test('the wall is too high without a crate; with one, the ferry and the lift lead to the top', () => {
  const { runTo, jumpTo, feet, at, waitFor, world, readout } = play();
  const [ferry, lift] = [1, 2];
  runTo(14);
  for (const x of [18, 21, 24]) jumpTo(x);
  jumpTo(26);
  assertNear(feet(), 2, 0.01);
  jumpTo(21);
  runTo(25);
  assert.ok(world.overlapPoint([24.5, 2.5]).length > 0, 'a crate is at the wall');
  jumpTo(24.5);
  jumpTo(26.5);
  assertNear(feet(), 6, 0.01);

  runTo(28.5);
  waitFor(() => at(ferry)[0] < 30.7);
  runTo(30.6, 25);
  waitFor(() => at(ferry)[0] > 40.3);
  assertNear([at()[0] - at(ferry)[0], feet()], [0, 6], 0.6);
  runTo(49.3);
  waitFor(() => at(lift)[1] < 3.4);
  runTo(52, 30);
  waitFor(() => at(lift)[1] > 10.8);
  runTo(58);
  assertNear(feet(), 11, 0.01);
  assert.match(readout(), /^Coins [3-9] of/);
});

test('rewinding puts back the coins, the crates and the player, and the same keys then play the same', () => {
  const { frame, repeat, runTo, jumpTo, world, readout } = play();
  const state = () => [readout().replace(/ · .* · /, ' '), [...world.bodies.position], world.hash()];
  const act = () => {
    jumpTo(2.5);
    runTo(22, 255);
    return state();
  };
  runTo(2.5, 20);
  const before = state();
  const after = act();
  assert.match(after[0], /^Coins 1 of/);
  repeat(300 / 2, () => frame([0, 0], 'KeyX'));
  assert.deepEqual(state(), before);
  assert.deepEqual(act(), after);
});

test('in the page, X rewinds while it is held, and so does a finger on the button', () =>
  visit(
    'scene=platformer',
    async (demo) => {
      await demo.hold('ArrowLeft', 5);
      await demo.hold('Space', 30);
      await demo.step(24);
      assert.match(await demo.text('#readout'), /^Coins 1 of \d+ · On the ground · 1\.0 s/);
      await demo.hold('x', 15);
      assert.match(await demo.text('#readout'), /Rewinding · 0\.5 s/);
      await demo.touch('touchStart', await demo.middleOf('#actions button:text("Rewind")'));
      await demo.step(100);
      await demo.touch('touchEnd');
      await demo.step(6);
      assert.match(await demo.text('#readout'), /^Coins 0 of \d+ · On the ground · 0\.1 s/);
    },
    phone(390, 720),
  ));
