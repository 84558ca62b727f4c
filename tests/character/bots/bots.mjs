// Bots that walk, run, jump and idle on a level, and are now and then squeezed against it.
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { Surface } from '../../../bench/levels/surface.mjs';
import { between, integer, logBetween, makeRandom, pick, randomDirection } from '../../support/random.mjs';
import { addScaled, norm, scaled, subtract, times, turn, vector } from '../../support/vector.mjs';
import { figureNames, makeFigure } from './figures.mjs';
import { Geometry } from './geometry.mjs';
import { Judge } from './judge.mjs';

const GRAVITY = 20;
const MOVES_A_BOT = 1000;
const SPOTS = 300;
const WALL_DEPTH = 5;

/** The rules hold to within this many slops, as docs/characters.md defines them. */
const SLOPS = 6;

/** How a level is put in a world. The second is a 2D game's: pixels, with y down. */
const FRAMES = [
  { unit: 1, flip: 1, offset: [0, 0, 0] },
  { unit: 32, flip: -1, offset: [0, 0, 0] },
  { unit: 1, flip: 1, offset: [-4096, 64, 2048] },
];

/** A compound's children are descriptions here, not ids. One that needs other ids is a function of the world. */
function create(world, shape) {
  if (typeof shape === 'function') return world.createShape(shape(world));
  const children = shape.children?.map((child) => ({ ...child, shape: world.createShape(child.shape) }));
  return world.createShape(children ? { ...shape, children } : shape);
}

/** A heightfield is solid, so it has walls at its rim and its holes, which its facets leave out. These reach past any bot's foot. */
function wallsOf({ shape, facets }, { min }) {
  if (shape.type !== 'heightfield') return [];
  const edges = facets.flatMap((corners) => corners.map((a, i) => [a, corners[(i + 1) % 3]]));
  const known = new Set(edges.map(String));
  const below = ([x, , z]) => [x, min[1] - WALL_DEPTH, z];
  return edges
    .filter(([a, b]) => !known.has(`${b},${a}`))
    .flatMap(([a, b]) => [
      [a, b, below(b)],
      [a, below(b), below(a)],
    ]);
}

/** A level of bench/levels, ready for any number of bots. */
export class Arena {
  #worlds = new Map();

  constructor(level) {
    const surface = new Surface(level);
    this.level = level;
    this.origin = surface.bounds.min.map(Math.round);
    this.bottom = surface.bounds.min[1] - this.origin[1];
    this.geometry = new Geometry(
      { ...level, facets: [...level.facets, ...wallsOf(level, surface.bounds)] },
      this.origin,
    );
    this.spots = surface
      .floorSpots(makeRandom(1), SPOTS)
      .map(({ point }) => vector(3, ...subtract(point, this.origin)));
  }

  /** The level in a frame, as one body or as its pieces, with conversions from and to the judge's metres. */
  stage({ unit, flip, offset }, inPieces) {
    const { dim, pieces } = this.level;
    const signs = [flip * unit, flip * unit, unit];
    const way = (v) => times(dim, (k) => signs[k] * v[k]);
    const place = (point) => times(dim, (k) => signs[k] * (point[k] + this.origin[k]) + offset[k]);
    const read = (p) => times(3, (k) => (k < dim ? (p[k] - offset[k]) / signs[k] - this.origin[k] : 0));
    const rotation = flip > 0 ? turn(dim, 0) : dim === 3 ? [0, 0, 1, 0] : Math.PI;
    const pose = { rotation, scale: unit };

    const key = `${unit} ${offset} ${inPieces && pieces !== undefined}`;
    if (!this.#worlds.has(key)) {
      const { World, STATIC } = dim === 3 ? flatcollide3d : flatcollide2d;
      const bodies = (inPieces && pieces) || [this.level];
      const world = new World({ capacity: bodies.length + 2 });
      const shapes = new Map();
      for (const { shape, position } of bodies) {
        if (!shapes.has(shape)) shapes.set(shape, create(world, shape));
        world.add(shapes.get(shape), { position: place(subtract(position, this.origin)), ...pose, flags: STATIC });
      }
      this.#worlds.set(key, world);
    }
    const direction = (v) => times(3, (k) => (k < dim ? Math.sign(signs[k]) * v[k] : 0));
    return { world: this.#worlds.get(key), unit, pose, way, place, read, direction };
  }
}

class Bot {
  #rise = 0;
  #grounded = false;
  #velocity = [0, 0, 0];
  #movesLeft = 0;
  #press;

