// The arithmetic of a camera that circles a target.

/** @import { Orbit } from '../types.js' */

/** The eye stays above its target, and so above the ground. */
export const PITCH_RANGE = [0.05, 1.5];
const DISTANCE_RANGE = [2, 1500];
const RADIANS_PER_FRAME = 0.025;

/** @param {number} value @param {number[]} range */
const clamp = (value, [least, most]) => Math.max(least, Math.min(value, most));

/** @param {Orbit} orbit @param {number} yaw @param {number} pitch */
export function turnOrbit(orbit, yaw, pitch) {
  orbit.yaw += yaw;
  orbit.pitch = clamp(orbit.pitch + pitch, PITCH_RANGE);
}

/** One frame of turning by the keys. @param {Orbit} orbit @param {number[]} axis */
export function steerOrbit(orbit, [right, up]) {
  turnOrbit(orbit, RADIANS_PER_FRAME * right, RADIANS_PER_FRAME * up);
}

/** @param {Orbit} orbit @param {number} factor */
export function zoomOrbit(orbit, factor) {
  orbit.distance = clamp(orbit.distance * factor, DISTANCE_RANGE);
}

/** The camera's unit axes; `back` leads from the target to the eye. @param {Pick<Orbit, 'yaw' | 'pitch'>} orbit */
export function axesOf({ yaw, pitch }) {
  const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
  return {
    right: [cos, 0, -sin],
    up: [-sin * Math.sin(pitch), Math.cos(pitch), -cos * Math.sin(pitch)],
    back: [sin * Math.cos(pitch), Math.sin(pitch), cos * Math.cos(pitch)],
  };
}

/** @param {Orbit} orbit */
export function eyeOf({ target, distance, yaw, pitch, lift = 0, room }) {
  const { back } = axesOf({ yaw, pitch: clamp(pitch + lift, PITCH_RANGE) });
  const reach = room?.(back) ?? distance;
  return back.map((x, k) => target[k] + reach * x);
}
