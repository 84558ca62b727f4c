// Making and editing heightfields and tile maps.

import {
  BITS,
  COORDINATE,
  checkKeys,
  checkList,
  checkNumber,
  checkNumbers,
  checkShapeId,
  checkVector,
  POSITIVE,
  whole,
} from './check.js';
import { copyCoordinates, created, describe, idAddress } from './describe.js';
import { badArgument, FlatcollideError, unknownShape } from './errors.js';
import {
  FC_INVALID_ARGUMENT,
  FC_LIMIT_EXCEEDED,
  FC_MAX_GRID_SIDE,
  FC_MAX_TILE_CORNERS,
  FC_NONE,
  FC_TILE_FULL,
  FC_UNKNOWN_SHAPE,
  fc_heightfield_def,
  fc_shaped_tilemap_def,
  fc_tile_shape_def,
} from './layout.js';
import { checkPose } from './pairs.js';

/**
 * @import { Context } from './context.js'
 * @import { VectorLike } from './vectors.js'
 */

/**
 * Solid ground. Row-major, with columns along X and the first sample at the origin; `spacing` is `[x, z]`. `holes` has
 * one entry for each cell: where it is not zero there is no ground.
 * @typedef {{ type: 'heightfield', heights: ArrayLike<number>, rows: number, columns: number,
 *   spacing: ArrayLike<number>, holes?: ArrayLike<number | boolean> | null }} Heightfield
 */

/**
 * A shape's id, placed at the tile's least corner; 0 for no collision; or several shapes, each placed from there.
 * @typedef {number | readonly { shape: number, position?: VectorLike<2>, rotation?: number }[]} TileShape
 */

/**
 * Row-major, with columns along +X and rows along +Y from the origin.
 * @typedef {object} Tilemap
 * @property {'tilemap'} type
 * @property {ArrayLike<number | boolean>} tiles zero is empty, and a value with no shape is a full tile
 * @property {number} rows
 * @property {number} columns
 * @property {number | VectorLike<2>} tileSize
 * @property {Readonly<Record<number, TileShape | undefined>> | ReadonlyMap<number, TileShape>} [tileShapes] by a
 *   tile's value. With it, a value's top three bits flip the shape, as in Tiled
 */

/** @typedef {Record<string, unknown>} Fields */

/** The cells of a grid, and its rows and columns. @param {Fields} fields @param {string} name @param {number} least */
function checkGrid(fields, name, least) {
  const [rows, columns] = ['rows', 'columns'].map((key) =>
    checkNumber(key, fields[key], whole(least, FC_MAX_GRID_SIDE)),
  );
  const cells = checkList(name, fields[name]);
  const count = rows * columns;
  if (cells.length !== count) throw badArgument(name, cells, `an array of ${count} numbers, rows times columns`);
  return { cells, rows, columns };
}

const GRID_WITHIN_RANGE = 'from 1e-37 up to what keeps the grid within 1e15';

/** @param {unknown} value */
const isCell = (value) => typeof value === 'boolean' || Number.isFinite(value);
const TILE = 'a finite number or a boolean; all but zero and false are solid';

/** @param {Context} context @param {number} address @param {ArrayLike<number>} holes */
function copyHoles({ heap: { u8 } }, address, holes) {
  for (let i = 0; i < holes.length; i++) {
    if (!isCell(holes[i])) throw badArgument(`holes[${i}]`, holes[i], 'a finite number or a boolean');
    u8[address + i] = holes[i] ? 1 : 0;
  }
  return address;
}

/** @param {Context} context @param {Fields} fields */
export function createHeightfield(context, fields) {
  const { cells, rows, columns } = checkGrid(fields, 'heights', 2);
  const spacing = checkNumbers('spacing', fields.spacing, 2, POSITIVE);
  const holes = fields.holes === undefined || fields.holes === null ? null : checkList('holes', fields.holes);
  const count = (rows - 1) * (columns - 1);
  if (holes && holes.length !== count) {
    throw badArgument('holes', holes, `an array of ${count}, one for each cell: (rows - 1) times (columns - 1)`);
  }
  return context.heap.borrow(4 * cells.length + (holes ? count : 0), (address) => {
    copyCoordinates(context, address, 'heights', cells);
    const holeAddress = holes ? copyHoles(context, address + 4 * cells.length, holes) : 0;
    const def = describe(context, fc_heightfield_def, { heights: address, rows, columns, spacing });
    const status = context.api.create_heightfield_with_holes(context.world, def, holeAddress, idAddress(context));
    return created(context, status, status === FC_LIMIT_EXCEEDED ? 'heights' : 'spacing', spacing, GRID_WITHIN_RANGE);
  });
}

/** A tile's value as C takes it. A number that is not 32 bits is a full tile. @param {number | boolean} value */
const tileBits = (value) => (BITS.test(Number(value)) ? Number(value) >>> 0 : FC_TILE_FULL);

const TILE_VALUE = whole(1, FC_TILE_FULL - 1);
const PLACED_KEYS = ['shape', 'position', 'rotation'];
const NO_SUCH_FLIP = 'a value without the diagonal flip, which in an oblong tile would stretch its capsule';

