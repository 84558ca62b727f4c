// A world under test, its model, and a twin that gets only the calls that are meant to change something.

import assert from 'node:assert/strict';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { copyContacts } from '../support/contacts.mjs';
import { DETECTION, MOTION, Model, readBody, writeBody } from './model.mjs';

export const LIBRARIES = { 2: flatcollide2d, 3: flatcollide3d };
const { STATIC, DISABLED } = flatcollide3d;

/** The columns that are the caller's own, in sessions that have any. */
const ownColumns = (dim, capacity) => ({
  position: new Float32Array(new SharedArrayBuffer(4 * dim * capacity)),
  velocity: new Float32Array(dim * capacity + 1).subarray(1),
});

/** `{ result }`, or `{ code, body }` of the library's own error. */
function attempt(call) {
  try {
    return { result: call() };
  } catch (error) {
    if (error.name !== 'FlatcollideError') throw error;
    return { code: error.code, body: error.body };
  }
}

export class Session {
  /** The calls so far, for the report of a failure. */
  log = [];
  /** The slots that `onInvalid` was told of. */
  told = [];
  contacts;
  lastContacts;

  /** `tally` counts the hard cases that occurred. */
  constructor({ dim, margin, narrowPhase, maxPairs, falls, skipsInvalid, ownsColumns }, tally) {
    const { World } = LIBRARIES[dim];
    const options = { capacity: 40, margin, narrowPhase, maxPairs, gravity: [0, falls ? -10 : 0, 0].slice(0, dim) };
    if (skipsInvalid) options.onInvalid = () => {};
    const own = () => (ownsColumns ? ownColumns(dim, options.capacity) : undefined);
    Object.assign(this, { dim, skipsInvalid, ownsColumns, tally, model: new Model(World, dim, options) });
    this.world = this.#makeWorld();
    this.twin = new World({ ...options, bodies: own(), broadPhase: 'brute' });
  }

  #makeWorld() {
    const { World, options, capacity } = this.model;
    return new World({
      ...options,
      capacity,
      bodies: this.ownsColumns ? ownColumns(this.dim, capacity) : undefined,
      onInvalid: this.skipsInvalid ? (slot) => this.told.push(slot) : undefined,
    });
  }

  /** Goes on with a new world, which is given only the shapes, a snapshot, and what the empty slots hold. */
  replaceWorld() {
    this.#note('replaceWorld', []);
    const old = this.world;
    this.world = this.#makeWorld();
    for (const [name, ...args] of this.model.shapeCalls) this.world[name](...args);
    const contacts = this.world.restore(old.save());
    if (this.contacts) this.contacts = contacts;
    for (let slot = 0; slot < old.capacity; slot++)
      if (!old.has(slot)) writeBody(this.world, slot, readBody(old, slot));
  }

  count(name, amount = 1) {
    this.tally[name] = (this.tally[name] ?? 0) + Number(amount);
  }

  #note(name, args) {
    const plain = (_, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value);
    this.log.push(() => `${name}(${JSON.stringify(args, plain).slice(1, -1)})`);
  }

  /** Makes a call on the world alone. */
  alone(name, ...args) {
    this.#note(name, args);
    return attempt(() => this.world[name](...args));
  }

  /** Makes a call on both worlds, which must answer alike. */
  both(name, ...args) {
    const outcome = this.alone(name, ...args);
    const twinOutcome = attempt(() => this.twin[name](...args));
    assert.deepEqual(this.#plain(outcome), this.#plain(twinOutcome), `the twin's ${name} differs`);
    return outcome;
  }

  #plain = (outcome) => (outcome.result?.endedA ? copyContacts(outcome.result, this.dim) : outcome);

  /** The same, for a call that must work. */
  must(name, ...args) {
    const { result, code } = this.both(name, ...args);
    assert.equal(code, undefined, `${name} threw ${code}`);
    return result;
  }

  changeShapes(name, ...args) {
    const result = this.must(name, ...args);
    this.model.judge[name](...args);
    this.model.shapeCalls.push([name, ...args]);
    if (name === 'createShape') this.model.shapes.set(result, args[0]);
    return result;
  }

  write(slot, values) {
    this.#note('write', [slot, values]);
    for (const world of [this.world, this.twin]) writeBody(world, slot, values);
    if (this.model.bodies.has(slot)) this.model.write(slot, values);
  }

  reserve(capacity) {
    this.#note('reserve', [capacity]);
    this.model.capacity = Math.max(capacity, this.model.capacity);
    for (const world of [this.world, this.twin]) {
      world.reserve(capacity, this.ownsColumns ? { bodies: ownColumns(this.dim, this.model.capacity) } : undefined);
    }
  }

  /** Checks that a call which reads these columns refused or told of the invalid body. False if it did no work. */
  checkInvalid({ code, body }, columns, rows) {
    const invalid = this.model.invalid(columns, rows);
    const told = this.told.splice(0);
    if (code) this.count(code);
    if (code === 'TOO_MANY_PAIRS' && this.model.options.maxPairs < 1000) return false;
    assert.equal(code, invalid.length > 0 && !this.skipsInvalid ? 'INVALID_BODY' : undefined);
    assert.deepEqual(code ? [body] : told, invalid);
    this.count('left out', told.length);
    return !code;
  }

  /** Takes these columns of the bodies that may move into the model, as the call is free to change them. */
  adopt(columns, leftOut, bodies = this.model.bodies) {
    for (const [slot, { flags }] of bodies) {
      if (flags & (STATIC | DISABLED) || leftOut.includes(slot)) continue;
      const body = readBody(this.world, slot);
      for (const name of columns)
        assert.ok([body[name]].flat().every(Number.isFinite), `${name} of ${slot} is ${body[name]}`);
      this.model.write(slot, Object.fromEntries(columns.map((name) => [name, body[name]])));
    }
  }

  /** A step if `dt` is given, or else a collide. Only the events are checked unless `isJudged`. */
  frame(dt, isJudged = true) {
    const { model } = this;
    const isStep = dt !== undefined;
    const outcome = isStep ? this.both('step', dt) : this.both('collide');
    const columns = isStep ? [...DETECTION, ...MOTION] : DETECTION;
    if (!this.checkInvalid(outcome, columns)) return void model.sync();
    const [contacts, leftOut] = [outcome.result, model.invalid(columns)];
    if (isJudged) model.checkContacts(contacts, leftOut, isStep);
    model.checkEvents(contacts);
    this.keep(contacts);
    if (dt > 0 && isJudged) model.checkFalling(this.world, this.lastContacts, leftOut);
    if (isStep) this.adopt(['position', 'rotation', 'velocity', 'angularVelocity'], leftOut);
    model.endFrame(model.invalid(DETECTION));
    this.count('manifolds', contacts.count);
    this.count('ends', contacts.endedCount);
    this.count(
      'swept hits',
      this.lastContacts.time.some((time) => time < 1),
    );
    return this.lastContacts;
  }

  keep(contacts) {
    this.contacts = contacts;
    this.lastContacts = copyContacts(contacts, this.dim);
  }

  /** What must hold after every call. */
  checkState() {
    const { world, twin, model } = this;
    assert.equal(world.bodyCount, model.bodies.size);
    assert.equal(world.capacity, model.capacity);
    for (const [slot, body] of model.bodies) assert.deepEqual(readBody(world, slot), body);
    assert.deepEqual({ ...world.bodies }, { ...twin.bodies }, "the twin's columns differ");
    if (this.contacts)
      assert.deepEqual(copyContacts(this.contacts, this.dim), this.lastContacts, 'the contacts changed');
  }
}
