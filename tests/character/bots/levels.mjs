// The levels that the bots are let loose on.
import { folderLevels } from '../../../bench/levels/folder.mjs';
import {
  building,
  hillyChain,
  kit,
  terrainField,
  terrainMesh,
  tileMap,
  untidy,
} from '../../../bench/levels/generated.mjs';
import { chainLevel } from '../../../bench/levels/level.mjs';
import { between, logBetween, makeRandom, pick, randomRotation } from '../../support/random.mjs';
import { add, rotate, times, turn, vector } from '../../support/vector.mjs';

/** A box's facets, facing out. Each digit is a corner, with a bit for each axis on which it is high. */
const BLOCK_FACETS = {
  2: ['23', '31', '10', '02'],
  3: ['046', '062', '137', '175', '015', '054', '267', '273', '023', '031', '457', '476'],
};

/** Flats, ramps, kerbs, bevels and stairs in a row, under a roof that comes and goes. */
function obstacleCourse({ seed, ...options }) {
  const random = makeRandom(seed);
  const floor = [[0, 0]];
  const go = (dx, dy) => floor.push([floor.at(-1)[0] + dx, floor.at(-1)[1] + dy]);
  while (floor.at(-1)[0] < 80) {
    const rise = pick(random, [1, -1]) * pick(random, [0.0003, 0.002, 0.05, 0.15, 0.28, 0.5]) * between(random, 0.5, 1);
    const [run, tread] = [pick(random, [0, 0, 0.1, 0.8, 3]) * Math.abs(rise), between(random, 0.15, 0.5)];
    for (let steps = pick(random, [1, 1, 4]); steps > 0; steps--) {
      go(run, rise);
      go(tread, 0);
    }
    const length = between(random, 0.1, 2);
    go(length, pick(random, [0, 0, between(random, -0.6, 0.6)]) * length);
  }
  const roof = floor.filter((_, i) => i % 6 === 0).map(([x, y]) => [x, y + between(random, 2.2, 5)]);
  return chainLevel([...floor, ...roof.toReversed(), floor[0]], random, options);
}

/** A box as a hull about its own middle, with its facets in the level. */
function block(dim, position, half, rotation = turn(dim, 0)) {
  const corner = (bits) =>
    rotate(
      rotation,
      times(dim, (k) => (bits & (1 << k) ? half[k] : -half[k])),
    );
  const corners = times(2 ** dim, corner);
  const isUpright = corners[0].every((x, k) => x === -half[k]);
  const shape = isUpright ? { type: 'box', halfExtents: half } : { type: 'hull', points: corners.flat() };
  const facets = BLOCK_FACETS[dim].map((facet) => [...facet].map((bits) => add(position, corners[bits])));
  return { shape, position, facets };
}

/** A yard of convex blocks, as one compound or as separate bodies: flush flags, stairs, ramps, lintels and rubble. */
function yard(dim, seed) {
  const random = makeRandom(seed);
  const vec = (x, y, z) => vector(dim, x, y, z);
  const [long, wide] = dim === 3 ? [14, 14] : [80, 1];
  const blocks = times(long * wide, (i) => block(dim, vec(i % long, -0.5, Math.floor(i / long)), vec(0.5, 0.5, 0.5)));
  for (let i = 0; i < (dim === 3 ? 60 : 36); i++) {
    const [x, z] = [between(random, 0, long - 2), between(random, 0, wide - 1)];
    const [rise, tread] = [between(random, 0.05, 0.3), between(random, 0.18, 0.4)];
    const size = () => times(dim, () => logBetween(random, 0.02, 0.6));
    const makers = [
      () =>
        times(4, (k) =>
          block(dim, vec(x + k * tread, ((k + 1) * rise) / 2, z), vec(tread / 2, ((k + 1) * rise) / 2, 0.7)),
        ),
      () => [block(dim, vec(x, 0, z), vec(1.5, 0.1, 0.7), turn(dim, between(random, -0.9, 0.9)))],
      () => [block(dim, vec(x, between(random, 1, 2.5), z), size())],
      () => [block(dim, vec(x, 0, z), size())],
      () => [block(dim, vec(x, 0, z), size(), randomRotation(random, dim))],
    ];
    blocks.push(...pick(random, makers)());
  }
  const pieces = blocks.map(({ shape, position }) => ({ shape, position }));
  const facets = blocks.flatMap((one) => one.facets);
  return { dim, shape: { type: 'compound', children: pieces }, position: vec(0), facets, pieces };
}