/** The entries of `tileShapes` as C takes them, each with its name. @param {unknown} table */
function listTileShapes(table) {
  if (typeof table !== 'object' || table === null) {
    throw badArgument('tileShapes', table, "an object, an array or a Map that gives a shape's id for a tile's value");
  }
  return [...(table instanceof Map ? table : Object.entries(table))].flatMap(([key, given]) => {
    const value = typeof key === 'string' ? Number(key) : key;
    if (given === undefined || (value === 0 && given === 0)) return [];
    checkNumber('A key of tileShapes', Number.isNaN(value) ? key : value, TILE_VALUE);
    const name = `tileShapes[${value}]`;
    if (given === 0 || given?.length === 0) return [{ name, def: { value, shape: 0 } }];
    if (!Array.isArray(given)) return [{ name, def: { value, shape: checkShapeId(name, given) } }];
    return Array.from(given, (entry, i) => {
      const placed = checkKeys(`${name}[${i}]`, entry, PLACED_KEYS);
      const shape = checkShapeId(`${name}[${i}].shape`, placed.shape);
      const { position, rotation } = checkPose(`${name}[${i}]`, placed, 2);
      const def = { value, shape, position: [position[0], position[1]], rotation: rotation[0] };
      return { name: `${name}[${i}].shape`, def };
    });
  });
}

/** @param {number} status @param {{ name: string, def: { shape: number } }} entry */
function badTileShape(status, { name, def }) {
  if (status === FC_UNKNOWN_SHAPE) return unknownShape(name, def.shape);
  if (status === FC_INVALID_ARGUMENT) return badArgument(name, def.shape, 'any shape but a tilemap, within 1e15');
  const cure = `a tile's shapes have at most ${FC_MAX_TILE_CORNERS} corners in all, so make it a body of its own`;
  return new FlatcollideError('LIMIT_EXCEEDED', `${name} is too detailed: ${cure}.`);
}

/** @param {Context} context @param {Fields} fields */
export function createTilemap(context, fields) {
  const { heap } = context;
  const { cells, rows, columns } = checkGrid(fields, 'tiles', 1);
  const { tileSize, tileShapes } = fields;
  const size =
    typeof tileSize === 'object' && tileSize !== null
      ? checkVector('tileSize', tileSize, 2, POSITIVE)
      : Array(2).fill(checkNumber('tileSize', tileSize, POSITIVE));
  const entries = tileShapes === undefined ? [] : listTileShapes(tileShapes);
  return heap.borrow(4 * cells.length + fc_tile_shape_def.BYTES * entries.length, (tiles) => {
    const { u32 } = heap;
    for (let i = 0; i < cells.length; i++) {
      if (!isCell(cells[i])) throw badArgument(`tiles[${i}]`, cells[i], TILE);
      u32[(tiles >> 2) + i] = tileBits(cells[i]);
    }
    const shapes = tileShapes === undefined ? 0 : tiles + 4 * cells.length;
    for (const [i, { def }] of entries.entries())
      heap.write(shapes + fc_tile_shape_def.BYTES * i, fc_tile_shape_def, def);
    const values = { tiles, rows, columns, tile_size: size, shapes, shape_count: entries.length };
    const def = describe(context, fc_shaped_tilemap_def, values);
    const status = context.api.create_shaped_tilemap(context.world, def, idAddress(context));
    const { element } = context.lastError();
    if (element < entries.length) throw badTileShape(status, entries[element]);
    const tile = element - entries.length;
    if (element !== FC_NONE) throw badArgument(`tiles[${tile}]`, cells[tile], NO_SUCH_FLIP);
    return created(context, status, status === FC_LIMIT_EXCEEDED ? 'tiles' : 'tileSize', tileSize, GRID_WITHIN_RANGE);
  });
}

const INDEX = whole(0, FC_NONE);

/** @param {Context} context @param {number} status @param {string} type @param {number} shape @param {number} index */
function checkEdit(context, status, type, shape, index) {
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape('shape', shape);
  if (status === FC_INVALID_ARGUMENT) {
    if (context.lastError().element === FC_NONE) throw badArgument('shape', shape, `the id of a ${type}`);
    throw badArgument('index', index, `row * columns + column, below the ${type}'s rows * columns`);
  }
  context.check(status);
}

/** @param {Context} context @param {number} shape @param {number} index @param {number | boolean} value */
export function setTile(context, shape, index, value) {
  checkShapeId('shape', shape);
  checkNumber('index', index, INDEX);
  if (!isCell(value)) throw badArgument('value', value, TILE);
  const status = context.api.set_tile(context.world, shape, index, tileBits(value));
  if (status === FC_INVALID_ARGUMENT && context.lastError().element === 0)
    throw badArgument('value', value, NO_SUCH_FLIP);
  checkEdit(context, status, 'tilemap', shape, index);
}

/** @param {Context} context @param {number} shape @param {number} index @param {number} value */
export function setHeight(context, shape, index, value) {
  checkShapeId('shape', shape);
  checkNumber('index', index, INDEX);
  checkNumber('value', value, COORDINATE);
  checkEdit(context, context.api.set_height(context.world, shape, index, value), 'heightfield', shape, index);
}
