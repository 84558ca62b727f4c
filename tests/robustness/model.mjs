// A simple model of a world: what it holds, what its queries see, and which pairs touch.
import assert from 'node:assert/strict';
import { DISABLED, FAST, SENSOR, STATIC } from 'flatcollide';
import { assertAccurate } from '../support/assert.mjs';
import { endedOf, poseOf, readManifolds } from '../support/contacts.mjs';
import { addScaled, norm, subtract } from '../support/vector.mjs';
import { LEVEL_TYPES } from './catalog.mjs';

/** Several times tau for the catalog's shapes: a pair this close to touching may go either way. */
const DOUBT = 0.02;
const SWEEP_SAMPLES = [0.2, 0.4, 0.6, 0.8, 1];
export const DETECTION = ['position', 'rotation', 'scale', 'shape', 'flags'];
export const MOTION = [
  'velocity',
  'angularVelocity',
  'inverseMass',
  'restitution',
  'friction',
  'linearDamping',
  'angularDamping',
  'gravityScale',
];

export function defaultBody(dim) {
  const zero = Array(dim).fill(0);
  const [rotation, angularVelocity] = dim === 3 ? [[0, 0, 0, 1], zero] : [0, 0];
  const motion = {
    velocity: zero,
    angularVelocity,
    inverseMass: 1,
    restitution: 0,
    friction: 0.5,
    linearDamping: 0,
    angularDamping: 0,
    gravityScale: 1,
  };
  return { position: zero, rotation, scale: 1, shape: 0, layer: 1, mask: 2 ** 32 - 1, flags: 0, ...motion };
}

/** A slot's values by column, as `add` takes them. */
export function readBody({ bodies, capacity }, slot) {
  const body = {};
  for (const name in bodies) {
    const width = bodies[name].length / capacity;
    body[name] = width === 1 ? bodies[name][slot] : Array.from(bodies[name].subarray(width * slot, width * (slot + 1)));
  }
  return body;
}

export function writeBody({ bodies, capacity }, slot, values) {
  for (const name in values) bodies[name].set([values[name]].flat(), (bodies[name].length / capacity) * slot);
}

/** The values as the columns will hold them. */
export function stored(values) {
  const round = (name, x) => (['shape', 'layer', 'mask', 'flags'].includes(name) ? x >>> 0 : Math.fround(x));
  const entries = Object.entries(values);
  return Object.fromEntries(entries.map(([name, x]) => [name, Array.isArray(x) ? x.map(Math.fround) : round(name, x)]));
}

export class Model {
  /** By slot. A body is never changed in place, so `seen` can share it. */
  bodies = new Map();
  /** The bodies as queries see them. */
  seen = new Map();
  /** Where each body's next sweep starts, unless it is cancelled. */
  trails = new Map();
  shapes = new Map();
  /** Each call that made or changed a shape, to bring a new world to the same ids. */
  shapeCalls = [];
  touching = new Set();
  vacated = new Set();
  /** The one value that is invalid, if any is: `{ slot, column }`. */
  fault;

  constructor(World, dim, options) {
    Object.assign(this, { World, dim, options, capacity: options.capacity });
    /** Tests pairs one by one, with no broad phase, kernel or cache. */
    this.judge = new World({ capacity: 1, narrowPhase: 'general', margin: options.margin + DOUBT });
  }

  /** A world with no past, which holds these bodies. */
  freshWorld(bodies) {
    const world = new this.World({ ...this.options, capacity: this.capacity });
    for (const [name, ...args] of this.shapeCalls) world[name](...args);
    for (const [id, { shape, ...init }] of bodies) world.add(shape, { ...init, id });
    return world;
  }

  add(slot, body) {
    this.bodies.set(slot, body);
    this.seen.set(slot, body);
  }

  remove(slot) {
    for (const map of [this.bodies, this.seen, this.trails]) map.delete(slot);
    this.vacated.add(slot);
  }

