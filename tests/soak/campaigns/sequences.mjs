// Random sequences of calls, checked against a simple model and a twin world. fast-check shortens a sequence that fails.
import fc from 'fast-check';
import { ACTIONS, furnish } from '../../robustness/actions.mjs';
import { Session } from '../../robustness/session.mjs';
import { makeRandom } from '../../support/random.mjs';

export const description = 'random call sequences against a model, in 2D and 3D';
export const size = 5000;

/** How often each action is picked, where that is not 2. */
const WEIGHTS = {
  collide: 10,
  step: 8,
  move: 7,
  add: 5,
  addMany: 4,
  write: 4,
  writeFlags: 4,
  rollBack: 6,
  query: 3,
  clear: 1,
  settle: 1,
  throng: 1,
  reserve: 1,
};
const CALLS_SHOWN = 60;

const anySeed = fc.noShrink(fc.noBias(fc.nat()));
const anySetup = fc.record({
  dim: fc.constantFrom(2, 3),
  seed: anySeed,
  margin: fc.constantFrom(0, 0, 0.125),
  narrowPhase: fc.constantFrom('auto', 'auto', 'auto', 'general'),
  maxPairs: fc.constantFrom(1e6, 1e6, 1e6, 25),
  falls: fc.boolean(),
  skipsInvalid: fc.boolean(),
  ownsColumns: fc.boolean(),
});
const names = Object.keys(ACTIONS).flatMap((name) => Array(WEIGHTS[name] ?? 2).fill(name));
const anyActions = fc.array(fc.tuple(fc.noShrink(fc.noBias(fc.constantFrom(...names))), anySeed), {
  maxLength: 80,
  size: 'max',
});

/** Plays one sequence of `[action, seed]`, as a failure prints it. */
export function play(setup, actions, tally = {}) {
  const session = new Session(setup, tally);
  try {
    furnish(session, makeRandom(setup.seed));
    for (const [name, seed] of actions) {
      ACTIONS[name](session, makeRandom(seed));
      session.checkState();
    }
    ACTIONS.clear(session);
    session.frame();
  } catch (cause) {
    throw new Error(
      `The last calls:\n${session.log
        .slice(-CALLS_SHOWN)
        .map((show) => show())
        .join('\n')}`,
      { cause },
    );
  }
}

/** Returns how often each of the hard cases occurred. */
export function explore({ seed, size, progress }) {
  const tally = {};
  let done = 0;
  const property = fc.property(anySetup, anyActions, (setup, actions) => {
    play(setup, actions, tally);
    progress?.(++done);
  });
  fc.assert(property, { seed, numRuns: size });
  return tally;
}

export const run = (options) => JSON.stringify(explore(options));
