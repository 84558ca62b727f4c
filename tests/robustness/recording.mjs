// One long run, boiled down to a hash. Browsers load this too. The scene is made by arithmetic that every engine must round
// alike, so with no Math.sin.
import { copyContacts } from '../support/contacts.mjs';
import { anyRotation, compoundOf, convexShapes, levelShapes, spread, TILE_COUNT } from './catalog.mjs';

const BODIES = 60;

export function makeRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Takes in every bit of every number in a value. */
export class Hash {
  value = 0x811c9dc5;
  #number = new Float64Array(1);
  #words = new Uint32Array(this.#number.buffer);

  add(value) {
    if (typeof value === 'object' && value !== null) {
      for (const item of value.length === undefined ? Object.values(value) : value) this.add(item);
      return;
    }
    this.#number[0] = value ?? -1;
    for (const word of this.#words)
      this.value = Math.imul((this.value << 5) ^ (this.value >>> 27) ^ word, 0x01000193) >>> 0;
  }
}

/** Returns the hash, and counts which show that the run was eventful. `library` is either entry point's exports. */
export function record({ World, STATIC, SENSOR, FAST }, dim, { seed = 1, steps = 1000, broadPhase } = {}) {
  const random = makeRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const vec = (x, y, z) => [x, y, z].slice(0, dim);
  const world = new World({ capacity: 128, gravity: vec(0, -10, 0), broadPhase });
  const convex = convexShapes(random, dim).map((shape) => world.createShape(shape));
  const shapes = [...convex, world.createShape(compoundOf(random, dim, convex.slice(0, 3)))];
  const [surface, solid] = levelShapes(random, dim).map((shape) => world.createShape(shape));
  world.add(surface, { position: vec(-6, 0, 0), scale: 2, flags: STATIC });
  world.add(solid, { position: dim === 3 ? [0, 0, -6] : [0, -5], scale: 2, flags: STATIC });
  world.add(convex[1], { position: vec(0, -45, 0), scale: 60, flags: STATIC });
  world.add(convex[0], { scale: 5, flags: STATIC | SENSOR });
  const hero = world.add(shapes[3], { position: vec(3, 3, 0), inverseMass: 0 });

  const inTheAir = () => spread(random, dim, 5).map((x, k) => (k === 1 ? x + 8 : 2 * x));
  const drop = (id) => {
    const motion = random() < 0.25 ? { flags: FAST, velocity: vec(5, -150, 0), scale: 0.3 } : {};
    return world.add(pick(shapes), {
      id,
      position: inTheAir(),
      rotation: anyRotation(random, dim),
      restitution: 0.4 * random(),
      ...motion,
    });
  };
  const bodies = Array.from({ length: BODIES }, () => drop());

  const hash = new Hash();
  const counts = { manifolds: 0, sweptHits: 0, rayHits: 0 };
  for (let step = 0; step < steps; step++) {
    if (step % 5 === 0) {
      const id = pick(bodies);
      world.remove(id);
      drop(id);
    }
    if (dim === 2 && step % 50 === 0) world.setTile(solid, Math.floor(random() * TILE_COUNT), random() < 0.6);
    const contacts = copyContacts(world.step(1 / 60), dim);
    const [from, way] = [inTheAir(), spread(random, dim, 6).map((x, k) => (k === 1 ? -15 : x))];
    const hits = world.raycastAll(from, way);
    hash.add([
      contacts,
      hits,
      world.shapeCast(pick(shapes), { position: from }, way),
      world.overlapShape(pick(shapes), { scale: 3 }),
    ]);
    hash.add(world.moveAndSlide(hero, vec(step % 200 < 100 ? -0.05 : 0.05, -0.1, 0), { stepHeight: 0.3 }));
    if (step % 100 === 99) {
      world.collide();
      hash.add([
        copyContacts(world.resolve(), dim),
        world.candidates(),
        world.clusters({ type: 'kmeans', k: 3 }),
        { ...world.bodies },
      ]);
    }
    counts.manifolds += contacts.count;
    counts.sweptHits += contacts.time.filter((time) => time < 1).length;
    counts.rayHits += hits.length;
  }
  hash.add({ ...world.bodies });
  return { hash: hash.value.toString(16), ...counts };
}
