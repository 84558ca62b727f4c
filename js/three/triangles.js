// The triangles under a three.js object, as one flat mesh. three.js's own methods read the vertices, so that quantised,
// interleaved, morphed and skinned ones come out as they are drawn. Its classes are reached by cloning.

import { allocate, badArgument, FlatcollideError, show } from '../errors.js';

/** @import { BatchedMesh, InstancedMesh, LOD, Matrix4, Mesh, Object3D } from 'three' */

/**
 * A run of a geometry's triangles, with only the vertices that they use.
 * @typedef {{ firstFace: number, vertices: number[], indices: Uint32Array }} Patch
 */

/**
 * One placed copy of a patch: a mesh, or one of its instances.
 * @typedef {{ object: Mesh, id: { instanceId?: number, batchId?: number }, patch: Patch, matrix: Matrix4 }} Copy
 */

/**
 * Where the triangles from `firstPart` on came from.
 * @typedef {Pick<Copy, 'object' | 'id'> & { firstPart: number, firstFace: number }} Source
 */

/** @param {Object3D} object @param {string} fault */
const badMesh = (object, fault) =>
  new FlatcollideError('INVALID_ARGUMENT', `The ${object.type} named ${show(object.name)} ${fault}.`);

/** @param {Mesh} mesh @param {{ start: number, count: number }} range of corners, as in `drawRange` @returns {Patch} */
function readPatch(mesh, { start, count }) {
  const { index, attributes } = mesh.geometry;
  const length = Math.max(0, Math.min(count, (index ?? attributes.position).count - start));
  const indices = allocate(Uint32Array, length - (length % 3));
  /** @type {Map<number, number>} */
  const renumbered = new Map();
  const vertices = [];
  const vertex = mesh.position.clone();
  for (let corner = 0; corner < indices.length; corner++) {
    const original = index ? index.getX(start + corner) : start + corner;
    let number = renumbered.get(original);
    if (number === undefined) {
      if (!(original < attributes.position.count))
        throw badMesh(mesh, `has the index ${original}, past its last vertex`);
      number = renumbered.size;
      renumbered.set(original, number);
      mesh.getVertexPosition(original, vertex);
      vertices.push(vertex.x, vertex.y, vertex.z);
    }
    indices[corner] = number;
  }
  return { firstFace: Math.floor(start / 3), vertices, indices };
}

/** The ids of a batch's instances, but for deleted and hidden ones. @param {BatchedMesh} batch */
function visibleInstances(batch) {
  const ids = [];
  for (let id = 0, found = 0; found < batch.instanceCount && id < batch.maxInstanceCount; id++) {
    try {
      if (batch.getVisibleAt(id)) ids.push(id);
      found++;
    } catch {
      // This is the only public way to learn that an id was deleted.
    }
  }
  return ids;
}

/** @param {Mesh} object @param {Matrix4} matrix @returns {Copy[]} */
function copiesOf(object, matrix) {
  const instanced = /** @type {InstancedMesh} */ (object);
  const batch = /** @type {BatchedMesh} */ (object);
  const matrixAt = (/** @type {number} */ id) => {
    const local = matrix.clone();
    (batch.isBatchedMesh ? batch : instanced).getMatrixAt(id, local);
    return local.premultiply(matrix);
  };
  if (batch.isBatchedMesh) {
    /** @type {Patch[]} */
    const patches = [];
    return visibleInstances(batch).map((batchId) => {
      const id = batch.getGeometryIdAt(batchId);
      patches[id] ??= readPatch(object, /** @type {{ start: number, count: number }} */ (batch.getGeometryRangeAt(id)));
      return { object, id: { batchId }, patch: patches[id], matrix: matrixAt(batchId) };
    });
  }
  const patch = readPatch(object, object.geometry.drawRange);
  if (!instanced.isInstancedMesh) return [{ object, id: {}, patch, matrix }];
  const length = Math.min(instanced.count, instanced.instanceMatrix.count);
  return Array.from({ length }, (_, instanceId) => ({
    object,
    id: { instanceId },
    patch,
    matrix: matrixAt(instanceId),
  }));
}

/** A scale of zero is the usual way to hide an instance. @param {Copy} copy */
const isHidden = ({ matrix }) => matrix.getMaxScaleOnAxis() === 0;

/** @param {Object3D} root @param {'world' | 'own'} frame */
function collectCopies(root, frame) {
  root.updateWorldMatrix(true, false);
  root.updateMatrixWorld(true);
  const copies = [];
  const pending = [{ object: root, inRoot: root.matrix.clone().identity() }];
  for (const { object, inRoot } of pending) {
    const mesh = /** @type {Mesh & { isLineSegments2?: true }} */ (object);
    // Wide lines are meshes too, whose shader moves the vertices.
    if (mesh.isMesh && !mesh.isLineSegments2 && mesh.geometry.attributes.position) {
      copies.push(copiesOf(mesh, frame === 'world' ? object.matrixWorld : inRoot));
    }
    const coarser = /** @type {LOD} */ (object).isLOD ? /** @type {LOD} */ (object).levels.slice(1) : [];
    for (const child of object.children) {
      if (coarser.some((level) => level.object === child)) continue;
      pending.push({ object: child, inRoot: inRoot.clone().multiply(child.matrix) });
    }
  }
  return copies.flat().filter((copy) => copy.patch.indices.length > 0 && !isHidden(copy));
}

/**
 * @param {unknown} given an Object3D
 * @param {'world' | 'own'} frame 'own' leaves out the object's own position, rotation and scale
 */
export function flatten(given, frame) {
  const root = /** @type {Object3D} */ (given);
  if (!root?.isObject3D) throw badArgument('object3D', given, 'a three.js Object3D, such as gltf.scene');
  const copies = collectCopies(root, frame);
  if (copies.length === 0) throw badMesh(root, 'has no triangles under it: pass a model that has finished loading');
  const total = (/** @type {'vertices' | 'indices'} */ list) =>
    copies.reduce((sum, { patch }) => sum + patch[list].length, 0);
  const positions = allocate(Float32Array, total('vertices'));
  const indices = allocate(Uint32Array, total('indices'));
  const vertex = root.position.clone();
  let numbers = 0;
  let corners = 0;
  /** @type {Source[]} */
  const sources = copies.map(({ object, id, patch, matrix }) => {
    const source = { object, id, firstPart: corners / 3, firstFace: patch.firstFace };
    for (const index of patch.indices) indices[corners++] = numbers / 3 + index;
    for (let from = 0; from < patch.vertices.length; from += 3, numbers += 3) {
      vertex.fromArray(patch.vertices, from).applyMatrix4(matrix).toArray(positions, numbers);
      if (!Number.isFinite(vertex.lengthSq())) throw badMesh(object, 'has a vertex or a matrix that is not finite');
    }
    return source;
  });
  return { positions, indices, sources };
}
