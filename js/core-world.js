// The world of the core entry points: detection alone. What it lacks, it refuses by naming the entry that has it.
// tests/package/core.test.mjs holds the lists below against the full world.

import { BASE_OPTIONS, BaseWorld, contextOf } from './base-world.js';
import { broadPhaseTypes, setBroadPhase } from './broad-phase.js';
import { checkKeys } from './check.js';
import { FlatcollideError, fullEntry } from './errors.js';
import { createShape } from './shapes.js';

/**
 * @import { Convex2D, Convex3D } from './shapes.js'
 * @import { Dimension } from './vectors.js'
 */

const FULL_OPTIONS = ['gravity', 'sleep'];

const FULL_SHAPES = {
  2: ['compound', 'scaled', 'polygon', 'chain', 'tilemap'],
  3: ['compound', 'scaled', 'mesh', 'heightfield'],
};

const FULL_METHODS = [
  'applyImpulse',
  'clusters',
  'debugLines',
  'hash',
  'inspect',
  'massProperties',
  'moveAndSlide',
  'moveMany',
  'nearest',
  'overlapBounds',
  'overlapPoint',
  'overlapShape',
  'raycast',
  'raycastAll',
  'raycastMany',
  'restore',
  'save',
  'setGravity',
  'setHeight',
  'setPairEnabled',
  'setTile',
  'shapeCast',
  'shapeCastAll',
  'step',
  'sync',
  'teleport',
  'velocityAt',
];

/**
 * @typedef {'auto' | { type: 'auto' }} CoreBroadPhase
 * @typedef {import('./base-world.js').BaseOptions & { broadPhase?: CoreBroadPhase }} CoreOptions
 */

/** @param {string} feature @param {number} dim */
const notInCore = (feature, dim) =>
  new FlatcollideError('UNSUPPORTED', `${feature} is not in the core entry: import World from ${fullEntry(dim)}.`);

/**
 * @template {Dimension} D
 * @extends {BaseWorld<D>}
 */
export class CoreWorld extends BaseWorld {
  /**
   * @param {import('./context.js').Entry} entry
   * @param {CoreOptions | undefined} options
   */
  constructor(entry, options) {
    const lacking = FULL_OPTIONS.find((key) => key in Object(options));
    if (lacking) throw notInCore(`The option ${lacking}`, entry.dim);
    const given = checkKeys('options', options, BASE_OPTIONS);
    super({ ...entry, isCore: true }, given);
    if (given.broadPhase !== undefined) this.setBroadPhase(given.broadPhase);
  }

  /** This entry has only 'auto'. @param {CoreBroadPhase} choice */
  setBroadPhase(choice) {
    const context = contextOf(this);
    const type = typeof choice === 'object' ? choice?.type : choice;
    if (type !== 'auto' && broadPhaseTypes(context.dim).includes(type)) {
      throw notInCore(`The broad phase '${type}'`, context.dim);
    }
    setBroadPhase(context, choice);
  }

  /**
   * Copies the description, and returns an id that any number of bodies can share.
   * @param {D extends 3 ? Convex3D<D> : Convex2D<D>} description
   */
  createShape(description) {
    const context = contextOf(this);
    if (FULL_SHAPES[context.dim].includes(description?.type)) {
      throw notInCore(`The shape '${description.type}'`, context.dim);
    }
    if (Object(description).oneWay !== undefined) throw notInCore('oneWay', context.dim);
    return createShape(context, description, {});
  }
}

// Added here, so that the types do not have them.
for (const name of FULL_METHODS) {
  /** @this {BaseWorld} */
  function refuse() {
    throw notInCore(name, contextOf(this).dim);
  }
  Object.defineProperty(CoreWorld.prototype, name, { value: refuse, writable: true, configurable: true });
}
