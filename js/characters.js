// moveAndSlide and moveMany: their arguments and results.

import { CharacterBatch, OPTION_KEYS } from './character-batch.js';
import { COORDINATE, checkKeys, checkList, checkNumber, checkVector } from './check.js';
import { badArgument } from './errors.js';
import { FC_HIT_CEILING, FC_HIT_WALL, FC_NONE, FC_SQUEEZED, fc_character_result, fc_hit } from './layout.js';
import { resultArray, reusedResult } from './reuse.js';

/**
 * @import { Context } from './context.js'
 * @import { Filter } from './queries.js'
 * @import { AnyDimension, Vector, VectorLike } from './vectors.js'
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} Walking
 * @property {VectorLike<D> | null} [up] +Y by default; null for a view from above, where all is wall
 * @property {number} [maxSlope] the steepest ground, in radians; 45 degrees by default
 * @property {number} [stepHeight] the highest step that it climbs; 0 by default
 * @property {number} [snapDistance] the deepest drop that it follows without leaving the ground; 0 by default
 * @property {number} [cornerCorrection] the most that it is shifted sideways to get past a corner; 0 by default
 * @property {boolean} [ride] first carry it as the body that it stood on has moved and turned since its last move
 * @property {boolean} [dropThrough] fall through the one-way surface that it stands on
 * @property {{ mass: number, dt: number }} [push] what it runs into is hit by `mass` at `translation / dt`
 */

/**
 * @template [D=AnyDimension]
 * @typedef {Walking<D> & Filter} MoveOptions
 */

/**
 * @template [D=AnyDimension]
 * @typedef {object} MoveResult
 * @property {boolean} grounded
 * @property {Vector<D>} groundNormal zero in the air
 * @property {number} groundBody -1 in the air
 * @property {number} groundPart 0 in the air
 * @property {Vector<D>} translation what it really moved, without the ride
 * @property {Vector<D>} carried the ride
 * @property {boolean} hitWall it ran into something that is neither ground nor a ceiling
 * @property {boolean} hitCeiling it ran into a surface within 45 degrees of facing down
 * @property {boolean} squeezed it had no room to get out of an overlap
 * @property {{ body: number, part: number, point: Vector<D>, normal: Vector<D> }[]} hits what it ran into, in order
 */

/**
 * Each character's result. The flags are 1 or 0.
 * @typedef {object} MoveResults
 * @property {number} count of characters
 * @property {Uint8Array} grounded
 * @property {Int32Array} groundBody -1 in the air
 * @property {Float32Array} groundNormal 3 numbers a character (2D: 2); zero in the air
 * @property {Uint8Array} hitWall
 * @property {Uint8Array} hitCeiling
 * @property {Uint8Array} squeezed
 */

/**
 * @template [D=AnyDimension]
 * @typedef {MoveOptions<D> & { out?: Partial<MoveResults> }} MoveManyOptions
 */

const MANY_KEYS = [...OPTION_KEYS, 'out'];
const OUT_KEYS = ['count', 'grounded', 'groundBody', 'groundNormal', 'hitWall', 'hitCeiling', 'squeezed'];

/** @param {import('./base-world.js').Parts} parts */
export function charactersOf(parts) {
  parts.characters ??= new Characters(parts.context);
  return parts.characters;
}

