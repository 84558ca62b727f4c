import { LOCK_ROTATION } from 'flatcollide';
import { Tint } from '../palette.js';
import { STEP_HEIGHT } from './level.js';
import { DT } from './motion.js';
import { rowOf } from './vector.js';

const SPEED = 5;
const JUMP_SPEED = 7.5;
const GRAVITY = 22;
const WALKING = { stepHeight: 1.3 * STEP_HEIGHT, maxSlope: Math.PI / 4 };

/** A capsule that `moveAndSlide` moves. With no inverse mass, `step` leaves it where it is. */
export class Character {
  grounded = false;
  /** Of the ground, in radians. */
  slope = 0;
  #world;
  #rise = 0;

  /** @param {import('./cast.js').Cast} cast @param {import('flatcollide').BodyInit} init */
  constructor(cast, init) {
    this.#world = cast.world;
    const capsule = cast.shape({ type: 'capsule', radius: 0.4, halfHeight: 0.5 });
    this.body = cast.add(capsule, Tint.pink, { ...init, inverseMass: 0, flags: LOCK_ROTATION });
  }

  get position() {
    return rowOf(this.#world.bodies.position, this.body);
  }

  jump() {
    if (this.grounded) this.#rise = JUMP_SPEED;
  }

  /** @param {number[]} heading X and Z, at most 1 long @param {number} mask the layers that stop it */
  walk([x, z], mask) {
    this.#rise -= GRAVITY * DT;
    const translation = [SPEED * x * DT, this.#rise * DT, SPEED * z * DT];
    const snapDistance = this.#rise > 0 ? 0 : WALKING.stepHeight;
    const { grounded, groundNormal } = this.#world.moveAndSlide(this.body, translation, {
      ...WALKING,
      snapDistance,
      mask,
    });
    this.grounded = grounded && this.#rise <= 0;
    this.slope = Math.acos(Math.min(groundNormal[1], 1));
    if (this.grounded) this.#rise = 0;
  }
}
