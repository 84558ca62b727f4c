// A small platform game, in which time can be run backward.
import { DISABLED, SENSOR, STATIC, World } from 'flatcollide/2d';
import { Ink, TINTS, Tint } from '../palette.js';
import { Cast } from './cast.js';
import { DT } from './motion.js';
import { COLUMNS, createMap, ORIGIN, PLATFORMS, placesOf, ROWS } from './platformer-map.js';
import { add, rowOf, subtract } from './vector.js';

/** @import { Input, Settings, Simulation, Vector } from '../types.js' */

const GRAVITY = 55;
const RUN_SPEED = 9;
/** Enough for 3.3 tiles while the key is held. Once it is let go, gravity counts double. */
const JUMP_SPEED = 19.5;
/** A jump may come this many frames after leaving the ground, or be asked for this many before landing. */
const GRACE_FRAMES = 6;
const WALKING = { maxSlope: 0.9, snapDistance: 0.3, cornerCorrection: 0.25, ride: true, push: { mass: 4, dt: DT } };
const PLAYER = { type: /** @type {const} */ ('box'), halfExtents: [0.35, 0.5] };
/** How far the stick must lean to jump, or to drop through a ledge. */
const LEAN = 0.9;

const [JUMP, REWIND] = ['Space', 'KeyX'];
const HISTORY_FRAMES = 15 / DT;
const REWIND_SPEED = 2;
/** Of the past, a dot is drawn for one frame in this many, and for this long. */
const TRAIL = { every: 4, frames: 120 };

/** In tiles, across the stage's shorter side. */
const VIEW = 14;

/** @param {number} aspect */
const arenaFor = (aspect) => {
  const width = Math.min(COLUMNS, VIEW * Math.max(1, aspect));
  return [width / 2, width / aspect / 2];
};

