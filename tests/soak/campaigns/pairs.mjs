import { FAMILIES } from '../../support/pairs.mjs';
import { makeRandom, pick } from '../../support/random.mjs';
import { loadWorld } from '../../support/routes.mjs';
import { kindPairs, runTrial, Tally } from '../../support/trial.mjs';

export const description = 'convex pairs from the hard families, against the float64 reference';
export const size = 10_000_000;

const TRIAL_PAIRS = 1000;

/** A value that is listed twice is drawn twice as often. */
const EVERYTHING = {
  dims: [3, 3, 2],
  families: FAMILIES,
  routes: ['collide', 'collide', 'collide', 'collide', 'warm', 'warm', 'warm', 'contact', 'distance', 'sensor'],
  narrowPhases: ['auto', 'general'],
};

/** Runs `size` pairs. `filter` narrows the lists above, and may hold `kinds`: one or two lists of shape kinds. */
export async function tallyPairs({ seed, size, progress, filter = {} }) {
  const { dims, families, routes, narrowPhases, kinds = [] } = { ...EVERYTHING, ...filter };
  const usableDims = dims.filter((dim) => kindPairs(dim, ...kinds).length > 0);
  if (usableDims.length === 0) throw new Error(`no shapes of the kinds ${kinds.join(' and ')}`);
  const random = makeRandom(seed);
  const tally = new Tally();
  const trialPairs = Math.min(TRIAL_PAIRS, Math.ceil(size / 88));
  for (let index = 0; tally.pairs < size; index++) {
    const dim = pick(random, usableDims);
    const trial = {
      dim,
      family: families[index % families.length],
      route: pick(random, routes),
      narrowPhase: pick(random, narrowPhases),
      hasMargin: random() < 0.3,
      kinds: kindPairs(dim, ...kinds),
      seed: Math.floor(random() * 2 ** 31),
      count: Math.min(trialPairs, size - tally.pairs),
    };
    runTrial(await loadWorld(dim), trial, tally);
    progress?.(tally.pairs, `${tally.failed} failed`);
  }
  return tally;
}

export async function run(options) {
  const tally = await tallyPairs(options);
  if (tally.failed > 0) throw new Error(tally.report({ examples: 10 }));
  return tally.report();
}
