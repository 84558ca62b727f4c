// Puts seeded pairs through the library and the reference, and tallies what came of it.
import { describeFaults } from './assert.mjs';
import { KINDS, marginFor, pairSource, withEarlierPoses } from './pairs.mjs';
import { makeRandom, pick } from './random.mjs';
import { Solid, tau } from './reference.mjs';
import { ROUTES } from './routes.mjs';

const SAME_KINDS_RUN = 7; // fills one group of four lanes and leaves the next ragged
const SHALLOW_TAUS = 10;
const [solidA, solidB] = [new Solid(3), new Solid(3)];

export class Tally {
  pairs = 0;
  touching = 0;
  /** Contacts whose depth is within 10 tau of zero. */
  shallow = 0;
  /** Contacts at negative depth, which only a margin gives. */
  gaps = 0;
  failed = 0;
  /** By dimension, kinds and clause. */
  rows = new Map();

  record(trial, kinds, pair, answer, faults) {
    this.pairs++;
    if (answer && !(answer.distance > 0)) this.touching++;
    const tolerance = tau(solidA.set(pair.dim, pair.a), solidB.set(pair.dim, pair.b));
    if (Math.abs(answer?.depth ?? answer?.distance) < SHALLOW_TAUS * tolerance) this.shallow++;
    if (answer?.depth < -tolerance) this.gaps++;
    if (faults.length === 0) return;
    this.failed++;
    const [{ clause, excess }] = faults;
    const key = `${trial.dim}D ${[...kinds].sort().join('-')} ${clause}`;
    if (!this.rows.has(key)) this.rows.set(key, { key, count: 0, worst: 0, where: new Map(), example: undefined });
    const row = this.rows.get(key);
    row.count++;
    row.worst = Math.max(row.worst, excess);
    for (const tag of [trial.family, trial.narrowPhase, trial.route]) row.where.set(tag, (row.where.get(tag) ?? 0) + 1);
    const example = describeFaults({ route: trial.route, narrowPhase: trial.narrowPhase, ...pair }, faults);
    if (!(row.example?.length <= example.length)) row.example = example;
  }

  /** A table of the commonest failures, and the shortest input of the first few rows. */
  report({ rows = 30, examples = 3 } = {}) {
    const sorted = [...this.rows.values()].sort((x, y) => y.count - x.count);
    const table = sorted.slice(0, rows).map(({ key, count, worst, where }) => {
      const tags = [...where].map(([tag, times]) => `${tag}:${times}`).join(' ');
      return `${String(count).padStart(6)}  ${key.padEnd(32)} worst ${worst.toPrecision(3).padEnd(8)} ${tags}`;
    });
    if (sorted.length > rows) table.push(`        and ${sorted.length - rows} more rows`);
    const inputs = sorted.slice(0, examples).map(({ key, example }) => `\n${key}\n${example}`);
    const summary = `${this.failed} of ${this.pairs} pairs failed (${this.touching} touching, ${this.shallow} barely)`;
    return [summary, ...table, ...inputs].join('\n');
  }
}

/** Every ordered two kinds, or those of which one is in `first` and the other in `second`. */
export function kindPairs(dim, first = KINDS[dim], second = KINDS[dim]) {
  const isWanted = (a, b) => first.includes(a) && second.includes(b);
  return KINDS[dim].flatMap((a) => KINDS[dim].filter((b) => isWanted(a, b) || isWanted(b, a)).map((b) => [a, b]));
}

/** Asks a new world about pairs of one margin, and judges each answer. */
export function judgePairs(World, { route, narrowPhase }, pairs) {
  const world = new World({ capacity: 64, narrowPhase, margin: pairs[0].margin ?? 0 });
  const answers = ROUTES[route].ask(world, pairs);
  world.dispose();
  return answers.map((answer, i) => ({ answer, faults: ROUTES[route].check(pairs[i], answer) }));
}

/** Runs `{ dim, family, route, narrowPhase, seed, count, hasMargin?, kinds? }` in one world, and records it in the tally. */
export function runTrial(World, trial, tally) {
  const { dim, family, route, seed, count, kinds = kindPairs(dim) } = trial;
  const margin = trial.hasMargin ? marginFor(family) : 0;
  const next = pairSource({ dim, family, seed, margin });
  const random = makeRandom(~seed);
  const order = [...kinds];
  const pairs = [];
  const pairKinds = [];
  while (pairs.length < count) {
    if (order.length === 0) order.push(...kinds);
    const [chosen] = order.splice(order.indexOf(pick(random, order)), 1);
    for (let i = 0; i < SAME_KINDS_RUN && pairs.length < count; i++) {
      const pair = next(...chosen);
      pairs.push(ROUTES[route].hasEarlier ? withEarlierPoses(random, pair) : pair);
      pairKinds.push(chosen);
    }
  }
  for (const [i, { answer, faults }] of judgePairs(World, trial, pairs).entries()) {
    tally.record(trial, pairKinds[i], pairs[i], answer, faults);
  }
}
