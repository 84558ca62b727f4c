// The world of the full entry points. A method, option or shape that is added here is listed in core-world.js too.

import { BASE_OPTIONS, BaseWorld, contextOf, partsOf } from './base-world.js';
import { setBroadPhase } from './broad-phase.js';
import { charactersOf } from './characters.js';
import { checkBoolean, checkKeys } from './check.js';
import { clusters } from './clusters.js';
import { badArgument } from './errors.js';
import { applyImpulse, massProperties, velocityAt } from './forces.js';
import { setHeight, setTile } from './grids.js';
import { debugLines, inspect } from './inspect.js';
import { LEVEL_SHAPES } from './level-shapes.js';
import { createSidedShape } from './one-way.js';
import {
  nearest,
  overlapBounds,
  overlapPoint,
  overlapShape,
  raycast,
  raycastAll,
  shapeCast,
  shapeCastAll,
} from './queries.js';
import { raycastMany } from './ray-batch.js';
import { snapshotsOf } from './snapshots.js';
import { setGravity, step } from './step.js';

/** @import { AnyDimension, Dimension, Vector, VectorLike } from './vectors.js' */

/**
 * @import { Inspection } from './inspect.js'
 * @import { Shape2D, Shape3D } from './level-shapes.js'
 * @import { MoveResult } from './characters.js'
 * @import { Pose } from './pairs.js'
 * @import { CastHit, Filter, NearestHit, RayAllOptions, RayHit, RayOptions } from './queries.js'
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} FullOptions
 * @property {import('./broad-phase.js').BroadPhase} [broadPhase] how to find the pairs that may touch; 'auto' by default
 * @property {VectorLike<D>} [gravity] for `step`; zero by default
 * @property {boolean} [sleep] whether `step` lets resting bodies sleep; true by default
 */

/**
 * @template [D=AnyDimension]
 * @typedef {import('./base-world.js').BaseOptions & FullOptions<D>} WorldOptions
 */

export const OPTIONS = [...BASE_OPTIONS, 'gravity', 'sleep'];

/**
 * A world with every feature. Each full entry point has its own `World`, which extends this.
 * @template {Dimension} D
 * @extends {BaseWorld<D>}
 */
export class FullWorld extends BaseWorld {
  /**
   * @param {import('./context.js').Entry} entry
   * @param {WorldOptions<D> | undefined} options
   */
  constructor(entry, options) {
    const given = checkKeys('options', options, OPTIONS);
    super(entry, given);
    const context = contextOf(this);
    if (given.broadPhase !== undefined) setBroadPhase(context, given.broadPhase);
    if (given.gravity !== undefined) setGravity(context, given.gravity);
    if (given.sleep !== undefined) context.api.set_sleep(context.world, Number(checkBoolean('sleep', given.sleep)));
  }

  /**
   * Switches the broad phase, which changes speed and no result.
   * @param {import('./broad-phase.js').BroadPhase} choice
   */
  setBroadPhase(choice) {
    setBroadPhase(contextOf(this), choice);
  }

  /**
   * Copies the description, and returns an id that any number of bodies can share.
   * @param {D extends 3 ? Shape3D<D> : Shape2D<D>} description
   */
  createShape(description) {
    const context = contextOf(this);
    return createSidedShape(context, description, LEVEL_SHAPES[context.dim]);
  }

  /**
   * Gives one tile of a 2D tilemap a value, for every body that uses the shape. Zero is empty.
   * @param {number} shape
   * @param {number} index row * columns + column
   * @param {number | boolean} value
   */
  setTile(shape, index, value) {
    setTile(contextOf(this), shape, index, value);
  }

  /**
   * Changes one sample of a 3D heightfield, for every body that uses the shape.
   * @param {number} shape
   * @param {number} index row * columns + column
   * @param {number} value
   */
  setHeight(shape, index, value) {
    setHeight(contextOf(this), shape, index, value);
  }

