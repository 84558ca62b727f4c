// What a game may do to a world. Each action takes a Session and a source of random numbers, and checks its own outcome.
import assert from 'node:assert/strict';
import { DISABLED, FAST, LOCK_ROTATION, SENSOR, STATIC } from 'flatcollide';
import { copyContacts, pairsOf, poseOf, readManifolds } from '../support/contacts.mjs';
import { between, integer, pick } from '../support/random.mjs';
import { add as plus, times, vector } from '../support/vector.mjs';
import {
  anyRotation,
  broadPhases,
  compoundOf,
  convexShapes,
  levelShapes,
  oneWayOf,
  spread,
  TILE_COUNT,
} from './catalog.mjs';
import { DETECTION, defaultBody, MOTION, readBody, stored, writeBody } from './model.mjs';

const FLAGS = [0, 0, 0, 0, STATIC, STATIC, FAST, FAST, SENSOR, DISABLED, LOCK_ROTATION];
const THRONG = 100;
const RESOLVE_COLUMNS = ['velocity', 'inverseMass', 'restitution'];

const anyShape = ({ model }, random) => pick(random, [...model.shapes.keys()]);
const anyBody = ({ model }, random) => pick(random, [...model.bodies.keys()]);
const anyPoint = ({ dim }, random) => spread(random, dim, dim === 3 ? 2 : 3.5);
const convexIds = ({ model }) => [...model.shapes.keys()].filter((shape) => model.isConvex({ shape }));
const freeSlots = ({ model }) => times(model.capacity, (slot) => slot).filter((slot) => !model.bodies.has(slot));

const VALUES = {
  position: anyPoint,
  rotation: ({ dim }, random) => anyRotation(random, dim),
  scale: (_, random) => between(random, 0.5, 1.6),
  layer: (_, random) => pick(random, [1, 1, 3, 2, 1 << 31]),
  mask: (_, random) => pick(random, [-1, -1, -1, 1, 2, 0]),
  flags: (_, random) => pick(random, FLAGS) | (random() < 0.3 ? pick(random, FLAGS) : 0),
  velocity: ({ dim }, random) => spread(random, dim, pick(random, [0, 3, 100])),
  angularVelocity: ({ dim }, random) => (dim === 3 ? spread(random, 3, 4) : between(random, -4, 4)),
  inverseMass: (_, random) => pick(random, [0, 0.2, 1, 5]),
  restitution: (_, random) => pick(random, [0, 0.5, 1]),
  friction: (_, random) => random(),
  linearDamping: (_, random) => pick(random, [0, 0, 2]),
  angularDamping: (_, random) => pick(random, [0, 0, 2]),
  gravityScale: (_, random) => pick(random, [1, 1, 0, -1, 3]),
};

const someColumns = (random) =>
  Object.keys(VALUES).filter((name) => random() < ({ position: 1, flags: 0.7 }[name] ?? 0.3));
const valuesOf = (session, random, names) =>
  Object.fromEntries(names.map((name) => [name, VALUES[name](session, random)]));

/** What `add` must make of a slot. */
function expectedBody(session, slot, values) {
  const { position, velocity } = readBody(session.world, slot);
  return { ...defaultBody(session.dim), ...(session.ownsColumns && { position, velocity }), ...stored(values) };
}

function addBody(session, shape, init) {
  const { id = freeSlots(session)[0], ...values } = init;
  if (id === undefined) return void assert.equal(session.alone('add', shape, init).code, 'WORLD_FULL');
  const body = expectedBody(session, id, { ...values, shape });
  assert.equal(session.must('add', shape, init), id);
  session.model.add(id, body);
  return id;
}

function removeBody(session, slot) {
  session.must('remove', slot);
  session.model.remove(slot);
}

/** Runs `act` on a body, if there is one. */
const withBody = (act) => (session, random) => {
  if (session.model.bodies.size > 0) act(session, random, anyBody(session, random));
};

