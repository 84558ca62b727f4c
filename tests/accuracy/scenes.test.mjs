// Successive frames, where warm starts and reused manifolds are at work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeScene, SCENES } from '../../bench/scenes.mjs';
import { loadWorld } from '../support/routes.mjs';
import { assertFrameAccurate, sceneWorld } from '../support/scene.mjs';
import { times } from '../support/vector.mjs';

const COUNTS = { level: 600, ledges: 450, swarms: 250 };
const RUNS = [
  { narrowPhase: 'auto', frames: [...times(30, (i) => i), 200, 201, 201, 205] },
  { narrowPhase: 'general', frames: times(6, (i) => i) },
  { narrowPhase: 'auto', frames: times(10, (i) => 3 * i), margin: 0.0625 },
];

for (const name of Object.keys(SCENES)) {
  test(`every frame of ${name} has the touching pairs, each accurate`, async () => {
    const World = await loadWorld(makeScene(name, { count: 2 }).dim);
    for (const [seed, { frames, ...options }] of RUNS.entries()) {
      const { world, scene, setFrame } = sceneWorld(World, name, { count: COUNTS[name] ?? 150, seed, ...options });
      let total = 0;
      for (const frame of frames) {
        setFrame(frame);
        const contacts = world.collide();
        assertFrameAccurate(world, scene, contacts, options.margin);
        total += contacts.count;
      }
      assert.ok(total > 5 * frames.length, `only ${total} contacts in ${frames.length} frames`);
    }
  });
}
