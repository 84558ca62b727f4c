// A steady frame allocates nothing, and a dropped world is freed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { inBothDimensions } from '../support/dimensions.mjs';
import { assertNoGarbage, collectGarbage } from '../support/garbage.mjs';
import { sceneWorld } from '../support/scene.mjs';
import { times } from '../support/vector.mjs';

/** Calls `make`, and gives its result with the memory of the wasm instance that it made. */
function watchingMemory(make) {
  const { Instance } = WebAssembly;
  let memory;
  WebAssembly.Instance = class extends Instance {
    constructor(...args) {
      super(...args);
      memory = this.exports.memory;
    }
  };
  try {
    return [make(), memory];
  } finally {
    WebAssembly.Instance = Instance;
  }
}

inBothDimensions(({ World, dim, vec, ball, box, STATIC }) => {
  test('a steady frame allocates nothing, in JS or wasm', () => {
    const [{ world, setFrame }, memory] = watchingMemory(() =>
      sceneWorld(World, dim === 3 ? 'mixed' : 'polygons', { count: 40 }),
    );
    const { position, rotation } = world.bodies;
    const poses = times(8, (i) => {
      setFrame(10 * i);
      return { position: position.slice(), rotation: rotation.slice() };
    });
    function runFrames(count) {
      for (let frame = 0; frame < count; frame++) {
        position.set(poses[frame % 8].position);
        rotation.set(poses[frame % 8].rotation);
        world.collide();
      }
    }

    runFrames(10_000);
    const arrays = { ...world.collide() };
    const bytes = memory.buffer.byteLength;
    assertNoGarbage(runFrames);
    assert.equal(memory.buffer.byteLength, bytes);
    assert.ok(arrays.count > 0);
    for (const [name, array] of Object.entries(world.collide())) assert.equal(array, arrays[name], name);
  });

  test('a steady step allocates nothing, with bodies awake and asleep', () => {
    const [world, memory] = watchingMemory(() => new World({ gravity: vec(0, -10) }));
    world.add(world.createShape(box(20, 1, 20)), { position: vec(0, -1), flags: STATIC, restitution: 1 });
    const cube = world.createShape(box(0.5));
    times(3, (i) => world.add(cube, { position: vec(0, i + 0.5) }));
    world.add(world.createShape(ball(0.5)), { position: vec(5, 2), restitution: 1 });
    function runSteps(count) {
      for (let step = 0; step < count; step++) world.step(1 / 60);
    }

    runSteps(10_000);
    const bytes = memory.buffer.byteLength;
    assertNoGarbage(runSteps);
    assert.equal(memory.buffer.byteLength, bytes);
    assert.equal(world.stats.awake, 1);
  });

  test('moveMany allocates nothing, with characters that ride, step and push', () => {
    const [world, memory] = watchingMemory(() => new World());
    const figure = world.createShape(box(0.3, 0.9, 0.3));
    const bodies = Uint32Array.from(times(4, (i) => world.add(figure, { position: vec(4 * i, 0.9), inverseMass: 0 })));
    world.add(world.createShape(box(20, 1, 20)), { position: vec(0, -1), inverseMass: 0 });
    world.add(world.createShape(box(0.5, 0.1, 9)), { position: vec(4.85, 0.1), flags: STATIC });
    const crate = world.add(world.createShape(box(0.5)), { position: vec(0.85, 0.5) });
    const moves = [0.1, -0.1].map((x) => Float32Array.from(times(4, () => vec(x, -0.01)).flat()));
    const options = { up: vec(0, 1), stepHeight: 0.3, ride: true, push: { mass: 80.5, dt: 0.02 }, out: {} };
    function runMoves(count) {
      for (let frame = 0; frame < count; frame++) world.moveMany(bodies, moves[frame % 2], options);
    }

    runMoves(20_000);
    const bytes = memory.buffer.byteLength;
    assertNoGarbage(runMoves);
    assert.equal(memory.buffer.byteLength, bytes);
    assert.ok(world.bodies.velocity[dim * crate] > 4 && options.out.grounded.every(Boolean));

    for (const up of [vec(0.001, 0.999), { x: 0.001, y: 0.999, z: 0 }]) {
      Object.assign(options, { up, maxSlope: 0.7, snapDistance: 0.25, cornerCorrection: 0.05 });
      runMoves(5000);
      assertNoGarbage(runMoves);
    }
  });

  test('the wasm memory of a dropped or disposed world is freed', async () => {
    const kept = [];
    const memories = [false, true].map((isDisposed) => {
      const [world, memory] = watchingMemory(() => new World());
      kept.push(world.bodies, world.collide());
      if (isDisposed) {
        world.dispose();
        kept.push(world);
      }
      return new WeakRef(memory);
    });
    new World().dispose(); // takes the place of the last world in the engine's own caches
    await setImmediate();
    collectGarbage();
    assert.deepEqual(
      memories.map((memory) => memory.deref()),
      [undefined, undefined],
    );
    assert.equal(kept.length, 5);
  });
});
