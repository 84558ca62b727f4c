// Certified bounds on the signed depth of two convex solids (negative: the width of the gap).
//
// With M the set of all differences (point of A's core) - (point of B's core), the depth of the cores is the
// least reach of M over all unit directions. Each bound rests on a certificate that holds however the
// search behaved, so a search that goes wrong gives loose bounds, never false ones:
// - Upper: the reach of M along any one direction.
// - Lower, cores apart: minus the length of any convex combination of points of M.
// - Lower, cores overlapping: a closed surface with corners in M, whose faces all turn away from the origin,
//   is met by every ray from the origin. So M holds a ball as wide as the nearest face plane, even if
//   rounding has left that surface slightly concave.
// - Lower, any time: how deep one point lies in A plus how deep it lies in B, from closed forms.
import { length, tau, toUnit } from './solid.mjs';

const MAX_POINTS = 6000; // a ring of equal minima, as of coaxial cylinders, takes thousands at a size ratio of 1000
const MAX_FACES = 2 * MAX_POINTS + 200;
const MAX_APPROACH_STEPS = 200;
const COPLANAR = 1e-13; // of the shapes' size: a few hundred float64 roundings
const STARTS = [
  [0.36, 0.8, 0.48],
  [-0.7, 0.1, 0.3],
  [0.2, -0.5, -0.9],
  [0.9, -0.3, 0.1],
];

const points = new Float64Array(3 * MAX_POINTS);
const direction = new Float64Array(3);
const onA = new Float64Array(3);
const onB = new Float64Array(3);

/** The search in progress; `lower`, `upper` and `threshold` are of the cores. */
const search = {
  a: null,
  b: null,
  count: 0,
  lower: 0.5,
  upper: 0.5,
  threshold: 0.5,
  precision: 0.5,
  normal: new Float64Array(3),
};

function isSettled() {
  const { lower, upper, threshold } = search;
  return upper - lower <= search.precision || lower >= threshold || upper < threshold;
}

/** Adds the farthest point of M along (x, y, z), tightens the upper bound, and returns the point's offset in `points`. */
function probe(x, y, z) {
  const { a, b } = search;
  const norm = length(x, y, z);
  direction[0] = x / norm;
  direction[1] = y / norm;
  direction[2] = z / norm;
  a.coreSupport(direction, 1, onA);
  b.coreSupport(direction, -1, onB);
  const at = 3 * search.count++;
  let reach = 0;
  for (let k = 0; k < 3; k++) {
    points[at + k] = a.position[k] - b.position[k] + onA[k] - onB[k];
    reach += points[at + k] * direction[k];
  }
  if (reach < search.upper) {
    search.upper = reach;
    for (let k = 0; k < 3; k++) search.normal[k] = direction[k];
  }
  return at;
}

const plane = new Float64Array(3);

/** Sets `plane` to (q - p) x (r - p). */
function planeOf(p, q, r) {
  const ux = points[q] - points[p];
  const uy = points[q + 1] - points[p + 1];
  const uz = points[q + 2] - points[p + 2];
  const vx = points[r] - points[p];
  const vy = points[r + 1] - points[p + 1];
  const vz = points[r + 2] - points[p + 2];
  plane[0] = uy * vz - uz * vy;
  plane[1] = uz * vx - ux * vz;
  plane[2] = ux * vy - uy * vx;
}

const heightOf = (p) => plane[0] * points[p] + plane[1] * points[p + 1] + plane[2] * points[p + 2];
const dot = (p, q) => points[p] * points[q] + points[p + 1] * points[q + 1] + points[p + 2] * points[q + 2];

/** plane . (p x q): twice the area, along `plane`, of the triangle that p and q make with the origin. */
function areaOf(p, q) {
  const ex = points[q] - points[p];
  const ey = points[q + 1] - points[p + 1];
  const ez = points[q + 2] - points[p + 2];
  return (
    plane[0] * (points[p + 1] * ez - points[p + 2] * ey) +
    plane[1] * (points[p + 2] * ex - points[p] * ez) +
    plane[2] * (points[p] * ey - points[p + 1] * ex)
  );
}

function volumeOf(p, q, r) {
  planeOf(p, q, r);
  return heightOf(p);
}

/** The simplex whose convex combination `point` is the nearest to the origin so far. */
const nearest = { corners: new Int32Array(4), size: 0, point: new Float64Array(3), distance: 0.5 };
const weights = new Float64Array(4);

