// The shapes that the robustness campaigns play with. Plain arithmetic only, and no imports, so that browsers load it too.

export const LEVEL_TYPES = ['mesh', 'heightfield', 'chain', 'tilemap'];
export const TILE_COUNT = 18;

const list = (length, make) => Array.from({ length }, (_, i) => make(i));

/** A number from `-reach` to `reach` for each of `length` places. */
export const spread = (random, length, reach) => list(length, () => reach * (2 * random() - 1));

export const anyRotation = (random, dim) => (dim === 3 ? spread(random, 4, 1) : 7 * random());

/** One description of each convex type, about a unit in size. */
export function convexShapes(random, dim) {
  const size = () => 0.3 + 0.4 * random();
  const round = (type) => ({ type, radius: size(), halfHeight: size() });
  return [
    { type: dim === 3 ? 'sphere' : 'circle', radius: size() },
    { type: 'box', halfExtents: list(dim, size) },
    { type: 'hull', points: spread(random, 9 * dim, 0.7) },
    ...(dim === 3 ? ['capsule', 'cylinder', 'cone'] : ['capsule']).map(round),
  ];
}

/** A compound of the convex shapes with these ids. */
export const compoundOf = (random, dim, ids) => ({
  type: 'compound',
  children: ids.map((shape) => ({ shape, position: spread(random, dim, 0.5), rotation: anyRotation(random, dim) })),
});

/** One description of each level type, about six units wide. */
export function levelShapes(random, dim) {
  const bump = () => 0.5 * random();
  if (dim === 2) {
    return [
      { type: 'chain', points: list(7, (i) => [i - 3, bump()]).flat(), loop: false },
      { type: 'tilemap', tiles: list(TILE_COUNT, () => Number(random() < 0.6)), rows: 3, columns: 6, tileSize: 1 },
    ];
  }
  const positions = list(16, (i) => [2 * (i % 4) - 3, bump(), 2 * (i >> 2) - 3]).flat();
  const indices = [0, 1, 2, 4, 5, 6, 8, 9, 10].flatMap((i) => [i, i + 4, i + 1, i + 1, i + 4, i + 5]);
  return [
    { type: 'mesh', positions, indices, stride: 3, offset: 0 },
    { type: 'heightfield', heights: list(16, bump), rows: 4, columns: 4, spacing: [2, 2] },
  ];
}

/** Descriptions that build on the convex shapes with these ids, the first of them round, or that have holes. */
export function derivedShapes(random, dim, ids) {
  const scaled = { type: 'scaled', shape: ids[0], scale: list(dim, (k) => (k ? 0.5 + random() : -1)) };
  const [, grid] = levelShapes(random, dim);
  if (dim === 3) return [scaled, { ...grid, holes: list(9, () => random() < 0.2) }];
  const tiles = list(TILE_COUNT, () => Math.floor(4 * random()) + 2 ** 30 * Math.floor(4 * random()));
  const tileShapes = { 1: [{ shape: ids[1], position: [0.5, 0.5], rotation: 1 }], 2: ids[0] };
  const points = [-0.6, -0.6, 0.6, -0.6, 0.6, 0.6, 0, 0.4 * random(), -0.6, 0.6];
  return [
    scaled,
    { ...grid, tiles, tileSize: [1, 0.75], tileShapes },
    { type: 'polygon', points, holes: [[-0.2, -0.4, 0.2, -0.4, 0, -0.2]] },
  ];
}

/** The same description, solid from one side. */
export const oneWayOf = (random, dim, description) => ({ ...description, oneWay: spread(random, dim, 1) });

export const broadPhases = (dim) => [
  'auto',
  'bvh',
  'grid',
  dim === 3 ? 'octree' : 'quadtree',
  'kmeans',
  'dbscan',
  'brute',
];