/** Ground as a 2D level, whose facets run along these points from left to right and close beneath them. */
function ground(line, bottom, describe) {
  const points = [...line, [line.at(-1)[0], bottom], [line[0][0], bottom]];
  const facets = points.map((from, i) => [from, points[(i + 1) % points.length]]);
  return { dim: 2, shape: describe(points), position: [0, 0], facets };
}

function polygonHills(seed) {
  const random = makeRandom(seed);
  const line = times(200, (i) => [
    Math.fround(0.4 * i + between(random, 0, 0.39)),
    Math.fround(Math.sin(i / 4) + between(random, 0, 0.3)),
  ]);
  return ground(line, -3, (points) => ({ type: 'polygon', points: points.flat() }));
}

/** A row of tiles with flat or sloping tops, at quarters of their height and some of them flipped, on full ones. */
function slopeTiles(seed) {
  const random = makeRandom(seed);
  const columns = 80;
  const tops = [];
  for (let x = 0; x < columns; x++) {
    const quarter = () => pick(random, [1, 2, 3, 4]);
    tops.push([x > 0 && random() < 0.7 ? tops[x - 1][1] : quarter(), quarter()]);
  }
  const line = tops.flatMap((ends, x) => ends.map((top, k) => [x + k, 1 + top / 4]));
  const corners = line.filter((point, i) => `${point}` !== `${line[i - 1]}`);
  return ground(corners, 0, () => (world) => {
    const tileShapes = {};
    const shaped = tops.map(([left, right]) => {
      const [low, high] = [Math.min(left, right), Math.max(left, right)];
      tileShapes[5 * low + high] ??= world.createShape({ type: 'hull', points: [0, 0, 1, 0, 1, high / 4, 0, low / 4] });
      return 5 * low + high + (left > right ? 2 ** 31 : 0);
    });
    return {
      type: 'tilemap',
      tiles: [...times(columns, () => 1), ...shaped],
      rows: 2,
      columns,
      tileSize: 1,
      tileShapes,
    };
  });
}

function holedField(seed) {
  const level = terrainField({ seed, size: 20, cell: 0.7, bumps: 0.3 });
  const random = makeRandom(seed);
  const holes = times(level.facets.length / 2, () => Number(random() < 0.06));
  return { ...level, shape: { ...level.shape, holes }, facets: level.facets.filter((_, i) => !holes[i >> 1]) };
}

/** What makes each level, by name. */
export async function botLevels(seed) {
  const size = 16;
  return {
    terrain: () => terrainMesh({ seed, size: 24 }),
    crags: () => terrainMesh({ seed, size, cell: 0.4, bumps: 1.1, slivers: true, tJunctions: true }),
    heightfield: () => terrainField({ seed, size: 24, cell: 0.7, bumps: 0.6 }),
    building: () => building({ seed, size, storeys: 2 }),
    'untidy building': () => building({ seed: seed + 1, size, storeys: 2, ...untidy(3) }),
    kit: () => kit({ seed, size }),
    blocks: () => yard(3, seed),
    'blocks in 2D': () => yard(2, seed),
    hills: () => hillyChain({ seed, size: 100, cell: 0.3, bumps: 0.9 }),
    'obstacle course': () => obstacleCourse({ seed }),
    'untidy obstacle course': () => obstacleCourse({ seed: seed + 1, ...untidy(2) }),
    tiles: () => tileMap({ seed, size: 60 }),
    'slope tiles': () => slopeTiles(seed),
    polygon: () => polygonHills(seed),
    'heightfield with holes': () => holedField(seed),
    'obstacle course, as ellipses': () => ({ ...obstacleCourse({ seed }), figures: ['egg'] }),
    'kit, as ellipsoids': () => ({ ...kit({ seed, size }), figures: ['egg'] }),
    ...(await folderLevels()),
  };
}
