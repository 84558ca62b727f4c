// A level as plain data, which flatcollide, its peers and the tests' judges can all read.
import { between, oneOf, times } from '../random.mjs';

/**
 * @typedef {import('../random.mjs').Random} Random
 * @typedef {import('../props.mjs').Shape} Shape
 * @typedef {number[]} Point
 * @typedef {Point[]} Facet a triangle, anticlockwise from outside; in 2D a segment, with the outside on its left
 * @typedef {{ shape: Shape, position: Point }} Piece
 */

/**
 * @typedef {object} Level
 * @property {number} dim
 * @property {Shape} shape as `createShape` takes it
 * @property {Point} position of the body that has the shape
 * @property {Facet[]} facets the surface in world space, by `part`; for a tile map, its outline
 * @property {Piece[]} [pieces] a kit's same surface as separate bodies, which share shapes
 */

/**
 * @typedef {object} LevelOptions
 * @property {number} [seed]
 * @property {number} [size] the level's width
 * @property {boolean} [slivers] cut some facets so that a part is 1,000 to 100,000 times narrower than the rest
 * @property {boolean} [tJunctions] cut some triangles at an edge, and leave the neighbour whole
 * @property {Point} [origin] where the level lies. A mesh or a chain has it in its vertices, as an editor's export does
 */

/** The shares of the facets that get a sliver, and a T-junction. */
const SLIVER_SHARE = 0.1;
const T_JUNCTION_SHARE = 0.25;

/** @type {(a: Point, b: Point, t: number) => Point} */
export const lerp = (a, b, t) => a.map((x, k) => x + t * (b[k] - x));

/** @type {(facets: Facet[], offset: Point) => Facet[]} */
export const moved = (facets, offset) => facets.map((facet) => facet.map((p) => p.map((x, k) => x + offset[k])));

/** @type {(point: Point) => Point} */
const rounded = (point) => point.map(Math.fround);

/** @param {Random} random */
const sliverWidth = (random) => oneOf(random, [1e-3, 1e-4, 1e-5]);

/** @param {Point[]} points */
export function boundsOf(points) {
  const [min, max] = [[...points[0]], [...points[0]]];
  for (const point of points) {
    point.forEach((x, k) => {
      min[k] = Math.min(min[k], x);
      max[k] = Math.max(max[k], x);
    });
  }
  return { min, max };
}

/**
 * A mesh of these triangles, in their order, with equal corners welded.
 * @param {Facet[]} triangles
 * @returns {Shape}
 */
export function meshOf(triangles) {
  const indexOf = new Map();
  /** @type {number[]} */
  const positions = [];
  const indices = Uint32Array.from(triangles.flat(), (corner) => {
    const key = rounded(corner).join();
    if (!indexOf.has(key)) indexOf.set(key, positions.push(...corner) / 3 - 1);
    return indexOf.get(key);
  });
  return { type: 'mesh', positions: Float32Array.from(positions), indices };
}

/**
 * The same surface in worse triangles.
 * @type {(triangles: Facet[], random: Random, options: LevelOptions) => Facet[]}
 */
export function recut(triangles, random, { slivers, tJunctions }) {
  return triangles.flatMap((triangle) => {
    const first = Math.floor(3 * random());
    const [a, b, c] = times(3, (k) => triangle[(first + k) % 3]);
    const onEdge = lerp(a, b, between(random, 0.2, 0.8));
    if (slivers && random() < SLIVER_SHARE) {
      const hub = lerp(onEdge, c, sliverWidth(random));
      return times(3, (k) => [triangle[k], triangle[(k + 1) % 3], hub]);
    }
    if (!tJunctions || random() >= T_JUNCTION_SHARE) return [triangle];
    return [
      [a, onEdge, c],
      [onEdge, b, c],
    ];
  });
}

/** @type {(triangles: Facet[], origin?: Point) => Level} */
export function meshLevel(triangles, origin = [0, 0, 0]) {
  const facets = moved(triangles, origin).map((triangle) => triangle.map(rounded));
  return { dim: 3, shape: meshOf(facets), position: [0, 0, 0], facets };
}

/** @type {(points: Point[], random: Random, options: LevelOptions) => Level} */
export function chainLevel(points, random, { slivers, origin = [0, 0] }) {
  const cut = points.flatMap((point, i) =>
    slivers && i + 1 < points.length && random() < SLIVER_SHARE
      ? [point, lerp(point, points[i + 1], sliverWidth(random))]
      : [point],
  );
  const placed = moved([cut], origin)[0].map(rounded);
  const facets = placed.slice(1).map((to, i) => [placed[i], to]);
  return { dim: 2, shape: { type: 'chain', points: Float32Array.from(placed.flat()) }, position: [0, 0], facets };
}

/** @type {(mesh: Shape) => Facet[]} */
export const trianglesOf = ({ positions, indices }) =>
  times(indices.length / 3, (i) => times(3, (j) => times(3, (k) => positions[3 * indices[3 * i + j] + k])));
