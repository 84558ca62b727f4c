import { DISABLED, FAST, STATIC } from 'flatcollide';

/** Takes out each moving body that has gone over the edge. @param {import('./cast.js').World} world @param {number} height */
export function retireFallen({ bodies: { position, inverseMass, flags } }, height) {
  for (let body = 0; body < flags.length; body++) {
    if (position[3 * body + 1] < height && inverseMass[body] > 0 && !(flags[body] & STATIC)) flags[body] = DISABLED;
  }
}

/** A pool of FAST bodies. Launching one more than there are takes back the oldest. */
export class Projectiles {
  #world;
  #launched = 0;

  /**
   * @param {import('./cast.js').Cast} cast
   * @param {{ size: number, radius: number, tint: number }} pool
   * @param {import('flatcollide').BodyInit} init
   */
  constructor(cast, { size, radius, tint }, init) {
    this.#world = cast.world;
    const shape = cast.shape({ type: 'sphere', radius });
    this.bodies = Array.from({ length: size }, () => cast.add(shape, tint, { ...init, flags: DISABLED }));
  }

  /** Returns the body. @param {number[]} from @param {number[]} speed */
  launch(from, speed) {
    const body = this.bodies[this.#launched++ % this.bodies.length];
    const { position, velocity, angularVelocity, flags } = this.#world.bodies;
    position.set(from, 3 * body);
    velocity.set(speed, 3 * body);
    angularVelocity.fill(0, 3 * body, 3 * body + 3);
    flags[body] = FAST;
    this.#world.teleport(body);
    return body;
  }

  /** @param {number} body */
  retire(body) {
    this.#world.bodies.flags[body] = DISABLED;
  }
}
