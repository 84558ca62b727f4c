// Looking inside. All of this is free to change between releases.

import { checkBoolean, checkKeys } from './check.js';
import { allocate } from './errors.js';
import { FC_FOUND_LISTS, fc_inspection, fc_lines } from './layout.js';
import { callWithPair } from './pairs.js';

/** @import { AnyDimension, Vector } from './vectors.js' */

/**
 * What to draw. With none of these given, the shapes.
 * @typedef {object} DebugLayers
 * @property {boolean} [shapes] each body's edges
 * @property {boolean} [bounds] each body's bounding box
 * @property {boolean} [partition] the broad phase's cells, nodes or cluster boxes
 * @property {boolean} [contacts] the last result: a line from each point, along its normal
 */

/**
 * What each stage of the general path found; all points are in the world. GJK, EPA and clipping work on cores: a
 * sphere's is its centre, a capsule's its inner segment, and any other shape is its own.
 * @template [D=AnyDimension]
 * @typedef {object} Inspection
 * @property {{ onA: Vector<D>, onB: Vector<D> }[]} simplex GJK's last; each corner is `onA - onB`
 * @property {'gjk' | 'epa'} foundBy which found the next four: EPA runs only if the cores overlap
 * @property {Vector<D>} normal unit, from A to B
 * @property {number} depth negative for a gap
 * @property {Vector<D>} pointA on A's surface: the closest point to B, or the deepest in it
 * @property {Vector<D>} pointB
 * @property {Vector<D>[]} featureA the corners of the face or edge that was clipped; none if a single point must do
 * @property {Vector<D>[]} featureB
 * @property {{ point: Vector<D>, depth: number }[]} clipped what clipping left, at any depth
 * @property {{ point: Vector<D>, depth: number }[]} points the manifold; none if the shapes do not touch
 */

/** @typedef {import('./context.js').Context} Context */

/** In the order of the C API's FC_DRAW bits. */
const LAYERS = ['shapes', 'bounds', 'partition', 'contacts'];

/** @param {Context} context @param {DebugLayers} [layers] */
export function debugLines(context, layers) {
  const given = Object.entries(checkKeys('options', layers, LAYERS)).filter(([, value]) => value !== undefined);
  let what = given.length > 0 ? 0 : 1;
  for (const [name, value] of given) if (checkBoolean(name, value)) what |= 1 << LAYERS.indexOf(name);
  return context.preview(() => {
    context.check(context.api.debug_lines(context.world, what, context.scratch));
    const { u32, f32 } = context.heap;
    const at = context.scratch >> 2;
    const lines = allocate(Float32Array, 2 * context.dim * u32[at + fc_lines.count]);
    lines.set(new Float32Array(f32.buffer, u32[at + fc_lines.ends], lines.length));
    return lines;
  });
}

/** @param {Context} context @param {Parameters<typeof callWithPair>[2]} pair @returns {Inspection} */
export function inspect(context, pair) {
  const { dim, heap } = context;
  const at = callWithPair(context, context.api.inspect, pair);
  let next = heap.u32[at + fc_inspection.rows] >>> 2;
  const readRow = () => {
    const row = { point: heap.vector(next, dim), depth: heap.f32[next + dim] };
    next += dim + 1;
    return row;
  };
  const counts = heap.u32.subarray(at + fc_inspection.count).subarray(0, FC_FOUND_LISTS);
  const lists = Array.from(counts, (length) => Array.from({ length }, readRow));
  const [onA, onB, [pointA, pointB], featureA, featureB] = lists.map((rows) => rows.map(({ point }) => point));
  const [clipped, points] = lists.slice(-2);
  return {
    simplex: onA.map((point, i) => ({ onA: point, onB: onB[i] })),
    foundBy: heap.u32[at + fc_inspection.ran_epa] ? 'epa' : 'gjk',
    normal: heap.vector(at + fc_inspection.normal, dim),
    depth: heap.f32[at + fc_inspection.depth],
    pointA,
    pointB,
    featureA,
    featureB,
    clipped,
    points,
  };
}
