// Junk values, and a small world with a valid example of every public call to put them in.
import assert from 'node:assert/strict';
import { createContext, Script } from 'node:vm';
import { FAST, SENSOR, STATIC } from 'flatcollide';
import { pick } from '../support/random.mjs';
import { times, vector } from '../support/vector.mjs';
import {
  anyRotation,
  broadPhases,
  compoundOf,
  convexShapes,
  derivedShapes,
  levelShapes,
  oneWayOf,
  spread,
} from './catalog.mjs';
import { defaultBody } from './model.mjs';
import { LIBRARIES } from './session.mjs';

/** Far longer than any call here takes on a busy machine. */
const HANG_MILLISECONDS = 20_000;

export function detach(array) {
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

/** Finite, so most places take them, and then the geometry must cope. */
export const EXTREMES = [0, -0, 1, -1, 1e-45, -1e-45, 1e-38, 1e-30, 1e-20, 1e-10, 1e7, -1e7, 1e12, 4e14, 1e15, -1e15];
export const ODD_NUMBERS = [
  ...EXTREMES,
  NaN,
  Infinity,
  -Infinity,
  0.5,
  5e-324,
  1.1e15,
  1e38,
  -3.4e38,
  1e39,
  1e308,
  2 ** 24 + 1,
  2 ** 31,
  2 ** 32 - 1,
  2 ** 32,
  2 ** 53,
];

/** Each makes a junk value, some of them out of the valid one that it replaces. */
export const JUNK = [
  ...[...ODD_NUMBERS, undefined, null, true, '', '1', 'abc', '__proto__', 1n, Symbol('junk')].map(
    (value) => () => value,
  ),
  () => () => 1,
  () => ({}),
  () => [],
  () => [[1, 2, 3]],
  () => Object.create(null),
  () => new Map(),
  () => new ArrayBuffer(12),
  () => new DataView(new ArrayBuffer(12)),
  () => detach(new Float32Array(12)),
  () => Array(2 ** 32 - 1),
  ...[-1, 0.5, 3n, '3', Symbol('length'), Object.create(null), 6, 6e8, 2 ** 53].map((length) => () => ({ length })),
  ...[Array, BigInt64Array, Uint8Array, Int32Array, Float32Array, Float64Array].map(
    (Type) => (valid) => new Type(valid?.length ?? 3),
  ),
  (valid) => Object(valid),
  (valid) => Object.freeze(valid?.length ? Array.from(valid) : { ...valid }),
  (valid) => ({ ...valid, unknown: 1 }),
  (valid) => ({ ...valid, length: valid?.length }),
  (valid) => (Array.isArray(valid) ? valid.slice(1) : [valid]),
  (valid) => (Array.isArray(valid) ? [...valid, valid[0]] : -valid),
  ...[NaN, 1e-45, 1e15, 1e38].map((x) => (valid) => new Float32Array(valid?.length ?? 3).fill(x)),
  ...[1e-40, 1e-20, 1e14].map((x) => (valid) => (Array.isArray(valid) ? valid.map((item) => item * x) : valid * x)),
];

/** The key paths to a value's parts; of a long list, only the ends. */
export function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  const keys = value.length > 4 ? [0, value.length - 1] : Object.keys(value);
  return keys.flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])]);
}

/** A copy of `value` with the part at `path` replaced by what `make` makes of it. */
export function replaced(value, [key, ...rest], make) {
  if (key === undefined) return make(value);
  const part = replaced(value[key], rest, make);
  const copy = value.length === undefined ? { ...value } : typeof part === 'number' ? value.slice() : Array.from(value);
  copy[key] = part;
  return copy;
}

/** Only a ray that misses has an infinite distance. */
export function assertNoNaN(value, name = 'result') {
  if (typeof value === 'number')
    return assert.ok(Number.isFinite(value) || (value > 0 && name.endsWith('.distance[]')), `${name} is ${value}`);
  if (ArrayBuffer.isView(value) && (!value.length || value.every(Number.isFinite))) return;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) for (const item of value) assertNoNaN(item, `${name}[]`);
  else if (typeof value === 'object') for (const key in value) assertNoNaN(value[key], `${name}.${key}`);
}

const watched = { context: createContext({}), script: new Script('work()') };

/** Runs `work`, and throws if it hangs. */
export function watch(work) {
  watched.context.work = work;
  return watched.script.runInContext(watched.context, { timeout: HANG_MILLISECONDS });
}

/** The library's error if `call` throws one, and else `{ result }`, which is checked for NaN. */
export function survive(dim, call, name) {
  let result;
  try {
    result = call();
  } catch (error) {
    if (!(error instanceof LIBRARIES[dim].FlatcollideError)) throw error;
    assert.doesNotMatch(error.message, /\(status \d+\)/, 'the message names no argument');
    return { error };
  }
  assertNoNaN(result, name);
  return { result };
}