/** Keeps the combination of these corners by `weights`, if it is convex and nearer than the best. */
function offer(size, p, q, r, s) {
  let total = 0;
  for (let i = 0; i < size; i++) total += weights[i];
  for (let i = 0; i < 4; i++) {
    weights[i] = i < size ? weights[i] / total : 0;
    if (!(weights[i] >= 0 && weights[i] <= 1)) return;
  }
  for (let k = 0; k < 3; k++) {
    onA[k] =
      weights[0] * points[p + k] + weights[1] * points[q + k] + weights[2] * points[r + k] + weights[3] * points[s + k];
  }
  const distance = length(onA[0], onA[1], onA[2]);
  if (!(distance < nearest.distance)) return;
  nearest.distance = distance;
  nearest.size = size;
  for (let k = 0; k < 3; k++) nearest.point[k] = onA[k];
  nearest.corners[0] = p;
  nearest.corners[1] = q;
  nearest.corners[2] = r;
  nearest.corners[3] = s;
}

function offerEdge(p, q) {
  weights[0] = dot(q, q) - dot(p, q);
  weights[1] = dot(p, p) - dot(p, q);
  offer(2, p, q, p, p);
}

function offerTriangle(p, q, r) {
  planeOf(p, q, r);
  weights[0] = areaOf(q, r);
  weights[1] = areaOf(r, p);
  weights[2] = areaOf(p, q);
  offer(3, p, q, r, p);
}

/** Tries every simplex made of the new point and corners of the nearest simplex. */
function offerAll(added) {
  const { size, corners } = nearest;
  const p = corners[0];
  const q = corners[1];
  const r = corners[2];
  weights[0] = 1;
  offer(1, added, added, added, added);
  if (size > 0) offerEdge(added, p);
  if (size > 1) {
    offerEdge(added, q);
    offerTriangle(added, p, q);
  }
  if (size < 3) return;
  offerEdge(added, r);
  offerTriangle(added, q, r);
  offerTriangle(added, r, p);
  weights[0] = volumeOf(p, q, r);
  weights[1] = -volumeOf(added, q, r);
  weights[2] = -volumeOf(p, added, r);
  weights[3] = -volumeOf(p, q, added);
  offer(4, added, p, q, r);
}

/** The direction from the nearest simplex to the origin. Near touch the nearest point is mostly rounding, so its part along the simplex is removed. */
function probeTowardOrigin() {
  const { size, corners, point } = nearest;
  if (size === 3) {
    planeOf(corners[0], corners[1], corners[2]);
    const sign = heightOf(corners[0]) > 0 ? -1 : 1;
    return probe(sign * plane[0], sign * plane[1], sign * plane[2]);
  }
  if (size === 1) return probe(-point[0], -point[1], -point[2]);
  const ex = points[corners[1]] - points[corners[0]];
  const ey = points[corners[1] + 1] - points[corners[0] + 1];
  const ez = points[corners[1] + 2] - points[corners[0] + 2];
  const along = (point[0] * ex + point[1] * ey + point[2] * ez) / (ex * ex + ey * ey + ez * ez);
  return probe(along * ex - point[0], along * ey - point[1], along * ez - point[2]);
}

/** Walks a simplex toward the origin; true if it got there. */
function approach(start) {
  search.count = 0;
  nearest.size = 0;
  nearest.distance = Infinity;
  offerAll(probe(start[0], start[1], search.a.dim === 3 ? start[2] : 0));
  for (let step = 0; step < MAX_APPROACH_STEPS; step++) {
    const { distance, size } = nearest;
    search.lower = Math.max(search.lower, -distance);
    if (isSettled()) return false;
    if (size > search.a.dim || distance < search.precision / 16) return true;
    offerAll(probeTowardOrigin());
    if (nearest.distance === distance) break;
  }
  return false;
}

