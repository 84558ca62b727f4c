// Towers of one-way storeys, spelled with every kind of shape, and the height at which a body rests on each.
//
// A storey is a line of points [x, y] from left to right, drawn out along z in 3D.
import { between, pick } from '../support/random.mjs';
import { times, vector } from '../support/vector.mjs';

export const WIDTH = 24;
export const STOREYS = 4;
const DEPTH = 4;
const SPACING = 3;

const flat = (k) => times(WIDTH + 1, (x) => [x, SPACING * (k + 1)]);
const rough = (k, random) => flat(k).map(([x, y]) => [x, y + between(random, -0.35, 0.35)]);

/** Rises and falls by half a unit, within one row of tiles. */
const stepped = (k, random) => flat(k).map(([x, y]) => [x, y - pick(random, [0, 0.5])]);

export const segmentsOf = (storey) => storey.slice(1).map((end, i) => [storey[i], end]);

/** Bodies are [description, position]; `make` gives a description an id. */
function spellings(dim, make) {
  const oneWay = vector(dim, 0, 1, 0);
  const plank = (half) => ({ type: 'box', halfExtents: vector(dim, half, 0.15, DEPTH), oneWay });
  const planks = (storeys) =>
    storeys.flatMap(segmentsOf).map(([[x, y]]) => [plank(0.5), vector(dim, x + 0.5, y - 0.15, 0)]);
  const compound = (bodies) => ({
    type: 'compound',
    children: bodies.map(([shape, position]) => ({ shape: make(shape), position })),
  });
  const shared = {
    'long boxes': [flat, (all) => all.map(([[, y]]) => [plank(WIDTH / 2), vector(dim, WIDTH / 2, y - 0.15, 0)])],
    'boxes side by side': [flat, planks],
    'children of a compound': [flat, (all) => [[compound(planks(all))]]],
    'a whole compound': [
      flat,
      (all) => [[{ ...compound(planks(all).map(([box, at]) => [{ ...box, oneWay: undefined }, at])), oneWay }]],
    ],
  };
  if (dim === 3) {
    const strip = ([[ax, ay], [bx, by]], z) =>
      [ax, ay, z, bx, by, z, bx, by, z + 2].concat([ax, ay, z, ax, ay, z + 2, bx, by, z + 2]);
    const strips = (segment) => times(DEPTH, (i) => strip(segment, 2 * i - DEPTH)).flat();
    const mesh = (all) => [[{ type: 'mesh', positions: all.flatMap(segmentsOf).flatMap(strips), oneWay }]];
    return { ...shared, 'a flat mesh': [flat, mesh], 'a rough mesh': [rough, mesh] };
  }

  const chains = (all) => all.map((storey) => [{ type: 'chain', points: storey.flat(), oneWay }]);
  const polygon = (storey) => [...storey, ...storey.toReversed().map(([x, y]) => [x, y - 0.9])].flat();
  const tilemap = (all, more) => {
    const tiles = new Uint32Array(WIDTH * SPACING * STOREYS);
    all.forEach((storey, k) => {
      const top = SPACING * (k + 1);
      for (const [[x, left], [, right]] of segmentsOf(storey))
        tiles[WIDTH * (top - 1) + x] = 1 + (left < top) + 2 * (right < top);
    });
    return [[{ type: 'tilemap', tiles, rows: SPACING * STOREYS, columns: WIDTH, tileSize: 1, ...more }]];
  };
  const shaped = (describe) => (all) => {
    const shapes = times(4, (i) => [i + 1, make({ ...describe(i & 1 ? 0.5 : 1, i & 2 ? 0.5 : 1), oneWay })]);
    return tilemap(all, { tileShapes: Object.fromEntries(shapes) });
  };
  const block = shaped((left, right) => ({ type: 'hull', points: [0, 0, 1, 0, 1, right, 0, left] }));
  return {
    ...shared,
    'flat chains': [flat, chains],
    'rough chains': [rough, chains],
    polygons: [rough, (all) => all.map((storey) => [{ type: 'polygon', points: polygon(storey), oneWay }])],
    'a whole tile map': [flat, (all) => tilemap(all, { oneWay })],
    'square tiles': [flat, block],
    'slope tiles': [stepped, block],
    'line tiles': [stepped, shaped((left, right) => ({ type: 'chain', points: [0, left, 1, right] }))],
  };
}

export const towerNames = (dim) => Object.keys(spellings(dim));

/** Adds a tower and a solid floor at height 0, and returns them all as storeys. `place` gives a body's columns. */
export function buildTower(world, dim, name, random, place) {
  const [profile, spell] = spellings(dim, (description) => world.createShape(description))[name];
  const storeys = times(STOREYS, (k) => profile(k, random));
  const floor = [{ type: 'box', halfExtents: vector(dim, WIDTH, 1, DEPTH) }, vector(dim, WIDTH / 2, -1, 0)];
  for (const [description, position = vector(dim, 0)] of [floor, ...spell(storeys)])
    world.add(world.createShape(description), place(position));
  return [flat(-1), ...storeys];
}

/** The height of the lowest point of a foot of this radius, round or flat, that rests on a segment at `x`. */
export function restOn([[ax, ay], [bx, by]], x, { radius, isRound }) {
  const [from, to] = [Math.max(ax, x - radius), Math.min(bx, x + radius)];
  if (from > to) return -Infinity;
  const slope = (by - ay) / (bx - ax);
  if (!isRound) return ay + slope * ((slope > 0 ? to : from) - ax);
  const touch = Math.min(Math.max(x + (radius * slope) / Math.hypot(1, slope), from), to);
  return ay + slope * (touch - ax) + Math.sqrt(Math.max(0, radius ** 2 - (touch - x) ** 2)) - radius;
}
