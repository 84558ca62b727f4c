import { getHeapStatistics } from 'node:v8';
import { loadScene } from '../catalog.mjs';
import { importFlatcollide, loadFlatcollide } from '../harness/engines.mjs';
import { nodeHost } from '../harness/hosts.mjs';
import { format } from '../harness/table.mjs';
import { poseAt } from '../scenes.mjs';

export const about = 'bytes a body, and garbage a frame (always in Node)';

/** A young generation this large is never collected during a measurement, so its growth is what was allocated. */
const NODE_FLAGS = ['--expose-gc', '--min-semi-space-size=64', '--max-semi-space-size=64'];

/** Watches instances being made, since a world does not show its memory. Returns what sums their sizes. */
function watchWasmMemory() {
  /** @type {WebAssembly.Memory[]} */
  const memories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    /** @param {ConstructorParameters<typeof WebAssembly.Instance>} args */
    constructor(...args) {
      super(...args);
      if ('fc_code' in this.exports) return; // The inlined module's decoder, which is used once and dropped.
      memories.push(/** @type {WebAssembly.Memory} */ (this.exports.memory));
    }
  };
  return () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
}

function liveJsBytes() {
  // Array buffers that one collection finds dead are only counted as freed by the next.
  for (let i = 0; i < 3; i++) globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** @type {(name: string, seed: number, frames: number) => Promise<{ js: number, wasm: number }>} */
export async function bytesPerBody(name, seed, frames) {
  const scene = await loadScene(name, { seed });
  const { position, rotation } = poseAt(scene, 0);
  const wasmBytes = watchWasmMemory();
  await importFlatcollide(scene.dim);
  const before = liveJsBytes();
  const { world, frame } = await loadFlatcollide(scene);
  for (let i = 0; i < frames; i++) {
    scene.pose(i, position, rotation);
    frame(position, rotation);
  }
  const js = liveJsBytes() - before;
  world.dispose();
  return { js: js / scene.count, wasm: wasmBytes() / scene.count };
}

/** @type {(name: string, seed: number) => Promise<number>} */
export async function garbagePerFrame(name, seed) {
  const FRAMES = 2000;
  const PASSES = 10;
  const scene = await loadScene(name, { seed, count: 200 });
  const poses = Array.from({ length: 20 }, (_, i) => poseAt(scene, i));
  const wasmBytes = watchWasmMemory();
  const { frame } = await loadFlatcollide(scene);
  const play = () => {
    for (let i = 0; i < FRAMES; i++) frame(poses[i % poses.length].position, poses[i % poses.length].rotation);
  };
  const allocated = () => getHeapStatistics().used_heap_size + wasmBytes();
  // The compilers allocate too, until they have finished: the quietest pass is the steady state.
  const passes = Array.from({ length: PASSES }, () => {
    globalThis.gc?.();
    const before = allocated();
    play();
    return allocated() - before;
  });
  return Math.min(...passes.filter((bytes) => bytes >= 0)) / FRAMES;
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ scenes, seed, frames, progress, table }) {
  const { isolate } = nodeHost(NODE_FLAGS);
  const rows = [];
  for (const scene of scenes) {
    const { js, wasm } = await isolate(import.meta.url, 'bytesPerBody', scene, seed, frames);
    const garbage = await isolate(import.meta.url, 'garbagePerFrame', scene, seed);
    progress(`${scene}: ${format(js + wasm)} bytes a body`);
    rows.push({ scene, JS: js, wasm, total: js + wasm, 'garbage a frame': Math.round(garbage) });
  }
  table('Bytes a body; and bytes allocated by a steady frame of 200 bodies', rows);
}
