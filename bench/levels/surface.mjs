// Questions about a level's facets, answered in float64 and without the library.
import { times } from '../random.mjs';
import { boundsOf, lerp } from './level.mjs';

/**
 * @typedef {import('./level.mjs').Point} Point
 * @typedef {import('./level.mjs').Facet} Facet
 * @typedef {{ point: Point, normal: Point }} Spot
 */

/** The side of the upright columns into which facets are sorted, in metres. */
const COLUMN = 1;

/** The least upward part of a floor's normal: a slope of 37°. */
const FLOOR_NORMAL = 0.8;

/** What lies within this height over a floor is the floor itself, doubled or rounded. */
const SAME_FLOOR = 0.002;

const TRIES_A_SPOT = 200;

/** @type {(u: Point, v: Point) => Point} */
const subtract = (u, v) => u.map((x, k) => x - v[k]);
/** @type {(u: Point, v: Point) => number} */
const dot = (u, v) => u.reduce((sum, x, k) => sum + x * v[k], 0);
/** @type {(u: Point, v: Point) => Point} */
const cross = (u, v) => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
/** @type {(point: Point, height: number) => Point} */
export const raised = (point, height) => point.with(1, point[1] + height);

/**
 * The outward normal, with a length in proportion to the facet's size.
 * @type {(facet: Facet) => Point}
 */
const areaNormal = ([a, b, c]) => (c ? cross(subtract(b, a), subtract(c, a)) : [a[1] - b[1], b[0] - a[0]]);

/**
 * Whether a point of the facet's plane is in the facet.
 * @type {(facet: Facet, point: Point) => boolean}
 */
function contains(facet, point) {
  if (facet.length === 2) return dot(subtract(facet[0], point), subtract(facet[1], point)) <= 0;
  const normal = areaNormal(facet);
  return facet.every((corner, k) => dot(areaNormal([corner, facet[(k + 1) % 3], point]), normal) >= 0);
}

export class Surface {
  /** @type {Map<number, number[]>} */
  #columns = new Map();

  /** @param {{ facets: Facet[] }} level */
  constructor({ facets }) {
    this.facets = facets;
    this.normals = facets.map(areaNormal);
    this.boxes = facets.map(boundsOf);
    this.bounds = boundsOf(this.boxes.flatMap(({ min, max }) => [min, max]));
    this.boxes.forEach(({ min, max }, index) => {
      for (const key of this.#keys(min, max)) {
        if (!this.#columns.has(key)) this.#columns.set(key, []);
        this.#columns.get(key)?.push(index);
      }
    });
  }

  /** @type {(min: Point, max: Point) => number[]} */
  #keys(min, max) {
    const [low, high] = [this.bounds.min, this.bounds.max];
    /** @type {(x: number, k: number) => number} */
    const cell = (x, k) =>
      k < low.length ? Math.floor((Math.min(Math.max(x, low[k]), high[k]) - low[k]) / COLUMN) : 0;
    const keys = [];
    for (let x = cell(min[0], 0); x <= cell(max[0], 0); x++) {
      for (let z = cell(min[2], 2); z <= cell(max[2], 2); z++) keys.push(x * 2 ** 20 + z);
    }
    return keys;
  }

  /**
   * The indices of the facets whose bounding boxes meet this one.
   * @param {{ min: Point, max: Point }} box
   */
  near({ min, max }) {
    const found = new Set();
    for (const key of this.#keys(min, max)) {
      for (const index of this.#columns.get(key) ?? []) {
        const box = this.boxes[index];
        if (min.every((x, k) => x <= box.max[k] && max[k] >= box.min[k])) found.add(index);
      }
    }
    return /** @type {number[]} */ ([...found]);
  }

  /**
   * Where a line passes through the surface, nearest first.
   * @param {Point} from
   * @param {Point} to
   */
  crossings(from, to) {
    const hits = this.near(boundsOf([from, to])).flatMap((index) => {
      const facet = this.facets[index];
      const [start, end] = [from, to].map((point) => dot(subtract(point, facet[0]), this.normals[index]));
      if (start > 0 === end > 0) return [];
      const fraction = start / (start - end);
      return contains(facet, lerp(from, to, fraction)) ? [{ fraction, isInward: start > 0 }] : [];
    });
    return hits.sort((a, b) => a.fraction - b.fraction);
  }

  /**
   * True only if no facet is within `radius` of the point. It may be false where the nearest is a little farther.
   * @param {Point} point
   * @param {number} radius
   */
  isClear(point, radius) {
    return this.near({ min: point.map((x) => x - radius), max: point.map((x) => x + radius) }).every((index) => {
      const normal = this.normals[index];
      return Math.abs(dot(subtract(point, this.facets[index][0]), normal)) >= radius * Math.hypot(...normal);
    });
  }

  /**
   * Points spread evenly over the floors: what faces up, is not inside a solid, and has `headroom` over it.
   * With `clearance`, a ball of that radius fits with its middle at `headroom`. No two are nearer than `spacing`.
   * @param {import('../random.mjs').Random} random
   * @param {number} count
   * @param {{ headroom?: number, clearance?: number, spacing?: number }} [options]
   * @returns {Spot[]}
   */
  floorSpots(random, count, { headroom = 1, clearance = 0, spacing = 0 } = {}) {
    const pickFloor = this.#floorPicker(random);
    /** @type {Spot[]} */
    const spots = [];
    for (let tries = 0; spots.length < count; tries++) {
      if (tries > TRIES_A_SPOT * count) throw new Error(`The floors have room for ${spots.length} of ${count} spots.`);
      const spot = pickFloor();
      const top = this.bounds.max[1] + 1;
      const [above] = this.crossings(raised(spot.point, SAME_FLOOR), spot.point.with(1, top));
      if (above && (!above.isInward || above.fraction * (top - spot.point[1]) < headroom)) continue;
      if (clearance > 0 && !this.isClear(raised(spot.point, headroom), clearance)) continue;
      if (spacing > 0 && spots.some(({ point }) => Math.hypot(...subtract(point, spot.point)) < spacing)) continue;
      spots.push(spot);
    }
    return spots;
  }

  /** @type {(random: import('../random.mjs').Random) => () => Spot} */
  #floorPicker(random) {
    let total = 0;
    const areasSoFar = this.normals.map((normal) => {
      if (normal[1] >= FLOOR_NORMAL * Math.hypot(...normal)) total += normal[1];
      return total;
    });
    if (total === 0) throw new Error('The level has no floor: nothing faces +Y.');
    return () => {
      const area = total * random();
      let [low, high] = [0, areasSoFar.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (areasSoFar[middle] > area) high = middle;
        else low = middle + 1;
      }
      const [[a, b, c], normal] = [this.facets[low], this.normals[low]];
      const onEdge = lerp(a, b, random());
      const point = c ? lerp(c, onEdge, Math.sqrt(random())) : onEdge;
      return { point, normal: times(a.length, (k) => normal[k] / Math.hypot(...normal)) };
    };
  }
}
