// Recorded runs, one for each part of the library. Each feeds all that it sees to `see`, and returns counts which show that
// it was eventful. They use only arithmetic that every engine rounds alike.
import { anyRotation, compoundOf, convexShapes, levelShapes, spread, TILE_COUNT } from '../robustness/catalog.mjs';
import { Hash, makeRandom } from '../robustness/recording.mjs';
import { copyContacts } from '../support/contacts.mjs';

const DT = 1 / 60;

/** A world with gravity and one shape of each convex type, and the helpers that every scenario uses. */
function setUp(library, dim) {
  const random = makeRandom(7);
  const vec = (x, y, z) => [x, y, z].slice(0, dim);
  const world = new library.World({ capacity: 256, gravity: vec(0, -10, 0) });
  const convex = convexShapes(random, dim).map((shape) => world.createShape(shape));
  const hash = new Hash();
  const pick = (list) => list[Math.floor(random() * list.length)];
  const box = (x, y, z) => world.createShape({ type: 'box', halfExtents: vec(x, y, z) });
  const inTheAir = () => spread(random, dim, 4).map((x, k) => (k === 1 ? x + 7 : x));
  const drop = (shapes, init) =>
    world.add(pick(shapes), { position: inTheAir(), rotation: anyRotation(random, dim), ...init });
  const addFloor = () => world.add(box(40, 1, 40), { position: vec(0, -1, 0), flags: library.STATIC });
  const addLevels = () => {
    const [surface, solid] = levelShapes(random, dim).map((shape) => world.createShape(shape));
    world.add(surface, { position: vec(-6, 0.1, 0), scale: 2, flags: library.STATIC });
    world.add(solid, { position: dim === 3 ? [0, 0.1, -6] : [0, -2], scale: dim - 1, flags: library.STATIC });
    return solid;
  };
  const see = (value) => hash.add(value);
  const seeContacts = (contacts) => {
    const copy = copyContacts(contacts, dim);
    see(copy);
    return copy;
  };
  const tools = { random, vec, pick, box, inTheAir, drop, addFloor, addLevels, see, seeContacts };
  return { ...library, ...tools, dim, world, convex, hash };
}

const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Some bodies drift and the others stay, so that pairs are both kept and found anew. */
function collide({ world, dim, convex, random, pick, drop, see, seeContacts, STATIC, SENSOR }) {
  const bodies = times(120, (i) => drop(convex, { flags: [STATIC, SENSOR][i % 10] ?? 0, layer: 1 + (i % 3), mask: 1 }));
  let manifolds = 0;
  for (let frame = 0; frame < 120; frame++) {
    const share = frame % 40 < 20 ? 1 : 0.3;
    for (const body of bodies) {
      if (random() >= share) continue;
      for (const [k, x] of spread(random, dim, 0.05).entries()) world.bodies.position[dim * body + k] += x;
    }
    if (frame % 7 === 0) {
      const id = pick(bodies);
      world.remove(id);
      drop(convex, { id });
    }
    manifolds += seeContacts(world.collide()).count;
    if (frame % 30 === 0) see(world.candidates());
  }
  return { manifolds };
}

/** Towers fall asleep beside a heap, and are woken by a push, a removal and a kinematic paddle. */
function step({ world, dim, convex, random, vec, box, drop, addFloor, see, seeContacts, SENSOR }) {
  addFloor();
  const cube = box(0.5, 0.5, 0.5);
  const towers = times(24, (i) => world.add(cube, { position: vec(14 + 3 * (i >> 2), 0.5 + (i % 4), 0) }));
  times(30, () => drop(convex, { restitution: 0.4 * random(), inverseMass: random() < 0.1 ? 0.02 : 1 }));
  const paddle = world.add(cube, { position: vec(32, 0.6, 0), inverseMass: 0 });
  world.add(cube, { position: vec(10, 1, 0), velocity: vec(2, 0, 0), inverseMass: 0, flags: SENSOR });
  const counts = { manifolds: 0, stepsWithSleepers: 0 };
  for (let frame = 0; frame < 500; frame++) {
    if (frame === 150) world.bodies.velocity[dim * towers[3]] = 1;
    if (frame === 220) world.remove(towers[8]);
    if (frame === 290 || frame === 370) world.bodies.velocity[dim * paddle] = frame === 290 ? -2 : 0;
    if (frame % 130 === 129) seeContacts(world.collide());
    if (frame === 259) seeContacts(world.resolve());
    counts.manifolds += seeContacts(world.step(frame === 100 ? 0 : DT)).count;
    counts.stepsWithSleepers += Number(world.stats.awake < 40);
    if (frame % 50 === 0) see({ ...world.bodies });
  }
  return counts;
}

