// Shapes made of parts: compounds, meshes, heightfields, chains and tile maps.

import {
  COORDINATE,
  checkBoolean,
  checkKeys,
  checkList,
  checkNumber,
  checkNumbers,
  checkShapeId,
  POSITIVE,
  whole,
} from './check.js';
import { badArgument, FlatcollideError, unknownShape } from './errors.js';
import {
  FC_INVALID_ARGUMENT,
  FC_LIMIT_EXCEEDED,
  FC_MAX_GRID_SIDE,
  FC_NONE,
  FC_UNKNOWN_SHAPE,
  fc_chain_def,
  fc_child_def,
  fc_heightfield_def,
  fc_mesh_def,
  fc_tilemap_def,
} from './layout.js';
import { checkPose } from './pairs.js';

/** @import { AnyDimension, RotationLike, VectorLike } from './vectors.js' */

/**
 * @template [D=AnyDimension]
 * @typedef {object} Child
 * @property {number} shape a convex one
 * @property {VectorLike<D>} [position]
 * @property {RotationLike<D>} [rotation] a quaternion x, y, z, w (2D: an angle in radians)
 */

/**
 * @template [D=AnyDimension]
 * @typedef {{ type: 'compound', children: readonly Child<D>[] }} Compound
 */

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

/** @template D @typedef {import('./shapes.js').Convex3D<D> | Compound<D> | Mesh | Heightfield} Shape3D */

/** @template D @typedef {import('./shapes.js').Convex2D<D> | Compound<D> | Chain | Tilemap} Shape2D */

/**
 * @typedef {import('./context.js').Context} Context
 * @typedef {Record<string, unknown>} Fields
 */

const CHILD_KEYS = ['shape', 'position', 'rotation'];

/** The new id goes at the start of the scratch block, and the description after it. @param {Context} context */
const idAddress = (context) => context.scratch;

/**
 * Writes a description, and returns its address.
 * @template {string} Field
 * @param {Context} context
 * @param {import('./layout.js').Struct<Field>} struct
 * @param {Partial<Record<Field, number | ArrayLike<number>>>} values
 */
const describe = (context, struct, values) => context.heap.write(idAddress(context) + 4, struct, values);

/**
 * The new shape's id, or the error for a status. All that C can still refuse is the shape as a whole.
 * @param {Context} context @param {number} status @param {string} name @param {unknown} value @param {string} wanted
 */
function created(context, status, name, value, wanted) {
  if (status === FC_INVALID_ARGUMENT) throw badArgument(name, value, wanted);
  if (status === FC_LIMIT_EXCEEDED) {
    throw new FlatcollideError('LIMIT_EXCEEDED', `${name} is too long: a shape has at most 2^27 parts, so split it.`);
  }
  context.check(status);
  return context.heap.u32[idAddress(context) >> 2];
}

/**
 * Copies `count` runs of `width` coordinates to the heap, packed. They start `stride` apart, from `offset`.
 * @param {Context} context @param {number} address @param {string} name @param {ArrayLike<number>} list
 */
function copyCoordinates(context, address, name, list, count = list.length, width = 1, stride = 1, offset = 0) {
  const { f32 } = context.heap;
  for (let run = 0, to = address >> 2; run < count; run++) {
    for (let from = offset + run * stride, end = from + width; from < end; from++) {
      const x = list[from];
      if (typeof x !== 'number' || !COORDINATE.test(x)) throw badArgument(`${name}[${from}]`, x, COORDINATE.wanted);
      f32[to++] = x;
    }
  }
}

/** @param {Context} context @param {number} address @param {string} name @param {Child | undefined} child */
function writeChild({ dim, heap }, address, name, child) {
  const given = checkKeys(name, child, CHILD_KEYS);
  heap.write(address, fc_child_def, {
    shape: checkShapeId(`${name}.shape`, given.shape),
    ...checkPose(name, given, dim),
  });
}

/** @param {Context} context @param {Fields} fields */
function createCompound(context, fields) {
  const children = /** @type {Child[]} */ (/** @type {unknown} */ (checkList('children', fields.children)));
  const count = children.length;
  if (count === 0) throw badArgument('children', children, 'an array of one or more { shape, position, rotation }');
  return context.heap.borrow(fc_child_def.BYTES * count, (address) => {
    for (let i = 0; i < count; i++)
      writeChild(context, address + fc_child_def.BYTES * i, `children[${i}]`, children[i]);
    const status = context.api.create_compound(context.world, address, count, idAddress(context));
    const { element } = context.lastError();
    if (element === FC_NONE) return created(context, status, 'children', children, 'within 1e15 of the origin');
    const refusal = status === FC_UNKNOWN_SHAPE ? unknownShape : notConvex;
    throw refusal(`children[${element}].shape`, children[element].shape);
  });
}

/** @param {string} name @param {unknown} shape */
const notConvex = (name, shape) => badArgument(name, shape, 'a convex shape, not a compound or level geometry');

/** @param {Context} context @param {number} address @param {ArrayLike<number>} indices @param {number} vertexCount */
function copyIndices(context, address, indices, vertexCount) {
  const { u32 } = context.heap;
  for (let i = 0, to = address >> 2; i < indices.length; i++) {
    const index = indices[i];
    if (typeof index !== 'number' || index !== index >>> 0 || index >= vertexCount) {
      throw badArgument(`indices[${i}]`, index, `${whole(0, vertexCount - 1).wanted}, the last vertex`);
    }
    u32[to + i] = index;
  }
}

