// The overlays of a 3D scene.
import * as THREE from 'three';
import { Ink } from '../palette.js';
import { contactPoints, LINE_OVERLAYS } from './overlays.js';

/** @import { Overlay, Simulation } from '../types.js' */

/** Shows these vertices, or none. @param {THREE.LineSegments | THREE.Points} object @param {Float32Array | false} vertices */
function fill(object, vertices) {
  object.visible = vertices && vertices.length > 0;
  if (!vertices || !object.visible) return;
  let attribute = /** @type {THREE.BufferAttribute | undefined} */ (object.geometry.getAttribute('position'));
  if (!attribute || attribute.array.length < vertices.length) {
    object.geometry.dispose();
    attribute = new THREE.BufferAttribute(new Float32Array(2 * vertices.length), 3).setUsage(THREE.DynamicDrawUsage);
    object.geometry = new THREE.BufferGeometry().setAttribute('position', attribute);
    object.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Infinity);
  }
  attribute.set(vertices).addUpdateRange(0, vertices.length);
  attribute.needsUpdate = true;
  object.geometry.setDrawRange(0, vertices.length / 3);
}

/** @param {THREE.LineBasicMaterialParameters} style */
const lines = (style) =>
  new THREE.LineSegments(undefined, new THREE.LineBasicMaterial({ transparent: true, depthWrite: false, ...style }));

export class Marks extends THREE.Group {
  #edges = lines({ color: Ink.shapes, opacity: 0.45 });
  /** Contacts lie between bodies, so they show through them. */
  #lines = LINE_OVERLAYS.map(({ name, opacity }) =>
    lines({ color: Ink[name], opacity: name === 'partition' ? opacity / 2 : opacity, depthTest: name !== 'normals' }),
  );
  #points = new THREE.Points(
    new THREE.BufferGeometry(),
    new THREE.PointsMaterial({
      color: Ink.points,
      size: 4,
      sizeAttenuation: false,
      depthTest: false,
      transparent: true,
    }),
  );

  constructor() {
    super();
    this.renderOrder = 1;
    this.add(this.#edges, ...this.#lines, this.#points);
  }

  /** @param {Simulation} simulation @param {import('flatcollide').Contacts} contacts @param {Overlay[]} overlays */
  update({ cast: { world }, look }, contacts, overlays) {
    fill(this.#edges, look === 'glass' && world.debugLines({ shapes: true }));
    LINE_OVERLAYS.forEach(({ name, layer }, i) => {
      fill(this.#lines[i], overlays.includes(name) && world.debugLines({ [layer]: true }));
    });
    fill(this.#points, overlays.includes('points') && contactPoints(contacts, 3));
  }
}
