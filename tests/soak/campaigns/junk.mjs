// Junk in every argument, option and column: a result or a FlatcollideError, no trap, hang or NaN, and a world that goes on.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { broadPhases } from '../../robustness/catalog.mjs';
import {
  assertNoNaN,
  detach,
  EXTREMES,
  JUNK,
  makeStage,
  ODD_NUMBERS,
  pathsIn,
  replaced,
  survive,
  watch,
} from '../../robustness/junk.mjs';
import { readBody } from '../../robustness/model.mjs';
import { copyContacts } from '../../support/contacts.mjs';
import { integer, makeRandom, pick } from '../../support/random.mjs';
import { times, vector } from '../../support/vector.mjs';

export const description = 'junk in arguments, options, columns and callbacks, in 2D and 3D';
export const size = 30_000;

const copyColumns = ({ bodies }) => Object.values(bodies).map((column) => column.slice());

/** A stage, and a log of what was done to it. */
class Trial {
  log = [];

  constructor(dim, random, tally) {
    Object.assign(this, { dim, random, tally });
  }

  open(options) {
    this.log.push(['new World', options]);
    survive(this.dim, () => void Object.assign(this, makeStage(this.dim, this.random, options)));
    if (this.world) this.call('collide');
    return this.world;
  }

  /** A call that throws must leave the columns and the contacts as they were. */
  call(name, ...args) {
    const { world, dim } = this;
    this.log.push([name, ...args]);
    const state = () => [copyColumns(world), this.contacts && copyContacts(this.contacts, dim)];
    const before = this.isDamaged || state();
    const read = (result) => {
      if (!result?.endedA) return result;
      this.contacts = result;
      return copyContacts(result, dim);
    };
    const { result, error } = survive(dim, () => read(world[name](...args)), name);
    if (error && !this.isDamaged) assert.deepEqual(state(), before, `${name} threw, and changed something`);
    this.tally[error ? 'refused' : 'answered']++;
    return result;
  }

  /** Makes some of the stage's valid calls, which meet whatever junk was taken in. */
  exercise() {
    const calls = this.calls.filter(([name]) => !['clear', 'createShape', 'reserve'].includes(name));
    for (const call of [
      ['collide'],
      ['resolve'],
      ['step', 1 / 60],
      ...times(8, () => pick(this.random, calls)),
      ['step', 1 / 60],
    ])
      this.call(...call);
  }

  assertBodiesFinite() {
    const { world } = this;
    for (let slot = 0; slot < world.capacity; slot++) if (world.has(slot)) assertNoNaN(readBody(world, slot), 'body');
  }

  /** Two balls of radius 1 whose centres are 1.5 apart. */
  assertWorks() {
    const { world, dim } = this;
    world.clear();
    const ball = world.createShape({ type: dim === 3 ? 'sphere' : 'circle', radius: 1 });
    for (const x of [0, 1.5]) world.add(ball, { position: vector(dim, x), scale: 1 });
    const { count, began, depth } = world.collide();
    assert.deepEqual([count, began[0], depth[0]], [1, 1, 0.5]);
  }
}

function callWith(trial, [name, ...args]) {
  const result = trial.call(name, ...args);
  if (name !== 'createShape' || !result) return;
  trial.call('add', result);
  trial.call('add', result, { position: vector(trial.dim, 0.1, 0.2) });
}

const anyOptions = ({ dim, random }) => ({
  broadPhase: pick(random, broadPhases(dim)),
  margin: pick(random, [0, 0, 0.1]),
  narrowPhase: pick(random, ['auto', 'auto', 'general']),
});
const callsWithArguments = ({ calls }) => calls.filter((call) => call.length > 1);
const valueAt = (value, path) => path.reduce((part, key) => part[key], value);

const anyJunk = (random) => (valid) => pick(random, JUNK)(valid);

