// The platformer's level. A unit is a tile, and Y points up.

/**
 * `#` is solid, `=` a one-way ledge, `/` and `\` steep slopes, and `ab` and `BA` gentle ones.
 * `@` is the player, `x` a crate and `o` a coin.
 */
const PICTURE = String.raw`
.............o.........................................o.o..
......................................................======
............====............................................
.........o.........................o........................
........====...................o.......o....................
..............o...........o.................o...............
............====.........####.............####BA............
..o......................####.............######BA.......x..
.====..../#\.............####.............########......xx.o
...@..ab####\...x..x..x..####.............##################
#############################.............##################
#############################.............##################`;

/** Solid tiles beside the picture, and copies of its lowest row under it, so that the view is filled at its ends. */
const SIDE = 8;
const DEPTH = 4;
/** Empty rows above it. The walls go on, so that they cannot be jumped. */
const SKY = 5;

const drawn = PICTURE.trim().split('\n').reverse();
const lines = [...Array(DEPTH).fill(drawn[0]), ...drawn, ...Array(SKY).fill('.'.repeat(drawn[0].length))];
const cells = [...lines.map((line) => '#'.repeat(SIDE) + line + '#'.repeat(SIDE)).join('')];

export const ROWS = lines.length;
export const COLUMNS = cells.length / ROWS;
/** Where the map's body goes, so that the picture's lower left corner is the origin. */
export const ORIGIN = [-SIDE, -DEPTH];

/** The middles of the tiles that hold a letter. @param {string} letter */
export const placesOf = (letter) =>
  cells.flatMap((cell, i) =>
    cell === letter ? [[ORIGIN[0] + (i % COLUMNS) + 0.5, ORIGIN[1] + Math.floor(i / COLUMNS) + 0.5]] : [],
  );

/** Each goes from one point to the other and back. */
export const PLATFORMS = [
  { from: [30.6, 5.85], to: [40.4, 5.85], seconds: 7 },
  { from: [52, 3.3], to: [52, 10.85], seconds: 8 },
];

/** The corners of each tile that is not full, from its lower left one. @type {Record<string, number[]>} */
const OUTLINES = {
  '/': [0, 0, 1, 0, 1, 1],
  '\\': [0, 0, 1, 0, 0, 1],
  a: [0, 0, 1, 0, 1, 0.5],
  b: [0, 0, 1, 0, 1, 1, 0, 0.5],
  B: [0, 0, 1, 0, 1, 0.5, 0, 1],
  A: [0, 0, 1, 0, 0, 0.5],
  '=': [0, 0.75, 1, 0.75, 1, 1, 0, 1],
};
const SOLID = ['#', ...Object.keys(OUTLINES)];

/** @param {import('./cast.js').Cast} cast */
export function createMap(cast) {
  const shapes = Object.entries(OUTLINES).map(([letter, points]) => [
    1 + SOLID.indexOf(letter),
    cast.shape({ type: 'hull', points, ...(letter === '=' && { oneWay: [0, 1] }) }),
  ]);
  const tiles = Uint8Array.from(cells, (cell) => 1 + SOLID.indexOf(cell));
  const tileShapes = Object.fromEntries(shapes);
  return cast.shape({ type: 'tilemap', tiles, rows: ROWS, columns: COLUMNS, tileSize: 1, tileShapes });
}
