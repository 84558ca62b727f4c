// The independent float64 reference: what is true of two convex shapes, and whether an answer keeps the accuracy promise.
//
// A pair is `{ dim, a, b, margin? }`, where a and b are `{ shape: description, position?, rotation?, scale? }`.
// A contact is null or `{ normal, depth, points: [{ point, depth, id? }] }`.
import { depthBounds } from './depth.mjs';
import { overlapAlong, Solid, tau } from './solid.mjs';
import { addScaled, norm, scaled, subtract } from './vector.mjs';

export { depthBounds, overlapAlong, Solid, tau };

const FLOAT32_STEP = 2 ** -23;
const UNIT_TOLERANCE = 1e-5; // on a normal's length: some tens of float32 roundings
const POINT_TAUS = 10;
const GAP_STEPS = 2;

const [solidA, solidB, probePoint] = [new Solid(3), new Solid(3), new Solid(3)];
const POINT = { shape: { type: 'sphere', radius: 0 } };

function pointSolid(dim, point) {
  probePoint.set(dim, POINT);
  for (let k = 0; k < dim; k++) probePoint.position[k] = point[k];
  return probePoint;
}

/** The signed distance from a world point to a solid's surface, negative inside. */
export function surfaceDistance(solid, point) {
  const precision = 1e-8 * solid.size;
  return solid.closedFormDistance(point) ?? -depthBounds(solid, pointSolid(solid.dim, point), { precision }).upper;
}

function isNearSurface(solid, point, tolerance, hint) {
  const distance = solid.closedFormDistance(point);
  if (distance !== undefined) return Math.abs(distance) <= tolerance;
  const dot = pointSolid(solid.dim, point);
  const precision = tolerance / 1000;
  if (overlapAlong(solid, dot, hint) > tolerance) {
    if (depthBounds(solid, dot, { precision, threshold: tolerance, hint }).lower > tolerance) return false;
  }
  return depthBounds(solid, dot, { precision, threshold: -tolerance, hint }).upper >= -tolerance;
}

/** A pair's signed depth (negative for a gap) to within tau / 100, a direction with that overlap, and tau. */
export function truthOf({ dim, a, b }) {
  const { lower, upper, normal } = depthBounds(solidA.set(dim, a), solidB.set(dim, b));
  const tolerance = tau(solidA, solidB);
  if (!(upper - lower <= tolerance / 10)) throw new Error(`the reference left the depth in [${lower}, ${upper}]`);
  return { depth: upper, normal, tau: tolerance };
}

const fault = (clause, excess, detail) => ({ clause, excess, detail });

/** Tight bounds for a verdict that the quick proof did not give. An answer gets the benefit of what doubt is left. */
function boundsForVerdict(faults, tolerance, hint) {
  const bounds = depthBounds(solidA, solidB, { precision: tolerance / 200, hint });
  const doubt = (bounds.upper - bounds.lower) / tolerance;
  if (!(doubt < 0.1))
    faults.push(fault('undecided', doubt, `the reference has only [${bounds.lower}, ${bounds.upper}]`));
  return bounds;
}

function checkMiss(faults, tolerance, margin) {
  const threshold = tolerance - margin;
  if (depthBounds(solidA, solidB, { threshold }).upper <= threshold) return;
  const { lower } = boundsForVerdict(faults, tolerance);
  if (lower > threshold)
    faults.push(fault('missed', (lower + margin) / tolerance, `no contact at true depth ${lower}`));
}

function checkHit(faults, tolerance, margin) {
  const threshold = -margin - tolerance;
  if (depthBounds(solidA, solidB, { threshold }).lower >= threshold) return;
  const { upper } = boundsForVerdict(faults, tolerance);
  if (upper < threshold)
    faults.push(fault('phantom', (-upper - margin) / tolerance, `a contact at true depth ${upper}`));
}

function checkDepth(faults, tolerance, margin, { normal, depth }) {
  const along = overlapAlong(solidA, solidB, normal);
  const threshold = Math.max(along, depth, -margin) - tolerance;
  if (along <= depth + tolerance && depthBounds(solidA, solidB, { threshold, hint: normal }).lower >= threshold) return;
  checkHit(faults, tolerance, margin);
  const { lower, upper, normal: best } = boundsForVerdict(faults, tolerance, normal);
  const error = Math.max(depth - upper, lower - depth);
  if (error > tolerance) faults.push(fault('depth', error / tolerance, `depth ${depth}, true ${upper}`));
  if (along - upper > tolerance) {
    faults.push(
      fault('normal', (along - upper) / tolerance, `overlap ${along} along the normal, ${upper} along [${best}]`),
    );
  }
}