/** Grows the nearest simplex to a triangle (2D) or a tetrahedron. Where M is flat, these probes settle the search instead. */
function inflate() {
  const { corners } = nearest;
  const { dim } = search.a;
  while (nearest.size <= dim && !isSettled()) {
    const [p, q] = corners;
    if (nearest.size === 3) planeOf(p, q, corners[2]);
    else if (nearest.size === 1) plane.set([1, 0, 0]);
    else {
      const [x, y, z] = [0, 1, 2].map((k) => points[q + k] - points[p + k]);
      plane.set(dim === 2 || Math.abs(z) < Math.abs(x) ? [-y, x, 0] : [0, -z, y]);
    }
    const front = probe(plane[0], plane[1], plane[2]);
    const back = probe(-plane[0], -plane[1], -plane[2]);
    corners[nearest.size++] = heightOf(front) + heightOf(back) > 2 * heightOf(p) ? front : back;
  }
}

// The closed surface. A face is three corners, a unit normal and the plane's distance; in 2D it is an edge, with the third corner unused.
const faceCorners = new Int32Array(3 * MAX_FACES);
const facePlanes = new Float64Array(4 * MAX_FACES);
const rim = new Int32Array(6 * MAX_FACES);
const seen = new Int32Array(MAX_FACES);
const isHole = new Uint8Array(MAX_FACES);
let faceCount = 0;
let rimLength = 0;

function addFace(p, q, r) {
  if (search.a.dim === 3) planeOf(p, q, r);
  else {
    plane[0] = points[q + 1] - points[p + 1];
    plane[1] = points[p] - points[q];
    plane[2] = 0;
  }
  const norm = length(plane[0], plane[1], plane[2]);
  for (let k = 0; k < 3; k++) facePlanes[4 * faceCount + k] = plane[k] / norm;
  facePlanes[4 * faceCount + 3] = norm > 0 ? heightOf(p) / norm : Infinity; // a face of no area hides nothing
  faceCorners[3 * faceCount] = p;
  faceCorners[3 * faceCount + 1] = q;
  faceCorners[3 * faceCount + 2] = r;
  faceCount++;
}

/** Adds an edge to the rim of the hole, or cancels its reverse. This keeps the surface closed whichever faces go. */
function toggleRim(p, q) {
  for (let i = 0; i < rimLength; i += 2) {
    if (rim[i] !== q || rim[i + 1] !== p) continue;
    rimLength -= 2;
    rim[i] = rim[rimLength];
    rim[i + 1] = rim[rimLength + 1];
    return;
  }
  rim[rimLength++] = p;
  rim[rimLength++] = q;
}

const NO_CORNER = -1; // in 2D the rim is made of corners: (p, NO_CORNER) opens the hole and (NO_CORNER, p) closes it

function openHole(face) {
  const p = faceCorners[3 * face];
  const q = faceCorners[3 * face + 1];
  const r = faceCorners[3 * face + 2];
  if (r !== NO_CORNER) toggleRim(p, q);
  toggleRim(q, r);
  toggleRim(r, p);
  isHole[face] = 1;
}

function bordersHole(face) {
  for (let k = 0; k < 3; k++) {
    const p = faceCorners[3 * face + k];
    const q = faceCorners[3 * face + ((k + 1) % 3)];
    for (let i = 0; i < rimLength; i += 2) if (rim[i] === q && rim[i + 1] === p) return true;
  }
  return false;
}

function removeFace(face) {
  isHole[face] = 0;
  faceCount--;
  for (let k = 0; k < 3; k++) faceCorners[3 * face + k] = faceCorners[3 * faceCount + k];
  for (let k = 0; k < 4; k++) facePlanes[4 * face + k] = facePlanes[4 * faceCount + k];
}

/** Lists in `seen`, last first, the faces that a point lies in front of, and returns how many. */
function listFacesSeenFrom(added) {
  const coplanar = COPLANAR * (search.a.size + search.b.size);
  const x = points[added];
  const y = points[added + 1];
  const z = points[added + 2];
  let count = 0;
  for (let face = faceCount - 1; face >= 0; face--) {
    const at = 4 * face;
    if (facePlanes[at] * x + facePlanes[at + 1] * y + facePlanes[at + 2] * z - facePlanes[at + 3] > coplanar)
      seen[count++] = face;
  }
  return count;
}

/**
 * Replaces the faces that the new point sees by a fan to it; false if it cannot.
 * Only those joined to `first` go: rounding makes some far slivers of a flat cap look seen too.
 */
