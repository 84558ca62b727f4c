import { Ink, Tint } from '../palette.js';
import { Projectiles } from './projectiles.js';
import { add, rowOf, subtract, withLength } from './vector.js';

/** @import { Vector } from '../types.js' */

export const BULLETS = 24;
/** Two metres a frame: forty times the thickness of the level's thin wall. */
const SPEED = 120;
const FLIGHT_FRAMES = 40;
const FADE_FRAMES = 30;

/** Fires bullets, and remembers their paths and hits for a moment. */
export class Gun {
  /** Of the visitor's shots. */
  hits = 0;
  #world;
  #bullets;
  /** @type {{ body: number, from: Vector, to: Vector, age: number, counts: boolean, flying: boolean, normal?: Vector }[]} */
  #shots = [];

  /** @param {import('./cast.js').Cast} cast @param {import('flatcollide').BodyInit} filter the bullets' layer and mask */
  constructor(cast, filter) {
    this.#world = cast.world;
    this.#bullets = new Projectiles(
      cast,
      { size: BULLETS, radius: 0.08, tint: Tint.amber },
      { ...filter, inverseMass: 12 },
    );
  }

  /** @param {Vector} from @param {Vector} at @param {boolean} counts whether a hit adds to `hits` */
  fire(from, at, counts) {
    const body = this.#bullets.launch(from, withLength(subtract(at, from), SPEED));
    this.#shots = this.#shots.filter((shot) => shot.body !== body);
    this.#shots.push({ body, from, to: from, age: 0, counts, flying: true });
  }

  /** Call after each step. A bullet is spent at its first contact. @param {import('flatcollide').Contacts} contacts */
  follow({ count, bodyA, bodyB, normal, point, pointStart }) {
    for (const shot of this.#shots) {
      shot.age++;
      // The step that finds a hit stops the bullet there, and the next one gives the push: so it stays for that.
      if (!shot.flying && shot.age === 1) this.#bullets.retire(shot.body);
      if (!shot.flying) continue;
      shot.to = rowOf(this.#world.bodies.position, shot.body);
      for (let i = 0; i < count && !shot.normal; i++) {
        if (bodyA[i] !== shot.body && bodyB[i] !== shot.body) continue;
        shot.to = rowOf(point, pointStart[i]);
        shot.normal = withLength(rowOf(normal, i), bodyB[i] === shot.body ? 1 : -1);
        if (shot.counts) this.hits++;
      }
      if (shot.normal || shot.age === FLIGHT_FRAMES) Object.assign(shot, { flying: false, age: 0 });
    }
    this.#shots = this.#shots.filter(({ flying, age }) => flying || age < FADE_FRAMES);
  }

  /** @param {import('../view/sketch.js').Sketch} sketch */
  draw(sketch) {
    for (const { from, to, age, flying, normal } of this.#shots) {
      const left = flying ? 1 : 1 - age / FADE_FRAMES;
      sketch.outline([add(to, subtract(from, to), left ** 3), to], Ink.highlight, 2 * left);
      if (!normal) continue;
      sketch.arrow(to, add(to, normal, 0.8), Ink.normals);
      sketch.dot(to, Ink.highlight, 2 + 4 * left);
    }
  }
}
