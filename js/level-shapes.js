// The shapes that only the full entry has: compounds, meshes, chains and scaled copies, and the table of them all.

import {
  COORDINATE,
  checkBoolean,
  checkKeys,
  checkList,
  checkNumber,
  checkShapeId,
  checkVector,
  whole,
} from './check.js';
import { copyCoordinates, created, describe, idAddress } from './describe.js';
import { badArgument, unknownShape } from './errors.js';
import { createHeightfield, createTilemap } from './grids.js';
import { FC_INVALID_ARGUMENT, FC_NONE, FC_UNKNOWN_SHAPE, fc_chain_def, fc_child_def, fc_mesh_def } from './layout.js';
import { checkPose } from './pairs.js';
import { createPolygon } from './polygon.js';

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

/** Two-sided segments. @typedef {{ type: 'chain', points: ArrayLike<number>, loop?: boolean }} Chain */

/**
 * A copy of another shape, stretched by a factor for each axis. A negative one mirrors.
 * @template [D=AnyDimension]
 * @typedef {{ type: 'scaled', shape: number, scale: VectorLike<D> }} Scaled
 */

/**
 * @typedef {import('./grids.js').Heightfield} Heightfield
 * @typedef {import('./grids.js').Tilemap} Tilemap
 * @typedef {import('./polygon.js').Polygon} Polygon
 */

/** @import { OneWay } from './one-way.js' */

/**
 * @template D
 * @typedef {(import('./shapes.js').Convex3D<D> | Compound<D> | Scaled<D> | Mesh | Heightfield) & OneWay<D>} Shape3D
 */

/**
 * @template D
 * @typedef {(import('./shapes.js').Convex2D<D> | Compound<D> | Scaled<D> | Chain | Polygon | Tilemap) & OneWay<D>} Shape2D
 */

/**
 * @typedef {import('./context.js').Context} Context
 * @typedef {Record<string, unknown>} Fields
 */

const CHILD_KEYS = ['shape', 'position', 'rotation'];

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
const notConvex = (name, shape) =>
  badArgument(name, shape, 'a convex shape, not a compound, a concave polygon or level geometry');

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

const KEEPS_ITS_KIND =
  'one that keeps the shape what it is. A capsule takes one factor for all its axes, and a cylinder or a cone one for ' +
  'X and Z: make it anew with the sizes that you want, or scale a hull of it. A tilemap takes none: set its tileSize';

/** @param {Context} context @param {Fields} fields */
function createScaled(context, fields) {
  const source = checkShapeId('shape', fields.shape);
  const scale = checkVector('scale', fields.scale, context.dim, COORDINATE);
  const address = idAddress(context) + 4;
  context.heap.refresh().f32.set(scale, address >> 2);
  const status = context.api.create_scaled(context.world, source, address, idAddress(context));
  if (status === FC_UNKNOWN_SHAPE) throw unknownShape('shape', source);
  const { element } = context.lastError();
  const child = element > 0 ? ` (see child ${element})` : '';
  const wanted = element === FC_NONE ? 'factors that leave the shape a size, and within 1e15' : KEEPS_ITS_KIND + child;
  return created(context, status, 'scale', scale, wanted);
}

const scaled = { keys: ['type', 'shape', 'scale'], create: createScaled };
const compound = { keys: ['type', 'children'], create: createCompound };

/** By dimension and type. @type {Record<2 | 3, Record<string, import('./shapes.js').Maker>>} */
export const LEVEL_SHAPES = {
  2: {
    compound,
    scaled,
    polygon: { keys: ['type', 'points', 'holes'], create: createPolygon },
    chain: { keys: ['type', 'points', 'loop'], create: createChain },
    tilemap: { keys: ['type', 'tiles', 'rows', 'columns', 'tileSize', 'tileShapes'], create: createTilemap },
  },
  3: {
    compound,
    scaled,
    mesh: { keys: ['type', 'positions', 'indices', 'stride', 'offset'], create: createMesh },
    heightfield: { keys: ['type', 'heights', 'rows', 'columns', 'spacing', 'holes'], create: createHeightfield },
  },
};
