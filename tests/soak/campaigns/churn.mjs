// Bodies and shapes come and go for many frames, and memory must stay flat.
import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { FAST, SENSOR, STATIC } from 'flatcollide';
import { broadPhases, compoundOf, convexShapes, levelShapes, spread } from '../../robustness/catalog.mjs';
import { MEGABYTE, meteredWorld } from '../../robustness/metered.mjs';
import { integer, makeRandom, pick } from '../../support/random.mjs';
import { times, vector } from '../../support/vector.mjs';

export const description = 'frames of churn in each dimension, after which memory is no larger';
export const size = 1_000_000;

const BODIES = 12;
const WARM_UP_SHARE = 0.25;

/** Room for a rare crowd to double a list, and for compiled code. Over a full run, either is a byte or two a frame. */
const SLACK = { wasm: MEGABYTE / 2, js: 1.5 * MEGABYTE };

function jsBytes() {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  times(2, () => collectGarbage());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Returns a function that plays one frame. */
function churner(world, dim, random) {
  const convex = convexShapes(random, dim);
  const kept = convex.map((shape) => world.createShape(shape));
  const descriptions = [...convex, ...levelShapes(random, dim), compoundOf(random, dim, kept.slice(0, 2))];
  const anyPoint = () => spread(random, dim, dim === 3 ? 3 : 5);
  const fill = (id, shape) =>
    world.add(shape, { id, position: anyPoint(), flags: pick(random, [0, 0, 0, STATIC, SENSOR, FAST]) });
  for (let id = 0; id < BODIES; id++) fill(id, kept[0]);
  const chores = [
    () => world.setBroadPhase(pick(random, broadPhases(dim))),
    () => world.candidates(),
    () => world.clusters({ type: 'dbscan', eps: 1 }),
    () => world.debugLines({ partition: true }),
    () => world.raycastMany(anyPoint(), anyPoint()),
    () => world.overlapShape(kept[1]),
    () => world.resolve(),
    () => world.resetCaches(),
    () => assert.throws(() => world.createShape(compoundOf(random, dim, [kept[0], 2 ** 31]))),
  ];
  return (frame) => {
    const id = integer(random, 0, BODIES - 1);
    const old = world.bodies.shape[id];
    world.remove(id);
    if (!kept.includes(old)) world.destroyShape(old);
    fill(id, frame % 16 === 0 ? world.createShape(pick(random, descriptions)) : pick(random, kept));
    if (frame % 16 === 1) pick(random, chores)();
    return (frame % 64 < 16 ? world.step(1 / 60) : world.collide()).endedCount;
  };
}

export function run({ seed, size, progress }) {
  const lines = [2, 3].map((dim) => {
    const { world, wasmBytes } = meteredWorld(dim, { capacity: BODIES, gravity: vector(dim, 0, -10) });
    const play = churner(world, dim, makeRandom(seed));
    let [before, ends] = [undefined, 0];
    for (let frame = 0; frame < size; frame++) {
      if (frame === Math.floor(WARM_UP_SHARE * size)) before = { wasm: wasmBytes(), js: jsBytes() };
      ends += play(frame);
      if (frame % 1000 === 0) progress?.(frame, `in ${dim}D`);
    }
    const grown = { wasm: wasmBytes() - before.wasm, js: jsBytes() - before.js };
    const line = `${dim}D grew by ${grown.wasm} bytes of wasm and ${grown.js} of JS, over ${ends} ended pairs`;
    assert.ok(grown.wasm <= SLACK.wasm && grown.js <= SLACK.js && world.bodyCount === BODIES, line);
    return line;
  });
  return lines.join('; ');
}
