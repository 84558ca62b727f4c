// A steady frame allocates nothing, and a dropped world is freed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import v8 from 'node:v8';
import vm from 'node:vm';
import { inBothDimensions } from '../support/dimensions.mjs';
import { sceneWorld } from '../support/scene.mjs';
import { times } from '../support/vector.mjs';

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');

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

inBothDimensions(({ World, dim }) => {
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
    // The least of several windows, as the compiler allocates while it works; with each, the first reading's own garbage.
    const frames = 1000;
    const growths = times(8, () => {
      collectGarbage();
      const before = v8.getHeapStatistics().used_heap_size;
      runFrames(frames);
      return v8.getHeapStatistics().used_heap_size - before;
    });
    assert.ok(Math.min(...growths.filter((growth) => growth >= 0)) < 4 * frames, `the heap grew by ${growths} bytes`); // the smallest object takes 12
    assert.equal(memory.buffer.byteLength, bytes);
    assert.ok(arrays.count > 0);
    for (const [name, array] of Object.entries(world.collide())) assert.equal(array, arrays[name], name);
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
