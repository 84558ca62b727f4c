// Moving bodies by hand, for the scenes that use `collide` and `resolve` and not `step`.

/** @import { Cast } from './cast.js' */

/** Seconds in a frame. */
export const DT = 1 / 60;

/** The share of an overlap that is undone in one frame. */
const PUSH_SHARE = 0.5;

/** Moves each body by its velocity, and turns it back at the walls. @param {Cast} cast @param {number[]} halfExtents */
export function drift({ world, dim }, halfExtents) {
  const { position, velocity } = world.bodies;
  for (let axis = 0; axis < dim; axis++) {
    const wall = halfExtents[axis];
    for (let i = axis; i < position.length; i += dim) {
      position[i] += velocity[i] * DT;
      if (Math.abs(position[i]) > wall && position[i] * velocity[i] > 0) velocity[i] = -velocity[i];
    }
  }
}

/** `resolve` changes only velocities: this eases overlapping bodies apart. @param {Cast} cast @param {import('flatcollide').Contacts} contacts */
export function pushApart({ world, dim }, { count, bodyA, bodyB, normal, depth }) {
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

/** Half the width and height of a rectangle. @param {number} area @param {number} aspect */
export const arenaOf = (area, aspect) => [Math.sqrt(area * aspect) / 2, Math.sqrt(area / aspect) / 2];