/** @param {Settings} settings @param {number} aspect @returns {Simulation} */
export function create({ count }, aspect) {
  const extra = 2 + PLATFORMS.length + placesOf('o').length;
  const cast = new Cast(World, { count, extra, gravity: [0, -GRAVITY] });
  const { world } = cast;
  const { position, velocity, flags } = world.bodies;

  cast.add(createMap(cast), Tint.grey, { position: ORIGIN, flags: STATIC });
  const plank = cast.shape({ type: 'box', halfExtents: [1.5, 0.15], oneWay: [0, 1] });
  const platforms = PLATFORMS.map(({ from }) => cast.add(plank, Tint.sky, { position: from, inverseMass: 0 }));
  const crate = cast.shape({ type: 'box', halfExtents: [0.48, 0.5] });
  for (const at of placesOf('x')) cast.add(crate, Tint.violet, { position: at, friction: 0.2 });
  const coin = cast.shape({ type: 'circle', radius: 0.28 });
  const coins = placesOf('o').map((at) => cast.add(coin, Tint.amber, { position: at, flags: STATIC | SENSOR }));
  const ledges = placesOf('=');
  const [start] = placesOf('@');
  const hero = cast.add(cast.shape(PLAYER), Tint.pink, { position: start, inverseMass: 0 });

  /** All of the game that the world does not hold. Which coins are taken is in the world, as their flags. */
  let game = { time: 0, rise: 0, framesAloft: 0, facing: 1 };
  /** @type {{ bytes: Uint8Array, game: typeof game, at: Vector }[]} */
  const history = [];
  let jumpWanted = 0;
  let isRewinding = false;
  let contacts = world.step(0);
  const arena = arenaFor(aspect);
  const center = [...start];
  const positionOf = (/** @type {number} */ body) => rowOf(position, body, 2);

  /** By their velocities, so that they carry crates too. */
  function drivePlatforms() {
    PLATFORMS.forEach(({ from, to, seconds }, i) => {
      const goal = add(from, subtract(to, from), 0.5 - 0.5 * Math.cos((2 * Math.PI * game.time) / seconds));
      velocity.set(add([0, 0], subtract(goal, positionOf(platforms[i])), 1 / DT), 2 * platforms[i]);
    });
  }

  function takeCoins() {
    const { count, bodyA, bodyB } = contacts;
    // A pair's slots are in order, and the player's is the last.
    for (let i = 0; i < count; i++) if (bodyB[i] === hero && flags[bodyA[i]] & SENSOR) flags[bodyA[i]] |= DISABLED;
  }

  /** @param {Input} input */
  function movePlayer({ axis: [right, up], held }) {
    if ((jumpWanted > 0 || up > LEAN) && game.framesAloft < GRACE_FRAMES) {
      Object.assign(game, { rise: JUMP_SPEED, framesAloft: GRACE_FRAMES });
      jumpWanted = 0;
    }
    const isCutShort = game.rise > 0 && !held?.has(JUMP) && up <= LEAN;
    game.rise -= (isCutShort ? 2 : 1) * GRAVITY * DT;
    game.facing = Math.sign(right) || game.facing;
    const translation = [RUN_SPEED * right * DT, game.rise * DT];
    const { grounded, hitCeiling } = world.moveAndSlide(hero, translation, { ...WALKING, dropThrough: up < -LEAN });
    const stands = grounded && game.rise <= 0;
    game.framesAloft = stands ? 0 : game.framesAloft + 1;
    if (stands || (hitCeiling && game.rise > 0)) game.rise = 0;
  }

  /** What falls into the pit comes back: the player to the start, and a crate from above it. */
  function recoverFallen() {
    for (let body = 0; body <= hero; body++) {
      if (position[2 * body + 1] >= ORIGIN[1]) continue;
      position.set(body === hero ? start : add(placesOf('x')[0], [1, 8]), 2 * body);
      velocity.fill(0, 2 * body, 2 * body + 2);
      world.teleport(body);
      if (body === hero) game.rise = 0;
    }
  }

  /** @param {Input} input */
  function play(input) {
    history.push({ bytes: world.save(), game: { ...game }, at: positionOf(hero) });
    if (history.length > HISTORY_FRAMES) history.shift();
    game.time += DT;
    drivePlatforms();
    contacts = world.step(DT);
    takeCoins();
    movePlayer(input);
    recoverFallen();
  }

  /** `restore` puts back the contacts too. */
  function rewind() {
    const [past] = history.splice(-REWIND_SPEED);
    if (!past) return;
    world.restore(past.bytes);
    game = past.game;
  }

  /** Follows the player, and stays within the map. @param {number} share of the way to go */
  function moveCamera(share) {
    positionOf(hero).forEach((x, k) => {
      const goal = Math.max(ORIGIN[k] + arena[k], Math.min(x + k, ORIGIN[k] + [COLUMNS, ROWS][k] - arena[k]));
      center[k] += share * (goal - center[k]);
    });
  }
  moveCamera(1);

  return {
    cast,
    arena,
    center,
    hero,
    walks: true,
    actions: [
      { label: 'Rewind', code: REWIND },
      {
        label: 'Jump',
        code: JUMP,
        run() {
          jumpWanted = GRACE_FRAMES;
        },
      },
    ],
    advance(input) {
      isRewinding = input.held?.has(REWIND) ?? false;
      if (isRewinding) rewind();
      else play(input);
      jumpWanted--;
      moveCamera(0.15);
      return contacts;
    },
    detect: () => world.step(0),
    resize(next) {
      arena.splice(0, 2, ...arenaFor(next));
      moveCamera(1);
    },
    annotate(sketch) {
      // Ledges get the colour of the platforms, which are one-way too.
      for (const at of ledges) sketch.outline([add(at, [-0.5, 0.46]), add(at, [0.5, 0.46])], TINTS[Tint.sky], 3);
      for (const x of [0, 0.2]) sketch.dot(add(positionOf(hero), [game.facing * x, 0.2]), Ink.stage, 0.5);
      if (!isRewinding) return;
      for (const { at, game: then } of history.slice(-TRAIL.frames)) {
        if (Math.round(then.time / DT) % TRAIL.every === 0) sketch.dot(at, Ink.bounds, 2.5);
      }
    },
    readout() {
      const taken = coins.filter((body) => flags[body] & DISABLED).length;
      const score = taken === coins.length ? `All ${taken} coins!` : `Coins ${taken} of ${coins.length}`;
      const doing = isRewinding ? 'Rewinding' : game.framesAloft > 0 ? 'In the air' : 'On the ground';
      return `${score} · ${doing} · ${game.time.toFixed(1)} s`;
    },
  };
}
