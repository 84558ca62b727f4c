// Copying results out of wasm into arrays that JS owns.

import { allocate } from './errors.js';
import { fc_candidates, fc_contacts } from './layout.js';

/**
 * The result of `collide` or `step`: one reused object. Its arrays may be longer than the counts, and hold until the
 * next such call. Read the fields anew after each, since growth replaces them.
 * @typedef {object} Contacts
 * @property {number} count manifolds, sorted by `bodyA`, `bodyB` and part
 * @property {Uint32Array} bodyA below `bodyB`
 * @property {Uint32Array} bodyB
 * @property {Uint32Array} partA the triangle, child, segment or tile; 0 for a convex shape
 * @property {Uint32Array} partB
 * @property {Float32Array} normal a unit vector each, from A to B
 * @property {Float32Array} depth moving B by `normal * depth` parts the two; negative for a gap
 * @property {Uint32Array} pointStart the manifold's first entry in the point arrays
 * @property {Uint8Array} pointCount 1 to 4 (2D: 1 or 2); 0 for a sensor
 * @property {Uint8Array} began 1 on the first manifold of a pair that did not touch at the last call
 * @property {Float32Array} impulse along the normal, after `resolve` or `step`
 * @property {Float32Array} time the fraction of the move at which a `FAST` body hit; else 1
 * @property {Float32Array} point a world position each, midway between the surfaces
 * @property {Float32Array} pointDepth
 * @property {Uint32Array} pointId holds while the same features touch
 * @property {number} endedCount pairs that stopped touching; handle these before `began`
 * @property {Uint32Array} endedA
 * @property {Uint32Array} endedB
 */

/**
 * @typedef {Uint8Array | Uint32Array | Float32Array} ResultArray
 * @typedef {[name: string, offset: number, Type: typeof Uint8Array | typeof Uint32Array | typeof Float32Array, width?: number]} Field
 *   the offset is that of its pointer in fc_contacts
 */

/** Up to an eighth more, so that a count that drifts a little keeps its views. @param {number} count */
function roundUp(count) {
  const step = Math.max(32, 0x10000000 >>> Math.clz32(count));
  return Math.ceil(count / step) * step;
}

/** As when the caller has transferred it to a worker. @param {Uint8Array} array */
const isDetached = (array) => array.length === 0;

/** The arrays of fc_contacts that share one count and one capacity. */
class Group {
  #countAt;
  #capacityAt;
  #fields;
  /** Views of wasm memory by their length in rows: making one each frame would be garbage. */
  #views = /** @type {Map<number, Uint8Array[]>} */ (new Map());
  #viewed = { u8: new Uint8Array(0), capacity: 0 };
  #targets = /** @type {Uint8Array[]} */ ([]);
  #room = -1;

  /**
   * @param {number} at the index of the struct's first word
   * @param {number} count the offset of the count
   * @param {number} capacity the offset of the capacity
   * @param {Field[]} fields
   */
  constructor(at, count, capacity, fields) {
    this.#countAt = at + count;
    this.#capacityAt = at + capacity;
    this.#fields = fields.map(([name, offset, Type, width = 1]) => ({ name, pointerAt: at + offset, Type, width }));
  }

