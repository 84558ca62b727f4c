// Seeded level shapes, and their parts as convex shapes that the reference understands.
import { between, integer, pick } from './random.mjs';
import { addScaled, subtract, times, vector } from './vector.mjs';

const lerp = (a, b, t) => addScaled(a, subtract(b, a), t);

/** Triangles that tile a convex quadrilateral: halves, a fan, or smaller quadrilaterals that meet in T-junctions. */
export function tileQuad(random, [a, b, c, d], depth) {
  if (depth > 0 && random() < 0.9) {
    const t = pick(random, [0.5, 0.25, 0.75]);
    const [ab, dc] = [lerp(a, b, t), lerp(d, c, t)];
    return [...tileQuad(random, [ab, dc, d, a], depth - 1), ...tileQuad(random, [b, c, dc, ab], depth - 1)];
  }
  if (random() < 0.7)
    return [
      [a, b, c],
      [a, d, c],
    ];
  const hub = lerp(lerp(a, b, 0.25), lerp(d, c, 0.25), 0.5);
  const rim = [a, b, c, d].flatMap((from, i, all) => times(2, (k) => lerp(from, all[(i + 1) % 4], k / 2)));
  return rim.map((from, i) => [hub, from, rim[(i + 1) % rim.length]]);
}

/** Points from `from` up to, but without, `to`. */
const cutLine = (random, from, to, count) =>
  times(count, (i) => lerp(from, to, (i && i + between(random, -0.4, 0.4)) / count));

export const meshOf = (triangles) => ({ type: 'mesh', positions: triangles.flat(2) });

export const gridOf = (dim, rows, columns, spacing, valueAt) => {
  const cells = times(rows * columns, (i) => valueAt(Math.floor(i / columns), i % columns));
  if (dim === 3) return { type: 'heightfield', heights: cells, rows, columns, spacing: [spacing, spacing] };
  return { type: 'tilemap', tiles: cells, rows, columns, tileSize: spacing };
};

/** The surface of the box from `low` to `high`, as triangles. */
export function boxTriangles(random, low, high, depth) {
  return times(6, (side) => {
    const corner = (u, v) => times(3, (k) => ([side % 2, u, v][(k + (side >> 1)) % 3] ? high[k] : low[k]));
    return tileQuad(random, [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)], depth);
  }).flat();
}

/**
 * Ways to spell the cube from the origin to `side` on each axis. A heightfield goes on downward, and a `bricks` mesh is
 * two boxes side by side, with their hidden faces.
 */
export const BLOCKS = {
  3: {
    mesh: (random, side) => meshOf(boxTriangles(random, [0, 0, 0], [side, side, side], integer(random, 0, 7))),
    bricks: (random, side) =>
      meshOf(
        times(2, (i) => boxTriangles(random, [(i * side) / 2, 0, 0], [((i + 1) * side) / 2, side, side], 2)).flat(),
      ),
    heightfield: (random, side) => {
      const cells = pick(random, [1, 4, 32]);
      return gridOf(3, cells + 1, cells + 1, side / cells, () => side);
    },
  },
  2: {
    chain: (random, side) => {
      const corners = [
        [0, 0],
        [side, 0],
        [side, side],
        [0, side],
      ];
      const count = pick(random, [1, 3, 40]);
      const points = corners.flatMap((from, i) => cutLine(random, from, corners[(i + 1) % 4], count));
      return { type: 'chain', points: points.flat(), loop: true };
    },
    tilemap: (random, side) => {
      const cells = pick(random, [1, 4, 32]);
      return gridOf(2, cells, cells, side / cells, () => 1);
    },
  },
};

/** Uneven levels within about `side` of the origin. */
export const ROUGH = {
  3: {
    heightfield: (random, side) => {
      const height = side * pick(random, [0.002, 0.03, 0.2]);
      return gridOf(3, 9, 9, side / 8, () => Math.fround(between(random, 0, height)));
    },
    mesh: (random, side) => meshOf(facetsOf(ROUGH[3].heightfield(random, side))),
    soup: (random, side) => {
      const near = (point) => point.map((x) => Math.fround(x + side * between(random, -0.2, 0.2)));
      return meshOf(times(40, () => times(3, () => side * random())).map((point) => times(3, () => near(point))));
    },
  },
  2: {
    chain: (random, side) => {
      const height = side * pick(random, [0.002, 0.03, 0.3]);
      return { type: 'chain', points: times(17, (i) => [(side * i) / 16, Math.fround(height * random())]).flat() };
    },
    scribble: (random, side) => ({ type: 'chain', points: times(24, () => Math.fround(side * random())), loop: true }),
    tilemap: (random, side) => gridOf(2, 8, 8, side / 8, (row, column) => Number(row + column === 0 || random() < 0.4)),
  },
};

/** The corners of each part, by the part's index. An empty tile has null. */
export function facetsOf(level) {
  const { type, rows, columns } = level;
  if (type === 'mesh')
    return times(level.positions.length / 9, (i) =>
      times(3, (k) => level.positions.slice(9 * i + 3 * k, 9 * i + 3 * k + 3)),
    );
  if (type === 'chain') {
    const points = times(level.points.length / 2, (i) => level.points.slice(2 * i, 2 * i + 2));
    return times(points.length - (level.loop ? 0 : 1), (i) => [points[i], points[(i + 1) % points.length]]);
  }
  if (type === 'tilemap') {
    const corner = (i, k) =>
      vector(2, ((i % columns) + (k & 1)) * level.tileSize, (Math.floor(i / columns) + (k >> 1)) * level.tileSize);
    return level.tiles.map((solid, i) => (solid ? times(4, (k) => corner(i, k)) : null));
  }
  const at = (row, column) => [
    column * level.spacing[0],
    level.heights[row * columns + column],
    row * level.spacing[1],
  ];
  return times((rows - 1) * (columns - 1), (cell) => {
    const [r, c] = [Math.floor(cell / (columns - 1)), cell % (columns - 1)];
    return [
      [at(r, c), at(r + 1, c), at(r, c + 1)],
      [at(r + 1, c), at(r + 1, c + 1), at(r, c + 1)],
    ];
  }).flat();
}

/** Each part as a hull. A heightfield's reach down to `bottom`. */
export function hullsOf(level, bottom) {
  const below = (corners) => (level.type === 'heightfield' ? corners.map(([x, , z]) => [x, bottom, z]) : []);
  return facetsOf(level).map((corners) => corners && { type: 'hull', points: [...corners, ...below(corners)].flat() });
}
