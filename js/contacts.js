// Copying results out of wasm into arrays that JS owns.

import { allocate } from './errors.js';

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
 * @typedef {[name: string, Type: typeof Uint8Array | typeof Uint32Array | typeof Float32Array, width?: number]} Field
 */

/** Up to an eighth more, so that a count that drifts a little keeps its views. @param {number} count */
function roundUp(count) {
  const step = Math.max(32, 0x10000000 >>> Math.clz32(count));
  return Math.ceil(count / step) * step;
}

/** As when the caller has transferred it to a worker. @param {Uint8Array} array */
const isDetached = (array) => array.length === 0;

/** Arrays of one length. In fc_contacts: their count, their capacity, then a pointer to each. */
class Group {
  #at;
  #fields;
  /** Views of wasm memory by their length in rows: making one each frame would be garbage. */
  #views = /** @type {Map<number, Uint8Array[]>} */ (new Map());
  #viewed = { u8: new Uint8Array(0), capacity: 0 };
  #targets = /** @type {Uint8Array[]} */ ([]);
  #room = -1;

  /** @param {number} at the index of the count's word @param {Field[]} fields */
  constructor(at, fields) {
    this.#at = at;
    this.#fields = fields.map(([name, Type, width = 1]) => ({ name, Type, width }));
    this.end = at + 2 + fields.length;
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
    const views = this.#fields.map(({ Type, width }, k) => {
      const address = u32[this.#at + 2 + k];
      return u8.subarray(address, address + Type.BYTES_PER_ELEMENT * width * rows);
    });
    this.#views.set(rows, views);
    this.#viewed = { u8, capacity: u32[this.#at + 1] };
    return views;
  }

  /** Returns the count. @param {import('./heap.js').Heap} heap @param {Record<string, unknown>} contacts */
  read(heap, contacts) {
    const count = heap.u32[this.#at];
    const capacity = heap.u32[this.#at + 1];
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

  /** @param {import('./core.js').Core} core */
  constructor({ api, dim, heap, world }) {
    this.#heap = heap;
    const manifolds = new Group(api.contacts(world) >> 2, [
      ['bodyA', Uint32Array],
      ['bodyB', Uint32Array],
      ['partA', Uint32Array],
      ['partB', Uint32Array],
      ['normal', Float32Array, dim],
      ['depth', Float32Array],
      ['pointStart', Uint32Array],
      ['pointCount', Uint8Array],
      ['began', Uint8Array],
      ['impulse', Float32Array],
      ['time', Float32Array],
    ]);
    const points = new Group(manifolds.end, [
      ['point', Float32Array, dim],
      ['pointDepth', Float32Array],
      ['pointId', Uint32Array],
    ]);
    const ended = new Group(points.end, [
      ['endedA', Uint32Array],
      ['endedB', Uint32Array],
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
 * @param {import('./core.js').Core} core
 * @returns {Candidates}
 */
export function candidates(core) {
  return core.preview(() => {
    core.check(core.api.candidates(core.world, core.scratch));
    const { u32 } = core.heap;
    const [count, ...addresses] = u32.subarray(core.scratch >> 2, (core.scratch >> 2) + 3);
    const [bodyA, bodyB] = addresses.map((address) => {
      const slots = allocate(Uint32Array, count);
      slots.set(u32.subarray(address >> 2, (address >> 2) + count));
      return slots;
    });
    return { count, bodyA, bodyB };
  });
}