  /**
   * Collides, solves and moves the bodies, and returns the contacts at the poses before the move.
   * @param {number} dt in seconds; a step longer than 0.1 is cut to that
   */
  step(dt) {
    return step(partsOf(this), dt);
  }

  /** A change wakes every body. @param {VectorLike<D>} gravity */
  setGravity(gravity) {
    setGravity(contextOf(this), gravity);
  }

  /**
   * Changes a dynamic body's `velocity` and `angularVelocity` at once. Any other body is left alone.
   * @param {number} body
   * @param {VectorLike<D>} impulse
   * @param {VectorLike<D>} [point] in the world; by default the centre of mass
   */
  applyImpulse(body, impulse, point) {
    applyImpulse(contextOf(this), body, impulse, point);
  }

  /**
   * The velocity of a point in the world that moves with a body.
   * @param {number} body @param {VectorLike<D>} point
   * @returns {Vector<D>}
   */
  velocityAt(body, point) {
    return /** @type {Vector<D>} */ (velocityAt(contextOf(this), body, point));
  }

  /** How `step` takes a shape's mass to be spread, at a scale of 1. @param {number} shape */
  massProperties(shape) {
    return /** @type {import('./forces.js').MassProperties<D>} */ (massProperties(contextOf(this), shape));
  }

  /**
   * Groups the bodies by position, as the columns have them now. It changes no later result.
   * @template {import('./clusters.js').DbscanOptions | import('./clusters.js').KmeansOptions} Options
   * @param {Options} options
   */
  clusters(options) {
    return /** @type {import('./clusters.js').ClustersFor<Options>} */ (clusters(contextOf(this), options));
  }

  /**
   * All that later results depend on, but for the shapes' geometry. It changes nothing.
   * @param {Uint8Array} [into] if it is large enough, the result is a view of it
   * @returns {Uint8Array}
   */
  save(into) {
    return snapshotsOf(partsOf(this)).save(into);
  }

  /**
   * Puts a saved state back, here or in any world that made the same shapes in the same order. Returns the contacts as
   * they were at the save.
   * @param {Uint8Array | ArrayBufferLike} bytes
   */
  restore(bytes) {
    return snapshotsOf(partsOf(this)).restore(bytes);
  }

  /** A 32-bit number that is equal for worlds in the same state. */
  hash() {
    return snapshotsOf(partsOf(this)).hash();
  }

  /**
   * Lets queries see the columns as they are now, with no contacts found and no events. A body that is written back
   * before the next frame counts as never changed.
   */
  sync() {
    const context = contextOf(this);
    context.transfer.upload(context.api.sync_bodies);
    if (context.onInvalid) context.reportInvalid();
    else context.check(context.api.check_bodies(context.world, 0, 0));
  }

  /** Cancels a `FAST` body's next sweep and a character's next ride, so that it can be put somewhere else. @param {number} id */
  teleport(id) {
    const context = contextOf(this);
    context.check(context.api.teleport(context.world, context.checkBody('id', id)));
  }

  /**
   * Turns the pair of two bodies off or on, wherever layers and masks count. Removing either body forgets it.
   * @param {number} a @param {number} b @param {boolean} enabled
   */
  setPairEnabled(a, b, enabled) {
    const context = contextOf(this);
    if (context.checkBody('a', a) === context.checkBody('b', b)) throw badArgument('b', b, 'another body than a');
    context.check(context.api.set_pair_enabled(context.world, a, b, Number(checkBoolean('enabled', enabled))));
  }

  /**
   * The nearest hit of a ray, or null. The direction may have any length.
   * @param {VectorLike<D>} origin @param {VectorLike<D>} direction @param {RayOptions} [options]
   * @returns {RayHit<D> | null}
   */
  raycast(origin, direction, options) {
    return raycast(contextOf(this), origin, direction, options);
  }

