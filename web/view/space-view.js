// Draws a 3D scene with three.js.
import * as THREE from 'three';
import { beginDrawing, pixelRatio } from '../app/dom.js';
import { NoWebGl } from '../app/notice.js';
import { Ink } from '../palette.js';
import { Instances } from './instances.js';
import { Marks } from './marks.js';
import { eyeOf } from './orbit.js';
import { drawContacts } from './overlays.js';
import { Sketch } from './sketch.js';

/** @import { Orbit, Overlay, Simulation, View } from '../types.js' */

/** In degrees, across the stage's shorter side. */
const FIELD_OF_VIEW = 42;
const TO_SUN = new THREE.Vector3(-0.55, 0.75, 0.45).normalize();
/** Shadows fall within this distance of the camera's target. They follow it in strides, or their edges would shimmer. */
const SHADOW_REACH = 30;
const SHADOW_STRIDE = 8;
/** The near plane of a camera that goes close to walls. */
const CLOSE_UP = 0.12;
const PROJECTED = new THREE.Vector3();

/** One short line for each side of each square: some drivers fog a line wrongly if it passes behind the eye. */
function groundGrid() {
  const [reach, side, lift] = [50, 2, 0.01];
  const ends = [];
  for (let x = -reach; x < reach; x += side) {
    for (let z = -reach; z < reach; z += side) ends.push(x, lift, z, x + side, lift, z, x, lift, z, x, lift, z + side);
  }
  return new THREE.LineSegments(
    new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(ends, 3)),
    new THREE.LineBasicMaterial({ color: Ink.muted, transparent: true, opacity: 0.12, depthWrite: false }),
  );
}

/** @implements {View} */
export class SpaceView {
  #renderer;
  #sketchCanvas;
  #scene = new THREE.Scene();
  #fog = new THREE.Fog(Ink.stage);
  #camera = new THREE.PerspectiveCamera();
  #sun = new THREE.DirectionalLight('#fff4e2', 2.3);
  #grid = groundGrid();
  #marks = new Marks();
  #scenery = new THREE.Group();
  #size = new THREE.Vector2();
  /** @type {Instances | undefined} */
  #instances;

  /** @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} sketchCanvas lies over it */
  constructor(canvas, sketchCanvas) {
    const context = canvas.getContext('webgl2', { antialias: true, alpha: false });
    if (!context) throw new NoWebGl();
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(Ink.stage);
    this.#renderer.shadowMap.enabled = true;
    this.#sketchCanvas = sketchCanvas;

    const { shadow } = this.#sun;
    shadow.camera.right = shadow.camera.top = SHADOW_REACH;
    shadow.camera.left = shadow.camera.bottom = -SHADOW_REACH;
    shadow.mapSize.setScalar(2048);
    shadow.normalBias = 0.05;
    this.#scene.fog = this.#fog;
    this.#scene.add(new THREE.HemisphereLight('#cfe0ff', '#4a4266', 1.6), this.#sun, this.#sun.target);
    this.#scene.add(this.#grid, this.#marks, this.#scenery);
  }

  /** @param {Simulation} simulation */
  show(simulation) {
    this.#instances?.dispose();
    this.#instances = new Instances(simulation);
    this.#scene.add(this.#instances);
    this.#scenery.clear();
    if (simulation.scenery) this.#scenery.add(simulation.scenery);
    this.#sun.castShadow = simulation.look === 'sunlit';
    this.#grid.visible = this.#sun.castShadow && !simulation.scenery;
  }

  /** @param {number} x @param {number} y */
  rayAt(x, y) {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2((2 * x) / this.#size.x - 1, 1 - (2 * y) / this.#size.y), this.#camera);
    return { origin: caster.ray.origin.toArray(), direction: caster.ray.direction.toArray() };
  }

  /** @param {Simulation} simulation @param {import('flatcollide').Contacts} contacts @param {Overlay[]} overlays */
  draw(simulation, contacts, overlays) {
    const { context, width, height } = beginDrawing(this.#sketchCanvas);
    if (width !== this.#size.x || height !== this.#size.y) {
      this.#size.set(width, height);
      this.#renderer.setDrawingBufferSize(width, height, pixelRatio());
    }
    if (simulation.orbit) this.#aim(simulation.orbit, simulation.look === 'sunlit');
    this.#instances?.update();
    this.#marks.update(simulation, overlays);
    this.#renderer.render(this.#scene, this.#camera);
    const project = (/** @type {number[]} */ point) => this.#project(point);
    simulation.annotate?.(new Sketch(context, project));
    const span = 2 * (simulation.orbit?.distance ?? 1) * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    drawContacts(context, contacts, overlays, { dim: 3, project, pixel: span / Math.min(width, height) });
  }

  /** @param {Orbit} orbit @param {boolean} hasHorizon */
  #aim(orbit, hasHorizon) {
    const camera = this.#camera;
    const { distance } = orbit;
    // Fog hides the edge of the ground, and elsewhere tells near from far.
    this.#fog.near = hasHorizon ? distance + 6 : 0.8 * distance;
    this.#fog.far = hasHorizon ? distance + 48 : 1.4 * distance + 20;
    const aspect = this.#size.x / this.#size.y;
    Object.assign(camera, {
      aspect,
      fov: FIELD_OF_VIEW,
      zoom: Math.min(1, aspect),
      near: orbit.room ? CLOSE_UP : distance / 30,
      far: 2 * this.#fog.far,
    });
    camera.position.fromArray(eyeOf(orbit));
    camera.lookAt(new THREE.Vector3().fromArray(orbit.target));
    camera.updateProjectionMatrix();

    const { position, target } = this.#sun;
    target.position.fromArray(orbit.target).divideScalar(SHADOW_STRIDE).round().multiplyScalar(SHADOW_STRIDE);
    position.copy(target.position).addScaledVector(TO_SUN, 2 * SHADOW_REACH);
  }

  /** @param {number[]} point */
  #project(point) {
    const { x, y, z } = PROJECTED.fromArray(point).project(this.#camera);
    return Math.abs(z) > 1 ? [NaN, NaN] : [((1 + x) * this.#size.x) / 2, ((1 - y) * this.#size.y) / 2];
  }
}
