import { DT } from './motion.js';
import { add, subtract, withLength } from './vector.js';

/** Frames without input before the hand moves by itself again. */
const PATIENCE = 180;

/** A point of a 2D arena that follows the pointer or the keys, and wanders when left alone. */
export class Hand {
  position = [0, 0];
  velocity = [0, 0];
  #arena;
  #time = 0;
  #idleFrames = PATIENCE;

  /** @param {number[]} arena */
  constructor(arena) {
    this.#arena = arena;
  }

  get isHeld() {
    return this.#idleFrames < PATIENCE;
  }

  /** @param {import('../types.js').Input} input */
  move({ pointer, axis }) {
    const [width, height] = this.#arena;
    const hasKeys = axis.some(Boolean);
    this.#idleFrames = pointer || hasKeys ? 0 : this.#idleFrames + 1;
    this.#time += DT;
    let goal = [0.6 * width * Math.sin(0.8 * this.#time), 0.55 * height * Math.sin(1.3 * this.#time)];
    if (this.isHeld) goal = hasKeys || !pointer ? add(this.position, axis, 0.08 * height) : pointer;
    goal = goal.map((x, k) => Math.max(-this.#arena[k], Math.min(x, this.#arena[k])));
    const toGoal = subtract(goal, this.position);
    this.velocity = withLength(toGoal, Math.min(14 * Math.hypot(...toGoal), 3 * height));
    this.position = add(this.position, this.velocity, DT);
  }
}
