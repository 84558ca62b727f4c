// One recorded run must give the same hash with every broad phase, and in every engine.
import assert from 'node:assert/strict';
import { broadPhases } from '../../robustness/catalog.mjs';
import { ENGINES, runInEngine } from '../../robustness/engines.mjs';
import { record } from '../../robustness/recording.mjs';
import { LIBRARIES } from '../../robustness/session.mjs';

export const description =
  'steps of one run, hashed with every broad phase and in Node, Chromium, Firefox and JavaScriptCore';
export const size = 10_000;

export const recordInNode = (options) => [2, 3].map((dim) => record(LIBRARIES[dim], dim, options));

export function assertBroadPhasesAgree(options, expected) {
  for (const dim of [2, 3]) {
    for (const broadPhase of broadPhases(dim).slice(1)) {
      assert.deepEqual(
        record(LIBRARIES[dim], dim, { ...options, broadPhase }),
        expected[dim - 2],
        `${dim}D ${broadPhase}`,
      );
    }
  }
}

export async function assertEngineAgrees(engine, options, expected) {
  const work = async (libraries, given) => {
    const recording = await import('./recording.mjs');
    return [2, 3].map((dim) => recording.record(libraries[dim], dim, given));
  };
  assert.deepEqual(await runInEngine(engine, work, options), expected);
}

export async function run({ seed, size }) {
  const options = { seed, steps: size };
  const expected = recordInNode(options);
  assertBroadPhasesAgree(options, expected);
  for (const engine of ENGINES) await assertEngineAgrees(engine, options, expected);
  return `2D ${expected[0].hash}, 3D ${expected[1].hash}`;
}
