// Seeded convex shapes, about `s` across, as `createShape` takes them.
import { between, direction, TAU, times } from './random.mjs';

/**
 * @typedef {import('./random.mjs').Random} Random
 * @typedef {{ type: string, [field: string]: any }} Shape
 * @typedef {(random: Random, size: number) => Shape} ShapeKind
 */

/** @type {ShapeKind} */
export const sphere = (r, s) => ({ type: 'sphere', radius: s * between(r, 0.35, 0.65) });
/** @type {ShapeKind} */
export const box = (r, s) => ({ type: 'box', halfExtents: times(3, () => s * between(r, 0.25, 0.55)) });
/** @type {ShapeKind} */
export const capsule = (r, s) => ({
  type: 'capsule',
  radius: s * between(r, 0.2, 0.35),
  halfHeight: s * between(r, 0.2, 0.5),
});
/** @type {ShapeKind} */
export const cylinder = (r, s) => ({
  type: 'cylinder',
  radius: s * between(r, 0.3, 0.5),
  halfHeight: s * between(r, 0.25, 0.5),
});
/** @type {ShapeKind} */
export const circle = (r, s) => ({ type: 'circle', radius: s * between(r, 0.35, 0.65) });
/** @type {ShapeKind} */
export const rectangle = (r, s) => ({ type: 'box', halfExtents: times(2, () => s * between(r, 0.25, 0.55)) });

/** @type {ShapeKind} */
export function hull(r, s) {
  const radii = times(3, () => s * between(r, 0.45, 0.75));
  const corners = 12 + Math.floor(r() * 21);
  return { type: 'hull', points: times(corners, () => direction(r, 3).map((x, k) => x * radii[k])).flat() };
}

/** The hull of a model, with 64 to 256 corners. @type {ShapeKind} */
export function fineHull(r, s) {
  const radii = times(3, () => s * between(r, 0.45, 0.75));
  const corners = 64 + Math.floor(r() * 193);
  return { type: 'hull', points: times(corners, () => direction(r, 3).map((x, k) => x * radii[k])).flat() };
}

/** @type {ShapeKind} */
export function polygon(r, s) {
  const corners = 3 + Math.floor(r() * 6);
  const radius = s * between(r, 0.45, 0.7);
  const angles = times(corners, (i) => ((i + between(r, -0.3, 0.3)) * TAU) / corners);
  return { type: 'hull', points: angles.flatMap((a) => [radius * Math.cos(a), radius * Math.sin(a)]) };
}

/** @type {(random: Random, kinds: ShapeKind[], size?: number) => Shape[]} */
export const palette = (random, kinds, size = 1) => times(60, (i) => kinds[i % kinds.length](random, size));
/** @type {(random: Random, first: number, count: number) => number} */
export const pick = (random, first, count) => first + Math.floor(random() * count);
