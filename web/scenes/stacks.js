// A pyramid of crates on the solver, and heavy balls to throw at it.
import { STATIC, World } from 'flatcollide';
import { Tint } from '../palette.js';
import { eyeOf, steerOrbit } from '../view/orbit.js';
import { Cast } from './cast.js';
import { DT } from './motion.js';
import { Projectiles, retireFallen } from './projectiles.js';
import { add, subtract, withLength } from './vector.js';

/** @import { Ray, Settings, Simulation } from '../types.js' */

const GRAVITY = 10;
const BALLS = 8;
const THROW_SPEED = 38;
/** The share of its spin that a ball keeps in a frame, down to the rate at which rolling resistance takes over. */
const BRAKE = { keeps: 0.96, above: 0.2 };
/** From one crate's centre to the next; a crate is 1 wide. */
const PITCH = 1.12;
const HUES = [Tint.blue, Tint.sky, Tint.teal, Tint.violet];

/** Stacks `cast.count` crates, from the ground up, and returns the pyramid's levels. @param {Cast} cast */
function buildPyramid(cast) {
  const crate = cast.shape({ type: 'box', halfExtents: [0.5, 0.5, 0.5] });
  let levels = 0;
  for (let room = 0; room < cast.count; room += levels ** 2) levels++;
  let left = cast.count;
  for (let level = 0; level < levels; level++) {
    const side = levels - level;
    const along = (/** @type {number} */ index) => PITCH * (index - (side - 1) / 2);
    for (let i = 0; i < side ** 2 && left > 0; i++, left--) {
      cast.add(crate, HUES[level % HUES.length], {
        position: [along(i % side), level + 0.5, along(Math.floor(i / side))],
      });
    }
  }
  return levels;
}

/** @param {Settings} settings @returns {Simulation} */
export function create({ count }) {
  const cast = new Cast(World, { count, extra: BALLS + 1, gravity: [0, -GRAVITY, 0] });
  const { world } = cast;
  const levels = buildPyramid(cast);
  cast.add(cast.shape({ type: 'box', halfExtents: [150, 1, 150] }), Tint.ground, {
    position: [0, -1, 0],
    flags: STATIC,
  });
  const pool = { size: BALLS, radius: 0.5 + levels / 12, tint: Tint.amber };
  const balls = new Projectiles(cast, pool, { inverseMass: 5 / count, restitution: 0.1 });
  const orbit = { target: [0, 0.36 * levels, 0], distance: 7 + 2.4 * levels, yaw: 0.55, pitch: 0.3 };
  let awake = 0;

  /** From halfway to the pyramid, lobbed so that it gets there in spite of gravity. @param {Ray} ray */
  function throwBall({ origin, direction }) {
    const distance = orbit.distance / 2;
    const from = add(origin, direction, distance);
    from[1] = Math.max(from[1], pool.radius);
    balls.launch(from, add(withLength(direction, THROW_SPEED), [0, GRAVITY / 2, 0], distance / THROW_SPEED));
  }

  /** A ball that rolls freely would never stop. */
  function brakeBalls() {
    for (const ball of balls.bodies) {
      const spin = world.bodies.angularVelocity.subarray(3 * ball, 3 * ball + 3);
      if (Math.hypot(...spin) > BRAKE.above) spin.set(spin.map((rate) => BRAKE.keeps * rate));
    }
  }

  function throwAtMiddle() {
    const origin = eyeOf(orbit);
    throwBall({ origin, direction: withLength(subtract([0, 0.45 * levels, 0], origin), 1) });
  }

  return {
    cast,
    orbit,
    look: 'sunlit',
    actions: [{ label: 'Throw a ball', code: 'Space', run: throwAtMiddle }],
    tap: throwBall,
    advance({ axis }) {
      steerOrbit(orbit, axis);
      brakeBalls();
      retireFallen(world, -levels);
      const contacts = world.step(DT);
      awake = world.stats.awake;
      return contacts;
    },
    detect: () => world.step(0),
    readout: () => `${awake} of ${world.stats.bodies - 1} bodies awake`,
  };
}