  /**
   * Each body's nearest hit, or with `everyPart` each part's, nearest first.
   * @param {VectorLike<D>} origin @param {VectorLike<D>} direction @param {RayAllOptions} [options]
   * @returns {RayHit<D>[]}
   */
  raycastAll(origin, direction, options) {
    return raycastAll(contextOf(this), origin, direction, options);
  }

  /**
   * The nearest hits of many rays, from flat arrays to flat arrays. Pass an earlier result as `out` to reuse it.
   * @param {ArrayLike<number>} origins @param {ArrayLike<number>} directions
   * @param {import('./ray-batch.js').RayBatchOptions} [options]
   */
  raycastMany(origins, directions, options) {
    return raycastMany(contextOf(this), origins, directions, options);
  }

  /**
   * The first body that a shape runs into on its way, or null.
   * @param {number} shape @param {Pose<D> | undefined} pose @param {VectorLike<D>} translation @param {Filter} [options]
   * @returns {CastHit<D> | null}
   */
  shapeCast(shape, pose, translation, options) {
    return shapeCast(contextOf(this), shape, pose, translation, options);
  }

  /**
   * Each body's first hit, nearest first.
   * @param {number} shape @param {Pose<D> | undefined} pose @param {VectorLike<D>} translation @param {Filter} [options]
   * @returns {CastHit<D>[]}
   */
  shapeCastAll(shape, pose, translation, options) {
    return shapeCastAll(contextOf(this), shape, pose, translation, options);
  }

  /**
   * The body whose surface is nearest to a point, or null.
   * @param {VectorLike<D>} point @param {RayOptions} [options]
   * @returns {NearestHit<D> | null}
   */
  nearest(point, options) {
    return nearest(contextOf(this), point, options);
  }

  /** The slots of the bodies that hold a point, sorted. @param {VectorLike<D>} point @param {Filter} [options] */
  overlapPoint(point, options) {
    return overlapPoint(contextOf(this), point, options);
  }

  /**
   * The slots of the bodies whose bounding boxes meet a box, sorted.
   * @param {VectorLike<D>} min @param {VectorLike<D>} max @param {Filter} [options]
   */
  overlapBounds(min, max, options) {
    return overlapBounds(contextOf(this), min, max, options);
  }

  /**
   * The slots of the bodies that touch a placed shape, sorted.
   * @param {number} shape @param {Pose<D>} [pose] @param {Filter} [options]
   */
  overlapShape(shape, pose, options) {
    return overlapShape(contextOf(this), shape, pose, options);
  }

  /**
   * Moves a character as far as it can go, sliding along what it meets, and writes its position.
   * @param {number} body @param {VectorLike<D>} translation @param {import('./characters.js').MoveOptions<D>} [options]
   * @returns {MoveResult<D>}
   */
  moveAndSlide(body, translation, options) {
    return charactersOf(partsOf(this)).moveAndSlide(body, translation, options);
  }

  /**
   * Does what `moveAndSlide` on each body in turn would. Pass its last result as `out`, and it makes no garbage.
   * @param {ArrayLike<number>} bodies
   * @param {ArrayLike<number>} translations 3 numbers a body (2D: 2)
   * @param {import('./characters.js').MoveManyOptions<D>} [options]
   */
  moveMany(bodies, translations, options) {
    return charactersOf(partsOf(this)).moveMany(bodies, translations, options);
  }

  /**
   * Line segments of the live columns, two vectors each. For looking inside: free to change between releases.
   * @param {import('./inspect.js').DebugLayers} [layers]
   */
  debugLines(layers) {
    return debugLines(contextOf(this), layers);
  }

  /**
   * What GJK, EPA and clipping each find for two convex shapes. For looking inside: free to change between releases.
   * @param {number} shapeA @param {Pose<D> | undefined} poseA @param {number} shapeB @param {Pose<D>} [poseB]
   * @returns {Inspection<D>}
   */
  inspect(shapeA, poseA, shapeB, poseB) {
    return inspect(contextOf(this), [shapeA, poseA, shapeB, poseB]);
  }
}
