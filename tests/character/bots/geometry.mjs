// What the judge asks of a level, answered by three-mesh-bvh and three.js in float64.
import { Box3, BufferAttribute, BufferGeometry, DoubleSide, Line3, Ray, Vector3 } from 'three';
import { ExtendedTriangle, MeshBVH } from 'three-mesh-bvh';

/** A 2D level is drawn out along z by this much, to either side. */
const DEPTH = 5;

/** A triangle of less area has no slope worth the name. */
const LEAST_AREA = 1e-9;

const drawnOut = ([[ax, ay], [bx, by]]) => [
  [
    [ax, ay, -DEPTH],
    [ax, ay, DEPTH],
    [bx, by, 0],
  ],
  [
    [bx, by, 0],
    [ax, ay, DEPTH],
    [bx, by, DEPTH],
  ],
  [
    [bx, by, -DEPTH],
    [ax, ay, -DEPTH],
    [bx, by, 0],
  ],
];

const rod = new Line3();
const onTriangle = new Vector3();
let polygon = new Float64Array(3 * 48);
let clipped = new Float64Array(3 * 48);

/** The height of the lowest point of a triangle that is inside all the planes, placed at `at` and grown; or Infinity. */
function lowestWithin({ a, b, c }, planes, at, grow, drop) {
  let count = 0;
  for (const corner of [a, b, c]) {
    polygon[count++] = corner.x - at[0];
    polygon[count++] = corner.y - at[1];
    polygon[count++] = corner.z - at[2];
  }
  for (let p = 0; p < planes.length && count > 0; p++) {
    const plane = planes[p];
    const limit = plane[3] + grow + (plane[1] < 0 ? -plane[1] * drop : 0);
    let kept = 0;
    let last = count - 3;
    let before = plane[0] * polygon[last] + plane[1] * polygon[last + 1] + plane[2] * polygon[last + 2] - limit;
    for (let i = 0; i < count; last = i, i += 3) {
      const now = plane[0] * polygon[i] + plane[1] * polygon[i + 1] + plane[2] * polygon[i + 2] - limit;
      if (now > 0 !== before > 0) {
        const t = before / (before - now);
        for (let k = 0; k < 3; k++) clipped[kept++] = polygon[last + k] + t * (polygon[i + k] - polygon[last + k]);
      }
      if (now <= 0) for (let k = 0; k < 3; k++) clipped[kept++] = polygon[i + k];
      before = now;
    }
    const spare = polygon;
    polygon = clipped;
    clipped = spare;
    count = kept;
  }
  let lowest = Infinity;
  for (let i = 1; i < count; i += 3) lowest = Math.min(lowest, polygon[i] + at[1]);
  return lowest;
}

function lowestOnRod(triangle, { low, high, radius }, at, grow, drop) {
  rod.start.set(at[0], at[1] + low - drop, at[2]);
  rod.end.set(at[0], at[1] + high, at[2]);
  const [start, end] = [triangle.plane.distanceToPoint(rod.start), triangle.plane.distanceToPoint(rod.end)];
  if (Math.min(start, end) > radius + grow || Math.max(start, end) < -radius - grow) return Infinity;
  if (start * end < 0 && triangle.containsPoint(rod.at(start / (start - end), onTriangle))) return onTriangle.y;
  if (rod.distanceSq() === 0) triangle.closestPointToPoint(rod.start, onTriangle);
  else triangle.closestPointToSegment(rod, onTriangle);
  const y = Math.min(Math.max(onTriangle.y, rod.start.y), rod.end.y);
  const distance = Math.hypot(onTriangle.x - at[0], onTriangle.y - y, onTriangle.z - at[2]);
  return distance <= radius + grow ? onTriangle.y : Infinity;
}

/**
 * The height at which a triangle touches the parts at `at`, or Infinity. They are grown by `grow`, which may be
 * negative, and drawn down by `drop`.
 */
export function touchHeight(triangle, parts, at, grow, drop = 0) {
  let lowest = Infinity;
  for (const part of parts) {
    const height = part.planes
      ? lowestWithin(triangle, part.planes, at, grow + (grow > 0 ? (part.bulge ?? 0) : 0), drop)
      : lowestOnRod(triangle, part, at, grow, drop);
    lowest = Math.min(lowest, height);
  }
  return lowest;
}

export class Geometry {
  #tree;
  #triangles = [];
  #box = new Box3();
  #ray = new Ray();

  /** Takes a level of bench/levels, and holds it about `origin`. */
  constructor({ dim, facets }, origin) {
    const near = facets.map((facet) => facet.map((point) => point.map((x, k) => x - origin[k])));
    const positions = Float32Array.from((dim === 3 ? near : near.flatMap(drawnOut)).flat(2));
    this.#tree = new MeshBVH(new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3)));
    this.bounds = this.#tree.getBoundingBox(new Box3());
  }

  /** The triangles that meet a box. `rise` is the cosine of each one's slope, whichever way it faces. */
  near(at, across, below, above) {
    const box = this.#box;
    box.min.set(at[0] - across, at[1] - below, at[2] - across);
    box.max.set(at[0] + across, at[1] + above, at[2] + across);
    const found = [];
    this.#tree.shapecast({
      intersectsBounds: (bounds) => bounds.intersectsBox(box),
      intersectsRange: (first, count) => {
        for (let i = first; i < first + count; i++) {
          const triangle = this.#triangles[i] ?? this.#read(i);
          if (triangle.box.intersectsBox(box)) found.push(triangle);
        }
      },
    });
    return found;
  }

  #read(i) {
    const { index, attributes } = this.#tree.geometry;
    const triangle = new ExtendedTriangle();
    triangle.setFromAttributeAndIndices(attributes.position, ...[0, 1, 2].map((k) => index.getX(3 * i + k)));
    triangle.update();
    triangle.box = new Box3().setFromPoints([triangle.a, triangle.b, triangle.c]);
    if (triangle.getArea() < LEAST_AREA) triangle.box.makeEmpty();
    triangle.rise = Math.abs(triangle.plane.normal.y);
    this.#triangles[i] = triangle;
    return triangle;
  }

  /** The first hit on the line between two points, or null. */
  between(from, to) {
    const { origin, direction } = this.#ray;
    origin.fromArray(from);
    const length = direction.fromArray(to).sub(origin).length();
    if (length === 0) return null;
    direction.divideScalar(length);
    return this.#tree.raycastFirst(this.#ray, DoubleSide, 0, length);
  }
}
