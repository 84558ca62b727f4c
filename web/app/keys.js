// The keyboard: shortcuts, a scene's actions, and the keys that steer while they are held.
import { SCENES } from '../scenes/catalog.js';
import { byId } from './dom.js';
import { isRacing } from './race-chart.js';

/** For each axis, the keys that lower it and those that raise it. */
const STEERING = [
  [
    ['ArrowLeft', 'KeyA'],
    ['ArrowRight', 'KeyD'],
  ],
  [
    ['ArrowDown', 'KeyS'],
    ['ArrowUp', 'KeyW'],
  ],
];

const SCROLLING = ['ArrowUp', 'ArrowDown'];

/** Whether a control has its own use for a key. @param {Element} control @param {string} code */
function hasUse(control, code) {
  if (control instanceof HTMLSelectElement) return true;
  if (control instanceof HTMLInputElement) return code === 'Space' || code.startsWith('Arrow');
  return control instanceof HTMLButtonElement && code === 'Space';
}

/** @param {Element} element */
const overflows = (element) => element.scrollHeight > element.clientHeight;

export class Keys {
  #app;
  #stage = byId('canvas-2d');
  /** Whether the focus was last moved by a click or a tap, and not by Tab. */
  #clicked = false;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.#app = app;
    addEventListener('keydown', (event) => this.#press(event));
    addEventListener('keyup', ({ code }) => app.held.delete(code) && app.save());
    addEventListener('blur', () => app.held.clear());
    addEventListener('pointerdown', () => {
      this.#clicked = true;
    });
  }

  axis() {
    const isHeld = (/** @type {string[]} */ codes) => Number(codes.some((code) => this.#app.held.has(code)));
    return STEERING.map(([lower, raise]) => isHeld(raise) - isHeld(lower));
  }

  /**
   * A control that was reached by Tab keeps its keys, and one that was clicked does not. Away from the stage and the
   * controls, Up and Down scroll, if there is anything to scroll.
   * @param {KeyboardEvent} event
   */
  #isForPage({ target, code }) {
    if (target === this.#stage || !(target instanceof Element)) return false;
    if (this.#clicked && target.matches('button, input, select, a')) return false;
    if (hasUse(target, code)) return true;
    return (
      SCROLLING.includes(code) &&
      [document.documentElement, target.closest('#panel')].some((box) => box && overflows(box))
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === 'Tab') this.#clicked = false;
    if (event.ctrlKey || event.metaKey || event.altKey || isRacing() || this.#isForPage(event)) return;
    const command = this.#commandFor(event);
    if (!command) return;
    event.preventDefault();
    // A button that kept the focus would be pressed when Space is let go.
    if (this.#clicked) this.#stage.focus({ preventScroll: true });
    command();
  }

  /** @param {KeyboardEvent} event */
  #commandFor({ code, key, repeat }) {
    const app = this.#app;
    if (STEERING.flat(2).includes(code)) return () => app.held.add(code);
    const action = app.running?.simulation.actions?.find((candidate) => candidate.code === code);
    if (action) return () => app.press(action);
    const letter = key.toLowerCase();
    if (letter === 'n') return () => app.step();
    if (repeat) return undefined;
    if (letter === 'p') return () => app.togglePause();
    if (letter === 'r') return () => app.reset();
    const scene = SCENES[Number(key) - 1];
    return scene && (() => app.visit(scene));
  }
}
