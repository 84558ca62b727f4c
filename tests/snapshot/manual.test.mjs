// The code of docs/multiplayer.md runs as it is printed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as library from 'flatcollide';
import { Game, readBodies } from '../robustness/game.mjs';
import { importBlock } from '../support/manual.mjs';
import { integer, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

const { World, STATIC } = library;

const createShapes = (world) =>
  [20, 0.5].map((half) => world.createShape({ type: 'box', halfExtents: [half, 0.5, half] }));

/** Two players' crates, in slots 1 and 2, with a tower between them. */
function arena() {
  const world = new World({ gravity: [0, -10, 0] });
  const [floor, crate] = createShapes(world);
  world.add(floor, { position: [0, -0.5, 0], flags: STATIC });
  for (const x of [-2, 2]) world.add(crate, { position: [x, 0.5, 0.2] });
  times(4, (i) => world.add(crate, { position: [0, 0.5 + i, 0] }));
  function play(inputs) {
    for (const [player, input] of inputs.entries()) world.bodies.velocity[3 * (1 + player)] += 0.3 * input;
    world.step(1 / 60);
  }
  return { world, play };
}

test('two peers whose inputs arrive late end as a game with no delay does', async () => {
  const { createRollback } = await importBlock('docs/multiplayer.md', 'createRollback');
  const [FRAMES, LONGEST_DELAY] = [200, 7];
  const random = makeRandom(1);
  const inputs = times(FRAMES, (frame) => times(2, () => (frame < FRAMES - 20 ? integer(random, -1, 1) : 0)));
  const truth = arena();
  for (const frame of inputs) truth.play(frame);
  for (const own of [0, 1]) {
    const { world, play } = arena();
    let plays = 0;
    const rollback = createRollback(world, (given) => play(given, plays++), 2);
    const arrivals = inputs.map((_, frame) => frame + integer(random, 0, LONGEST_DELAY));
    for (let now = 0; now < FRAMES; now++) {
      rollback.receive(own, now, inputs[now][own]);
      for (const [frame, arrival] of arrivals.entries())
        if (arrival === now) rollback.receive(1 - own, frame, inputs[frame][1 - own]);
      rollback.advance();
    }
    assert.ok(plays > 2 * FRAMES);
    assert.deepEqual(readBodies(world), readBodies(truth.world));
    assert.equal(world.hash(), truth.world.hash());
  }
});

test('a late joiner goes on as the server does', async () => {
  const { join } = await importBlock('docs/multiplayer.md', 'join');
  const { world, play } = arena();
  times(30, () => play([1, -1]));
  const joiner = join(createShapes, world.save().buffer, world.hash());
  for (const each of [world, joiner]) times(60, () => each.step(1 / 60));
  assert.deepEqual(readBodies(joiner), readBodies(world));
});

test('a ray in the past hits a body where it was, and leaves no trace', async () => {
  const { raycastInThePast } = await importBlock('docs/multiplayer.md', 'raycastInThePast');
  const [game, twin] = times(2, () => new Game(library, 3).start());
  const copyPoses = ({ bodies }) => ({ position: bodies.position.slice(), rotation: bodies.rotation.slice() });
  const [then, now] = times(2, () => copyPoses(game.world));
  const ray = [
    [-21.9, 9, 0],
    [0, -1, 0],
  ];
  for (let frame = 0; frame < 100; frame++) {
    assert.deepEqual(game.play(frame), twin.play(frame));
    assert.equal(raycastInThePast(game.world, then, now, ...ray).body, 4); // the platform, which has since moved on
    assert.equal(game.world.hash(), twin.world.hash());
  }
  assert.equal(game.world.raycast(...ray).body, 0);
});