  constructor(arena, random) {
    const { dim } = arena.level;
    const radius = logBetween(random, 0.12, 0.55);
    const half = Math.min(radius * between(random, 1.5, 4), 1.1);
    Object.assign(this, { arena, random, dim, dt: 1 / pick(random, [30, 60, 60, 144, 360]) });
    this.figure = makeFigure(dim, pick(random, arena.level.figures ?? figureNames(dim)), radius, half);
    const stepHeight = pick(random, [0, 0.12, 0.3, 0.3, 0.55]);
    this.rules = {
      maxSlope: pick(random, [0.6, Math.PI / 4, Math.PI / 4, 1]),
      stepHeight,
      snapDistance: pick(random, [0, 0.1, stepHeight, stepHeight]),
      cornerCorrection: pick(random, [0, 0, 0, 0, radius / 3]),
    };
    this.frame = pick(random, FRAMES);
    this.stage = arena.stage(this.frame, random() < 0.5);
    const { world, unit, way, pose } = this.stage;
    this.options = {
      ...this.rules,
      up: way([0, 1, 0]),
      stepHeight: stepHeight * unit,
      snapDistance: this.rules.snapDistance * unit,
      cornerCorrection: this.rules.cornerCorrection * unit,
    };
    this.body = world.add(world.createShape(this.figure.describe(world)), { ...pose, inverseMass: 0 });
    this.position = world.bodies.position.subarray(dim * this.body, dim * this.body + dim);
  }