function checkOnSurface(faults, clause, solid, point, outward, tolerance) {
  const allowed = tolerance + FLOAT32_STEP * norm(point);
  if (isNearSurface(solid, point, allowed, outward)) return;
  const distance = surfaceDistance(solid, point);
  const name = solid === solidA ? 'A' : 'B';
  faults.push(fault(clause, Math.abs(distance) / allowed, `[${point}] is ${distance} from the surface of ${name}`));
}

function checkPoints(faults, tolerance, { normal, depth, points }) {
  if (points.length < 1 || points.length > (solidA.dim === 3 ? 4 : 2)) {
    faults.push(fault('count', 1, `${points.length} points`));
    return;
  }
  const reversed = scaled(normal, -1);
  let deepest = -Infinity;
  points.forEach(({ point, depth: own, id }, i) => {
    deepest = Math.max(deepest, own);
    checkOnSurface(faults, 'point', solidA, addScaled(point, normal, own / 2), normal, POINT_TAUS * tolerance);
    checkOnSurface(faults, 'point', solidB, addScaled(point, normal, -own / 2), reversed, POINT_TAUS * tolerance);
    if (id !== undefined && points.findIndex((other) => other.id === id) < i)
      faults.push(fault('ids', 1, `id ${id} twice`));
  });
  if (deepest !== depth) faults.push(fault('deepest', 1, `the deepest point has ${deepest}, the manifold ${depth}`));
}

/** Gives tau; or, across a gap that is many times the shapes' size, the few steps to which float32 can hold that gap. */
function load({ dim, a, b }, gap) {
  return Math.max(tau(solidA.set(dim, a), solidB.set(dim, b)), GAP_STEPS * FLOAT32_STEP * gap);
}

/**
 * Judges a contact, or null for none, by every clause of the accuracy promise.
 * Returns a list of `{ clause, excess, detail }`, empty if all is well; `excess` is the error over what is allowed.
 */
export function checkContact(pair, contact) {
  const margin = pair.margin ?? 0;
  const tolerance = load(pair, margin);
  const faults = [];
  if (!contact) {
    checkMiss(faults, tolerance, margin);
    return faults;
  }
  const { normal, depth, points } = contact;
  const sum = points.reduce((total, p) => total + norm(p.point) + p.depth, norm(normal) + depth);
  if (!Number.isFinite(sum)) return [fault('finite', 1, 'a number is NaN or infinite')];
  const stretch = Math.abs(norm(normal) - 1);
  if (stretch > UNIT_TOLERANCE)
    return [fault('unit', stretch / UNIT_TOLERANCE, `the normal's length is ${norm(normal)}`)];
  checkDepth(faults, tolerance, margin, contact);
  checkPoints(faults, tolerance, contact);
  return faults;
}

/** Judges hit or miss alone, as promised for sensors, which have no margin. */
export function checkOverlap(pair, isHit) {
  const faults = [];
  (isHit ? checkHit : checkMiss)(faults, load(pair, 0), 0);
  return faults;
}

/** Judges `{ distance, pointA, pointB }`: the gap's width, between a point of each surface. Overlapping shapes need only have no gap. */
export function checkDistance(pair, { distance, pointA, pointB }) {
  const tolerance = load(pair, distance);
  if (!Number.isFinite(distance + norm(pointA) + norm(pointB)))
    return [fault('finite', 1, 'a number is NaN or infinite')];
  const faults = [];
  if (distance <= 0) {
    checkHit(faults, tolerance, 0);
    return faults;
  }
  const { lower, upper, normal } = boundsForVerdict(faults, tolerance);
  const error = Math.max(distance - Math.max(0, -lower), -upper - distance);
  if (error > tolerance) faults.push(fault('distance', error / tolerance, `distance ${distance}, true ${-upper}`));
  if (upper > -tolerance) return faults;
  checkOnSurface(faults, 'witness', solidA, pointA, normal, POINT_TAUS * tolerance);
  checkOnSurface(faults, 'witness', solidB, pointB, scaled(normal, -1), POINT_TAUS * tolerance);
  const span = norm(subtract(pointB, pointA));
  const excess = Math.abs(span - distance) / (POINT_TAUS * tolerance + 2 * FLOAT32_STEP * norm(pointA));
  if (excess > 1) faults.push(fault('witness', excess, `the points are ${span} apart, at distance ${distance}`));
  return faults;
}
