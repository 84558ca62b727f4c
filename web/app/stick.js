import { byId } from './dom.js';

/** How far the knob moves, in pixels. */
const REACH = 36;

/** The on-screen stick, for touch. */
export class Stick {
  /** Right and forward, while it is held. @type {number[] | undefined} */
  axis;
  #base = byId('stick');
  #knob = /** @type {HTMLElement} */ (this.#base.firstElementChild);

  constructor() {
    this.#base.onpointerdown = (event) => {
      this.#base.setPointerCapture(event.pointerId);
      this.#follow(event);
    };
    this.#base.onpointermove = (event) => this.axis && this.#follow(event);
    this.#base.onlostpointercapture = () => {
      this.axis = undefined;
      this.#knob.style.translate = '';
    };
  }

  /** @param {PointerEvent} event */
  #follow({ clientX, clientY }) {
    const { x, y, width, height } = this.#base.getBoundingClientRect();
    const offset = [clientX - x - width / 2, y + height / 2 - clientY];
    this.axis = offset.map((pixels) => pixels / Math.max(REACH, Math.hypot(...offset)));
    this.#knob.style.translate = `${REACH * this.axis[0]}px ${-REACH * this.axis[1]}px`;
  }
}
