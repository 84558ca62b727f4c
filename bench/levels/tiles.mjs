// Tile maps, and their outlines.
import { between, makeRandom, times } from '../random.mjs';
import { moved } from './level.mjs';

/** @typedef {import('./level.mjs').Point} Point */

/** A tile's sides in clockwise order: the corner where each starts, and its direction. */
const SIDES = [
  { x: 0, y: 1, dx: 1, dy: 0 },
  { x: 1, y: 1, dx: 0, dy: -1 },
  { x: 1, y: 0, dx: -1, dy: 0 },
  { x: 0, y: 0, dx: 0, dy: 1 },
];

/**
 * The corners of the loops round a map's solid tiles, with the outside on the left. A straight run is one side.
 * @param {import('../props.mjs').Shape} tilemap
 * @returns {Point[][]}
 */
export function outlinesOf({ tiles, rows, columns, tileSize }) {
  /** @type {(x: number, y: number) => boolean} */
  const isSolid = (x, y) => x >= 0 && x < columns && y >= 0 && y < rows && tiles[y * columns + x] !== 0;
  /** @type {(x: number, y: number, side: number) => boolean} */
  const isOpen = (x, y, side) => isSolid(x, y) && !isSolid(x - SIDES[side].dy, y + SIDES[side].dx);
  const visited = new Uint8Array(4 * rows * columns);

  /** @type {(x: number, y: number, side: number) => Point[]} */
  function trace(x, y, side) {
    const corners = [];
    while (!visited[4 * (y * columns + x) + side]) {
      visited[4 * (y * columns + x) + side] = 1;
      const { dx, dy } = SIDES[side];
      if (isOpen(x + dx, y + dy, side)) {
        [x, y] = [x + dx, y + dy];
        continue;
      }
      const isInnerCorner = isSolid(x + dx, y + dy);
      if (isInnerCorner) [x, y] = [x + dx - dy, y + dy + dx];
      side = (side + (isInnerCorner ? 3 : 1)) % 4;
      corners.push([tileSize * (x + SIDES[side].x), tileSize * (y + SIDES[side].y)]);
    }
    return corners;
  }

  const loops = [];
  for (let i = 0; i < visited.length; i++) {
    const [x, y, side] = [(i >> 2) % columns, Math.floor((i >> 2) / columns), i % 4];
    if (!visited[i] && isOpen(x, y, side)) loops.push(trace(x, y, side));
  }
  return loops;
}

/**
 * Storeys of ground with steps, pits and floating ledges, between two walls.
 * @param {import('./level.mjs').LevelOptions & { cell?: number, storeys?: number }} [options]
 * @returns {import('./level.mjs').Level}
 */
export function tileMap({ seed = 1, size = 200, cell = 0.5, storeys = 3, origin = [0, 0] } = {}) {
  const random = makeRandom(seed);
  const [storeyRows, highestGround, ledgeRow] = [18, 6, 11];
  const [rows, columns] = [storeys * storeyRows, Math.round(size / cell)];
  const tiles = new Uint8Array(rows * columns);
  for (let base = 0; base < rows; base += storeyRows) {
    let [height, hasLedge, runEnd] = [3, false, 0];
    for (let x = 0; x < columns; x++) {
      if (x >= runEnd) {
        runEnd = x + Math.floor(between(random, 1, 12));
        height = Math.min(highestGround, Math.max(1, height + Math.round(between(random, -2, 2))));
        hasLedge = random() < 0.25;
      }
      const top = x === 0 || x === columns - 1 ? storeyRows : height;
      for (let y = 0; y < top; y++) tiles[(base + y) * columns + x] = 1;
      if (hasLedge) tiles[(base + ledgeRow) * columns + x] = 1;
    }
  }
  const shape = { type: 'tilemap', tiles, rows, columns, tileSize: cell };
  const outline = outlinesOf(shape).flatMap((loop) =>
    times(loop.length, (i) => [loop[i], loop[(i + 1) % loop.length]]),
  );
  return { dim: 2, shape, position: origin, facets: moved(outline, origin) };
}