const writing = (name) => withBody((session, random, slot) => session.write(slot, valuesOf(session, random, [name])));

const BODY_ACTIONS = {
  add(session, random) {
    const id = random() < 0.3 ? pick(random, freeSlots(session)) : undefined;
    addBody(session, anyShape(session, random), { id, ...valuesOf(session, random, someColumns(random)) });
  },
  addMany(session, random) {
    const names = someColumns(random);
    const rows = times(integer(random, 0, 12), () => ({
      shape: anyShape(session, random),
      ...valuesOf(session, random, names),
    }));
    const args = [
      Uint32Array.from(rows, (row) => row.shape),
      Object.fromEntries(names.map((name) => [name, rows.flatMap((row) => row[name])])),
    ];
    const slots = freeSlots(session).slice(0, rows.length);
    if (slots.length < rows.length) return assert.equal(session.alone('addMany', ...args).code, 'WORLD_FULL');
    const bodies = rows.map((row, i) => expectedBody(session, slots[i], row));
    assert.deepEqual([...session.must('addMany', ...args)], slots);
    for (const [i, slot] of slots.entries()) session.model.add(slot, bodies[i]);
  },
  /** Enough bodies, most of them static, for the broad phase and the queries to build their trees. */
  throng(session, random) {
    if (session.model.bodies.size > THRONG) return;
    session.reserve(4 * THRONG);
    for (let i = 0; i < THRONG; i++) {
      const position = spread(random, session.dim, session.dim === 3 ? 7 : 16);
      addBody(session, pick(random, convexIds(session)), { position, flags: random() < 0.6 ? STATIC : 0 });
    }
  },
  remove: withBody((session, _, slot) => removeBody(session, slot)),
  refill: withBody((session, _, id) => {
    const { shape, ...init } = session.model.bodies.get(id);
    removeBody(session, id);
    addBody(session, shape, { ...init, id });
  }),
  clear(session) {
    session.must('clear');
    for (const slot of [...session.model.bodies.keys()]) session.model.remove(slot);
  },
  move(session, random) {
    const [share, reach] = [random(), pick(random, [0.01, 0.3, 3])];
    for (const [slot, { position }] of session.model.bodies) {
      if (random() < share) session.write(slot, { position: plus(position, spread(random, session.dim, reach)) });
    }
  },
  write: (session, random) => writing(pick(random, Object.keys(VALUES)))(session, random),
  writeFlags: writing('flags'),
  writeEmptySlot(session, random) {
    const slot = pick(random, freeSlots(session));
    if (slot !== undefined)
      session.write(slot, { ...valuesOf(session, random, ['position', 'flags']), scale: NaN, friction: -1 });
  },
  swapShape: withBody((session, random, slot) => session.write(slot, { shape: anyShape(session, random) })),
  teleport: withBody((session, random, slot) => {
    session.write(slot, { position: anyPoint(session, random) });
    session.must('teleport', slot);
    session.model.trails.delete(slot);
  }),
  moveAndSlide: withBody((session, random, slot) => {
    const { model, dim } = session;
    const args = [
      slot,
      spread(random, dim, 1),
      { stepHeight: pick(random, [0, 0.3]), snapDistance: pick(random, [0, 0.3]), dropThrough: random() < 0.2 },
    ];
    if (model.isLevel(model.bodies.get(slot)))
      return assert.equal(session.alone('moveAndSlide', ...args).code, 'INVALID_ARGUMENT');
    if ([...model.shapes.values()].some(({ oneWay }) => oneWay)) {
      session.must('teleport', slot); // A fresh world knows nothing of what it is passing through.
      model.trails.delete(slot);
    }
    const fresh = model.freshWorld(new Map(model.seen).set(slot, model.bodies.get(slot)));
    assert.deepEqual(session.must('moveAndSlide', ...args), fresh.moveAndSlide(...args));
    model.write(slot, { position: readBody(fresh, slot).position });
    model.see(slot);
  }),
};