function ccd({ world, dim, convex, random, vec, pick, drop, addFloor, seeContacts, FAST, STATIC, SENSOR }) {
  addFloor();
  world.add(convex[1], { position: vec(0, 3, 0), scale: 3, flags: STATIC | SENSOR });
  times(15, () => drop(convex));
  const shoot = (id) => drop(convex, { id, flags: FAST, scale: 0.3, velocity: vec(60 * random() - 30, -150, 0) });
  const bullets = times(12, () => shoot());
  let hits = 0;
  for (let frame = 0; frame < 200; frame++) {
    const id = pick(bullets);
    world.remove(id);
    shoot(id);
    const isMovedByHand = frame % 50 >= 40;
    for (const bullet of isMovedByHand ? bullets : []) {
      for (const [k, x] of spread(random, dim, 4).entries()) world.bodies.position[dim * bullet + k] += x;
    }
    if (frame % 9 === 0) world.teleport(pick(bullets));
    hits += seeContacts(isMovedByHand ? world.collide() : world.step(DT)).time.filter((time) => time < 1).length;
  }
  return { hits };
}

function levels({ world, dim, convex, random, drop, addFloor, addLevels, seeContacts }) {
  addFloor();
  const solid = addLevels();
  const shapes = [...convex, world.createShape(compoundOf(random, dim, convex.slice(0, 3)))];
  times(30, () => drop(shapes));
  let manifolds = 0;
  for (let frame = 0; frame < 250; frame++) {
    if (dim === 2 && frame % 50 === 0) world.setTile(solid, Math.floor(random() * TILE_COUNT), random() < 0.6);
    manifolds += seeContacts(frame % 25 === 24 ? world.collide() : world.step(DT)).count;
  }
  return { manifolds };
}

function character({ world, dim, convex, random, vec, box, drop, addFloor, addLevels, see }) {
  addFloor();
  addLevels();
  for (let i = 0; i < 4; i++)
    world.add(box(0.4, 0.1 * (i + 1), 4), { position: vec(7 + 0.8 * i, 0, 0), inverseMass: 0 });
  const heroes = convex.map((shape) => drop([shape], { inverseMass: 0 }));
  let grounded = 0;
  for (let frame = 0; frame < 400; frame++) {
    for (const [i, hero] of heroes.entries()) {
      const way = (frame + 70 * i) % 300 < 150 ? 0.08 : -0.08;
      const move = vec(way, -0.15, spread(random, dim, 0.05)[0]);
      const result = world.moveAndSlide(hero, move, { stepHeight: 0.3, snapDistance: 0.2 });
      see(result);
      grounded += Number(result.grounded);
    }
  }
  return { grounded };
}

function queries({ world, dim, convex, random, pick, inTheAir, drop, addFloor, addLevels, see, STATIC }) {
  addFloor();
  addLevels();
  const bodies = times(40, (i) => drop(convex, { flags: i % 2 ? STATIC : 0 }));
  let hits = 0;
  for (let frame = 0; frame < 200; frame++) {
    world.bodies.position.set(inTheAir(), dim * pick(bodies));
    world.sync();
    const [from, way] = [inTheAir(), spread(random, dim, 6).map((x, k) => (k === 1 ? -15 : x))];
    const pose = { position: from, rotation: anyRotation(random, dim) };
    const all = world.raycastAll(from, way);
    const max = from.map((x) => x + 2);
    see([all, world.raycast(from, way), world.raycastMany(from, way), world.shapeCast(pick(convex), pose, way)]);
    see([world.overlapShape(pick(convex), pose), world.overlapPoint(from), world.overlapBounds(from, max)]);
    see(world.distance(pick(convex), pose, pick(convex), { position: inTheAir() }));
    hits += all.length;
  }
  return { hits };
}

export const SCENARIOS = { collide, step, ccd, levels, character, queries };

/** Runs one scenario. `library` is the exports of the entry point for `dim`. */
export function play(name, library, dim) {
  const stage = setUp(library, dim);
  const counts = SCENARIOS[name](stage);
  stage.see({ ...stage.world.bodies });
  return { hash: stage.hash.value.toString(16), counts };
}
