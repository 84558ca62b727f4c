// A small game that uses every kind of state. It keeps nothing outside the world: what a frame does follows from its
// number. Browsers load this too, so it uses plain arithmetic only.

import { copyContacts } from '../support/contacts.mjs';
import { anyRotation, compoundOf, convexShapes, derivedShapes, levelShapes, spread } from './catalog.mjs';
import { Hash, makeRandom } from './recording.mjs';

const DT = 1 / 60;
const [PLATFORM, RIDER, WALKER, FIRST_PROP] = [4, 5, 6, 17];

/** The columns of the bodies, without the empty slots. */
export function readBodies(world) {
  const bodies = {};
  for (let slot = 0; slot < Math.min(world.capacity, 256); slot++) {
    if (!world.has(slot)) continue;
    bodies[slot] = Object.values(world.bodies).map((column) => {
      const width = column.length / world.capacity;
      return Array.from(column.subarray(width * slot, width * (slot + 1)));
    });
  }
  return bodies;
}

export class Game {
  /** Makes the world and its shapes, and no bodies. `library` is either entry point's exports. */
  constructor(library, dim, { seed = 1, props = 30, ...options } = {}) {
    const random = makeRandom(seed);
    const world = new library.World({ capacity: 128, ...options });
    const make = (description) => world.createShape(description);
    const convex = convexShapes(random, dim).map(make);
    const [scaled, grid, ...others] = derivedShapes(random, dim, convex).map(make);
    Object.assign(this, { library, dim, seed, props, world, grid });
    this.shapes = [...convex, scaled, ...others, make(compoundOf(random, dim, convex.slice(0, 3)))];
    this.surface = make(levelShapes(random, dim)[0]);
    this.crate = make({ type: 'box', halfExtents: this.vec(0.5, 0.5, 0.5) });
    this.plank = make({ type: 'box', halfExtents: this.vec(2, 0.1, 2) });
    this.shelf = make({ type: 'box', halfExtents: this.vec(3, 0.1, 3), oneWay: this.vec(0, 1, 0) });
    this.figure = make({ type: 'capsule', radius: 0.3, halfHeight: 0.5 });
  }

  vec = (x, y, z) => [x, y, z].slice(0, this.dim);

  start() {
    const { world, vec, dim, library } = this;
    const { STATIC, SENSOR } = library;
    world.setGravity(vec(0, -10, 0));
    world.add(this.crate, { position: vec(0, -60, 0), scale: 110, flags: STATIC });
    world.add(this.surface, { position: vec(-6, 0, 0), scale: 2, flags: STATIC });
    world.add(this.grid, { position: dim === 3 ? [0, 0, -6] : [0, -5], scale: 2, flags: STATIC });
    world.add(this.shapes[0], { scale: 5, flags: STATIC | SENSOR });
    world.add(this.plank, { position: vec(-20, 0, 0), inverseMass: 0 });
    world.add(this.figure, { position: vec(-19, 1, 0), inverseMass: 0 });
    world.add(this.figure, { position: vec(3, 3, 0), inverseMass: 0 });
    // Far from the rest, so that they fall asleep: a tower, and crates on a level.
    world.add(this.surface, { position: vec(40, -4, 0), flags: STATIC });
    for (let i = 0; i < 4; i++) world.add(this.crate, { position: vec(30 + 0.1 * i, -4.5 + i, 0) });
    for (let i = 0; i < 4; i++) world.add(this.crate, { position: vec(38 + 1.3 * i, -3, 0), friction: 1 });
    world.add(this.shelf, { position: vec(3, 1.8, 0), flags: STATIC });
    const random = makeRandom(this.seed + 1);
    for (let i = 0; i < this.props; i++) this.#drop(random);
    return this;
  }

  #drop(random) {
    const { world, dim, shapes } = this;
    const motion = random() < 0.25 ? { flags: this.library.FAST, velocity: this.vec(5, -150, 0), scale: 0.3 } : {};
    return world.add(shapes[Math.floor(random() * shapes.length)], {
      position: spread(random, dim, 5).map((x, k) => (k === 1 ? x + 8 : 1.5 * x)),
      rotation: anyRotation(random, dim),
      restitution: 0.4 * random(),
      ...motion,
    });
  }

  /** What the game does before a step. Another `input` is another player's wish, as in a wrong prediction. */
  act(frame, input = 0) {
    const { world, dim, vec } = this;
    const random = makeRandom(this.seed + 7919 * frame + 104729 * input);
    random();
    const whole = (count) => Math.floor(random() * count);
    const prop = () => FIRST_PROP + whole(this.props);
    const seen = [];
    const [gone, first, second, kicked] = [prop(), prop(), prop(), prop()];
    if (random() < 0.1 && world.has(gone)) world.remove(gone);
    if (random() < 0.15 && world.bodyCount < FIRST_PROP + this.props) seen.push(this.#drop(random));
    if (random() < 0.2 && first !== second && world.has(first) && world.has(second))
      world.setPairEnabled(first, second, random() < 0.3);
    if (random() < 0.2 && world.has(kicked)) world.bodies.velocity[dim * kicked + 1] += 3;
    if (random() < 0.004) world.bodies.velocity[dim * (8 + whole(8))] += 0.3;
    if (random() < 0.05 && dim === 2) world.setTile(this.grid, whole(18), whole(4));
    if (random() < 0.05 && dim === 3) world.setHeight(this.grid, whole(16), random() - 0.2);
    world.bodies.velocity[dim * PLATFORM] = frame % 120 < 60 ? 1 : -1;
    seen.push(world.moveAndSlide(RIDER, vec(0.002 * (random() - 0.5), -0.05, 0), { ride: true, snapDistance: 0.2 }));
    const walk = vec(frame % 200 < 100 ? -0.05 : 0.05, -0.1, 0);
    const dropThrough = frame % 200 === 20 + input;
    seen.push(world.moveAndSlide(WALKER, walk, { stepHeight: 0.3, dropThrough, push: { mass: 5, dt: DT } }));
    if (random() < 0.3 && world.has(kicked)) world.bodies.position[dim * kicked] += 0.01;
    if (random() < 0.2) world.sync();
    return seen;
  }

  /** The rest of a frame. Returns all that the game can see of it. */
  advance(frame) {
    const { world, dim, vec } = this;
    const seen = [world.raycastAll(vec(-9, 1, 0), vec(1, -0.1, 0)), world.nearest(vec((frame % 23) - 11, -2, -3))];
    if (frame % 97 === 96) seen.push(copyContacts(world.collide(), dim));
    if (frame % 50 === 49) seen.push(copyContacts(world.resolve(), dim));
    seen.push(copyContacts(world.step(frame % 13 ? DT : 1.5 * DT), dim), world.stats.awake, readBodies(world));
    return seen;
  }

  play = (frame, input) => [this.act(frame, input), this.advance(frame)];

  /** Plays some frames, and boils all that they show down to a number. */
  digest(first, end) {
    const hash = new Hash();
    for (let frame = first; frame < end; frame++) hash.add([this.play(frame), this.world.hash()]);
    return hash.value;
  }
}
