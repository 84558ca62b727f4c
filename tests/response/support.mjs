// What the tests of the response share.
import { inBothDimensions } from '../support/dimensions.mjs';
import { times, turn } from '../support/vector.mjs';

export const DT = 1 / 60;
export const G = 10;

/** A world that takes shape descriptions, and reads rows as plain arrays. */
export class Stage {
  #ids = new Map();

  constructor(World, dim, options) {
    this.dim = dim;
    this.world = new World({ capacity: 64, ...options });
  }

  shape(description) {
    const key = JSON.stringify(description);
    if (!this.#ids.has(key)) this.#ids.set(key, this.world.createShape(description));
    return this.#ids.get(key);
  }

  add(description, init) {
    return this.world.add(this.shape(description), init);
  }

  row(column, body) {
    const array = this.world.bodies[column];
    const width = array.length / this.world.capacity;
    return Array.from(array.subarray(width * body, width * (body + 1)));
  }

  write(column, body, values) {
    this.world.bodies[column].set(values, values.length * body);
  }

  position = (body) => this.row('position', body);
  velocity = (body) => this.row('velocity', body);

  /** The angular velocity about Z. */
  spin = (body) => this.row('angularVelocity', body).at(-1);

  /** Steps, and gives `watch` each step's contacts. Returns the last. */
  run(seconds, watch, dt = DT) {
    let contacts;
    for (let step = 0; step < Math.round(seconds / dt); step++) {
      contacts = this.world.step(dt);
      watch?.(contacts, step);
    }
    return contacts;
  }

  /** A copy of every column. */
  snapshot() {
    return Object.fromEntries(Object.entries(this.world.bodies).map(([name, array]) => [name, array.slice()]));
  }
}

/**
 * As inBothDimensions, with: `space(options)`, an empty stage; `ground(init, options)`, one with gravity and a static
 * floor in slot 0 whose top is at 0; `aboutZ(x)`, an angular velocity; `tilt(angle)`, a rotation about Z; and `tower`.
 */
export function withStages(define) {
  inBothDimensions((tools) => {
    const { World, STATIC, dim, vec, box } = tools;
    const space = (options) => new Stage(World, dim, options);
    function ground(init, { unit = 1, ...options } = {}) {
      const stage = space({ gravity: vec(0, -G * unit), ...options });
      stage.add(box(100 * unit, unit, 100 * unit), { position: vec(0, -unit), flags: STATIC, ...init });
      return stage;
    }
    const aboutZ = (speed) => (dim === 3 ? [0, 0, speed] : speed);
    const tower = (stage, count, x = 0) => times(count, (i) => stage.add(box(0.5), { position: vec(x, i + 0.5) }));
    define({ ...tools, space, ground, aboutZ, tilt: (angle) => turn(dim, angle), tower });
  });
}
