// The arithmetic of a camera that circles a target.

/** @import { Orbit } from '../types.js' */

const PITCH_RANGE = [-0.05, 1.5];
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

/** The camera's unit axes; `back` leads from the target to the eye. @param {Orbit} orbit */
export function axesOf({ yaw, pitch }) {
  const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
  return {
    right: [cos, 0, -sin],
    up: [-sin * Math.sin(pitch), Math.cos(pitch), -cos * Math.sin(pitch)],
    back: [sin * Math.cos(pitch), Math.sin(pitch), cos * Math.cos(pitch)],
  };
}

/** @param {Orbit} orbit */
export const eyeOf = (orbit) => axesOf(orbit).back.map((x, k) => orbit.target[k] + orbit.distance * x);
