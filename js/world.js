import { Adder, clear, MAX_CAPACITY, remove, reserve } from './bodies.js';
import { setBroadPhase } from './broad-phase.js';
import { checkBoolean, checkChoice, checkKeys, checkNumber, NOT_NEGATIVE, whole } from './check.js';
import { clusters } from './clusters.js';
import { candidates } from './contacts.js';
import { Core } from './core.js';
import { badArgument, FlatcollideError } from './errors.js';
import { Frame } from './frame.js';
import { debugLines, inspect } from './inspect.js';
import { setTile } from './level-shapes.js';
import { moveAndSlide } from './mover.js';
import { contact, distance } from './pairs.js';
import { overlapBounds, overlapPoint, overlapShape, raycast, raycastAll, shapeCast } from './queries.js';
import { raycastMany } from './ray-batch.js';
import { Response, setGravity } from './response.js';
import { createShape, destroyShape } from './shapes.js';

/**
 * @typedef {import('./columns.js').Bodies} Bodies
 * @typedef {import('./pairs.js').Pose} Pose
 * @typedef {import('./queries.js').Filter} Filter
 * @typedef {import('./queries.js').RayOptions} RayOptions
 * @typedef {ArrayLike<number>} Vector
 */

/**
 * @typedef {object} WorldOptions
 * @property {number} [capacity] body slots, 4096 by default; `reserve` raises it
 * @property {number} [maxPairs] pairs and contacts grow by themselves up to this, 4,000,000 by default
 * @property {Partial<Bodies>} [bodies] the caller's own arrays to use as columns
 * @property {import('./broad-phase.js').BroadPhase} [broadPhase] how to find the pairs that may touch; 'auto' by default
 * @property {'auto' | 'general'} [narrowPhase] 'general' uses no fast path and no reuse
 * @property {number} [margin] also report pairs apart by at most this, with negative depth
 * @property {ArrayLike<number>} [gravity] for `step`; zero by default
 * @property {boolean} [sleep] whether `step` lets resting bodies sleep; true by default
 * @property {(body: number, message: string) => void} [onInvalid] leave invalid bodies out and call this, not throw
 * @property {WebAssembly.Module} [wasm] for hosts that cannot compile bytes
 */

const OPTIONS = [
  'capacity',
  'maxPairs',
  'bodies',
  'broadPhase',
  'narrowPhase',
  'margin',
  'gravity',
  'sleep',
  'onInvalid',
  'wasm',
];
const MAX_PAIRS = 2 ** 28;

/** Where the engine lacks the symbol, this is the one that TypeScript and Babel look for. */
const DISPOSE = /** @type {{ dispose?: symbol }} */ (Symbol).dispose ?? Symbol.for('Symbol.dispose');

/**
 * A world of either dimension. Each entry point has its own `World`, which extends this.
 * @template {import('./shapes.js').Shape2D | import('./shapes.js').Shape3D} Shape
 */
export class BaseWorld {
  /** @type {{ core: Core, adder: Adder, frame: Frame, response: Response } | undefined} */
  #parts;
  #bodies = /** @type {Readonly<Bodies>} */ ({});

  /**
   * @param {2 | 3} dim
   * @param {() => WebAssembly.Module} builtIn
   * @param {WorldOptions | undefined} options
   */
  constructor(dim, builtIn, options) {
    const given = checkKeys('options', options, OPTIONS);
    const { capacity = 4096, maxPairs = 4_000_000, narrowPhase = 'auto', margin = 0, bodies, onInvalid, wasm } = given;
    if (onInvalid !== undefined && typeof onInvalid !== 'function')
      throw badArgument('onInvalid', onInvalid, 'a function');
    const core = new Core({
      dim,
      capacity: checkNumber('capacity', capacity, whole(1, MAX_CAPACITY)),
      maxPairs: checkNumber('maxPairs', maxPairs, whole(1, MAX_PAIRS)),
      margin: checkNumber('margin', margin, NOT_NEGATIVE),
      narrowPhase: checkChoice('narrowPhase', narrowPhase, ['auto', 'general']),
      bodies,
      onInvalid,
      module: wasm === undefined ? builtIn() : wasm,
    });
    if (given.broadPhase !== undefined) setBroadPhase(core, given.broadPhase);
    if (given.gravity !== undefined) setGravity(core, given.gravity);
    if (given.sleep !== undefined) core.api.set_sleep(core.world, Number(checkBoolean('sleep', given.sleep)));
    const frame = new Frame(core);
    this.#parts = { core, adder: new Adder(core), frame, response: new Response(core, frame) };
    this.#publishColumns();
  }