const SHAPE_ACTIONS = {
  createShape(session, random) {
    const { dim } = session;
    const compound = compoundOf(
      random,
      dim,
      times(3, () => pick(random, convexIds(session))),
    );
    session.changeShapes(
      'createShape',
      pick(random, [...convexShapes(random, dim), ...levelShapes(random, dim), compound]),
    );
  },
  /** Gives a few bodies a new one-way shape. */
  makeOneWay: withBody((session, random) => {
    const { dim } = session;
    const compound = compoundOf(
      random,
      dim,
      times(3, () => pick(random, convexIds(session))),
    );
    const description = pick(random, [...convexShapes(random, dim), ...levelShapes(random, dim), compound]);
    const shape = session.changeShapes('createShape', oneWayOf(random, dim, description));
    times(3, () => session.write(anyBody(session, random), { shape }));
  }),
  destroyShape(session, random) {
    const { model } = session;
    const id = anyShape(session, random);
    const heir = convexIds(session).find((shape) => shape !== id);
    if (!heir) return;
    const users = [...model.bodies.keys()].filter((slot) => model.bodies.get(slot).shape === id);
    const isChild = [...model.shapes.values()].some(({ children }) => children?.some(({ shape }) => shape === id));
    if (isChild || users.length > 0) assert.equal(session.both('destroyShape', id).code, 'SHAPE_IN_USE');
    if (isChild) return;
    for (const slot of users) session.write(slot, { shape: heir });
    session.changeShapes('destroyShape', id);
    model.shapes.delete(id);
    // Queries cannot go on seeing a shape that is gone.
    for (const [slot, body] of model.seen)
      if (body.shape === id) model.seen.set(slot, { ...body, shape: model.bodies.get(slot).shape });
  },
  setTile(session, random) {
    for (const [id, { type }] of session.model.shapes) {
      if (type === 'tilemap')
        times(4, () => session.changeShapes('setTile', id, integer(random, 0, TILE_COUNT - 1), random() < 0.5));
    }
  },
};

/** The manifolds that do not depend on which pairs were reported before. */
function geometryOf(contacts, { dim, model }) {
  const manifolds = readManifolds(contacts, dim).map((manifold, i) => ({
    ...manifold,
    began: 0,
    impulse: contacts.impulse[i],
    time: contacts.time[i],
  }));
  return manifolds.filter(({ depth, impulse }) => depth >= -model.options.margin || impulse > 0);
}

const FRAME_ACTIONS = {
  collide: (session) => session.frame(),
  step: (session, random) => session.frame(pick(random, [1 / 60, 1 / 60, 1 / 30, 0, 1])),
  sync(session) {
    session.checkInvalid(session.both('sync'), DETECTION);
    session.model.sync();
  },
  resolve(session) {
    const outcome = session.both('resolve');
    const { seen } = session.model; // It reads flags as queries do.
    if (!session.checkInvalid(outcome, RESOLVE_COLUMNS, seen)) return;
    session.adopt(['velocity'], session.model.invalid(RESOLVE_COLUMNS, seen), seen);
    if (session.contacts)
      assert.deepEqual(
        { ...copyContacts(outcome.result, session.dim), impulse: 0 },
        { ...session.lastContacts, impulse: 0 },
      );
    session.keep(outcome.result);
  },
  /** Drops a crate on a floor of its own, and steps until it has had time to fall asleep. */
  settle(session, random) {
    const { dim, model } = session;
    const box = session.changeShapes('createShape', { type: 'box', halfExtents: vector(dim, 0.5, 0.5, 0.5) });
    const rest = { velocity: vector(dim, 0), angularVelocity: defaultBody(dim).angularVelocity };
    addBody(session, box, { position: vector(dim, 0, -12), scale: 16, flags: STATIC });
    const crate = addBody(session, box, { position: vector(dim, between(random, -7, 7), -3.5), ...rest });
    for (const slot of model.bodies.keys()) session.write(slot, rest);
    for (let i = 0; i < 12; i++) session.frame(0.1, i === 11);
    if (crate !== undefined)
      session.count('sleepers', model.bodies.get(crate).velocity.every((x) => x === 0) && model.options.gravity[1] < 0);
  },
  resetCaches(session, random) {
    const { model } = session;
    session.must('resetCaches');
    model.trails.clear();
    const fresh = model.freshWorld(model.bodies);
    for (const dt of times(3, () => pick(random, [undefined, 1 / 60]))) {
      const contacts = session.frame(dt, false);
      if (!contacts) return;
      assert.deepEqual(geometryOf(contacts, session), geometryOf(dt ? fresh.step(dt) : fresh.collide(), session));
      for (const [slot, body] of model.bodies) assert.deepEqual(readBody(fresh, slot), body);
    }
  },
  setGravity(session, random) {
    session.model.options.gravity = vector(session.dim, 0, pick(random, [0, -10, -3]));
    session.must('setGravity', session.model.options.gravity);
  },
  reserve: (session, random) => session.reserve(pick(random, [1, session.model.capacity + 3, 1030])),
};