  write(slot, values) {
    this.bodies.set(slot, { ...this.bodies.get(slot), ...stored(values) });
  }

  /** The slots that a call which reads these columns must refuse or leave out. It takes the flags from `rows`. */
  invalid(columns, rows = this.bodies) {
    const { slot, column } = this.fault ?? {};
    return columns.includes(column) && !(rows.get(slot).flags & DISABLED) ? [slot] : [];
  }

  /** Lets the world see a body's columns. */
  see(slot) {
    const body = this.bodies.get(slot);
    this.seen.set(slot, body);
    if (body.flags & DISABLED) this.trails.delete(slot);
  }

  sync() {
    for (const slot of this.bodies.keys()) this.see(slot);
    if (!this.fault) return;
    const { slot, column } = this.fault;
    if (DETECTION.includes(column)) this.seen.delete(slot);
    else this.seen.set(slot, { ...this.bodies.get(slot), [column]: defaultBody(this.dim)[column] });
  }

  isLevel = (body) => LEVEL_TYPES.includes(this.shapes.get(body.shape).type);
  isConvex = (body) => !this.isLevel(body) && this.shapes.get(body.shape).type !== 'compound';

  hasOneWay = ({ shape }) => {
    const { oneWay, children = [] } = this.shapes.get(shape);
    return oneWay !== undefined || children.some(this.hasOneWay);
  };

  /** Every pair of slots that the flags, layers and shape types let touch. */
  allowedPairs(leftOut) {
    const slots = [...this.bodies.keys()].filter(
      (slot) => !(this.bodies.get(slot).flags & DISABLED || leftOut.includes(slot)),
    );
    slots.sort((a, b) => a - b);
    return slots
      .flatMap((a, i) => slots.slice(i + 1).map((b) => [a, b]))
      .filter((pair) => {
        const [a, b] = pair.map((slot) => this.bodies.get(slot));
        return (
          a.layer & b.mask && b.layer & a.mask && !(a.flags & b.flags & STATIC) && !(this.isLevel(a) && this.isLevel(b))
        );
      });
  }

  /** How far past the edge of being reported a pair is, with its sweepers at `time`. Negative if it is short of it. */
  excess(pair, time = 1) {
    const [a, b] = pair.map((slot) => {
      const body = this.bodies.get(slot);
      const from = time < 1 && this.sweepStart(slot);
      return from ? { ...body, position: addScaled(from, subtract(body.position, from), time) } : body;
    });
    if (norm(subtract(a.position, b.position)) > this.#reach(a) + this.#reach(b)) return -Infinity;
    const depth = this.judge.contact(a.shape, poseOf(a), b.shape, poseOf(b))?.depth ?? -Infinity;
    return depth + ((a.flags | b.flags) & SENSOR ? 0 : this.options.margin);
  }

  /** No point of a shape of the catalog, or of its margin, is farther from its origin. Ground goes far down. */
  #reach = (body) => (this.isLevel(body) ? Infinity : 2.3 * body.scale + 0.1);

  mustTouch = (pair) => this.excess(pair) > DOUBT;

  sweepStart(slot) {
    return this.bodies.get(slot).flags & FAST ? this.trails.get(slot) : undefined;
  }

  /** Checks a frame's manifolds against every pair, tested alone. `bodies` must be as the frame found them. */
  checkContacts(contacts, leftOut, isStep) {
    const reported = new Map();
    for (const manifold of readManifolds(contacts, this.dim).entries()) {
      reported.set(`${manifold[1].bodyA},${manifold[1].bodyB}`, { ...manifold[1], time: contacts.time[manifold[0]] });
    }
    for (const pair of this.allowedPairs(leftOut)) {
      this.#checkPair(pair, reported.get(`${pair}`), isStep);
      reported.delete(`${pair}`);
    }
    assert.deepEqual([...reported.keys()], [], 'pairs that may not touch were reported');
  }

  #checkPair(pair, manifold, isStep) {
    const [a, b] = pair.map((slot) => this.bodies.get(slot));
    const isSensor = (a.flags | b.flags) & SENSOR;
    const isSwept = !isStep && pair.some((slot) => this.sweepStart(slot));
    if (!manifold) {
      if (this.hasOneWay(a) || this.hasOneWay(b)) return; // It may be passing through; the twin must agree.
      assert.ok(!this.mustTouch(pair), `${pair} is missed`);
      if (!isSwept || this.excess(pair, 0) > -DOUBT) return;
      const deep = DOUBT + this.options.margin;
      for (const time of SWEEP_SAMPLES) assert.ok(this.excess(pair, time) < deep, `${pair} is missed at time ${time}`);
      return;
    }
    assert.equal(manifold.points.length === 0, Boolean(isSensor), `${pair} has ${manifold.points.length} points`);
    if ((a.flags | b.flags) & FAST && (isStep || manifold.time < 1)) {
      if (!isStep) assert.ok(isSwept, `${pair} was swept, though neither has a move to sweep`);
      return;
    }
    const hasObstacle = [a, b].some((body) => body.flags & STATIC || this.isLevel(body));
    if (isStep && hasObstacle && !isSensor && manifold.time < 1) return; // a step sweeps any quick body against those
    assert.equal(manifold.time, 1);
    if (isStep && manifold.depth < -this.options.margin) return;
    assert.ok(this.excess(pair) > -DOUBT, `${pair} is reported, and does not touch`);
    if (isSensor || isStep || !this.isConvex(a) || !this.isConvex(b)) return;
    const placed = (body) => ({ ...poseOf(body), shape: this.shapes.get(body.shape) });
    assertAccurate({ dim: this.dim, a: placed(a), b: placed(b), margin: this.options.margin }, manifold);
  }

