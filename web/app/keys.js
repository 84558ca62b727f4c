// The keyboard: shortcuts, a scene's actions, and the keys that steer while they are held.
import { SCENES } from '../scenes/catalog.js';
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

/** Whether the control that has the focus has its own use for this key. @param {KeyboardEvent} event */
function isTaken({ target, code }) {
  if (target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement) return code === 'Space' || code.startsWith('Arrow');
  return target instanceof HTMLButtonElement && code === 'Space';
}

export class Keys {
  #app;
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.#app = app;
    addEventListener('keydown', (event) => this.#press(event));
    addEventListener('keyup', ({ code }) => this.#held.delete(code) && app.save());
    addEventListener('blur', () => this.#held.clear());
  }

  axis() {
    const isHeld = (/** @type {string[]} */ codes) => Number(codes.some((code) => this.#held.has(code)));
    return STEERING.map(([lower, raise]) => isHeld(raise) - isHeld(lower));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event) || isRacing()) return;
    const command = this.#commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  }

  /** @param {KeyboardEvent} event */
  #commandFor({ code, key, repeat }) {
    const app = this.#app;
    if (STEERING.flat(2).includes(code)) return () => this.#held.add(code);
    const action = app.running?.simulation.actions?.find((candidate) => candidate.code === code);
    if (action) return () => app.act(action.run);
    const letter = key.toLowerCase();
    if (letter === 'n') return () => app.step();
    if (repeat) return undefined;
    if (letter === 'p') return () => app.togglePause();
    if (letter === 'r') return () => app.reset();
    const scene = SCENES[Number(key) - 1];
    return scene && (() => app.visit(scene));
  }
}
