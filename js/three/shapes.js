// Levels and shapes from three.js objects.

import { checkChoice, checkKeys, checkNumber, whole } from '../check.js';
import { badArgument } from '../errors.js';
import { STATIC } from '../flags.js';
import { flatten } from './triangles.js';
import { dimensionOf } from './worlds.js';

/**
 * @typedef {{ readonly isObject3D: true, readonly children: readonly unknown[] }} Object3DLike
 */

/**
 * A 3D world of any entry point.
 * @typedef {import('./worlds.js').WorldLike & {
 *   dimension: 3,
 *   createShape(description: never): number,
 *   destroyShape(id: number): void,
 *   add(shape: number, init?: import('../bodies.js').BodyInit<3>): number,
 * }} World3D
 */

/**
 * A triangle's origin, in the words of three.js's Raycaster.
 * @template Object3D
 * @typedef {object} Face
 * @property {Object3D} object the mesh
 * @property {number} faceIndex in its geometry
 * @property {number} [instanceId] of an InstancedMesh
 * @property {number} [batchId] of a BatchedMesh
 */

/**
 * What each object last gave to a mesh shape. It lives as long as that object does.
 * @type {WeakMap<object, { parts: number, sources: import('./triangles.js').Source[] }>}
 */
const recorded = new WeakMap();

/** A box whose centre is within this share of its size of the origin is centred, but for float32's rounding. */
const CENTRED = 1e-6;

/** @param {World3D} world */
function checkWorld(world) {
  if (dimensionOf(world) !== 3) throw badArgument('world', world, "a 3D World, not one from 'flatcollide/2d'");
}

/** @param {World3D} world @param {import('../level-shapes.js').Shape3D<3>} description */
const create = (world, description) => world.createShape(/** @type {never} */ (description));

/**
 * Adds all that is under an object as one static mesh body, where it stands in the scene, and returns its slot.
 * @param {World3D} world
 * @param {Object3DLike} object3D
 * @param {import('../bodies.js').BodyInit<3>} [init] as for `world.add`; `STATIC` is added to its flags
 */
export function addLevel(world, object3D, init) {
  checkWorld(world);
  const { positions, indices, sources } = flatten(object3D, 'world');
  const shape = create(world, { type: 'mesh', positions, indices });
  try {
    const slot = world.add(shape, init);
    world.bodies.flags[slot] |= STATIC;
    recorded.set(object3D, { parts: indices.length / 3, sources });
    return slot;
  } catch (error) {
    world.destroyShape(shape);
    throw error;
  }
}

/** The bounding box of some points: a `box` if it is centred and solid, and else a hull. @param {Float32Array} points */
function describeBounds(points) {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  points.forEach((x, i) => {
    min[i % 3] = Math.min(min[i % 3], x);
    max[i % 3] = Math.max(max[i % 3], x);
  });
  const halfExtents = max.map((high, k) => (high - min[k]) / 2);
  if (halfExtents.every((half, k) => Math.abs(min[k] + half) < CENTRED * half)) {
    return /** @type {const} */ ({ type: 'box', halfExtents });
  }
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => min.map((low, k) => (corner & (1 << k) ? max[k] : low)));
  return /** @type {const} */ ({ type: 'hull', points: corners });
}

/**
 * Makes a shape of all that is under an object, and returns its id. It is in the object's own frame: the object's
 * position, rotation and scale are left for the body to have.
 * @param {World3D} world
 * @param {Object3DLike} object3D
 * @param {'mesh' | 'hull' | 'box'} type
 * @param {{ maxVertices?: number }} [options] for a hull
 */
export function shapeOf(world, object3D, type, options) {
  checkWorld(world);
  checkChoice('type', type, ['mesh', 'hull', 'box']);
  const { maxVertices } = checkKeys('options', options, ['maxVertices']);
  if (type !== 'hull' && maxVertices !== undefined) throw badArgument('type', type, "'hull', to have maxVertices");
  const { positions, indices, sources } = flatten(object3D, 'own');
  if (type === 'box') return create(world, describeBounds(positions));
  if (type === 'hull') return create(world, { type, points: positions, maxVertices });
  const shape = create(world, { type, positions, indices });
  recorded.set(object3D, { parts: indices.length / 3, sources });
  return shape;
}

/**
 * The triangles under an object, in its own frame, as flat arrays for other tools.
 * @param {Object3DLike} object3D
 * @returns {{ positions: Float32Array, indices: Uint32Array }}
 */
export function trianglesOf(object3D) {
  const { positions, indices } = flatten(object3D, 'own');
  return { positions, indices };
}

/**
 * The mesh and face that a hit's or a contact's `part` came from.
 * @template {Object3DLike} Root
 * @param {Root} object3D as it was last given to `addLevel`, or to `shapeOf` for a 'mesh'
 * @param {number} part
 * @returns {Face<Root['children'][number]>}
 */
export function faceOf(object3D, part) {
  const record = recorded.get(object3D);
  if (!record) throw badArgument('object3D', object3D, "the very object given to addLevel, or to shapeOf for a 'mesh'");
  checkNumber('part', part, whole(0, record.parts - 1));
  const { sources } = record;
  let low = 0;
  for (let high = sources.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (sources[middle].firstPart <= part) low = middle;
    else high = middle;
  }
  const { object, id, firstPart, firstFace } = sources[low];
  return { object, faceIndex: firstFace + part - firstPart, ...id };
}
