// A camera that keeps a character in sight: it rises to see over a wall, and comes closer where it cannot.
import { axesOf, PITCH_RANGE } from '../view/orbit.js';
import { withLength } from './vector.js';

/** @import { Orbit, Vector } from '../types.js' */

/** The eye is a ball this large, which keeps the near plane out of walls. It fits inside the character. */
const EYE_RADIUS = 0.25;
/** From nearer than this, too little is seen. */
const COMFORTABLE = 9;
const LIFT_STEP = 0.15;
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

  /** The least lift that gives a comfortable distance, or none if none does. */
  function neededLift() {
    const enough = Math.min(1, COMFORTABLE / orbit.distance);
    for (let lift = 0; orbit.pitch + lift <= PITCH_RANGE[1]; lift += LIFT_STEP) {
      if (freeShareAt(lift) >= enough) return lift;
    }
    return 0;
  }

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
