// A building as an artist makes one: closed solids that abut and overlap, with their hidden faces left in.
import { between, makeRandom, oneOf, times } from '../random.mjs';
import { meshLevel, moved, recut } from './level.mjs';
import { bevelled, block, pillar, ramp } from './solids.mjs';

/**
 * @typedef {import('./level.mjs').Facet} Facet
 * @typedef {(random: import('../random.mjs').Random) => Facet[]} Furnishing about the middle of a room's floor
 */

// Metres.
const ROOM = 8;
const STOREY = 3.4;
const SLAB = 0.2;
const WALL = 0.3;
const DOOR = 2;
const FLIGHT = 5.6;
const STEPS = 20;

/** @type {Furnishing} */
function flagstones(random) {
  const across = 8;
  const side = (ROOM - WALL) / across;
  const at = (/** @type {number} */ k) => side * (k - (across - 1) / 2);
  return times(across ** 2, (i) =>
    moved(bevelled(side, between(random, 0.04, 0.055), side, 0.02, 1), [at(i % across), 0, at(Math.floor(i / across))]),
  ).flat();
}

/** @type {Furnishing} */
function floorboards(random) {
  const count = 30;
  const pitch = (ROOM - WALL) / count;
  const board = () => block(pitch - 0.008, between(random, 0.03, 0.034), ROOM - WALL);
  return times(count, (i) => moved(board(), [pitch * (i - (count - 1) / 2), 0, 0])).flat();
}

/** @type {Furnishing} */
function hall(random) {
  const dais = times(3, (i) => bevelled(3.4 - 0.7 * i, 0.12 * (i + 1), 3.4 - 0.7 * i, 0.03, 2));
  const column = pillar(16, between(random, 0.15, 0.3), STOREY - SLAB);
  return [...dais, ...times(4, (i) => moved(column, [i & 1 ? 2.6 : -2.6, 0, i & 2 ? 2.6 : -2.6]))].flat();
}

/** @type {Furnishing} */
function debris(random) {
  const size = () => between(random, 0.1, 0.6);
  const stone = () => bevelled(size(), between(random, 0.05, 0.2), size(), 0.02, 1);
  return times(20, () => moved(stone(), [between(random, -3.4, 3.4), 0, between(random, -3.4, 3.4)])).flat();
}

/**
 * A flight of treads with nosings and balusters, beside a ramp.
 * @type {Furnishing}
 */
function stairwell() {
  const [rise, going, width] = [STOREY / STEPS, FLIGHT / STEPS, 2.4];
  const step = (/** @type {number} */ i) => {
    const [y, z] = [rise * (i + 1), going * (i + 0.5) - FLIGHT / 2];
    return [
      ...moved(block(width, y - 0.04, going), [-2, 0, z]),
      ...moved(bevelled(width, 0.04, going + 0.03, 0.015, 1), [-2, y - 0.04, z - 0.015]),
      ...moved(pillar(6, 0.025, 0.9), [-0.9, y, z]),
    ];
  };
  return [...times(STEPS, step).flat(), ...moved(ramp(width, 0.01, STOREY / 2, FLIGHT), [2, 0, 0])];
}

/**
 * A wall along X with a skirting board, and a doorway or none.
 * @param {boolean} hasDoor
 */
function wall(hasDoor) {
  const stretch = (/** @type {number} */ length) => [
    ...block(length, STOREY, WALL),
    ...block(length, 0.12, WALL + 0.04),
  ];
  if (!hasDoor) return stretch(ROOM);
  const [side, lintel] = [(ROOM - DOOR) / 2, 0.9];
  return [
    ...[-1, 1].flatMap((sign) => moved(stretch(side), [(sign * (DOOR + side)) / 2, 0, 0])),
    ...moved(block(DOOR, lintel, WALL), [0, STOREY - lintel, 0]),
    ...bevelled(DOOR, 0.07, WALL + 0.1, 0.02, 1),
  ];
}

/** @type {(facets: Facet[]) => Facet[]} */
const quarterTurned = (facets) => facets.map((facet) => facet.map(([x, y, z]) => [z, y, -x]));

/**
 * Storeys of rooms with no roof. The floor above a stairwell is left out.
 * @param {import('./level.mjs').LevelOptions & { storeys?: number }} [options]
 */
export function building(options = {}) {
  const { seed = 1, size = 32, storeys = 3, origin } = options;
  const random = makeRandom(seed);
  const across = Math.max(2, Math.round(size / ROOM));
  const rooms = [];
  for (let storey = 0; storey < storeys; storey++) {
    for (let i = 0; i < across ** 2; i++) {
      const [column, row] = [i % across, Math.floor(i / across)];
      const hasStairs = (/** @type {number} */ level) => (column + 2 * row) % 5 === level % 5;
      const parts = [
        moved(wall(row > 0), [0, 0, -ROOM / 2]),
        moved(quarterTurned(wall(column > 0)), [-ROOM / 2, 0, 0]),
      ];
      if (row === across - 1) parts.push(moved(wall(false), [0, 0, ROOM / 2]));
      if (column === across - 1) parts.push(moved(quarterTurned(wall(false)), [ROOM / 2, 0, 0]));
      if (storey === 0 || !hasStairs(storey - 1)) {
        const furnish = hasStairs(storey) ? stairwell : oneOf(random, [flagstones, floorboards, hall, debris]);
        parts.push(moved(block(ROOM, SLAB, ROOM), [0, -SLAB, 0]), furnish(random));
      }
      rooms.push(moved(parts.flat(), [ROOM * (column + 0.5), STOREY * storey, ROOM * (row + 0.5)]));
    }
  }
  return meshLevel(recut(rooms.flat(), random, options), origin);
}
