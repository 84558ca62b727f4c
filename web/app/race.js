// Timing one broad phase on a copy of a scene, so that all start from the same bodies and the scene is untouched.
import { STATIC } from 'flatcollide/2d';
import { DT } from '../scenes/motion.js';

/** The first frames allocate, and run before the engine has optimised the code. */
const WARM_UP_FRAMES = 2;
const MAX_FRAMES = 200;
const BUDGET_MS = 300;
/** A world in which nothing moved skips its broad phase, so even resting bodies are moved by this much. */
const NUDGE = 0.001;

/** Moves the bodies on by a frame, or back. @param {import('../scenes/cast.js').Cast} cast @param {number} sign */
function shift({ world, dim }, sign) {
  const { position, velocity, flags } = world.bodies;
  for (let i = 0; i < position.length; i++) {
    if (!(flags[Math.floor(i / dim)] & STATIC)) position[i] += sign * (velocity[i] * DT + NUDGE);
  }
}

/**
 * The broad phase's mean time, and how many pairs it finds among the bodies as they are now.
 * @param {import('../scenes/cast.js').Cast} original
 * @param {string} broadPhase
 */
export function timeBroadPhase(original, broadPhase) {
  const cast = original.copy();
  const { world } = cast;
  try {
    cast.useBroadPhase(broadPhase);
    world.collide();
    const pairs = world.stats.candidates;
    const times = [];
    const deadline = performance.now() + BUDGET_MS;
    while (times.length <= WARM_UP_FRAMES || (times.length < MAX_FRAMES && performance.now() < deadline)) {
      shift(cast, times.length % 2 ? -1 : 1);
      world.collide();
      times.push(world.stats.milliseconds.broad);
    }
    const warm = times.slice(WARM_UP_FRAMES);
    return { pairs, milliseconds: warm.reduce((sum, time) => sum + time) / warm.length };
  } finally {
    world.dispose();
  }
}
