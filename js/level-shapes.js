// Shapes made of parts: compounds, meshes, heightfields, chains and tile maps.

import {
  COORDINATE,
  checkBoolean,
  checkKeys,
  checkList,
  checkNumber,
  checkNumbers,
  checkQuaternions,
  checkShapeId,
  FINITE,
  POSITIVE,
  whole,
} from './check.js';
import { NONE, Status } from './core.js';
import { badArgument, FlatcollideError, unknownShape } from './errors.js';

/**
 * @typedef {object} Child
 * @property {number} shape a convex one
 * @property {ArrayLike<number>} [position]
 * @property {ArrayLike<number> | number} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 */

/** @typedef {{ type: 'compound', children: readonly Child[] }} Compound */

/**
 * Two-sided triangles.
 * @typedef {object} Mesh
 * @property {'mesh'} type
 * @property {ArrayLike<number>} positions vertex v is the three numbers from `offset + v * stride`
 * @property {ArrayLike<number> | null} [indices] three a triangle; without them the vertices are taken in order
 * @property {number} [stride] in numbers, not bytes; 3 by default
 * @property {number} [offset] likewise; 0 by default
 */

/**
 * Solid ground. Row-major, with columns along X and the first sample at the origin; `spacing` is `[x, z]`.
 * @typedef {{ type: 'heightfield', heights: ArrayLike<number>, rows: number, columns: number,
 *   spacing: ArrayLike<number> }} Heightfield
 */

/** Two-sided segments. @typedef {{ type: 'chain', points: ArrayLike<number>, loop?: boolean }} Chain */

/**
 * Non-zero tiles are solid. Row-major, with columns along +X and rows along +Y from the origin.
 * @typedef {{ type: 'tilemap', tiles: ArrayLike<number | boolean>, rows: number, columns: number,
 *   tileSize: number }} Tilemap
 */

/**
 * @typedef {import('./core.js').Core} Core
 * @typedef {Record<string, unknown>} Fields
 */

const MAX_GRID_SIDE = 2 ** 20;
const CHILD_KEYS = ['shape', 'position', 'rotation'];

/** The size of the C API's fc_child_def. */
const CHILD_WORDS = 8;

/** Where in the scratch block the new id goes, after the longest description. */
const ID_WORD = 5;

/**
 * The new shape's id, or the error for a status. All that C can still refuse is the shape as a whole.
 * @param {Core} core @param {number} status @param {string} name @param {unknown} value @param {string} wanted
 */
function created(core, status, name, value, wanted) {
  if (status === Status.invalidArgument) throw badArgument(name, value, wanted);
  if (status === Status.limitExceeded) {
    throw new FlatcollideError('LIMIT_EXCEEDED', `${name} is too long: a shape has at most 2^27 parts, so split it.`);
  }
  core.check(status);
  return core.heap.u32[(core.scratch >> 2) + ID_WORD];
}

/** Writes the whole numbers that start a description; floats follow. @param {Core} core @param {number[]} words */
function describe(core, words) {
  core.heap.u32.set(words, core.scratch >> 2);
  return (core.scratch >> 2) + words.length;
}

/** @param {Core} core */
const idAddress = (core) => core.scratch + 4 * ID_WORD;

/**
 * Copies `count` runs of `width` coordinates to the heap, packed. They start `stride` apart, from `offset`.
 * @param {Core} core @param {number} address @param {string} name @param {ArrayLike<number>} list
 */
function copyCoordinates(core, address, name, list, count = list.length, width = 1, stride = 1, offset = 0) {
  const { f32 } = core.heap;
  for (let run = 0, to = address >> 2; run < count; run++) {
    for (let from = offset + run * stride, end = from + width; from < end; from++) {
      const x = list[from];
      if (typeof x !== 'number' || !COORDINATE.test(x)) throw badArgument(`${name}[${from}]`, x, COORDINATE.wanted);
      f32[to++] = x;
    }
  }
}

/** @param {Core} core @param {number} at @param {string} name @param {Child | undefined} child */
function writeChild({ dim, heap }, at, name, child) {
  const { shape, position, rotation } = checkKeys(name, child, CHILD_KEYS);
  heap.f32.set([0, 0, 0, 0, 0, 0, 0, 1], at);
  heap.u32[at] = checkShapeId(`${name}.shape`, shape);
  if (position !== undefined) heap.f32.set(checkNumbers(`${name}.position`, position, dim, COORDINATE), at + 1);
  if (rotation === undefined) return;
  const label = `${name}.rotation`;
  if (dim === 2) heap.f32[at + 4] = checkNumber(label, rotation, FINITE);
  else heap.f32.set(checkQuaternions(label, checkNumbers(label, rotation, 4, FINITE)), at + 4);
}

