// The part of a world that every entry point has: bodies, convex shapes and detection.

import { Adder, clear, remove, reserve } from './bodies.js';
import { checkChoice, checkNumber, NOT_NEGATIVE, whole } from './check.js';
import { candidates } from './contacts.js';
import { Context } from './context.js';
import { badArgument, FlatcollideError } from './errors.js';
import { Frame } from './frame.js';
import { FC_MAX_CAPACITY, FC_MAX_PAIRS } from './layout.js';
import { contact, distance } from './pairs.js';
import { Response } from './response.js';
import { destroyShape } from './shapes.js';

/** @import { AnyDimension } from './vectors.js' */

/**
 * @import { Bodies } from './columns.js'
 * @import { Pose } from './pairs.js'
 */

/**
 * @typedef {object} BaseOptions
 * @property {number} [capacity] body slots, 4096 by default; `reserve` raises it
 * @property {number} [maxPairs] pairs and contacts grow by themselves up to this, 4,000,000 by default
 * @property {Partial<Bodies>} [bodies] the caller's own arrays to use as columns
 * @property {'auto' | 'general'} [narrowPhase] 'general' uses no kernel and no reuse
 * @property {number} [margin] also report pairs apart by at most this, with negative depth
 * @property {(body: number, message: string) => void} [onInvalid] leave invalid bodies out and call this, not throw
 * @property {WebAssembly.Module} [wasm] for hosts that cannot compile bytes
 */

/** The keys that every entry point takes. */
export const BASE_OPTIONS = [
  'capacity',
  'maxPairs',
  'bodies',
  'broadPhase',
  'narrowPhase',
  'margin',
  'onInvalid',
  'wasm',
];

/** Where the engine lacks the symbol, this is the one that TypeScript and Babel look for. */
const DISPOSE = /** @type {{ dispose?: symbol }} */ (Symbol).dispose ?? Symbol.for('Symbol.dispose');

/**
 * @typedef {object} Parts
 * @property {Context} context
 * @property {Adder} adder
 * @property {Frame} frame
 * @property {Response} response
 * @property {import('./characters.js').Characters} [characters] made on first use
 * @property {import('./snapshots.js').Snapshots} [snapshots] likewise
 */

const PARTS = Symbol('parts');

/** What a world is made of, for the classes that extend BaseWorld. @param {BaseWorld} world @returns {Parts} */
export const partsOf = (world) => BaseWorld[PARTS](world);

/** @param {BaseWorld} world */
export const contextOf = (world) => partsOf(world).context;

/** @template [D=AnyDimension] */
export class BaseWorld {
  /** @type {Parts | undefined} */
  #parts;
  #bodies = /** @type {Readonly<Bodies>} */ ({});

  /** @param {BaseWorld} world */
  static [PARTS](world) {
    const parts = BaseWorld.#self(world).#parts;
    if (!parts) throw new FlatcollideError('DISPOSED', 'This world is disposed: make a new one.');
    return parts;
  }

  /** A method's `this`, which must be the world itself: a Proxy has no private fields. @param {BaseWorld} world */
  static #self(world) {
    if (typeof world === 'object' && world !== null && #parts in world) return world;
    const message =
      /** @type {unknown} */ (world) instanceof BaseWorld
        ? 'This world is behind a Proxy. Keep it out of reactive state: in Vue, use markRaw(world) or shallowRef, or call toRaw(world).'
        : 'A method was called without its world: call it as world.method(), or bind it.';
    throw new FlatcollideError('INVALID_ARGUMENT', message);
  }

