// What the walk asks of a place to walk in, be it the yard or a visitor's level.

/** @import { Vector } from '../types.js' */

/**
 * @typedef {object} Grounds
 * @property {Vector} start the character's position
 * @property {Vector[]} towers where the towers of crates stand
 * @property {(position: Vector) => boolean} isOutside
 * @property {() => void} [advance] call before each step
 * @property {Map<number, string>} [names] of the bodies that can be stood on
 * @property {Vector[]} [tour] X and Z
 * @property {import('three').Object3D} [scenery]
 * @property {string} [title]
 */

export const Layer = { level: 1, crate: 2, character: 4, bullet: 8 };

/** Both kinds of grounds are above this height. What has fallen to it is lost. */
export const ABYSS = -8;

export const CRATES_IN_TOWER = 4;