/** @param {Core} core @param {Fields} fields */
function createCompound(core, fields) {
  const children = /** @type {Child[]} */ (/** @type {unknown} */ (checkList('children', fields.children)));
  const count = children.length;
  if (count === 0) throw badArgument('children', children, 'an array of one or more { shape, position, rotation }');
  return core.heap.borrow(4 * CHILD_WORDS * count, (address) => {
    for (let i = 0; i < count; i++) writeChild(core, (address >> 2) + CHILD_WORDS * i, `children[${i}]`, children[i]);
    const status = core.api.create_compound(core.world, address, count, idAddress(core));
    const { element } = core.lastError();
    if (element === NONE) return created(core, status, 'children', children, 'within 1e15 of the origin');
    const refusal = status === Status.unknownShape ? unknownShape : notConvex;
    throw refusal(`children[${element}].shape`, children[element].shape);
  });
}

/** @param {string} name @param {unknown} shape */
const notConvex = (name, shape) => badArgument(name, shape, 'a convex shape, not a compound or level geometry');

/** @param {Core} core @param {number} address @param {ArrayLike<number>} indices @param {number} vertexCount */
function copyIndices(core, address, indices, vertexCount) {
  const { u32 } = core.heap;
  for (let i = 0, to = address >> 2; i < indices.length; i++) {
    const index = indices[i];
    if (typeof index !== 'number' || index !== index >>> 0 || index >= vertexCount) {
      throw badArgument(`indices[${i}]`, index, `${whole(0, vertexCount - 1).wanted}, the last vertex`);
    }
    u32[to + i] = index;
  }
}

/** @param {Core} core @param {Fields} fields */
function createMesh(core, fields) {
  const positions = checkList('positions', fields.positions);
  const stride = fields.stride === undefined ? 3 : checkNumber('stride', fields.stride, whole(3, NONE));
  const offset = fields.offset === undefined ? 0 : checkNumber('offset', fields.offset, whole(0, NONE));
  // An interleaved buffer may end with the last position, or with the rest of that vertex.
  const vertexCount = Math.floor((positions.length - offset - 3) / stride) + 1;
  if (vertexCount < 1 || (stride === 3 && (positions.length - offset) % 3 !== 0)) {
    throw badArgument('positions', positions, `a flat array of vertices, ${stride} numbers each from ${offset} on`);
  }
  const indices = fields.indices === undefined || fields.indices === null ? null : checkList('indices', fields.indices);
  const corners = indices ? indices.length : vertexCount;
  if (corners === 0 || corners % 3 !== 0) {
    if (indices) throw badArgument('indices', indices, 'one or more triangles, three indices each');
    throw badArgument('positions', positions, 'whole triangles, three vertices each, unless there are indices');
  }
  return core.heap.borrow(12 * vertexCount + (indices ? 4 * corners : 0), (address) => {
    const indexAddress = indices ? address + 12 * vertexCount : 0;
    /** @param {boolean} trusting whether the usual typed arrays are copied whole, for C to check */
    const create = (trusting) => {
      if (trusting && positions instanceof Float32Array && stride === 3)
        core.heap.f32.set(positions.subarray(offset), address >> 2);
      else copyCoordinates(core, address, 'positions', positions, vertexCount, 3, stride, offset);
      if (trusting && (indices instanceof Uint32Array || indices instanceof Uint16Array))
        core.heap.u32.set(indices, indexAddress >> 2);
      else if (indices) copyIndices(core, indexAddress, indices, vertexCount);
      describe(core, [address, vertexCount, 3, indexAddress, corners / 3]);
      return core.api.create_mesh(core.world, core.scratch, idAddress(core));
    };
    let status = create(true);
    if (status === Status.invalidArgument && core.lastError().element !== NONE) status = create(false); // names it
    return created(core, status, 'positions', positions, 'a mesh in which some triangle has an area');
  });
}