export class Characters {
  #context;
  #batch;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#batch = new CharacterBatch(context);
  }

  /**
   * @param {number} body @param {VectorLike} translation @param {MoveOptions} [options]
   * @returns {MoveResult}
   */
  moveAndSlide(body, translation, options) {
    const context = this.#context;
    const batch = this.#batch;
    const { dim, heap } = context;
    context.checkBody('body', body);
    const values = checkVector('translation', translation, dim, COORDINATE);
    batch.open(1, checkKeys('options', options, OPTION_KEYS));
    heap.u32[batch.bodies] = body;
    for (let k = 0; k < dim; k++) heap.f32[batch.translations + k] = values[k];
    batch.run();

    const { u32 } = heap;
    const at = batch.results;
    const flags = u32[at + fc_character_result.flags];
    const hits = [];
    for (let i = 0, hit = batch.hits; i < u32[at + fc_character_result.hit_count]; i++, hit += fc_hit.WORDS) {
      const point = heap.vector(hit + fc_hit.point, dim);
      const normal = heap.vector(hit + fc_hit.normal, dim);
      hits.push({ body: u32[hit + fc_hit.body], part: u32[hit + fc_hit.part], point, normal });
    }
    return {
      grounded: u32[at + fc_character_result.ground_body] !== FC_NONE,
      groundNormal: heap.vector(at + fc_character_result.ground_normal, dim),
      groundBody: u32[at + fc_character_result.ground_body] | 0,
      groundPart: u32[at + fc_character_result.ground_part],
      translation: heap.vector(at + fc_character_result.translation, dim),
      carried: heap.vector(at + fc_character_result.carried, dim),
      hitWall: (flags & FC_HIT_WALL) !== 0,
      hitCeiling: (flags & FC_HIT_CEILING) !== 0,
      squeezed: (flags & FC_SQUEEZED) !== 0,
      hits,
    };
  }

  /**
   * @param {ArrayLike<number>} bodies @param {ArrayLike<number>} translations @param {MoveManyOptions} [options]
   * @returns {MoveResults}
   */
  moveMany(bodies, translations, options) {
    const { dim } = this.#context;
    const given = checkKeys('options', options, MANY_KEYS);
    const count = checkList('bodies', bodies).length;
    if (checkList('translations', translations).length !== dim * count) {
      throw badArgument('translations.length', translations.length, `${dim} for each body, ${dim * count}`);
    }
    const out = reusedResult(given.out, OUT_KEYS);
    const grounded = resultArray(out.grounded, 'out.grounded', Uint8Array, count);
    const groundBody = resultArray(out.groundBody, 'out.groundBody', Int32Array, count);
    const groundNormal = resultArray(out.groundNormal, 'out.groundNormal', Float32Array, dim * count);
    const hitWall = resultArray(out.hitWall, 'out.hitWall', Uint8Array, count);
    const hitCeiling = resultArray(out.hitCeiling, 'out.hitCeiling', Uint8Array, count);
    const squeezed = resultArray(out.squeezed, 'out.squeezed', Uint8Array, count);

    this.#batch.open(count, given);
    this.#writeMoves(bodies, translations, count);
    this.#batch.run();

    out.count = count;
    out.grounded = grounded;
    out.groundBody = groundBody;
    out.groundNormal = groundNormal;
    out.hitWall = hitWall;
    out.hitCeiling = hitCeiling;
    out.squeezed = squeezed;
    return this.#readResults(/** @type {MoveResults} */ (out));
  }

  /** @param {ArrayLike<number>} bodies @param {ArrayLike<number>} translations @param {number} count */
  #writeMoves(bodies, translations, count) {
    const context = this.#context;
    const batch = this.#batch;
    const { u32, f32 } = context.heap;
    for (let i = 0; i < count; i++) {
      const body = bodies[i];
      if (!context.slots.has(body)) context.checkBody(`bodies[${i}]`, body);
      u32[batch.bodies + i] = body;
    }
    for (let i = 0; i < context.dim * count; i++) {
      const x = translations[i];
      if (typeof x !== 'number' || !COORDINATE.test(x)) checkNumber(`translations[${i}]`, translations[i], COORDINATE);
      f32[batch.translations + i] = x;
    }
  }

  /** @param {MoveResults} out */
  #readResults(out) {
    const { dim, heap } = this.#context;
    const { u32, f32 } = heap;
    const { count, grounded, groundBody, groundNormal, hitWall, hitCeiling, squeezed } = out;
    for (let i = 0, at = this.#batch.results; i < count; i++, at += fc_character_result.WORDS) {
      const flags = u32[at + fc_character_result.flags];
      groundBody[i] = u32[at + fc_character_result.ground_body];
      grounded[i] = groundBody[i] < 0 ? 0 : 1;
      for (let k = 0; k < dim; k++) groundNormal[dim * i + k] = f32[at + fc_character_result.ground_normal + k];
      hitWall[i] = flags & FC_HIT_WALL ? 1 : 0;
      hitCeiling[i] = flags & FC_HIT_CEILING ? 1 : 0;
      squeezed[i] = flags & FC_SQUEEZED ? 1 : 0;
    }
    return out;
  }
}
