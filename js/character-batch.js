// Characters on their way into wasm, and their positions and pushes on the way out. Nothing here makes garbage.

import { checkBoolean, checkKeys, checkNumber, MAX_COORDINATE, NOT_NEGATIVE, POSITIVE } from './check.js';
import { checkLength, DETECTION_COLUMNS } from './columns.js';
import { FlatcollideError } from './errors.js';
import { STATIC } from './flags.js';
import { Block } from './heap.js';
import {
  FC_COLUMN_FLAGS,
  FC_COLUMN_INVERSE_MASS,
  FC_COLUMN_POSITION,
  FC_COLUMN_VELOCITY,
  FC_DROP_THROUGH,
  FC_INVALID_ARGUMENT,
  FC_LIMIT_EXCEEDED,
  FC_OK,
  FC_RIDE,
  fc_bodies,
  fc_character_batch,
  fc_character_options,
  fc_character_result,
  fc_hit,
  fc_hits,
  fc_motion,
} from './layout.js';
import { FILTER_AT, FILTER_KEYS, INPUT_AT, RESULT_AT, writeDirection, writeFilter } from './queries.js';

/**
 * @import { MoveOptions } from './characters.js'
 * @import { Context } from './context.js'
 */

export const OPTION_KEYS = [
  ...['up', 'maxSlope', 'stepHeight', 'snapDistance', 'cornerCorrection', 'ride', 'dropThrough', 'push'],
  ...FILTER_KEYS,
];
const PUSH_KEYS = ['mass', 'dt'];
const DEFAULT_SLOPE = Math.PI / 4;
const STEEPEST = Math.fround(Math.PI / 2);

/** @type {import('./check.js').Rule} */
const SLOPE = { test: (x) => x >= 0 && x <= STEEPEST, wanted: 'an angle in radians, from 0 to pi / 2' };

/** Small enough to be inlined, unlike checkNumber, to which a fraction is passed as garbage. @param {unknown} x */
const isAmount = (x) => typeof x === 'number' && x >= 0 && x <= MAX_COORDINATE;

/**
 * Stores a direction of ordinary length, with none of the garbage that checking one makes. False for anything else.
 * @param {Float32Array} f32 @param {number} at @param {any} up @param {number} dim
 */
function storePlainUp(f32, at, up, dim) {
  if (typeof up !== 'object') return false;
  if (up.length === dim) {
    for (let k = 0; k < dim; k++) {
      if (typeof up[k] !== 'number') return false;
      f32[at + k] = up[k];
    }
  } else {
    if (up[0] !== undefined || typeof up.x !== 'number' || typeof up.y !== 'number') return false;
    if (dim === 3 && typeof up.z !== 'number') return false;
    f32[at] = up.x;
    f32[at + 1] = up.y;
    if (dim === 3) f32[at + 2] = up.z;
  }
  const length = Math.abs(f32[at]) + Math.abs(f32[at + 1]) + Math.abs(f32[at + 2]);
  return length > 1e-10 && length < 1e10;
}

/** Where the C structs stand in the scratch block, in words. */
const OPTIONS = INPUT_AT >> 2;
const BATCH = OPTIONS + fc_character_options.WORDS;
const ROWS = BATCH + fc_character_batch.WORDS;
const ONE_HIT = ROWS + fc_bodies.WORDS;
const DURATION = ONE_HIT + fc_hits.WORDS;
const VELOCITY = DURATION + 1;
const MOTION = VELOCITY + 3;
const MOTION_ROW = MOTION + fc_motion.WORDS;