  /** After a step under gravity: a body that touches nothing cannot have slept on in the air. */
  checkFalling(world, { bodyA, bodyB }, leftOut) {
    if (this.options.gravity[1] === 0) return;
    for (const [slot, { flags, inverseMass, velocity, gravityScale, linearDamping }] of this.bodies) {
      if (flags & (STATIC | DISABLED) || inverseMass === 0 || [...leftOut, ...bodyA, ...bodyB].includes(slot)) continue;
      const isBraked = linearDamping > 0 && gravityScale * velocity[1] < 0;
      if (gravityScale === 0 || isBraked) continue;
      assert.ok(gravityScale * (readBody(world, slot).velocity[1] - velocity[1]) < 0, `${slot} does not fall`);
    }
  }

  /** Plays a frame's events, ends first. They must lead from the last frame's pairs to this one's. */
  checkEvents(contacts) {
    const { touching, vacated } = this;
    for (const pair of endedOf(contacts)) assert.ok(touching.delete(`${pair}`), `${pair} ended with no begin`);
    const now = new Set();
    let last = -1;
    for (let i = 0; i < contacts.count; i++) {
      const [a, b] = [contacts.bodyA[i], contacts.bodyB[i]];
      const [key, rank] = [`${a},${b}`, a * this.capacity + b];
      assert.ok(a < b && rank >= last, `${key} is out of order`);
      assert.equal(contacts.began[i], Number(rank > last && !touching.has(key)), `began of ${key}`);
      const isRefilled = vacated.has(a) || vacated.has(b);
      if (rank > last)
        assert.equal(touching.has(key), this.lastPairs?.has(key) === true && !isRefilled, `${key} lasts`);
      now.add(key);
      last = rank;
    }
    for (const key of touching) assert.ok(now.has(key), `${key} never ended`);
    this.touching = now;
    this.lastPairs = new Set(now);
    vacated.clear();
  }

  /** After a frame, with the bodies as it left them. */
  endFrame(leftOut) {
    this.sync();
    this.trails.clear();
    for (const [slot, { position, flags }] of this.bodies) {
      if (!(flags & DISABLED || leftOut.includes(slot))) this.trails.set(slot, position);
    }
  }
}
