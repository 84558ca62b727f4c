import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeScene, poseAt, SCENES } from '../../bench/scenes.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { integer, makeRandom, pick } from '../support/random.mjs';
import { sceneWorld } from '../support/scene.mjs';
import { broadPhases, oddTunings, Rivals } from './agreement.mjs';

const COUNT = 700;
const FRAMES = 16;

inBothDimensions(({ World, dim, STATIC, DISABLED }) => {
  /** A few random changes of the kinds that a game makes between frames, alike in each world. */
  function meddle(rivals, random) {
    for (let i = 0; i < 12; i++) {
      const slot = integer(random, 0, COUNT - 1);
      const [layer, mask, shape] = [integer(random, 1, 3), integer(random, 1, 3), integer(random, 1, 2)];
      const change = pick(random, [
        (world) => (world.has(slot) ? world.remove(slot) : world.add(shape, { id: slot })),
        (world) => world.has(slot) && [world.remove(slot), world.add(shape, { id: slot })],
        ({ bodies }) => bodies.flags.set([bodies.flags[slot] ^ STATIC], slot),
        ({ bodies }) => bodies.flags.set([bodies.flags[slot] ^ DISABLED], slot),
        ({ bodies }) => [bodies.layer.set([layer], slot), bodies.mask.set([mask], slot)],
        ({ bodies }) => bodies.scale.set([3 * layer], slot),
      ]);
      rivals.each(change);
    }
  }

  for (const name of Object.keys(SCENES).filter((name) => makeScene(name, { count: 10 }).dim === dim)) {
    test(`every broad phase matches brute on ${name}, through changes and switches`, () => {
      const random = makeRandom(7);
      const scene = makeScene(name, { count: COUNT, seed: 3 });
      const make = (broadPhase) => sceneWorld(World, name, { count: COUNT, seed: 3, broadPhase }).world;
      const rivals = new Rivals(dim, [...broadPhases(dim), 'auto'], make);
      const switcher = rivals.worlds.at(-1);
      let manifolds = 0;
      for (let frame = 0; frame < FRAMES; frame++) {
        if (frame > 2) meddle(rivals, random);
        const { position, rotation } = poseAt(scene, 5 * frame);
        // Every so often some bodies are shoved, static ones too.
        for (let i = 0; frame % 4 === 3 && i < 20; i++) position[integer(random, 0, dim * COUNT - 1)] += 2 * random();
        rivals.each(({ bodies }) => [bodies.position.set(position), bodies.rotation.set(rotation)]);
        switcher.setBroadPhase(pick(random, [...broadPhases(dim), ...oddTunings(dim), 'brute']));
        manifolds += rivals.assertAgree(`at frame ${frame}`);
      }
      assert.ok(manifolds > FRAMES, `only ${manifolds} manifolds were compared`);
    });
  }
});