const KINDS = {
  arguments(trial) {
    const { random } = trial;
    trial.open(anyOptions(trial));
    const [name, ...args] = pick(random, callsWithArguments(trial));
    const paths = pathsIn({ ...args });
    for (let i = 0; i < 30; i++) callWith(trial, [name, ...replaced(args, pick(random, paths), anyJunk(random))]);
    trial.exercise();
    trial.assertBodiesFinite();
  },

  /** Several at once, each of which may be valid. */
  extremes(trial) {
    const { random } = trial;
    trial.open(anyOptions(trial));
    for (let i = 0; i < 12; i++) {
      let [name, ...args] = pick(random, callsWithArguments(trial));
      const paths = pathsIn({ ...args }).filter((path) => /\./.test(valueAt(args, path)) || path.at(-1) === 'scale');
      for (let k = Math.min(paths.length, integer(random, 1, 4)); k > 0; k--) {
        const x = pick(random, EXTREMES);
        const scale = (part) =>
          typeof part === 'number' ? x : part.map((item) => (typeof item === 'number' ? item * x : item));
        args = replaced(args, pick(random, paths), scale);
      }
      callWith(trial, [name, ...args]);
    }
    trial.exercise();
    trial.assertBodiesFinite();
  },

  options(trial) {
    const { dim, random } = trial;
    const bodies = { position: new Float32Array(24 * dim), flags: new Uint32Array(24) };
    const options = {
      ...anyOptions(trial),
      capacity: 24,
      maxPairs: 999,
      bodies,
      gravity: vector(dim, 0, -10),
      sleep: true,
      onInvalid: undefined,
      wasm: undefined,
    };
    const path = pick(
      random,
      pathsIn(options).filter(({ length }) => length < 3),
    );
    const given = replaced(options, path, anyJunk(random));
    if (Number.isInteger(given.capacity) && given.capacity > 1e6 && given.capacity <= 2 ** 24) given.capacity = 24; // valid, and only slow
    if (trial.open(given)) trial.exercise();
  },

  columns(trial) {
    const { random } = trial;
    const world = trial.open({ ...anyOptions(trial), onInvalid: pick(random, [undefined, () => {}]) });
    const values = pick(random, [ODD_NUMBERS, EXTREMES, EXTREMES.filter((x) => x > 0)]);
    for (let i = integer(random, 1, 8); i > 0; i--) {
      const [name, column] = pick(
        random,
        Object.entries(world.bodies).filter(([, array]) => values === ODD_NUMBERS || array instanceof Float32Array),
      );
      const [at, value] = [
        integer(random, 0, (column.length / world.capacity) * world.bodyCount - 1),
        pick(random, values),
      ];
      trial.log.push(['write', name, at, value]);
      column[at] = value;
    }
    const wereFinite = copyColumns(world).map((column) => Array.from(column, Number.isFinite));
    trial.exercise();
    for (const [c, [name, column]] of Object.entries(world.bodies).entries())
      assertNoNaN(
        column.filter((_, i) => wereFinite[c][i]),
        name,
      );
  },

  /** The game transfers an array that it was given to a worker. */
  detached(trial) {
    const { random } = trial;
    const world = trial.open(anyOptions(trial));
    trial.call('step', 1 / 60);
    const [name, array] = pick(
      random,
      Object.entries(pick(random, [world.bodies, trial.contacts])).filter(([, value]) => value.buffer),
    );
    trial.log.push(['detach', name]);
    detach(array);
    trial.isDamaged = true;
    trial.contacts = undefined;
    for (let i = 0; i < 10; i++) trial.call(...pick(random, trial.calls));
    world.reserve(world.capacity, { bodies: { scale: new Float32Array(world.capacity) } });
  },

  /** `onInvalid` calls back into the world. */
  callbacks(trial) {
    const { random } = trial;
    const inner = times(2, () => random());
    let isDisposed = false;
    const onInvalid = () => {
      if (inner[0] < 0.1) isDisposed = true;
      if (isDisposed) trial.world.dispose();
      for (const share of inner) trial.call(...trial.calls.at(-1 - Math.floor(share * share * trial.calls.length)));
    };
    const world = trial.open({ ...anyOptions(trial), onInvalid });
    world.bodies.scale[0] = world.bodies.position[trial.dim] = world.bodies.friction[3] = NaN;
    trial.exercise();
    if (isDisposed) trial.world = undefined;
  },
};

/** One trial: the same number does the same work. */
export function runTrial(number, tally = { answered: 0, refused: 0 }) {
  const random = makeRandom(number);
  const trial = new Trial(pick(random, [2, 3]), random, tally);
  const kind = pick(random, ['arguments', 'arguments', 'extremes', 'columns', ...Object.keys(KINDS)]);
  try {
    watch(() => {
      KINDS[kind](trial);
      if (trial.world) trial.assertWorks();
    });
  } catch (cause) {
    const lines = trial.log.slice(-60).map((call) => inspect(call, { depth: 4, breakLength: Infinity, compact: true }));
    throw new Error(`Trial ${number}, ${kind} in ${trial.dim}D. The last calls:\n${lines.join('\n')}`, { cause });
  }
}

export function run({ seed, size, progress }) {
  const tally = { answered: 0, refused: 0 };
  const first = Math.floor(makeRandom(seed)() * 2 ** 30);
  for (let done = 0; done < size; done++) {
    runTrial(first + done, tally);
    progress?.(done + 1);
  }
  assert.ok(
    size < 20 || (tally.answered > size && tally.refused > size),
    'too few calls were answered, or too few refused',
  );
  return `${tally.answered} calls answered, ${tally.refused} refused`;
}
