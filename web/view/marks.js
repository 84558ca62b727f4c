// The overlays of a 3D scene that bodies can hide.
import * as THREE from 'three';
import { Ink } from '../palette.js';
import { LINE_OVERLAYS } from './overlays.js';

/** @import { Overlay, Simulation } from '../types.js' */

/** Shows these vertices, or none. @param {THREE.LineSegments} object @param {Float32Array | false} vertices */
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
  #lines = LINE_OVERLAYS.map(({ name, opacity }) =>
    lines({ color: Ink[name], opacity: name === 'partition' ? opacity / 2 : opacity }),
  );

  constructor() {
    super();
    this.renderOrder = 1;
    this.add(this.#edges, ...this.#lines);
  }

  /** @param {Simulation} simulation @param {Overlay[]} overlays */
  update({ cast: { world }, look }, overlays) {
    fill(this.#edges, look === 'glass' && world.debugLines({ shapes: true }));
    LINE_OVERLAYS.forEach(({ name }, i) => {
      fill(this.#lines[i], overlays.includes(name) && world.debugLines({ [name]: true }));
    });
  }
}