  get #live() {
    if (!this.#parts) throw new FlatcollideError('DISPOSED', 'This world is disposed: make a new one.');
    return this.#parts;
  }

  get #core() {
    return this.#live.core;
  }

  /** Read-only, since an array put in a column's place would never be looked at. */
  #publishColumns() {
    const { columns, store } = this.#core;
    columns.forEach(({ name }, c) => {
      Object.defineProperty(this.#bodies, name, { value: store.arrays[c], enumerable: true, configurable: true });
    });
  }

  /** The columns, by slot. They are the state: just write them. The arrays stay the same until `reserve`. */
  get bodies() {
    return this.#bodies;
  }

  /** How many slots there are. */
  get capacity() {
    return this.#core.slots.capacity;
  }

  /** How many of them hold a body. */
  get bodyCount() {
    return this.#core.slots.count;
  }

  /** The last frame's counts and times. For looking inside: free to change between releases. */
  get stats() {
    return this.#live.frame.stats();
  }

  /**
   * Raises the capacity. The columns are replaced, and their values copied.
   * @param {number} capacity
   * @param {{ bodies?: Partial<Bodies> }} [options] replacements for the caller's own columns that are too short
   */
  reserve(capacity, options) {
    reserve(this.#core, capacity, options);
    this.#publishColumns();
  }

  /**
   * Switches the broad phase, which changes speed and no result.
   * @param {import('./broad-phase.js').BroadPhase} choice
   */
  setBroadPhase(choice) {
    setBroadPhase(this.#core, choice);
  }

  /** Lets go of the wasm instance at once. The arrays that were handed out stay readable. */
  dispose() {
    this.#parts = undefined;
  }

  /**
   * Copies the description, and returns an id that any number of bodies can share.
   * @param {Shape} description
   */
  createShape(description) {
    return createShape(this.#core, description);
  }

  /** Refuses a shape that is in use. @param {number} id */
  destroyShape(id) {
    destroyShape(this.#core, id);
  }

  /**
   * Makes one tile of a 2D tilemap solid (non-zero) or empty, for every body that uses the shape.
   * @param {number} shape
   * @param {number} index row * columns + column
   * @param {number | boolean} value
   */
  setTile(shape, index, value) {
    setTile(this.#core, shape, index, value);
  }

  /**
   * Adds a body, and returns its slot.
   * @param {number} shape
   * @param {import('./bodies.js').BodyInit} [init]
   */
  add(shape, init) {
    return this.#live.adder.add(shape, init);
  }

  /**
   * Adds all of the bodies or none, and returns their slots.
   * @param {ArrayLike<number>} shapes
   * @param {import('./bodies.js').BodyColumns} [columns]
   */
  addMany(shapes, columns) {
    return this.#live.adder.addMany(shapes, columns);
  }

  /** Whether a slot holds a body. @param {number} id */
  has(id) {
    return this.#core.slots.has(id);
  }

  /** Empties a slot. Its pairs end at the next `collide` or `step`. @param {number} id */
  remove(id) {
    remove(this.#core, id);
  }

  /** Removes all bodies, and keeps the shapes. */
  clear() {
    clear(this.#core);
  }

  /** Finds the contacts of the bodies as the columns have them now. */
  collide() {
    return this.#live.frame.collide();
  }

  /** Gives each manifold of the last `collide` one impulse along its normal. Only `velocity` changes. */
  resolve() {
    return this.#live.response.resolve();
  }

  /**
   * Collides, solves and moves the bodies, and returns the contacts at the poses before the move.
   * @param {number} dt in seconds; a step longer than 0.1 is cut to that
   */
  step(dt) {
    return this.#live.response.step(dt);
  }

  /** A change wakes every body. @param {ArrayLike<number>} gravity */
  setGravity(gravity) {
    setGravity(this.#core, gravity);
  }

  /** The filtered pairs whose bounding boxes overlap, sorted. It changes no later result. */
  candidates() {
    return candidates(this.#core);
  }

  /**
   * Groups the bodies by position, as the columns have them now. It changes no later result.
   * @template {import('./clusters.js').DbscanOptions | import('./clusters.js').KmeansOptions} Options
   * @param {Options} options
   */
  clusters(options) {
    return /** @type {import('./clusters.js').ClustersFor<Options>} */ (clusters(this.#core, options));
  }

  /** Forgets what earlier frames taught, so that geometry and motion depend on the columns alone. */
  resetCaches() {
    const core = this.#core;
    core.check(core.api.reset_caches(core.world));
  }

  /**
   * The manifold of two placed shapes, or null if they are apart by more than the world's margin.
   * @param {number} shapeA @param {Pose | undefined} poseA @param {number} shapeB @param {Pose} [poseB]
   */
  contact(shapeA, poseA, shapeB, poseB) {
    return contact(this.#core, [shapeA, poseA, shapeB, poseB]);
  }

  /**
   * The gap between two placed shapes, and the closest point of each.
   * @param {number} shapeA @param {Pose | undefined} poseA @param {number} shapeB @param {Pose} [poseB]
   */
  distance(shapeA, poseA, shapeB, poseB) {
    return distance(this.#core, [shapeA, poseA, shapeB, poseB]);
  }

  /** Lets queries see the columns as they are now, with no contacts found and no events. */
  sync() {
    const core = this.#core;
    core.load();
    if (core.onInvalid) core.reportInvalid();
    else core.check(core.api.check_bodies(core.world, 0, 0));
  }

  /** Cancels a `FAST` body's next sweep, so that it can be put somewhere else. @param {number} id */
  teleport(id) {
    const core = this.#core;
    core.check(core.api.teleport(core.world, core.checkBody('id', id)));
  }

  /**
   * The nearest hit of a ray, or null. The direction may have any length.
   * @param {Vector} origin @param {Vector} direction @param {RayOptions} [options]
   */
  raycast(origin, direction, options) {
    return raycast(this.#core, origin, direction, options);
  }

  /**
   * Each body's nearest hit, nearest first.
   * @param {Vector} origin @param {Vector} direction @param {RayOptions} [options]
   */
  raycastAll(origin, direction, options) {
    return raycastAll(this.#core, origin, direction, options);
  }

  /**
   * The nearest hits of many rays, from flat arrays to flat arrays. Pass an earlier result as `out` to reuse it.
   * @param {ArrayLike<number>} origins @param {ArrayLike<number>} directions
   * @param {import('./ray-batch.js').RayBatchOptions} [options]
   */
  raycastMany(origins, directions, options) {
    return raycastMany(this.#core, origins, directions, options);
  }

  /**
   * The first body that a shape runs into on its way, or null.
   * @param {number} shape @param {Pose | undefined} pose @param {Vector} translation @param {Filter} [options]
   */
  shapeCast(shape, pose, translation, options) {
    return shapeCast(this.#core, shape, pose, translation, options);
  }

  /** The slots of the bodies that hold a point, sorted. @param {Vector} point @param {Filter} [options] */
  overlapPoint(point, options) {
    return overlapPoint(this.#core, point, options);
  }

  /**
   * The slots of the bodies whose bounding boxes meet a box, sorted.
   * @param {Vector} min @param {Vector} max @param {Filter} [options]
   */
  overlapBounds(min, max, options) {
    return overlapBounds(this.#core, min, max, options);
  }

  /**
   * The slots of the bodies that touch a placed shape, sorted.
   * @param {number} shape @param {Pose} [pose] @param {Filter} [options]
   */
  overlapShape(shape, pose, options) {
    return overlapShape(this.#core, shape, pose, options);
  }

  /**
   * Moves a character as far as it can go, sliding along what it meets, and writes its position.
   * @param {number} body @param {Vector} translation @param {import('./mover.js').MoveOptions} [options]
   */
  moveAndSlide(body, translation, options) {
    return moveAndSlide(this.#core, body, translation, options);
  }

  /**
   * Line segments of the live columns, two vectors each. For looking inside: free to change between releases.
   * @param {import('./inspect.js').DebugLayers} [layers]
   */
  debugLines(layers) {
    return debugLines(this.#core, layers);
  }

  /**
   * What GJK, EPA and clipping each find for two convex shapes. For looking inside: free to change between releases.
   * @param {number} shapeA @param {Pose | undefined} poseA @param {number} shapeB @param {Pose} [poseB]
   */
  inspect(shapeA, poseA, shapeB, poseB) {
    return inspect(this.#core, [shapeA, poseA, shapeB, poseB]);
  }

  [/** @type {typeof Symbol.dispose} */ (DISPOSE)]() {
    this.dispose();
  }
}