  /**
   * @param {import('./context.js').Entry} entry
   * @param {BaseOptions} options with no unknown key
   */
  constructor(entry, options) {
    const {
      capacity = 4096,
      maxPairs = 4_000_000,
      narrowPhase = 'auto',
      margin = 0,
      bodies,
      onInvalid,
      wasm,
    } = options;
    if (onInvalid !== undefined && typeof onInvalid !== 'function')
      throw badArgument('onInvalid', onInvalid, 'a function');
    const context = new Context({
      entry,
      capacity: checkNumber('capacity', capacity, whole(1, FC_MAX_CAPACITY)),
      maxPairs: checkNumber('maxPairs', maxPairs, whole(1, FC_MAX_PAIRS)),
      margin: checkNumber('margin', margin, NOT_NEGATIVE),
      narrowPhase: checkChoice('narrowPhase', narrowPhase, ['auto', 'general']),
      bodies,
      onInvalid,
      module: wasm === undefined ? entry.builtIn() : wasm,
    });
    const frame = new Frame(context);
    this.#parts = { context, adder: new Adder(context), frame, response: new Response(context, frame) };
    context.store.publish(this.#bodies);
    /** 3 or 2. @readonly */
    this.dimension = /** @type {D} */ (entry.dim);
  }

  /** The columns, by slot. They are the state: just write them. The arrays stay the same until `reserve`. */
  get bodies() {
    return BaseWorld.#self(this).#bodies;
  }

  /** How many slots there are. */
  get capacity() {
    return contextOf(this).slots.capacity;
  }

  /** How many of them hold a body. */
  get bodyCount() {
    return contextOf(this).slots.count;
  }

  /** The last frame's counts and times. For looking inside: free to change between releases. */
  get stats() {
    return partsOf(this).frame.stats();
  }

  /**
   * Raises the capacity. The columns are replaced, and their values copied.
   * @param {number} capacity
   * @param {{ bodies?: Partial<Bodies> }} [options] replacements for the caller's own columns that are too short
   */
  reserve(capacity, options) {
    const context = contextOf(this);
    reserve(context, capacity, options);
    context.store.publish(this.#bodies);
  }

  /** Lets go of the wasm instance at once. The arrays that were handed out stay readable. */
  dispose() {
    BaseWorld.#self(this).#parts = undefined;
  }

  /** Refuses a shape that is in use. @param {number} id */
  destroyShape(id) {
    destroyShape(contextOf(this), id);
  }

  /**
   * Adds a body, and returns its slot.
   * @param {number} shape
   * @param {import('./bodies.js').BodyInit<D>} [init]
   */
  add(shape, init) {
    return partsOf(this).adder.add(shape, init);
  }

  /**
   * Adds all of the bodies or none, and returns their slots.
   * @param {ArrayLike<number>} shapes
   * @param {import('./bodies.js').BodyColumns} [columns]
   */
  addMany(shapes, columns) {
    return partsOf(this).adder.addMany(shapes, columns);
  }

  /** Whether a slot holds a body. @param {number} id */
  has(id) {
    return contextOf(this).slots.has(id);
  }

  /** Empties a slot. Its pairs end at the next `collide` or `step`. @param {number} id */
  remove(id) {
    remove(contextOf(this), id);
  }

  /** Removes all bodies, and keeps the shapes. */
  clear() {
    clear(contextOf(this));
  }

  /** Finds the contacts of the bodies as the columns have them now. */
  collide() {
    return partsOf(this).frame.collide();
  }

  /** Gives each manifold of the last `collide` one impulse along its normal. Only `velocity` changes. */
  resolve() {
    return partsOf(this).response.resolve();
  }

  /** The filtered pairs whose bounding boxes overlap, sorted. It changes no later result. */
  candidates() {
    return candidates(contextOf(this));
  }

  /** Forgets kept manifolds, contact forces, sleep and where sweeps start. Which pairs touch is not forgotten. */
  resetCaches() {
    const context = contextOf(this);
    context.check(context.api.reset_caches(context.world));
  }

  /**
   * The manifold of two placed shapes, or null if they are apart by more than the world's margin.
   * @param {number} shapeA @param {Pose<D> | undefined} poseA @param {number} shapeB @param {Pose<D>} [poseB]
   * @returns {import('./pairs.js').PairContact<D> | null}
   */
  contact(shapeA, poseA, shapeB, poseB) {
    return contact(contextOf(this), [shapeA, poseA, shapeB, poseB]);
  }

  /**
   * The gap between two placed shapes, and the closest point of each.
   * @param {number} shapeA @param {Pose<D> | undefined} poseA @param {number} shapeB @param {Pose<D>} [poseB]
   * @returns {import('./pairs.js').PairDistance<D>}
   */
  distance(shapeA, poseA, shapeB, poseB) {
    return distance(contextOf(this), [shapeA, poseA, shapeB, poseB]);
  }

  [/** @type {typeof Symbol.dispose} */ (DISPOSE)]() {
    this.dispose();
  }
}