function pullSurfaceTo(added, first) {
  const seenCount = listFacesSeenFrom(added);
  rimLength = 0;
  for (let isGrowing = true; isGrowing; ) {
    isGrowing = false;
    for (let i = 0; i < seenCount; i++) {
      if (isHole[seen[i]] || !(seen[i] === first || bordersHole(seen[i]))) continue;
      openHole(seen[i]);
      isGrowing = true;
    }
  }
  for (let i = 0; i < seenCount; i++) if (isHole[seen[i]]) removeFace(seen[i]);
  if (rimLength === 0 || faceCount + rimLength / 2 > MAX_FACES) return false;
  for (let i = 0; i < rimLength; i += 2) {
    if (rim[i] === NO_CORNER) addFace(rim[i + 1], added, NO_CORNER);
    else if (rim[i + 1] === NO_CORNER) addFace(added, rim[i], NO_CORNER);
    else addFace(rim[i], rim[i + 1], added);
  }
  return true;
}

function startSurface() {
  const { corners } = nearest;
  const is3d = search.a.dim === 3;
  planeOf(corners[0], corners[1], corners[2]);
  const isInsideOut = is3d ? heightOf(corners[3]) > heightOf(corners[0]) : plane[2] < 0;
  const p = corners[isInsideOut ? 1 : 0];
  const q = corners[isInsideOut ? 0 : 1];
  const r = corners[2];
  const apex = is3d ? corners[3] : NO_CORNER;
  faceCount = 0;
  if (is3d) {
    addFace(p, q, r);
    addFace(q, p, apex);
    addFace(r, q, apex);
    addFace(p, r, apex);
  } else {
    addFace(p, q, apex);
    addFace(q, r, apex);
    addFace(r, p, apex);
  }
}

function expand() {
  startSurface();
  while (search.count < MAX_POINTS) {
    let at = 0;
    for (let i = 4; i < 4 * faceCount; i += 4) if (facePlanes[i + 3] < facePlanes[at + 3]) at = i;
    const distance = facePlanes[at + 3];
    if (distance > 0 && distance < Infinity) search.lower = Math.max(search.lower, distance);
    if (isSettled()) return;
    const added = probe(facePlanes[at], facePlanes[at + 1], facePlanes[at + 2]);
    if (isSettled() || !pullSurfaceTo(added, at / 4)) return;
  }
}

/** Bounds the depth by one point of `inner`: its centre, or a hull's first point. It is exact for a ball or a point. */
function boundByPointOf(inner, outer) {
  const { data } = inner.form;
  const ownDistance = inner.closedFormDistance(inner.position);
  for (let k = 0; k < 3; k++) {
    const offset = inner.axes[k] * data[0] + inner.axes[3 + k] * data[1] + inner.axes[6 + k] * data[2];
    onA[k] = inner.position[k] + (ownDistance === undefined ? inner.scale * offset : 0);
  }
  const depth = -(ownDistance ?? 0) - (outer.closedFormDistance(onA) ?? Infinity);
  search.lower = Math.max(search.lower, depth - inner.rounding - outer.rounding);
  // Near a round shape's axis the search would circle for long before it met the best direction.
  const sign = outer === search.a ? 1 : -1;
  if (outer.sideNormalToward(onA, plane)) probe(sign * plane[0], sign * plane[1], sign * plane[2]);
}

const firstDirection = new Float64Array(3);

/**
 * Bounds the signed depth of two solids: `lower <= depth <= upper`, and `upper` is the overlap along `normal` (A to B).
 * It stops when the bounds are `precision` apart, or as soon as it knows on which side of `threshold` the depth lies.
 * `hint` is the first direction tried: it can save time, and cannot make a bound false.
 */
export function depthBounds(a, b, { precision = tau(a, b) / 100, threshold = Number.NaN, hint } = {}) {
  const rounding = a.rounding + b.rounding;
  search.a = a;
  search.b = b;
  search.lower = -Infinity;
  search.upper = Infinity;
  search.precision = precision;
  search.threshold = threshold - rounding;
  for (let attempt = hint ? -1 : 0; attempt < STARTS.length && !isSettled(); attempt++) {
    if (!approach(toUnit(attempt < 0 ? hint : STARTS[attempt], firstDirection))) continue;
    boundByPointOf(a, b);
    boundByPointOf(b, a);
    inflate();
    if (!isSettled()) expand();
  }
  const { normal } = search;
  return {
    lower: search.lower + rounding,
    upper: search.upper + rounding,
    normal: a.dim === 3 ? [normal[0], normal[1], normal[2]] : [normal[0], normal[1]],
  };
}