  /** @param {Record<string, unknown>} contacts @param {number} room */
  grow(contacts, room) {
    const arrays = this.#fields.map(({ Type, width }) =>
      allocate(/** @type {new (length: number) => ResultArray} */ (Type), width * room),
    );
    this.#fields.forEach(({ name }, k) => {
      contacts[name] = arrays[k];
    });
    this.#targets = arrays.map(({ buffer }) => new Uint8Array(buffer));
    this.#room = room;
  }

  /** @param {import('./heap.js').Heap} heap @param {number} rows */
  #view({ u8, u32 }, rows) {
    const views = this.#fields.map(({ pointerAt, Type, width }) => {
      const address = u32[pointerAt];
      return u8.subarray(address, address + Type.BYTES_PER_ELEMENT * width * rows);
    });
    this.#views.set(rows, views);
    this.#viewed = { u8, capacity: u32[this.#capacityAt] };
    return views;
  }

  /** Returns the count. @param {import('./heap.js').Heap} heap @param {Record<string, unknown>} contacts */
  read(heap, contacts) {
    const count = heap.u32[this.#countAt];
    const capacity = heap.u32[this.#capacityAt];
    if (count === 0) return 0;
    const rows = Math.min(roundUp(count), capacity);
    if (rows > this.#room || this.#targets.some(isDetached)) {
      this.grow(contacts, Math.min(roundUp(rows + (rows >> 1)), capacity));
    }
    if (this.#viewed.u8 !== heap.u8 || this.#viewed.capacity !== capacity) this.forget();
    const views = this.#views.get(rows) ?? this.#view(heap, rows);
    for (let k = 0; k < views.length; k++) this.#targets[k].set(views[k]);
    return count;
  }

  forget() {
    this.#views.clear();
  }
}

export class ContactReader {
  contacts = /** @type {Contacts} */ ({ count: 0, endedCount: 0 });
  pointTotal = 0;
  #heap;
  #groups;

  /** @param {import('./context.js').Context} context */
  constructor({ api, dim, heap, world }) {
    this.#heap = heap;
    const at = api.contacts(world) >> 2;
    const manifolds = new Group(at, fc_contacts.count, fc_contacts.capacity, [
      ['bodyA', fc_contacts.body_a, Uint32Array],
      ['bodyB', fc_contacts.body_b, Uint32Array],
      ['partA', fc_contacts.part_a, Uint32Array],
      ['partB', fc_contacts.part_b, Uint32Array],
      ['normal', fc_contacts.normal, Float32Array, dim],
      ['depth', fc_contacts.depth, Float32Array],
      ['pointStart', fc_contacts.point_start, Uint32Array],
      ['pointCount', fc_contacts.point_count, Uint8Array],
      ['began', fc_contacts.began, Uint8Array],
      ['impulse', fc_contacts.impulse, Float32Array],
      ['time', fc_contacts.time, Float32Array],
    ]);
    const points = new Group(at, fc_contacts.point_total, fc_contacts.point_capacity, [
      ['point', fc_contacts.point, Float32Array, dim],
      ['pointDepth', fc_contacts.point_depth, Float32Array],
      ['pointId', fc_contacts.point_id, Uint32Array],
    ]);
    const ended = new Group(at, fc_contacts.ended_count, fc_contacts.ended_capacity, [
      ['endedA', fc_contacts.ended_a, Uint32Array],
      ['endedB', fc_contacts.ended_b, Uint32Array],
    ]);
    this.#groups = [manifolds, points, ended];
    for (const group of this.#groups) group.grow(this.contacts, 0);
  }

  /** Copies the C world's result. */
  read() {
    const { contacts } = this;
    const heap = this.#heap.refresh();
    contacts.count = this.#groups[0].read(heap, contacts);
    this.pointTotal = this.#groups[1].read(heap, contacts);
    contacts.endedCount = this.#groups[2].read(heap, contacts);
    return contacts;
  }

  /** After a frame that ran out of memory, which may have moved some of the C arrays and not others. */
  forget() {
    for (const group of this.#groups) group.forget();
  }
}

/**
 * @typedef {{ count: number, bodyA: Uint32Array, bodyB: Uint32Array }} Candidates
 * @param {import('./context.js').Context} context
 * @returns {Candidates}
 */
export function candidates(context) {
  return context.preview(() => {
    context.check(context.api.candidates(context.world, context.scratch));
    const { u32 } = context.heap;
    const at = context.scratch >> 2;
    const count = u32[at + fc_candidates.count];
    const [bodyA, bodyB] = [fc_candidates.body_a, fc_candidates.body_b].map((offset) => {
      const address = u32[at + offset];
      const slots = allocate(Uint32Array, count);
      slots.set(u32.subarray(address >> 2, (address >> 2) + count));
      return slots;
    });
    return { count, bodyA, bodyB };
  });
}
