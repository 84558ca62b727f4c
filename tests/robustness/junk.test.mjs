import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../soak/campaigns/junk.mjs';
import { assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { detach } from './junk.mjs';

test('junk gets a result or a FlatcollideError, and the world goes on working', () => {
  run({ seed: 1, size: 300 });
});

inBothDimensions(({ World, vec, ball }) => {
  function touchingBalls(options) {
    const world = new World(options);
    const shape = world.createShape(ball(1));
    for (const x of [0, 1.5]) world.add(shape, { position: vec(x) });
    return world;
  }

  test('a detached array is refused as an argument', () => {
    assertRefused(() => new World().setGravity(detach(new Float32Array(3))), /gravity is \[\]/);
  });

  test('a list whose length is no number is refused', () => {
    for (const length of [3n, Symbol('length')]) assertRefused(() => new World().addMany({ length }), /shapes/);
  });

  test('a result array that was transferred away is replaced', () => {
    const world = touchingBalls();
    detach(world.collide().depth);
    assert.equal(world.collide().depth[0], 0.5);
  });

  test('a world whose shape column was transferred away can be cleared', () => {
    const world = touchingBalls();
    detach(world.bodies.shape);
    world.clear();
    assert.equal(world.bodyCount, 0);
  });

  test('onInvalid may call the world, and is not called again from inside', () => {
    const told = [];
    const world = touchingBalls({ onInvalid: (body) => told.push([body, world.candidates().count]) });
    world.bodies.scale[1] = NaN;
    world.collide();
    world.collide();
    assert.deepEqual(told, [
      [1, 0],
      [1, 0],
    ]);
  });
});