/** @param {Context} context @param {Fields} fields */
function createMesh(context, fields) {
  const positions = checkList('positions', fields.positions);
  const stride = fields.stride === undefined ? 3 : checkNumber('stride', fields.stride, whole(3, FC_NONE));
  const offset = fields.offset === undefined ? 0 : checkNumber('offset', fields.offset, whole(0, FC_NONE));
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
  return context.heap.borrow(12 * vertexCount + (indices ? 4 * corners : 0), (address) => {
    const indexAddress = indices ? address + 12 * vertexCount : 0;
    /** @param {boolean} trusting whether the usual typed arrays are copied whole, for C to check */
    const create = (trusting) => {
      if (trusting && positions instanceof Float32Array && stride === 3)
        context.heap.f32.set(positions.subarray(offset), address >> 2);
      else copyCoordinates(context, address, 'positions', positions, vertexCount, 3, stride, offset);
      if (trusting && (indices instanceof Uint32Array || indices instanceof Uint16Array))
        context.heap.u32.set(indices, indexAddress >> 2);
      else if (indices) copyIndices(context, indexAddress, indices, vertexCount);
      const def = describe(context, fc_mesh_def, {
        positions: address,
        vertex_count: vertexCount,
        indices: indexAddress,
        triangle_count: corners / 3,
      });
      return context.api.create_mesh(context.world, def, idAddress(context));
    };
    let status = create(true);
    if (status === FC_INVALID_ARGUMENT && context.lastError().element !== FC_NONE) status = create(false); // names it
    return created(context, status, 'positions', positions, 'a mesh in which some triangle has an area');
  });
}

/** @param {Context} context @param {Fields} fields */
function createChain(context, fields) {
  const points = checkList('points', fields.points);
  const loop = fields.loop !== undefined && checkBoolean('loop', fields.loop);
  const wanted = 'a flat array of two or more different points, 2 numbers each';
  if (points.length % 2 !== 0) throw badArgument('points', points, wanted);
  return context.heap.borrow(4 * points.length, (address) => {
    copyCoordinates(context, address, 'points', points);
    const def = describe(context, fc_chain_def, {
      points: address,
      point_count: points.length / 2,
      loop: Number(loop),
    });
    return created(context, context.api.create_chain(context.world, def, idAddress(context)), 'points', points, wanted);
  });
}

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

/** @param {Context} context @param {Fields} fields */
function createHeightfield(context, fields) {
  const { cells, rows, columns } = checkGrid(fields, 'heights', 2);
  const spacing = checkNumbers('spacing', fields.spacing, 2, POSITIVE);
  return context.heap.borrow(4 * cells.length, (address) => {
    copyCoordinates(context, address, 'heights', cells);
    const def = describe(context, fc_heightfield_def, { heights: address, rows, columns, spacing });
    const status = context.api.create_heightfield(context.world, def, idAddress(context));
    return created(context, status, status === FC_LIMIT_EXCEEDED ? 'heights' : 'spacing', spacing, GRID_WITHIN_RANGE);
  });
}

/** @param {unknown} value */
const isTile = (value) => typeof value === 'boolean' || Number.isFinite(value);
const TILE = 'a finite number or a boolean; all but zero and false are solid';

/** @param {Context} context @param {Fields} fields */
function createTilemap(context, fields) {
  const { cells, rows, columns } = checkGrid(fields, 'tiles', 1);
  const tileSize = checkNumber('tileSize', fields.tileSize, POSITIVE);
  return context.heap.borrow(cells.length, (address) => {
    const { u8 } = context.heap;
    for (let i = 0; i < cells.length; i++) {
      if (!isTile(cells[i])) throw badArgument(`tiles[${i}]`, cells[i], TILE);
      u8[address + i] = cells[i] ? 1 : 0;
    }
    const def = describe(context, fc_tilemap_def, { tiles: address, rows, columns, tile_size: tileSize });
    const status = context.api.create_tilemap(context.world, def, idAddress(context));
    return created(context, status, status === FC_LIMIT_EXCEEDED ? 'tiles' : 'tileSize', tileSize, GRID_WITHIN_RANGE);
  });
}

const compound = { keys: ['type', 'children'], create: createCompound };

/** By dimension and type. @type {Record<2 | 3, Record<string, import('./shapes.js').Maker>>} */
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

const TILE_INDEX = whole(0, FC_NONE);

/** @param {Context} context @param {number} shape @param {number} index @param {number | boolean} value */
export function setTile(context, shape, index, value) {
  checkShapeId('shape', shape);
  checkNumber('index', index, TILE_INDEX);
  if (!isTile(value)) throw badArgument('value', value, TILE);
  const status = context.api.set_tile(context.world, shape, index, value ? 1 : 0);
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape('shape', shape);
  if (status === FC_INVALID_ARGUMENT) {
    if (context.lastError().element === FC_NONE) throw badArgument('shape', shape, 'the id of a tilemap');
    throw badArgument('index', index, "row * columns + column, below the tilemap's rows * columns");
  }
  context.check(status);
}
