// three.js geometry for flatcollide's shapes. The two agree on axes and origins.
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';

/** @param {import('../scenes/cast.js').Shape} shape @param {number} sides of a full circle; a multiple of 4 */
export function geometryOf(shape, sides) {
  switch (shape.type) {
    case 'sphere':
      return new THREE.SphereGeometry(shape.radius, sides, sides / 2);
    case 'box':
      return new THREE.BoxGeometry(...Array.from(shape.halfExtents, (half) => 2 * half));
    case 'capsule':
      return new THREE.CapsuleGeometry(shape.radius, 2 * shape.halfHeight, sides / 4, sides);
    case 'cylinder':
      return new THREE.CylinderGeometry(shape.radius, shape.radius, 2 * shape.halfHeight, sides);
    case 'cone':
      return new THREE.ConeGeometry(shape.radius, 2 * shape.halfHeight, sides);
    case 'hull': {
      const corner = (/** @type {unknown} */ _, /** @type {number} */ i) =>
        new THREE.Vector3().fromArray(shape.points, 3 * i);
      return new ConvexGeometry(Array.from({ length: shape.points.length / 3 }, corner));
    }
    case 'mesh': {
      const geometry = new THREE.BufferGeometry();
      geometry.setAttribute('position', new THREE.BufferAttribute(Float32Array.from(shape.positions), 3));
      geometry.computeVertexNormals();
      return geometry;
    }
    default:
      throw new Error(`The demo cannot draw a ${shape.type}.`);
  }
}
