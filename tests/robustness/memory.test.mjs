import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as churn from '../soak/campaigns/churn.mjs';
import { HEAPS, refuseHeap } from '../soak/campaigns/crowds.mjs';
import * as starvation from '../soak/campaigns/starvation.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';
import { runInBrowser } from './browsers.mjs';
import { broadPhases } from './catalog.mjs';

test('churn leaves memory flat', () => {
  churn.run({ seed: 1, size: 30_000 });
});

test('a world that runs out of memory says so, loses nothing and goes on', () => {
  starvation.run({ seed: 1, size: 100 });
});

test('so does one that has used all of its 2 GB', () => {
  assert.ok(starvation.starve(2, 3) + starvation.starve(3, 4) > 0);
});

inBothDimensions(({ World, dim, vec, ball }) => {
  test('500 worlds live at once, each with its own answer', () => {
    const worlds = times(500, (i) => {
      const world = new World();
      const shape = world.createShape(ball(1));
      for (const x of [0, 1 + i / 512]) world.add(shape, { position: vec(x) });
      return world;
    });
    for (const [i, world] of worlds.entries()) assert.ok(Math.abs(world.collide().depth[0] - (1 - i / 512)) < 1e-6);
  });

  test('50,000 bodies on one spot are refused by maxPairs, with every broad phase', () => {
    for (const broadPhase of broadPhases(dim)) refuseHeap(dim, broadPhase, HEAPS.exact, { seed: 1, size: 50_000 });
  });
});

test("past Chromium's limit on worlds there is a clear error, and disposing of some makes room", async (t) => {
  const { count, code, message, depth } = await runInBrowser('chromium', ({ 3: { World } }) => {
    const worlds = [];
    try {
      while (worlds.length < 2000) worlds.push(new World({ capacity: 2 }));
      return { count: worlds.length };
    } catch (error) {
      for (const old of worlds.slice(0, 10)) old.dispose();
      const world = new World();
      const shape = world.createShape({ type: 'sphere', radius: 1 });
      for (const x of [0, 1.5]) world.add(shape, { position: [x, 0, 0] });
      return { count: worlds.length, code: error.code, message: error.message, depth: world.collide().depth[0] };
    }
  });
  t.diagnostic(`${count} worlds`);
  if (count === 2000) return t.skip('this Chromium has room for 2,000');
  assert.ok(count >= 100);
  assert.deepEqual([code, depth], ['OUT_OF_MEMORY', 0.5]);
  assert.match(message, /dispose/);
});
