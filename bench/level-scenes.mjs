// The benchmark scenes that have level geometry: meshes, chains and tile maps. scenes.mjs describes their form.
import { building, hillyChain, kit, tileMap } from './levels/generated.mjs';
import { raised, Surface } from './levels/surface.mjs';
import { rollingGround, rollingMesh } from './levels/terrain.mjs';
import { box, capsule, circle, cylinder, hull, palette, pick, polygon, rectangle, sphere } from './props.mjs';
import { between, times } from './random.mjs';
import { LEDGE, ledges } from './scenes.mjs';

/**
 * @typedef {import('./scenes.mjs').Builder} Builder
 * @typedef {import('./scenes.mjs').Layout} Layout
 * @typedef {import('./levels/level.mjs').Level} Level
 */

/** @type {Record<number, import('./props.mjs').ShapeKind[]>} */
const KINDS = { 3: [sphere, box, capsule, cylinder, hull], 2: [circle, rectangle, capsule, polygon] };

/** How high a prop's middle is over the floor: most of them dip into it. */
const SKIM_HEIGHT = 0.42;
const SKIM = { swing: 0.1, spin: 1 };

/** @type {(at: number[]) => import('./scenes.mjs').Body} */
const scenery = (at) => ({ shape: 0, at, angle: 0, isStatic: true });

/**
 * Props of every convex kind that skim over one hilly triangle mesh, nearly all of them in touch with it.
 * @type {Builder}
 */
function terrain(random, count) {
  const { shape, width } = rollingMesh(Math.sqrt(count * 12));
  const prop = () => {
    const [x, z] = times(2, () => between(random, 3, width - 3));
    return { shape: pick(random, 1, 60), at: [x, rollingGround(x, z) + SKIM_HEIGHT, z], ...SKIM };
  };
  const shapes = [shape, ...palette(random, KINDS[3])];
  return { dim: 3, shapes, bodies: [scenery([0, 0, 0]), ...times(count - 1, prop)] };
}

/**
 * The same props, over the floors of any level.
 * @param {(seed: number, count: number) => Level} makeLevel
 * @returns {Builder}
 */
export const skimming = (makeLevel) => (random, count) => {
  const level = makeLevel(pick(random, 0, 2 ** 30), count);
  const props = new Surface(level)
    .floorSpots(random, count - 1)
    .map(({ point }) => ({ shape: pick(random, 1, 60), at: raised(point, SKIM_HEIGHT), ...SKIM }));
  const shapes = [level.shape, ...palette(random, KINDS[level.dim])];
  return { dim: level.dim, shapes, bodies: [scenery(level.position), ...props] };
};

/**
 * The walkers of `ledges`, whose shape 0 is its tile, and the number of ledges that they stand on.
 * @type {(random: import('./random.mjs').Random, count: number) => Layout & { ledgeCount: number }}
 */
function walkers(random, count) {
  const ledgeCount = Math.ceil(count / LEDGE.walkers);
  const { dim, shapes, bodies } = ledges(random, ledgeCount * (LEDGE.tiles + LEDGE.walkers));
  return { dim, shapes, bodies: bodies.filter((body) => !body.isStatic).slice(0, count), ledgeCount };
}

/**
 * `ledges`, with one tile map in place of its boxes.
 * @type {Builder}
 */
function tilemap(random, count) {
  const { dim, shapes, bodies, ledgeCount } = walkers(random, count - 1);
  const { tileSize, tiles: columns } = LEDGE;
  const pitch = LEDGE.spacing / tileSize;
  const rows = pitch * ledgeCount;
  const tiles = new Uint8Array(rows * columns).map((_, i) => Number(Math.floor(i / columns) % pitch === 0));
  const map = { type: 'tilemap', tiles, rows, columns, tileSize };
  return { dim, shapes: shapes.with(0, map), bodies: [scenery([-tileSize / 2, -tileSize / 2]), ...bodies] };
}

/**
 * `ledges`, with a chain along the top of each ledge in place of its boxes: a segment for each.
 * @type {Builder}
 */
function chain(random, count) {
  const { dim, shapes, bodies, ledgeCount } = walkers(random, count - Math.ceil(count / (LEDGE.walkers + 1)));
  const points = times(LEDGE.tiles + 1, (i) => [LEDGE.tileSize * (i - 0.5), LEDGE.tileSize / 2]).flat();
  const floors = times(ledgeCount, (i) => scenery([0, LEDGE.spacing * i]));
  return { dim, shapes: shapes.with(0, { type: 'chain', points }), bodies: [...floors, ...bodies] };
}

/** 600 props and their level. */
export const SKIMMING_COUNT = 601;

/** Metres of 2D ground for each prop. */
const GROUND_A_PROP = 2;
const CAVE_STOREYS = 10;

/** @type {Record<string, { dim: number, count: number, build: Builder }>} */
export const LEVEL_SCENES = {
  terrain: { dim: 3, count: 5_000, build: terrain },
  building: { dim: 3, count: SKIMMING_COUNT, build: skimming((seed) => building({ seed })) },
  kit: { dim: 3, count: SKIMMING_COUNT, build: skimming((seed) => kit({ seed })) },
  tilemap: { dim: 2, count: 10_001, build: tilemap },
  chain: { dim: 2, count: 10_100, build: chain },
  caves: {
    dim: 2,
    count: 2_001,
    build: skimming((seed, count) =>
      tileMap({ seed, size: (GROUND_A_PROP * count) / CAVE_STOREYS, storeys: CAVE_STOREYS }),
    ),
  },
  hills: { dim: 2, count: 2_001, build: skimming((seed, count) => hillyChain({ seed, size: GROUND_A_PROP * count })) },
};