/** One call of move_characters. Its lists are known by the index of their first word in the heap. */
export class CharacterBatch {
  bodies = 0;
  translations = 0;
  results = 0;
  hits = 0;
  #context;
  #count = 0;
  #rowWords = 0;
  #block;
  #masses;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#block = new Block();
    this.#masses = new Block();
    for (let c = 0; c < DETECTION_COLUMNS; c++) this.#rowWords += context.columns[c].width;
  }

  /**
   * Checks and writes the options, and makes room for the caller to write `count` bodies and translations.
   * @param {number} count @param {MoveOptions} options
   */
  open(count, options) {
    const context = this.#context;
    writeFilter(context, options);
    this.#writeOptions(options);
    this.#count = count;
    this.#block.reserve(context.heap, 4 * count * (1 + context.dim + fc_character_result.WORDS + this.#rowWords));
    this.bodies = this.#block.address >>> 2;
    this.translations = this.bodies + count;
    this.results = this.translations + context.dim * count;
  }

  /** @param {MoveOptions} options */
  #writeOptions(options) {
    const { ride = false, dropThrough = false, push } = options;
    const { up } = options;
    const context = this.#context;
    const { u32, f32 } = context.heap;
    const scratch = context.scratch >> 2;
    const at = scratch + OPTIONS;
    for (let i = 0; i < fc_character_options.WORDS; i++) u32[at + i] = 0;
    if (up === undefined) f32[at + fc_character_options.up + 1] = 1;
    else if (up !== null && !storePlainUp(f32, at + fc_character_options.up, up, context.dim)) {
      writeDirection(context, 4 * (at + fc_character_options.up), 'up', up);
    }
    // A read that may find nothing boxes the fraction that it does find, in a game that has several kinds of options.
    f32[at + fc_character_options.max_slope] = DEFAULT_SLOPE;
    if ('maxSlope' in options && options.maxSlope !== undefined) {
      const { maxSlope } = options;
      if (!isAmount(maxSlope) || maxSlope > STEEPEST) checkNumber('maxSlope', options.maxSlope, SLOPE);
      f32[at + fc_character_options.max_slope] = maxSlope;
    }
    if ('stepHeight' in options && options.stepHeight !== undefined) {
      if (!isAmount(options.stepHeight)) checkNumber('stepHeight', options.stepHeight, NOT_NEGATIVE);
      f32[at + fc_character_options.step_height] = options.stepHeight;
    }
    if ('snapDistance' in options && options.snapDistance !== undefined) {
      if (!isAmount(options.snapDistance)) checkNumber('snapDistance', options.snapDistance, NOT_NEGATIVE);
      f32[at + fc_character_options.snap_distance] = options.snapDistance;
    }
    if ('cornerCorrection' in options && options.cornerCorrection !== undefined) {
      if (!isAmount(options.cornerCorrection)) checkNumber('cornerCorrection', options.cornerCorrection, NOT_NEGATIVE);
      f32[at + fc_character_options.corner_correction] = options.cornerCorrection;
    }
    u32[at + fc_character_options.flags] =
      (checkBoolean('ride', ride) ? FC_RIDE : 0) | (checkBoolean('dropThrough', dropThrough) ? FC_DROP_THROUGH : 0);
    if (push === undefined) return;
    checkKeys('push', push, PUSH_KEYS);
    const { mass, dt } = push;
    if (!isAmount(mass) || Math.fround(mass) === 0) checkNumber('push.mass', push.mass, POSITIVE);
    if (!isAmount(dt)) checkNumber('push.dt', push.dt, NOT_NEGATIVE);
    f32[at + fc_character_options.mass] = mass;
    f32[scratch + DURATION] = dt;
  }

  /** Moves the characters, writes their positions, and pushes what they ran into. */
  run() {
    const context = this.#context;
    const { api, heap, world } = context;
    const scratch = context.scratch >> 2;
    const pushes = heap.f32[scratch + OPTIONS + fc_character_options.mass] > 0;
    if (pushes) this.#writeMasses();
    this.#writeRows();
    const { u32 } = heap;
    u32[scratch + BATCH + fc_character_batch.count] = this.#count;
    u32[scratch + BATCH + fc_character_batch.bodies] = 4 * this.bodies;
    u32[scratch + BATCH + fc_character_batch.translations] = 4 * this.translations;
    u32[scratch + BATCH + fc_character_batch.rows] = 4 * (scratch + ROWS);
    u32[scratch + BATCH + fc_character_batch.results] = 4 * this.results;

    const filter = context.scratch + FILTER_AT;
    const hits = context.scratch + RESULT_AT;
    const status = api.move_characters(world, 4 * (scratch + BATCH), 4 * (scratch + OPTIONS), filter, hits);
    heap.refresh();
    if (status !== FC_OK) this.#fail(status);
    this.#readPositions();
    this.hits = heap.u32[(hits >> 2) + fc_hits.hits] >>> 2;
    if (pushes && heap.f32[scratch + DURATION] > 0) this.#push();
  }

  /** @param {number} status */
  #fail(status) {
    const context = this.#context;
    const { element } = context.lastError();
    const body = context.heap.u32[this.bodies + element];
    if (status === FC_INVALID_ARGUMENT) {
      const message = `The shape of body ${body} is level geometry: a character needs a convex shape or a compound.`;
      throw new FlatcollideError('INVALID_ARGUMENT', message, body);
    }
    if (status === FC_LIMIT_EXCEEDED) {
      const message = `translation would take body ${body} past 1e15: it must be shorter.`;
      throw new FlatcollideError('LIMIT_EXCEEDED', message, body);
    }
    context.check(status);
  }

  /** A column's array, which the caller may have detached or shrunk. @param {number} c */
  #column(c) {
    const { columns, store, slots } = this.#context;
    checkLength(columns[c], store.arrays[c], slots.capacity);
    return store.arrays[c];
  }

  /** The characters' live columns. */
  #writeRows() {
    const { columns, heap, scratch } = this.#context;
    const { u32, f32 } = heap;
    let at = this.results + fc_character_result.WORDS * this.#count;
    for (let c = 0; c < DETECTION_COLUMNS; c++) {
      u32[(scratch >> 2) + ROWS + c] = 4 * at;
      const { Type, width } = columns[c];
      if (Type === Float32Array) gatherFloats(f32, at, this.#column(c), width, u32, this.bodies, this.#count);
      else gatherWords(u32, at, this.#column(c), this.bodies, this.#count);
      at += width * this.#count;
    }
  }

  #readPositions() {
    const { dim, heap, store } = this.#context;
    const { u32, f32 } = heap;
    const position = store.arrays[FC_COLUMN_POSITION];
    for (let i = 0; i < this.#count; i++) {
      const from = this.results + fc_character_result.WORDS * i + fc_character_result.position;
      for (let k = 0; k < dim; k++) position[dim * u32[this.bodies + i] + k] = f32[from + k];
    }
  }

  /** The live inverse masses. It also has the C world make its motion columns, so that no push can fail later. */
  #writeMasses() {
    const context = this.#context;
    const masses = this.#column(FC_COLUMN_INVERSE_MASS);
    this.#masses.reserve(context.heap, 4 * masses.length);
    const at = this.#masses.address >>> 2;
    for (let c = FC_COLUMN_VELOCITY; c < FC_COLUMN_INVERSE_MASS; c++) this.#column(c);
    context.check(context.api.read_motion(context.world, context.scratch + 4 * MOTION));
    context.heap.f32.set(masses, at);
    context.heap.u32[(context.scratch >> 2) + OPTIONS + fc_character_options.inverse_mass] = 4 * at;
  }

  #push() {
    const { dim, heap, store, scratch } = this.#context;
    const { u32, f32 } = heap;
    const at = scratch >> 2;
    const flags = store.arrays[FC_COLUMN_FLAGS];
    const inverseMass = store.arrays[FC_COLUMN_INVERSE_MASS];
    for (let i = 0, hit = this.hits; i < this.#count; i++) {
      const hitCount = u32[this.results + fc_character_result.WORDS * i + fc_character_result.hit_count];
      for (let k = 0; k < dim; k++) {
        const speed = f32[this.translations + dim * i + k] / f32[at + DURATION];
        f32[at + VELOCITY + k] = Math.min(Math.max(speed, -MAX_COORDINATE), MAX_COORDINATE);
      }
      for (let j = 0; j < hitCount; j++, hit += fc_hit.WORDS) {
        const body = u32[hit + fc_hit.body];
        if (inverseMass[body] > 0 && !(flags[body] & STATIC)) this.#pushBody(body, hit);
      }
    }
  }

  /** The push starts from the body's live velocities, and ends in them. @param {number} body @param {number} hit */
  #pushBody(body, hit) {
    const context = this.#context;
    const { api, world, columns, store, heap } = context;
    const { u32, f32 } = heap;
    const at = context.scratch >> 2;
    for (let c = FC_COLUMN_VELOCITY, row = at + MOTION_ROW; c < FC_COLUMN_VELOCITY + fc_motion.WORDS; c++) {
      const { width } = columns[c];
      u32[at + MOTION + c - FC_COLUMN_VELOCITY] = c <= FC_COLUMN_INVERSE_MASS ? 4 * row : 0;
      for (let k = 0; k < width && c <= FC_COLUMN_INVERSE_MASS; k++) f32[row++] = store.arrays[c][width * body + k];
    }
    u32[at + ONE_HIT + fc_hits.count] = 1;
    u32[at + ONE_HIT + fc_hits.hits] = 4 * hit;
    context.check(api.write_motion(world, body, 1, 4 * (at + MOTION)));
    context.check(
      api.push_bodies(world, 4 * (at + ONE_HIT), 4 * (at + VELOCITY), f32[at + OPTIONS + fc_character_options.mass]),
    );
    context.check(api.read_motion(world, 4 * (at + MOTION)));
    for (let c = FC_COLUMN_VELOCITY; c < FC_COLUMN_INVERSE_MASS; c++) {
      const { width } = columns[c];
      const own = u32[at + MOTION + c - FC_COLUMN_VELOCITY] >>> 2;
      for (let k = width * body; k < width * (body + 1); k++) store.arrays[c][k] = f32[own + k];
    }
  }
}

// Two functions, so that each sees one type of array: one that saw both would box the numbers that it copies.

/**
 * @param {Float32Array} f32 @param {number} at @param {ArrayLike<number>} column @param {number} width
 * @param {Uint32Array} u32 @param {number} bodies @param {number} count
 */
function gatherFloats(f32, at, column, width, u32, bodies, count) {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < width; k++) f32[at + width * i + k] = column[width * u32[bodies + i] + k];
  }
}

/** @param {Uint32Array} u32 @param {number} at @param {ArrayLike<number>} column @param {number} bodies @param {number} count */
function gatherWords(u32, at, column, bodies, count) {
  for (let i = 0; i < count; i++) u32[at + i] = column[u32[bodies + i]];
}