/** @param {Core} core @param {Fields} fields */
function createChain(core, fields) {
  const points = checkList('points', fields.points);
  const loop = fields.loop !== undefined && checkBoolean('loop', fields.loop);
  const wanted = 'a flat array of two or more different points, 2 numbers each';
  if (points.length % 2 !== 0) throw badArgument('points', points, wanted);
  return core.heap.borrow(4 * points.length, (address) => {
    copyCoordinates(core, address, 'points', points);
    describe(core, [address, points.length / 2, Number(loop)]);
    return created(core, core.api.create_chain(core.world, core.scratch, idAddress(core)), 'points', points, wanted);
  });
}

/** The cells of a grid, and its rows and columns. @param {Fields} fields @param {string} name @param {number} least */
function checkGrid(fields, name, least) {
  const sides = ['rows', 'columns'].map((key) => checkNumber(key, fields[key], whole(least, MAX_GRID_SIDE)));
  const cells = checkList(name, fields[name]);
  const count = sides[0] * sides[1];
  if (cells.length !== count) throw badArgument(name, cells, `an array of ${count} numbers, rows times columns`);
  return { cells, sides };
}

const GRID_WITHIN_RANGE = 'from 1e-37 up to what keeps the grid within 1e15';

/** @param {Core} core @param {Fields} fields */
function createHeightfield(core, fields) {
  const { cells, sides } = checkGrid(fields, 'heights', 2);
  const spacing = checkNumbers('spacing', fields.spacing, 2, POSITIVE);
  return core.heap.borrow(4 * cells.length, (address) => {
    copyCoordinates(core, address, 'heights', cells);
    core.heap.f32.set(spacing, describe(core, [address, ...sides]));
    const status = core.api.create_heightfield(core.world, core.scratch, idAddress(core));
    return created(core, status, status === Status.limitExceeded ? 'heights' : 'spacing', spacing, GRID_WITHIN_RANGE);
  });
}

/** @param {unknown} value */
const isTile = (value) => typeof value === 'boolean' || Number.isFinite(value);
const TILE = 'a finite number or a boolean; all but zero and false are solid';

/** @param {Core} core @param {Fields} fields */
function createTilemap(core, fields) {
  const { cells, sides } = checkGrid(fields, 'tiles', 1);
  const tileSize = checkNumber('tileSize', fields.tileSize, POSITIVE);
  return core.heap.borrow(cells.length, (address) => {
    const { u8, f32 } = core.heap;
    for (let i = 0; i < cells.length; i++) {
      if (!isTile(cells[i])) throw badArgument(`tiles[${i}]`, cells[i], TILE);
      u8[address + i] = cells[i] ? 1 : 0;
    }
    f32[describe(core, [address, ...sides])] = tileSize;
    const status = core.api.create_tilemap(core.world, core.scratch, idAddress(core));
    return created(core, status, status === Status.limitExceeded ? 'tiles' : 'tileSize', tileSize, GRID_WITHIN_RANGE);
  });
}

/** @typedef {{ keys: string[], create: (core: Core, fields: Fields) => number }} Maker */

const compound = { keys: ['type', 'children'], create: createCompound };

/** By dimension and type. @type {Record<2 | 3, Record<string, Maker>>} */
export const LEVEL_SHAPES = {
  2: {
    compound,
    chain: { keys: ['type', 'points', 'loop'], create: createChain },
    tilemap: { keys: ['type', 'tiles', 'rows', 'columns', 'tileSize'], create: createTilemap },
  },
  3: {
    compound,
    mesh: { keys: ['type', 'positions', 'indices', 'stride', 'offset'], create: createMesh },
    heightfield: { keys: ['type', 'heights', 'rows', 'columns', 'spacing'], create: createHeightfield },
  },
};

const TILE_INDEX = whole(0, NONE);

/** @param {Core} core @param {number} shape @param {number} index @param {number | boolean} value */
export function setTile(core, shape, index, value) {
  checkShapeId('shape', shape);
  checkNumber('index', index, TILE_INDEX);
  if (!isTile(value)) throw badArgument('value', value, TILE);
  const status = core.api.set_tile(core.world, shape, index, value ? 1 : 0);
  if (status === Status.unknownShape) throw unknownShape('shape', shape);
  if (status === Status.invalidArgument) {
    if (core.lastError().element === NONE) throw badArgument('shape', shape, 'the id of a tilemap');
    throw badArgument('index', index, "row * columns + column, below the tilemap's rows * columns");
  }
  core.check(status);
}
