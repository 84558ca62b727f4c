// Uneven open ground: in 3D as a mesh or a heightfield, in 2D as a chain.
import { between, makeRandom, TAU, times } from '../random.mjs';
import { chainLevel, meshLevel, moved, recut } from './level.mjs';

/**
 * @typedef {import('./level.mjs').Level} Level
 * @typedef {import('./level.mjs').Point} Point
 * @typedef {import('./level.mjs').LevelOptions & { cell?: number, bumps?: number }} TerrainOptions
 *   `cell` is the mean distance between samples, and `bumps` the height of the noise on the hills, in cells
 */

/**
 * Rolling hills, gentle enough for a crate to stay on.
 * @param {import('../random.mjs').Random} random
 * @returns {(x: number, z: number) => number}
 */
function hills(random) {
  const waves = [31, 17, 7].map((length) => ({ length, heading: between(random, -1, 1), phase: TAU * random() }));
  const slope = 0.08;
  return (x, z) =>
    waves.reduce((height, { length, heading, phase }) => {
      const along = x * Math.cos(heading) + z * Math.sin(heading);
      return height + ((slope * length) / TAU) * Math.sin((TAU * along) / length + phase);
    }, 0);
}

/**
 * The triangles over a square grid of points, in the order of a heightfield's parts.
 * @type {(points: Point[], side: number) => Point[][]}
 */
function gridTriangles(points, side) {
  return times((side - 1) ** 2, (cell) => {
    const k = cell + Math.floor(cell / (side - 1));
    return [
      [points[k], points[k + side], points[k + 1]],
      [points[k + side], points[k + side + 1], points[k + 1]],
    ];
  }).flat();
}

/**
 * A mesh whose vertices stray from their grid.
 * @param {TerrainOptions} [options]
 */
export function terrainMesh(options = {}) {
  const { seed = 1, size = 48, cell = 1, bumps = 0.12, origin } = options;
  const random = makeRandom(seed);
  const ground = hills(random);
  const side = Math.round(size / cell) + 1;
  const points = times(side * side, (i) => {
    const [x, z] = [i % side, Math.floor(i / side)].map((k) => cell * (k + between(random, -0.22, 0.22)));
    return [x, ground(x, z) + bumps * cell * random(), z];
  });
  return meshLevel(recut(gridTriangles(points, side), random, options), origin);
}

/**
 * @param {TerrainOptions} [options]
 * @returns {Level}
 */
export function terrainField({ seed = 1, size = 48, cell = 1, bumps = 0.12, origin = [0, 0, 0] } = {}) {
  const random = makeRandom(seed);
  const ground = hills(random);
  const side = Math.round(size / cell) + 1;
  const points = times(side * side, (i) => {
    const [x, z] = [cell * (i % side), cell * Math.floor(i / side)];
    return [x, Math.fround(ground(x, z) + bumps * cell * random()), z];
  });
  const heights = Float32Array.from(points, ([, y]) => y);
  const shape = { type: 'heightfield', heights, rows: side, columns: side, spacing: [cell, cell] };
  return { dim: 3, shape, position: origin, facets: moved(gridTriangles(points, side), origin) };
}

/**
 * An open chain from left to right, with segments of unequal length.
 * @param {TerrainOptions} [options]
 */
export function hillyChain(options = {}) {
  const { seed = 1, size = 400, cell = 0.5, bumps = 0.12 } = options;
  const random = makeRandom(seed);
  const ground = hills(random);
  const points = times(Math.round(size / cell) + 1, (i) => {
    const x = cell * (i + between(random, -0.3, 0.3));
    return [x, ground(x, 0) + bumps * cell * random()];
  });
  return chainLevel(points, random, options);
}

/** @type {(x: number, z: number) => number} */
export const rollingGround = (x, z) =>
  1.5 * Math.sin(0.21 * x) * Math.cos(0.17 * z) + 0.15 * Math.sin(1.3 * x + 0.9 * z);

/**
 * `rollingGround` on a regular grid that is at least `size` wide. It is not a Level, whose facets would take far more
 * memory than a large mesh does.
 * @param {number} size
 */
export function rollingMesh(size) {
  const cell = 0.5;
  const n = Math.ceil(size / cell) + 1;
  const corner = (/** @type {number} */ k) => {
    const [x, z] = [cell * (k % n), cell * Math.floor(k / n)];
    return [x, rollingGround(x, z), z];
  };
  const square = (/** @type {number} */ k) => [0, n, 1, 1, n, n + 1].map((step) => k + Math.floor(k / (n - 1)) + step);
  const positions = Float32Array.from(times(n * n, corner).flat());
  const indices = Uint32Array.from(times((n - 1) ** 2, square).flat());
  return { shape: { type: 'mesh', positions, indices }, width: cell * (n - 1) };
}
