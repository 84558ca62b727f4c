import { beganOf, endedOf, pairsOf } from '../support/contacts.mjs';

/** A world with one shape, `unit`, a ball 1 across; `addAt(x, init)` puts one on the X axis, and `moveTo(slot, x)` moves it there. */
export function rowOfBalls({ World, dim, vec, ball }, options = {}) {
  const world = new World({ capacity: 16, ...options });
  const unit = world.createShape(ball(0.5));
  const addAt = (x, init) => world.add(unit, { position: vec(x, 0, 0), ...init });
  const moveTo = (slot, x) => {
    world.bodies.position[dim * slot] = x;
  };
  return { world, unit, addAt, moveTo };
}

/** Collides, and gives the touching, begun and ended pairs as text: '0-1 0-2'. */
export function eventsOf(world) {
  const contacts = world.collide();
  return { touching: asText(pairsOf(contacts)), began: asText(beganOf(contacts)), ended: asText(endedOf(contacts)) };
}

export const asText = (pairs) => pairs.map((pair) => pair.join('-')).join(' ');
export const touchingIn = (world) => eventsOf(world).touching;

export const COLUMNS = [
  ...['position', 'rotation', 'scale', 'shape', 'layer', 'mask', 'flags'],
  ...['velocity', 'angularVelocity', 'inverseMass', 'restitution', 'friction'],
  ...['linearDamping', 'angularDamping', 'gravityScale'],
];

export const copyColumns = (world) => Object.fromEntries(COLUMNS.map((name) => [name, world.bodies[name].slice()]));

/** One body's values in a column. */
export function rowOf(world, name, slot) {
  const width = world.bodies[name].length / world.bodies.shape.length;
  return Array.from(world.bodies[name].subarray(width * slot, width * (slot + 1)));
}
