// Mouse and touch on the stage: pointing, tapping, dragging a body or the camera, and zooming.
import { turnOrbit, zoomOrbit } from '../view/orbit.js';
import { byId } from './dom.js';

/** @import { Ray, Vector } from '../types.js' */

/** A press that moves fewer pixels than this is a tap. */
const TAP_SLOP = 6;
const RADIANS_PER_HEIGHT = 4;
const ZOOM_PER_WHEEL_PIXEL = 0.001;

export class Gestures {
  /** Where in a 2D world the pointer is, while it is over the stage. @type {Vector | undefined} */
  pointer;

  #app;
  #surface = byId('canvas-2d');
  /** The last place of each pointer that is down. @type {Map<number, Vector>} */
  #pressed = new Map();
  #travel = 0;
  /** @type {((ray: Ray, shift: Vector) => void) | undefined} */
  #drag;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.#app = app;
    const surface = this.#surface;
    surface.onpointerdown = (event) => this.#down(event);
    surface.onpointermove = (event) => this.#move(event);
    surface.onpointerup = surface.onpointercancel = (event) => this.#up(event);
    surface.onpointerleave = () => {
      this.pointer = undefined;
    };
    surface.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
  }

  /** @param {PointerEvent} event */
  #down({ pointerId, offsetX: x, offsetY: y, button }) {
    const { running } = this.#app;
    if (!running || button !== 0) return;
    this.#surface.setPointerCapture(pointerId);
    this.#pressed.set(pointerId, [x, y]);
    const isFirst = this.#pressed.size === 1;
    const ray = running.view.rayAt(x, y);
    this.pointer = ray.origin;
    this.#travel = isFirst ? 0 : Infinity;
    this.#drag = isFirst ? running.simulation.grab?.(ray) : undefined;
    this.#app.stale = true;
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, offsetX: x, offsetY: y }) {
    const { running } = this.#app;
    if (!running) return;
    const ray = running.view.rayAt(x, y);
    this.pointer = ray.origin;
    const last = this.#pressed.get(pointerId);
    const { orbit } = running.simulation;
    if (!last || !orbit) return;

    const spread = this.#spread();
    this.#pressed.set(pointerId, [x, y]);
    this.#travel += Math.hypot(x - last[0], y - last[1]);
    const shift = [x - last[0], y - last[1]].map((pixels) => pixels / this.#surface.clientHeight);
    if (this.#pressed.size > 1) zoomOrbit(orbit, spread / this.#spread());
    else if (this.#drag) this.#app.act(() => this.#drag?.(ray, shift));
    else turnOrbit(orbit, -RADIANS_PER_HEIGHT * shift[0], RADIANS_PER_HEIGHT * shift[1]);
    this.#app.stale = true;
  }

  /** @param {PointerEvent} event */
  #up({ pointerId, offsetX: x, offsetY: y, type }) {
    const { running } = this.#app;
    if (!this.#pressed.delete(pointerId) || !running) return;
    const { tap } = running.simulation;
    if (tap && type === 'pointerup' && this.#travel < TAP_SLOP) this.#app.act(() => tap(running.view.rayAt(x, y)));
    this.#app.save();
  }

  /** The distance between two fingers, in pixels. */
  #spread() {
    const [a, b] = this.#pressed.values();
    return b ? Math.max(1, Math.hypot(a[0] - b[0], a[1] - b[1])) : 1;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const orbit = this.#app.running?.simulation.orbit;
    if (!orbit) return;
    event.preventDefault();
    zoomOrbit(orbit, Math.exp(ZOOM_PER_WHEEL_PIXEL * event.deltaY));
    this.#app.stale = true;
  }
}
