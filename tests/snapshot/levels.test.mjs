// Props that land, sleep and are kicked awake on irregular levels, with a rollback in every third frame.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dropOn } from '../../bench/drop.mjs';
import { makeWorld } from '../../bench/harness/solvers.mjs';
import { generatedLevels, realLevels } from '../support/irregular.mjs';

const PROPS = 40;

for (const [name, make] of [...generatedLevels(3), ...generatedLevels(2), ...realLevels]) {
  test(`a world that rolls back on ${name} equals one that does not`, async () => {
    const scene = dropOn(make(), { count: PROPS });
    const [world, twin] = [await makeWorld(scene, true), await makeWorld(scene, true)];
    world.reserve(999);
    world.setBroadPhase('bvh');
    const kick = ({ bodies }, frame) => {
      bodies.velocity[scene.dim * (1 + (frame % PROPS)) + 1] += 2;
    };
    let fewestAwake = PROPS;
    for (let frame = 0; frame < 300; frame++) {
      if (frame % 3 === 0) {
        const bytes = world.save();
        if (frame % 2) kick(world, frame);
        world.step(1 / 60);
        world.restore(bytes);
      }
      for (const each of [world, twin]) {
        if (frame % 70 === 69) kick(each, frame);
        each.step(1 / 60);
      }
      assert.equal(world.hash(), twin.hash(), `frame ${frame}`);
      fewestAwake = Math.min(fewestAwake, world.stats.awake);
    }
    assert.ok(fewestAwake < PROPS / 2, 'too few slept');
    assert.deepEqual(world.save(), twin.save());
    assert.deepEqual(world.bodies.position.subarray(0, twin.bodies.position.length), twin.bodies.position);
  });
}
