// Making a 2D polygon, and saying where its outlines are at fault.

import { checkList } from './check.js';
import { copyCoordinates, created, describe, idAddress } from './describe.js';
import { badArgument, FlatcollideError } from './errors.js';
import { FC_MAX_POLYGON_POINTS, FC_NONE, fc_polygon_def, fc_polygon_fault } from './layout.js';

/** @import { Context } from './context.js' */

/**
 * A solid outline, concave or not, in either winding. Each outline is a flat array.
 * @typedef {{ type: 'polygon', points: ArrayLike<number>, holes?: readonly ArrayLike<number>[] | null }} Polygon
 */

/** @typedef {{ name: string, points: ArrayLike<number>, count: number }} Outline */

const OUTLINE = 'a flat array of three or more points, 2 numbers each, that enclose an area';

/** @param {string} name @param {unknown} value @returns {Outline} */
function checkOutline(name, value) {
  const points = checkList(name, value);
  if (points.length % 2 !== 0 || points.length < 6) throw badArgument(name, points, OUTLINE);
  return { name, points, count: points.length / 2 };
}

/** A point by its place among all the outlines' points. @param {Outline[]} outlines @param {number} index */
function nameOfPoint(outlines, index) {
  let outline = 0;
  for (; index >= outlines[outline].count; outline++) index -= outlines[outline].count;
  return `point ${index} of ${outlines[outline].name}`;
}

/** @param {Context} context @param {number} address of an fc_polygon_fault @param {Outline[]} outlines */
function checkFault({ heap }, address, outlines) {
  const edges = (address >> 2) + fc_polygon_fault.edges;
  const [first, second] = heap.refresh().u32.subarray(edges, edges + 2);
  if (first === FC_NONE) return;
  const place = heap.vector((address >> 2) + fc_polygon_fault.position, 2).map((x) => Number(x.toPrecision(6)));
  const fault =
    second === FC_NONE
      ? `at ${nameOfPoint(outlines, first)} an outline crosses, or a hole is outside the solid`
      : `the edge from ${nameOfPoint(outlines, first)} crosses the one from ${nameOfPoint(outlines, second)}`;
  throw new FlatcollideError(
    'INVALID_ARGUMENT',
    `The polygon crosses itself at (${place.join(', ')}): ${fault}. Outlines may touch but not cross: move the point, or make separate polygons.`,
  );
}

/** @param {Context} context @param {Record<string, unknown>} fields */
export function createPolygon(context, fields) {
  const outlines = [checkOutline('points', fields.points)];
  const holes = checkList('holes', fields.holes ?? []);
  for (let i = 0; i < holes.length; i++) outlines.push(checkOutline(`holes[${i}]`, holes[i]));
  const total = outlines.reduce((sum, { count }) => sum + count, 0);
  if (total > FC_MAX_POLYGON_POINTS) {
    const cure = `at most ${FC_MAX_POLYGON_POINTS}, holes included, so split it or use a chain`;
    throw new FlatcollideError('LIMIT_EXCEEDED', `The polygon has ${total} points: it may have ${cure}.`);
  }
  return context.heap.borrow(8 * total + 4 * outlines.length, (address) => {
    const counts = address + 8 * total;
    let next = address;
    for (const [i, { name, points, count }] of outlines.entries()) {
      copyCoordinates(context, next, name, points, 2 * count);
      context.heap.u32[(counts >> 2) + i] = count;
      next += 8 * count;
    }
    const def = describe(context, fc_polygon_def, {
      points: address,
      point_counts: counts,
      outline_count: outlines.length,
    });
    const fault = def + fc_polygon_def.BYTES;
    const status = context.api.create_polygon(context.world, def, fault, idAddress(context));
    checkFault(context, fault, outlines);
    return created(context, status, 'points', fields.points, OUTLINE);
  });
}
