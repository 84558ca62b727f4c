// A camera that keeps a character in sight: it tilts to see past a wall, and comes closer where it cannot.
import { axesOf, PITCH_RANGE } from '../view/orbit.js';
import { withLength } from './vector.js';

/** @import { Orbit, Vector } from '../types.js' */

/** The eye is a ball this large, which keeps the near plane out of walls. It fits inside the character. */
const EYE_RADIUS = 0.25;
/** From nearer than this, too little is seen. */
const COMFORTABLE = 9;
/** The changes of pitch to try, in radians, smallest first. */
const LIFTS = Array.from({ length: 19 }, (_, i) => 0.15 * Math.ceil(i / 2) * (i % 2 ? 1 : -1));
/** The share of the way to its goal that the camera goes in a frame. */
const EASING = 0.12;
/** How far the target may lag above or below the character's middle, so that it stays inside the character. */
const MAX_LAG = 0.4;

/**
 * @param {import('./cast.js').Cast} cast
 * @param {Vector} target
 * @param {number} mask the layers that block the view
 */
export function chaseCamera(cast, target, mask) {
  const eye = cast.shapeBy((world) => world.createShape({ type: 'sphere', radius: EYE_RADIUS }));
  /** The share of `distance` that the eye has eased out to. */
  let share = 1;

  /** @param {Vector} direction */
  function freeShare(direction) {
    const way = withLength(direction, orbit.distance);
    return cast.world.shapeCast(eye, { position: orbit.target }, way, { mask })?.fraction ?? 1;
  }

  /** @type {Orbit & { lift: number }} */
  const orbit = {
    target,
    distance: 19,
    yaw: 0.15,
    pitch: 0.5,
    lift: 0,
    room: (direction) => Math.max(EYE_RADIUS, orbit.distance * Math.min(share, freeShare(direction))),
  };

  /** @param {number} lift */
  const freeShareAt = (lift) => freeShare(axesOf({ yaw: orbit.yaw, pitch: orbit.pitch + lift }).back);

  /** The smallest change of pitch that gives a comfortable distance: up for a wall, or down for a ceiling. Failing that, the best. */
  function neededLift() {
    const enough = Math.min(1, COMFORTABLE / orbit.distance);
    let best = { lift: 0, free: 0 };
    for (const lift of LIFTS) {
      if (orbit.pitch + lift < PITCH_RANGE[0] || orbit.pitch + lift > PITCH_RANGE[1]) continue;
      const free = freeShareAt(lift);
      if (free >= enough) return lift;
      if (free > best.free) best = { lift, free };
    }
    return best.lift;
  }

  // It starts from a side that has room, if there is one.
  const yaws = Array.from({ length: 8 }, (_, i) => orbit.yaw + (i * Math.PI) / 4);
  const rooms = yaws.map((yaw) => freeShare(axesOf({ yaw, pitch: orbit.pitch }).back));
  orbit.yaw = yaws[rooms.indexOf(Math.max(...rooms))];

  return {
    orbit,
    /** Call once a frame. @param {Vector} position */
    follow([x, y, z]) {
      const lag = (1 - EASING) * (orbit.target[1] - y);
      orbit.target = [x, y + Math.max(-MAX_LAG, Math.min(lag, MAX_LAG)), z];
      orbit.lift += EASING * (neededLift() - orbit.lift);
      share = Math.min(freeShareAt(orbit.lift), share + EASING * (1 - share));
    },
  };
}