  /** Puts it over some floor. False if it fits nowhere. */
  spawn() {
    const { arena, figure, random, stage } = this;
    const { min, max } = arena.geometry.bounds;
    const farthest =
      Math.max(...[min, max].flatMap((corner) => stage.place(corner.toArray())).map(Math.abs)) / stage.unit;
    const slop = 0.0005 * figure.radius + 1.5 * 2 ** -23 * farthest;
    this.judge = new Judge(arena.geometry, figure, this.rules, SLOPS * slop);
    this.#endPress();
    [this.#rise, this.#grounded, this.#movesLeft] = [0, false, 0];
    for (let tries = 0; tries < 50; tries++) {
      const at = addScaled(pick(random, arena.spots), [0, 1, 0], figure.half + between(random, 0.01, 0.4));
      if (!this.judge.isClear(at) || this.#isInSolid(at)) continue;
      this.position.set(stage.place(at));
      stage.world.teleport(this.body);
      return true;
    }
    return false;
  }

  /** Wholly within a block, it would touch none of its facets. */
  #isInSolid(at) {
    return this.stage.world.overlapPoint(this.stage.place(at), { ignore: this.body }).length > 0;
  }

  #decide() {
    const { random, dim } = this;
    const last = norm(this.#velocity);
    const angle =
      dim === 3 && random() < 0.8 ? between(random, 0, 2 * Math.PI) : (integer(random, 0, 3) * Math.PI) / (dim - 1);
    const heading =
      last > 0 && random() < 0.5
        ? scaled(this.#velocity, 1 / last)
        : [Math.cos(angle), 0, dim === 3 ? Math.sin(angle) : 0];
    const speed = pick(random, [
      0,
      between(random, 1, 8),
      between(random, 1, 8),
      logBetween(random, 0.1, 50),
      logBetween(random, 0.1, 50),
    ]);
    this.#velocity = scaled(heading, speed);
    this.#movesLeft = integer(random, 5, speed > 0 ? 60 : 12);
    if (this.#grounded && random() < 0.1) this.#rise = between(random, 1, 8);
    if (this.#grounded && !this.#press && random() < 0.01) this.#startPress();
  }

  /** A block that comes at the character from any side but below, and goes on through the level. */
  #startPress() {
    const { random, dim, figure, stage } = this;
    const [x, y, z = 0] =
      random() < 0.5
        ? randomDirection(random, dim)
        : pick(random, [vector(dim, 0, 1), vector(dim, 1), vector(dim, -1)]);
    const side = [x, Math.abs(y), z];
    const size = between(random, 0.5, 2);
    const shape = stage.world.createShape({ type: 'box', halfExtents: times(dim, () => size) });
    const distance = 2 * (size + figure.half);
    const at = addScaled(stage.read(this.position), side, distance);
    const rotation = random() < 0.5 ? turn(dim, 0) : turn(dim, between(random, 0, 1), randomDirection(random, 3));
    const body = stage.world.add(shape, { position: stage.place(at), rotation, scale: stage.unit, inverseMass: 0 });
    const moves = integer(random, 20, 80);
    this.#press = { body, at, moves, shift: scaled(side, (-1.5 * distance) / moves) };
    [this.#velocity, this.#movesLeft] = [scaled(this.#velocity, pick(random, [0, 0, 0.1])), moves];
  }

  #endPress() {
    if (this.#press) this.stage.world.remove(this.#press.body);
    this.#press = undefined;
  }

  #movePress() {
    const { world, place } = this.stage;
    const press = this.#press;
    if (press.moves-- === 0) return this.#endPress();
    press.at = addScaled(press.at, press.shift, 1);
    world.bodies.position.set(place(press.at), this.dim * press.body);
    world.sync();
  }

  /** One move, and the judge's word on it. */
  move(tally) {
    const { world, way, read, direction } = this.stage;
    if (this.#movesLeft-- <= 0) this.#decide();
    const isShoved = this.#press !== undefined;
    if (isShoved) this.#movePress();
    this.#rise -= GRAVITY * this.dt;
    const wish = [this.#velocity[0] * this.dt, this.#rise * this.dt, this.#velocity[2] * this.dt];
    const start = [...this.position];
    const result = world.moveAndSlide(this.body, way(wish), this.options);
    const { grounded, squeezed, hitWall, hitCeiling } = result;
    const hits = result.hits.map(({ point, normal }) => ({ point: read(point), normal: direction(normal) }));
    const move = {
      from: read(start),
      to: read(this.position),
      wish,
      grounded,
      groundNormal: direction(result.groundNormal),
      squeezed,
      hits,
      isShoved,
    };
    const fault = this.judge.check(move);

    const stepped = this.#grounded && grounded && move.to[1] - move.from[1] > 1.6 * norm(wish);
    for (const [name, happened] of Object.entries({ grounded, squeezed, hitWall, hitCeiling, stepped })) {
      if (happened) tally[name] = (tally[name] ?? 0) + 1;
    }
    // What is worth trying at another speed is where it is now.
    if ((hitWall || stepped) && !isShoved && this.random() < 0.2) this.#movesLeft = 0;
    this.#grounded = grounded;
    if (grounded || (hitCeiling && this.#rise > 0)) this.#rise = 0;
    const { name, radius, half } = this.figure;
    return fault && { fault, figure: { name, radius, half }, frame: this.frame, rules: this.rules, start, ...move };
  }

  get isLost() {
    return this.stage.read(this.position)[1] < this.arena.bottom - 1;
  }

  leave() {
    this.#endPress();
    this.stage.world.remove(this.body);
  }
}

/**
 * Runs one bot, which the seed describes, and returns the breaches of the rules. `tally` counts the moves, and what
 * happened in them.
 */
export function runBot(arena, seed, tally) {
  const bot = new Bot(arena, makeRandom(seed));
  const breaches = [];
  let fits = bot.spawn();
  for (let move = 0; fits && move < MOVES_A_BOT; move++) {
    const breach = bot.move(tally);
    tally.moves = (tally.moves ?? 0) + 1;
    if (breach) breaches.push({ seed, move, ...breach });
    if (breach || bot.isLost || move % 250 === 249) fits = bot.spawn();
  }
  bot.leave();
  return breaches;
}
