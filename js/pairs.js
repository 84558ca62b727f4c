// Tests between two placed shapes, which need no bodies.

import { COORDINATE, checkKeys, checkNumber, checkRotation, checkShapeId, checkVector, POSITIVE } from './check.js';
import { badArgument, unknownShape } from './errors.js';
import {
  FC_INVALID_ARGUMENT,
  FC_NONE,
  FC_UNKNOWN_SHAPE,
  fc_pair_contact,
  fc_pair_distance,
  fc_placement,
} from './layout.js';

/** @import { AnyDimension, RotationLike, Vector, VectorLike } from './vectors.js' */

/**
 * @template [D=AnyDimension]
 * @typedef {object} Pose
 * @property {VectorLike<D>} [position]
 * @property {RotationLike<D>} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 * @property {number} [scale]
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} PairContact
 * @property {Vector<D>} normal unit, from A to B
 * @property {number} depth
 * @property {{ point: Vector<D>, depth: number }[]} points
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} PairDistance
 * @property {number} distance 0 for an overlap; the two points are then one that lies in both shapes
 * @property {Vector<D>} pointA
 * @property {Vector<D>} pointB
 */

/** @typedef {import('./context.js').Context} Context */

const POSE_KEYS = ['position', 'rotation', 'scale'];

const IDENTITY = [0, 0, 0, 1];
const ORIGIN = [0, 0, 0];

/**
 * Checks the position and rotation of a pose or a compound's child, and gives them as the C structs hold them.
 * @param {string} name @param {{ position?: unknown, rotation?: unknown }} pose @param {number} dim
 */
export function checkPose(name, { position, rotation }, dim) {
  return {
    position: position === undefined ? ORIGIN : checkVector(`${name}.position`, position, dim, COORDINATE),
    rotation: rotation === undefined ? IDENTITY : checkRotation(`${name}.rotation`, rotation, dim),
  };
}

/**
 * Writes an fc_placement.
 * @param {Context} context
 * @param {number} address
 * @param {number} shape
 * @param {Pose | undefined} pose
 * @param {string} [suffix] of the two arguments' names
 */
export function writePlacement(context, address, shape, pose, suffix = '') {
  const { u32, f32 } = context.heap.refresh();
  const at = address >> 2;
  const name = `pose${suffix}`;
  u32[at + fc_placement.shape] = checkShapeId(`shape${suffix}`, shape);
  const given = checkKeys(name, pose, POSE_KEYS);
  const { scale = 1 } = given;
  f32[at + fc_placement.scale] = checkNumber(`${name}.scale`, scale, POSITIVE);
  const { position, rotation } = checkPose(name, given, context.dim);
  for (let k = 0; k < 3; k++) f32[at + fc_placement.position + k] = position[k] ?? 0;
  for (let k = 0; k < 4; k++) f32[at + fc_placement.rotation + k] = rotation[k] ?? 0;
}

/**
 * As `context.check`, for a call that was given placements. All else about them was checked as they were written.
 * @param {Context} context
 * @param {number} status
 * @param {number} address of the first
 * @param {string[]} [suffixes]
 */
export function checkPlaced(context, status, address, suffixes = ['']) {
  if (status !== FC_UNKNOWN_SHAPE && status !== FC_INVALID_ARGUMENT) return context.check(status);
  const { column, element } = context.lastError();
  const which = element === 1 ? 1 : 0;
  const at = (address + fc_placement.BYTES * which) >> 2;
  const shape = context.heap.u32[at + fc_placement.shape];
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape(`shape${suffixes[which]}`, shape);
  if (column === FC_NONE && suffixes === BOTH) {
    throw badArgument(
      'shapeB',
      context.heap.u32[at + fc_placement.WORDS + fc_placement.shape],
      'convex or a compound, as shapeA is level geometry',
    );
  }
  if (context.columns[column]?.name === 'shape') throw badArgument(`shape${suffixes[which]}`, shape, 'a convex shape');
  if (context.columns[column]?.name !== 'scale') return context.check(status);
  throw badArgument(
    `pose${suffixes[which]}.scale`,
    context.heap.f32[at + fc_placement.scale],
    'small enough to keep the shape within 1e15',
  );
}

const BOTH = ['A', 'B'];

/**
 * Calls a C function of two placements, and returns the index of its result's first word.
 * @param {Context} context
 * @param {(world: number, a: number, b: number, result: number) => number} call
 * @param {[number, Pose | undefined, number, Pose | undefined]} pair
 */
export function callWithPair(context, call, [shapeA, poseA, shapeB, poseB]) {
  const a = context.scratch;
  const b = a + fc_placement.BYTES;
  writePlacement(context, a, shapeA, poseA, 'A');
  writePlacement(context, b, shapeB, poseB, 'B');
  checkPlaced(context, call(context.world, a, b, b + fc_placement.BYTES), a, BOTH);
  return (b + fc_placement.BYTES) >> 2;
}

/** @param {Context} context @param {Parameters<typeof callWithPair>[2]} pair @returns {PairContact | null} */
export function contact(context, pair) {
  const { dim, heap } = context;
  const at = callWithPair(context, context.api.contact, pair);
  const points = [];
  for (let i = 0; i < heap.u32[at + fc_pair_contact.point_count]; i++) {
    points.push({
      point: heap.vector(at + fc_pair_contact.point + 3 * i, dim),
      depth: heap.f32[at + fc_pair_contact.point_depth + i],
    });
  }
  if (points.length === 0) return null;
  return { normal: heap.vector(at + fc_pair_contact.normal, dim), depth: heap.f32[at + fc_pair_contact.depth], points };
}

/** @param {Context} context @param {Parameters<typeof callWithPair>[2]} pair @returns {PairDistance} */
export function distance(context, pair) {
  const { dim, heap } = context;
  const at = callWithPair(context, context.api.distance, pair);
  return {
    distance: heap.f32[at + fc_pair_distance.distance],
    pointA: heap.vector(at + fc_pair_distance.point_a, dim),
    pointB: heap.vector(at + fc_pair_distance.point_b, dim),
  };
}