/** A world in which a body of every shape type touches others. `calls` has `[name, ...arguments]`, all valid. */
export function makeStage(dim, random, options) {
  const world = new LIBRARIES[dim].World({ capacity: 24, gravity: vector(dim, 0, -10), ...options });
  const descriptions = [...convexShapes(random, dim), ...levelShapes(random, dim)].map((description) =>
    random() < 0.2 ? oneWayOf(random, dim, description) : description,
  );
  const shapes = descriptions.map((description) => world.createShape(description));
  descriptions.push(compoundOf(random, dim, shapes.slice(0, 2)));
  shapes.push(world.createShape(descriptions.at(-1)));
  const [convex, levels] = [shapes.slice(0, -3), shapes.slice(-3, -1)];
  const pose = () => ({ position: spread(random, dim, 1), rotation: anyRotation(random, dim), scale: 1 });
  for (const shape of [...convex, shapes.at(-1)])
    world.add(shape, { ...pose(), restitution: 0.5, flags: pick(random, [0, 0, 0, FAST]) });
  for (const shape of levels) world.add(shape, { flags: pick(random, [STATIC, STATIC, 0]) });
  world.add(pick(random, shapes), { flags: SENSOR });
  const spare = world.createShape(descriptions[0]);

  const way = () => spread(random, dim, 2);
  const filter = { mask: -1, ignore: 1, sensors: true };
  const { shape: _, ...init } = { ...defaultBody(dim), ...pose(), id: 20 };
  const columns = Object.fromEntries(Object.entries(init).map(([name, value]) => [name, [value, value].flat()]));
  const out = {
    count: 0,
    body: new Int32Array(2),
    part: new Uint32Array(2),
    distance: new Float32Array(2),
    normal: new Float32Array(2 * dim),
  };
  const rays = times(2, () => [...way(), ...way()]);
  const calls = [
    ...descriptions.map((description) => ['createShape', description]),
    ['createShape', { ...descriptions[2], maxVertices: 5 }],
    ['destroyShape', spare],
    ...derivedShapes(random, dim, convex).map((description) => ['createShape', description]),
    ['setTile', levels[1], 3, 1],
    ['setHeight', levels[1], 3, 1],
    ['add', pick(random, shapes), init],
    ['addMany', Uint32Array.of(convex[0], pick(random, shapes)), { ...columns, id: [21, 22] }],
    ['has', 1],
    ['remove', 2],
    ['teleport', 1],
    ['setPairEnabled', 0, 1, false],
    ['reserve', 30, { bodies: { scale: new Float32Array(30) } }],
    ['setGravity', way()],
    ['setBroadPhase', pick(random, broadPhases(dim))],
    ...[
      { type: 'grid', cellSize: 1 },
      { type: broadPhases(dim)[3], leafSize: 2 },
      { type: 'kmeans', k: 2, seed: 1 },
      { type: 'dbscan', eps: 1, minPoints: 2 },
    ].map((choice) => ['setBroadPhase', choice]),
    ['step', 1 / 60],
    ['applyImpulse', pick(random, [0, 1, 2, convex.length]), way(), way()],
    ['velocityAt', pick(random, [0, 1, 2, convex.length]), way()],
    ['massProperties', pick(random, shapes)],
    ['clusters', { type: 'dbscan', eps: 1, minPoints: 2 }],
    ['clusters', { type: 'kmeans', k: 2, seed: 1 }],
    ['debugLines', { shapes: true, bounds: true, partition: true, contacts: true }],
    ...['contact', 'distance'].map((name) => [name, pick(random, convex), pose(), pick(random, shapes), pose()]),
    ['inspect', pick(random, convex), pose(), pick(random, convex), pose()],
    ...['raycast', 'raycastAll'].map((name) => [name, way(), way(), { ...filter, maxDistance: 9 }]),
    ['raycastMany', ...rays, { ...filter, maxDistance: 9, out }],
    ['raycastMany', ...rays.map((list) => Float32Array.from(list))],
    ['shapeCast', pick(random, shapes), pose(), way(), filter],
    ['shapeCastAll', pick(random, shapes), pose(), way(), filter],
    ['raycastAll', way(), way(), { everyPart: true, ignore: [0, 2] }],
    ['nearest', way(), { ...filter, maxDistance: 9 }],
    ['overlapPoint', way(), filter],
    ['overlapBounds', vector(dim, -1, -1, -1), vector(dim, 1, 1, 1), filter],
    ['overlapShape', pick(random, shapes), pose(), filter],
    [
      'moveAndSlide',
      pick(random, [0, 1, 2, convex.length]),
      way(),
      { ...filter, up: vector(dim, 0, 1), maxSlope: 0.7, stepHeight: 0.3, snapDistance: 0.2, dropThrough: true },
    ],
    [
      'moveMany',
      [pick(random, [0, 1, 2]), pick(random, [0, 1, 2, convex.length])],
      [...way(), ...way()],
      { ...filter, cornerCorrection: 0.1, ride: true, push: { mass: 80, dt: 0.02 }, out: {} },
    ],
    ['save', new Uint8Array(1 << 14)],
    ['restore', world.save()],
    ...['collide', 'resolve', 'hash', 'candidates', 'sync', 'resetCaches', 'clear'].map((name) => [name]),
  ];
  return { world, calls, shapes };
}