/** These must change no later result, so the twin goes without them. */
const IDLE_ACTIONS = {
  setBroadPhase(session, random) {
    const tuned = [
      { type: 'grid', cellSize: 0.3 },
      { type: 'kmeans', k: 3 },
      { type: 'dbscan', eps: 1, minPoints: 2 },
    ];
    assert.equal(session.alone('setBroadPhase', pick(random, [...broadPhases(session.dim), ...tuned])).code, undefined);
  },
  candidates(session) {
    const { model } = session;
    const outcome = session.alone('candidates');
    if (!session.checkInvalid(outcome, DETECTION)) return;
    const found = pairsOf(outcome.result).map(String);
    const known = new Set(found);
    const needed = model
      .allowedPairs(model.invalid(DETECTION))
      .filter((pair) => known.has(`${pair}`) || model.mustTouch(pair));
    assert.deepEqual(found, needed.map(String));
  },
  look(session, random) {
    const call = pick(random, [
      ['clusters', { type: 'dbscan', eps: 1.5, minPoints: 2 }],
      ['clusters', { type: 'kmeans', k: 3 }],
      ['debugLines', { shapes: true, bounds: true }],
    ]);
    session.checkInvalid(session.alone('debugLines', { partition: true, contacts: true }), DETECTION);
    const outcome = session.alone(...call);
    if (!session.checkInvalid(outcome, DETECTION) || session.model.fault) return;
    assert.deepEqual(outcome.result, session.model.freshWorld(session.model.bodies)[call[0]](call[1]));
  },
  query(session, random) {
    const { model, dim } = session;
    const fresh = model.freshWorld(model.seen);
    for (let round = 0; round < 3; round++) {
      const [from, way, shape] = [anyPoint(session, random), spread(random, dim, 3), pick(random, convexIds(session))];
      const filter = { sensors: random() < 0.5, mask: pick(random, [-1, -1, 2]), ignore: integer(random, -1, 5) };
      for (const [name, ...args] of [
        ['raycast', from, way],
        ['raycastAll', from, way],
        ['nearest', from],
        ['shapeCastAll', shape, { position: from }, way],
        ['raycastMany', [...from, ...way], [...way, ...from]],
        ['shapeCast', shape, { position: from }, way],
        ['overlapPoint', from],
        ['overlapBounds', from, plus(from, way.map(Math.abs))],
        ['overlapShape', shape, poseOf(valuesOf(session, random, ['position', 'rotation', 'scale']))],
      ]) {
        assert.deepEqual(session.alone(name, ...args, filter), { result: fresh[name](...args, filter) });
      }
    }
  },
  refused(session, random) {
    const { dim, model } = session;
    const [shape, free, taken] = [
      anyShape(session, random),
      freeSlots(session).at(-1) ?? -1,
      anyBody(session, random) ?? -1,
    ];
    for (const call of [
      ['add', shape, { id: taken, position: anyPoint(session, random) }],
      ['add', 999_999, { id: free }],
      ['addMany', [shape, shape], { id: [free, taken] }],
      ['addMany', [shape, shape], { id: [free, free] }],
      ['addMany', [shape, 999_999]],
      ['remove', free],
      ['step', -1],
      ['reserve', model.capacity + 9, { bodies: { scale: new Float32Array(1) } }],
      ['moveAndSlide', taken, vector(dim, NaN)],
      ['createShape', { type: 'compound', children: [{ shape: convexIds(session)[0] }, { shape: 999_999 }] }],
    ]) {
      if (random() < 0.5) assert.ok(session.alone(...call).code, `${call[0]} was not refused`);
    }
  },
};

