// Looking inside. All of this is free to change between releases.

import { checkBoolean, checkKeys } from './check.js';
import { allocate } from './errors.js';
import { callWithPair } from './pairs.js';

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
 * @typedef {object} Inspection
 * @property {{ onA: number[], onB: number[] }[]} simplex GJK's last; each corner is `onA - onB`
 * @property {'gjk' | 'epa'} foundBy which found the next four: EPA runs only if the cores overlap
 * @property {number[]} normal unit, from A to B
 * @property {number} depth negative for a gap
 * @property {number[]} pointA on A's surface: the closest point to B, or the deepest in it
 * @property {number[]} pointB
 * @property {number[][]} featureA the corners of the face or edge that was clipped; none if a single point must do
 * @property {number[][]} featureB
 * @property {{ point: number[], depth: number }[]} clipped what clipping left, at any depth
 * @property {{ point: number[], depth: number }[]} points the manifold; none if the shapes do not touch
 */

/** @typedef {import('./core.js').Core} Core */

/** In the order of the C API's FC_DRAW bits. */
const LAYERS = ['shapes', 'bounds', 'partition', 'contacts'];

/** The words of fc_inspection. */
const Found = { ranEpa: 0, normal: 1, depth: 4, counts: 5, rows: 12 };

/** @param {Core} core @param {DebugLayers} [layers] */
export function debugLines(core, layers) {
  const given = Object.entries(checkKeys('options', layers, LAYERS)).filter(([, value]) => value !== undefined);
  let what = given.length > 0 ? 0 : 1;
  for (const [name, value] of given) if (checkBoolean(name, value)) what |= 1 << LAYERS.indexOf(name);
  return core.preview(() => {
    core.check(core.api.debug_lines(core.world, what, core.scratch));
    const { u32, f32 } = core.heap;
    const lines = allocate(Float32Array, 2 * core.dim * u32[core.scratch >> 2]);
    lines.set(new Float32Array(f32.buffer, u32[(core.scratch >> 2) + 1], lines.length));
    return lines;
  });
}

/** @param {Core} core @param {Parameters<typeof callWithPair>[2]} pair @returns {Inspection} */
export function inspect(core, pair) {
  const { dim, heap } = core;
  const at = callWithPair(core, core.api.inspect, pair);
  let next = heap.u32[at + Found.rows] >>> 2;
  const readRow = () => {
    const row = { point: heap.vector(next, dim), depth: heap.f32[next + dim] };
    next += dim + 1;
    return row;
  };
  const counts = heap.u32.subarray(at + Found.counts, at + Found.rows);
  const lists = Array.from(counts, (length) => Array.from({ length }, readRow));
  const [onA, onB, [pointA, pointB], featureA, featureB] = lists.map((rows) => rows.map(({ point }) => point));
  const [clipped, points] = lists.slice(-2);
  return {
    simplex: onA.map((point, i) => ({ onA: point, onB: onB[i] })),
    foundBy: heap.u32[at + Found.ranEpa] ? 'epa' : 'gjk',
    normal: heap.vector(at + Found.normal, dim),
    depth: heap.f32[at + Found.depth],
    pointA,
    pointB,
    featureA,
    featureB,
    clipped,
    points,
  };
}
