// The bodies as one InstancedMesh for each shape, filled from the world's columns.
import { DISABLED } from 'flatcollide';
import * as THREE from 'three';
import { TINTS } from '../palette.js';
import { geometryOf } from './geometry.js';

/** @import { Simulation } from '../types.js' */

const COLORS = TINTS.map((hex) => new THREE.Color(hex));
const [POSITION, ROTATION, SCALE, MATRIX] = [
  new THREE.Vector3(),
  new THREE.Quaternion(),
  new THREE.Vector3(),
  new THREE.Matrix4(),
];

const SMALL_SCENE = 16;

export class Instances extends THREE.Group {
  /** By shape id. @type {THREE.InstancedMesh[]} */
  #meshes = [];
  #cast;
  #material;
  #silhouette = new THREE.MeshBasicMaterial({ depthFunc: THREE.GreaterDepth, depthWrite: false, fog: false });

  /** @param {Simulation} simulation */
  constructor({ cast, look, hero }) {
    super();
    this.#cast = cast;
    const { world } = cast;
    const glass = { transparent: true, opacity: 0.3, depthWrite: false };
    this.#material = new THREE.MeshLambertMaterial(look === 'glass' ? glass : {});
    const sides = look === 'glass' ? 48 : look === 'sunlit' ? 20 : 8;
    for (const [id, shape] of cast.shapes) {
      // The inspector swaps its bodies' shapes, so a small scene has room for every body in each mesh.
      const room =
        world.capacity < SMALL_SCENE ? world.capacity : world.bodies.shape.filter((used) => used === id).length;
      const mesh = new THREE.InstancedMesh(geometryOf(shape, sides), this.#material, room);
      mesh.setColorAt(0, COLORS[0]);
      mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
      mesh.frustumCulled = false;
      mesh.castShadow = mesh.receiveShadow = look === 'sunlit';
      this.#meshes[id] = mesh;
      this.add(mesh);
    }
    if (hero !== undefined) this.#showThroughWalls(this.#meshes[world.bodies.shape[hero]], COLORS[cast.tint[hero]]);
  }

  /** Draws a flat copy where all the rest hides the mesh, and then the mesh. @param {THREE.InstancedMesh} mesh @param {THREE.Color} color */
  #showThroughWalls(mesh, color) {
    this.#silhouette.color.copy(color).multiplyScalar(0.5);
    const copy = new THREE.InstancedMesh(mesh.geometry, this.#silhouette, 1);
    Object.assign(copy, { instanceMatrix: mesh.instanceMatrix, frustumCulled: false, renderOrder: 1 });
    mesh.renderOrder = 2;
    this.add(copy);
  }

  update() {
    const { world, tint } = this.#cast;
    const { position, rotation, scale, shape, flags } = world.bodies;
    const meshes = this.#meshes.filter(Boolean);
    for (const mesh of meshes) mesh.count = 0;
    for (let body = 0; body < shape.length; body++) {
      const mesh = this.#meshes[shape[body]];
      if (!mesh || flags[body] & DISABLED) continue;
      ROTATION.fromArray(rotation, 4 * body).normalize();
      MATRIX.compose(POSITION.fromArray(position, 3 * body), ROTATION, SCALE.setScalar(scale[body]));
      mesh.setMatrixAt(mesh.count, MATRIX);
      mesh.setColorAt(mesh.count++, COLORS[tint[body]]);
    }
    for (const { instanceMatrix, instanceColor } of meshes) {
      instanceMatrix.needsUpdate = true;
      if (instanceColor) instanceColor.needsUpdate = true;
    }
  }

  dispose() {
    this.removeFromParent();
    this.#material.dispose();
    this.#silhouette.dispose();
    for (const mesh of this.#meshes.filter(Boolean)) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
  }
}