/** Makes one value invalid for a few calls. */
const spoil = withBody((session, random, slot) => {
  const { model } = session;
  const column = pick(random, [...DETECTION, ...MOTION]);
  const value = model.bodies.get(slot)[column];
  const junk = { shape: 999_999, flags: 64 | value }[column] ?? pick(random, [NaN, Infinity]);
  session.write(slot, { [column]: Array.isArray(value) ? [junk, ...value.slice(1)] : junk });
  model.fault = { slot, column };
  for (let i = 0; i < 2; i++) {
    ACTIONS[pick(random, ['collide', 'step', 'sync', 'resolve', 'candidates', 'look', 'rollBack'])](session, random);
    session.checkState();
  }
  model.fault = undefined;
  session.write(slot, { [column]: value });
  FRAME_ACTIONS.sync(session);
});

/** Calls that a wrong prediction might make, on the world alone and past the model. They may well be refused. */
function stray(session, random) {
  const { world, model, dim } = session;
  const slot = anyBody(session, random) ?? 0;
  const grid = pick(
    random,
    [...model.shapes.keys()].filter((shape) => model.isLevel({ shape })),
  );
  if (world.has(slot)) writeBody(world, slot, valuesOf(session, random, someColumns(random)));
  session.alone(
    ...pick(random, [
      ...times(4, () => ['step', 1 / 60]),
      ['collide'],
      ['sync'],
      ['resolve'],
      ['resetCaches'],
      ['clear'],
      ['remove', slot],
      ['teleport', slot],
      ['add', anyShape(session, random), valuesOf(session, random, someColumns(random))],
      ['moveAndSlide', slot, spread(random, dim, 1), { ride: true }],
      ['setPairEnabled', slot, anyBody(session, random), false],
      ['setGravity', spread(random, dim, 9)],
      [dim === 2 ? 'setTile' : 'setHeight', grid, integer(random, 0, 15), integer(random, 0, 1)],
    ]),
  );
}

/** The twin goes without these too. */
const SNAPSHOT_ACTIONS = {
  rollBack(session, random) {
    const { world } = session;
    const emptySlots = freeSlots(session).map((slot) => [slot, readBody(world, slot)]);
    const bytes = world.save();
    times(integer(random, 0, 6), () => stray(session, random));
    assert.equal(session.alone('restore', bytes).code, undefined);
    for (const [slot, values] of emptySlots) writeBody(world, slot, values);
    session.told.length = 0;
    assert.deepEqual(world.save(), bytes);
    assert.equal(world.hash(), session.twin.hash(), "the twin's hash differs");
    session.count('rollbacks');
  },
  joinLate: (session) => session.replaceWorld(),
};

export const ACTIONS = {
  ...BODY_ACTIONS,
  ...SHAPE_ACTIONS,
  ...FRAME_ACTIONS,
  ...IDLE_ACTIONS,
  ...SNAPSHOT_ACTIONS,
  spoil,
};

/** Gives a new session a shape of every type. */
export function furnish(session, random) {
  const { dim } = session;
  for (const shape of [...convexShapes(random, dim), ...levelShapes(random, dim)])
    session.changeShapes('createShape', shape);
  session.changeShapes('createShape', compoundOf(random, dim, convexIds(session).slice(0, 3)));
}
