import { LOCK_ROTATION } from 'flatcollide';
import { Tint } from '../palette.js';
import { STEP_HEIGHT } from './level.js';
import { DT } from './motion.js';
import { rowOf } from './vector.js';

const SPEED = 5;
const JUMP_SPEED = 7.5;
const GRAVITY = 22;
const WALKING = { stepHeight: 1.3 * STEP_HEIGHT, maxSlope: Math.PI / 4, ride: true, push: { mass: 8, dt: DT } };

export const CAPSULE = /** @type {const} */ ({ type: 'capsule', radius: 0.4, halfHeight: 0.5 });
/** From the ground to the middle of a character that is put down on it. */
export const STANDING_HEIGHT = CAPSULE.radius + CAPSULE.halfHeight + 0.05;

/** A capsule that `moveAndSlide` moves. With no inverse mass, `step` leaves it where it is. */
export class Character {
  /** The body that it stands on, or -1. */
  ground = -1;
  /** Of the ground, in radians. */
  slope = 0;
  #world;
  #rise = 0;

  /** @param {import('./cast.js').Cast} cast @param {import('flatcollide').BodyInit} init */
  constructor(cast, init) {
    this.#world = cast.world;
    this.body = cast.add(cast.shape(CAPSULE), Tint.pink, { ...init, inverseMass: 0, flags: LOCK_ROTATION });
  }

  get position() {
    return rowOf(this.#world.bodies.position, this.body);
  }

  /** @param {number[]} position */
  teleport(position) {
    this.#world.bodies.position.set(position, 3 * this.body);
    this.#world.teleport(this.body);
    this.#rise = 0;
  }

  jump() {
    if (this.ground >= 0) this.#rise = JUMP_SPEED;
  }

  /** @param {number[]} heading X and Z, at most 1 long @param {number} mask the layers that stop it */
  walk([x, z], mask) {
    this.#rise -= GRAVITY * DT;
    const translation = [SPEED * x * DT, this.#rise * DT, SPEED * z * DT];
    const snapDistance = this.#rise > 0 ? 0 : WALKING.stepHeight;
    const moved = this.#world.moveAndSlide(this.body, translation, { ...WALKING, snapDistance, mask });
    this.ground = this.#rise <= 0 ? moved.groundBody : -1;
    this.slope = Math.acos(Math.min(moved.groundNormal[1], 1));
    if (this.ground >= 0 || (moved.hitCeiling && this.#rise > 0)) this.#rise = 0;
  }
}
