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

  record(World, trial, kinds, pair, answer, faults) {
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
    const { length } = JSON.stringify(pair);
    if (!(row.example?.length <= length))
      row.example = { length, describe: () => describeShrunk(World, trial, pair, faults) };
  }

  /** A table of the commonest failures, and the shortest input of the first few rows. */
  report({ rows = 30, examples = 3 } = {}) {
    const sorted = [...this.rows.values()].sort((x, y) => y.count - x.count);
    const table = sorted.slice(0, rows).map(({ key, count, worst, where }) => {
      const tags = [...where].map(([tag, times]) => `${tag}:${times}`).join(' ');
      return `${String(count).padStart(6)}  ${key.padEnd(32)} worst ${worst.toPrecision(3).padEnd(8)} ${tags}`;
    });
    if (sorted.length > rows) table.push(`        and ${sorted.length - rows} more rows`);
    const inputs = sorted.slice(0, examples).map(({ key, example }) => `\n${key}\n${example.describe()}`);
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

/** The pair with one thing less: its earlier poses, its margin, a part of a pose, or a point of a hull. */
function* simplerPairs(pair) {
  for (const key of ['earlier', 'margin']) if (pair[key] !== undefined) yield { ...pair, [key]: undefined };
  for (const role of ['a', 'b']) {
    const changed = (change) => ({ ...pair, [role]: { ...pair[role], ...change } });
    const isPoseWritten = role === 'b' && pair.earlier;
    for (const key of isPoseWritten ? ['scale'] : ['scale', 'rotation', 'position']) {
      if (pair[role][key] !== undefined) yield changed({ [key]: undefined });
    }
    const { points = [] } = pair[role].shape;
    for (let at = 0; points.length > pair.dim && at < points.length; at += pair.dim) {
      yield changed({ shape: { type: 'hull', points: points.toSpliced(at, pair.dim) } });
    }
  }
}

/** Describes the simplest pair that still fails, alone in a world. */
function describeShrunk(World, { route, narrowPhase }, original, originalFaults) {
  const faultsOf = (pair) => judgePairs(World, { route, narrowPhase }, [pair])[0].faults;
  const describe = (pair, faults) => describeFaults({ route, narrowPhase, ...pair }, faults);
  if (faultsOf(original).length === 0)
    return `It fails only among its neighbours:\n${describe(original, originalFaults)}`;
  let pair = original;
  for (let last; pair !== last; ) {
    last = pair;
    for (const simpler of simplerPairs(last)) {
      if (faultsOf(simpler).length === 0) continue;
      pair = simpler;
      break;
    }
  }
  return describe(pair, faultsOf(pair));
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
    tally.record(World, trial, pairKinds[i], pairs[i], answer, faults);
  }
}
