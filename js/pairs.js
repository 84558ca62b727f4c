// Tests between two placed shapes, which need no bodies.

import {
  COORDINATE,
  checkKeys,
  checkNumber,
  checkNumbers,
  checkQuaternions,
  checkShapeId,
  FINITE,
  POSITIVE,
} from './check.js';
import { NONE, Status } from './core.js';
import { badArgument, unknownShape } from './errors.js';

/**
 * @typedef {object} Pose
 * @property {ArrayLike<number>} [position]
 * @property {ArrayLike<number> | number} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 * @property {number} [scale]
 */

/**
 * @typedef {object} PairContact
 * @property {number[]} normal unit, from A to B
 * @property {number} depth
 * @property {{ point: number[], depth: number }[]} points
 */

/**
 * @typedef {object} PairDistance
 * @property {number} distance 0 for an overlap; the two points are then one that lies in both shapes
 * @property {number[]} pointA
 * @property {number[]} pointB
 */

/** @typedef {import('./core.js').Core} Core */

/** The size of the C API's fc_placement. */
export const PLACEMENT_BYTES = 36;

const POSE_KEYS = ['position', 'rotation', 'scale'];

/**
 * Writes an fc_placement.
 * @param {Core} core
 * @param {number} address
 * @param {number} shape
 * @param {Pose | undefined} pose
 * @param {string} [suffix] of the two arguments' names
 */
export function writePlacement(core, address, shape, pose, suffix = '') {
  const { dim } = core;
  const { u32, f32 } = core.heap.refresh();
  const at = address >> 2;
  const name = `pose${suffix}`;
  u32[at] = checkShapeId(`shape${suffix}`, shape);
  const { position, rotation, scale = 1 } = checkKeys(name, pose, POSE_KEYS);
  f32.fill(0, at + 1, at + 7);
  f32[at + 7] = 1;
  f32[at + 8] = checkNumber(`${name}.scale`, scale, POSITIVE);
  if (position !== undefined) f32.set(checkNumbers(`${name}.position`, position, dim, COORDINATE), at + 1);
  if (rotation === undefined) return;
  const label = `${name}.rotation`;
  if (dim === 2) f32[at + 4] = checkNumber(label, rotation, FINITE);
  else f32.set(checkQuaternions(label, checkNumbers(label, rotation, 4, FINITE)), at + 4);
}

/**
 * As `core.check`, for a call that was given placements. All else about them was checked as they were written.
 * @param {Core} core
 * @param {number} status
 * @param {number} address of the first
 * @param {string[]} [suffixes]
 */
export function checkPlaced(core, status, address, suffixes = ['']) {
  if (status !== Status.unknownShape && status !== Status.invalidArgument) return core.check(status);
  const { column, element } = core.lastError();
  const which = element === 1 ? 1 : 0;
  const at = (address + PLACEMENT_BYTES * which) >> 2;
  if (status === Status.unknownShape) throw unknownShape(`shape${suffixes[which]}`, core.heap.u32[at]);
  if (column === NONE && suffixes === BOTH) {
    throw badArgument(
      'shapeB',
      core.heap.u32[at + PLACEMENT_BYTES / 4],
      'convex or a compound, as shapeA is level geometry',
    );
  }
  if (core.columns[column]?.name === 'shape')
    throw badArgument(`shape${suffixes[which]}`, core.heap.u32[at], 'a convex shape');
  if (core.columns[column]?.name !== 'scale') return core.check(status);
  throw badArgument(
    `pose${suffixes[which]}.scale`,
    core.heap.f32[at + 8],
    'small enough to keep the shape within 1e15',
  );
}

const BOTH = ['A', 'B'];

/**
 * Calls a C function of two placements, and returns the index of its result's first word.
 * @param {Core} core
 * @param {(world: number, a: number, b: number, result: number) => number} call
 * @param {[number, Pose | undefined, number, Pose | undefined]} pair
 */
export function callWithPair(core, call, [shapeA, poseA, shapeB, poseB]) {
  const a = core.scratch;
  const b = a + PLACEMENT_BYTES;
  writePlacement(core, a, shapeA, poseA, 'A');
  writePlacement(core, b, shapeB, poseB, 'B');
  checkPlaced(core, call(core.world, a, b, b + PLACEMENT_BYTES), a, BOTH);
  return (b + PLACEMENT_BYTES) >> 2;
}

/** @param {Core} core @param {Parameters<typeof callWithPair>[2]} pair @returns {PairContact | null} */
export function contact(core, pair) {
  const { dim, heap } = core;
  const at = callWithPair(core, core.api.contact, pair); // an fc_pair_contact
  const points = [];
  for (let i = 0; i < heap.u32[at]; i++)
    points.push({ point: heap.vector(at + 5 + 3 * i, dim), depth: heap.f32[at + 17 + i] });
  return points.length > 0 ? { normal: heap.vector(at + 1, dim), depth: heap.f32[at + 4], points } : null;
}

/** @param {Core} core @param {Parameters<typeof callWithPair>[2]} pair @returns {PairDistance} */
export function distance(core, pair) {
  const { dim, heap } = core;
  const at = callWithPair(core, core.api.distance, pair); // an fc_pair_distance
  return { distance: heap.f32[at], pointA: heap.vector(at + 1, dim), pointB: heap.vector(at + 4, dim) };
}
