// Moving bodies by hand, for the scenes that use `collide` and `resolve` and not `step`.

/** @import { Contacts } from 'flatcollide' */
/** @import { Cast } from './cast.js' */

/** Seconds in a frame. */
export const DT = 1 / 60;

/** The share of an overlap that is undone in one frame. */
const PUSH_SHARE = 0.5;

/** Moves each body by its velocity, and turns it back at the walls. @param {Cast} cast @param {number[]} halfExtents */
function drift({ world, dim }, halfExtents) {
  const { position, velocity } = world.bodies;
  for (let axis = 0; axis < dim; axis++) {
    const wall = halfExtents[axis];
    for (let i = axis; i < position.length; i += dim) {
      position[i] += velocity[i] * DT;
      if (Math.abs(position[i]) > wall && position[i] * velocity[i] > 0) velocity[i] = -velocity[i];
    }
  }
}

/** `resolve` changes only velocities: this eases overlapping bodies apart. @param {Cast} cast @param {Contacts} contacts */
function pushApart({ world, dim }, { count, bodyA, bodyB, normal, depth }) {
  const { position, inverseMass } = world.bodies;
  for (let i = 0; i < count; i++) {
    const a = bodyA[i];
    const b = bodyB[i];
    const push = (PUSH_SHARE * depth[i]) / (inverseMass[a] + inverseMass[b]);
    for (let k = 0; k < dim; k++) {
      position[dim * a + k] -= push * inverseMass[a] * normal[dim * i + k];
      position[dim * b + k] += push * inverseMass[b] * normal[dim * i + k];
    }
  }
}

/**
 * Returns a function that runs one frame. It collides last, so that the contacts are those of the poses that are drawn.
 * @param {Cast} cast @param {number[]} halfExtents of the walls
 */
export function bouncing(cast, halfExtents) {
  /** @type {Contacts | undefined} */
  let contacts;
  return () => {
    if (contacts) pushApart(cast, contacts);
    drift(cast, halfExtents);
    contacts = cast.world.collide();
    cast.world.resolve();
    return contacts;
  };
}

/** Half the width and height of a rectangle. @param {number} area @param {number} aspect */
export const arenaOf = (area, aspect) => [Math.sqrt(area * aspect) / 2, Math.sqrt(area / aspect) / 2];

/** Gives a 2D arena another shape of the same area, and spreads the bodies over it. @param {Cast} cast @param {number[]} arena @param {number} aspect */
export function reshape({ world }, arena, aspect) {
  const next = arenaOf(4 * arena[0] * arena[1], aspect);
  const { position } = world.bodies;
  for (let i = 0; i < position.length; i++) position[i] *= next[i % 2] / arena[i % 2];
  arena.splice(0, 2, ...next);
}
