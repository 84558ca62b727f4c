// Scenes for the solver: about 5,000 bodies each, in metres, at a density of 1.
import { makeRandom } from './random.mjs';

/**
 * @typedef {import('./props.mjs').Shape} Shape
 * @typedef {{ shape: Shape, position: number[], rotation?: number[] | number, velocity?: number[], isStatic?: boolean }} Body
 * @typedef {{ dim: number, bodies: Body[], isStorm?: boolean }} StepScene in a storm the moving bodies miss each
 *   other, and have continuous collision on
 */

export const GRAVITY = 10;
export const FRICTION = 0.5;
export const DT = 1 / 60;

/** @param {number} dim @param {number[]} xyz */
const vector = (dim, ...xyz) => xyz.slice(0, dim);

/** @param {number} dim @param {number[]} half @param {number[]} at @returns {Body} */
const wall = (dim, half, at) => ({
  shape: { type: 'box', halfExtents: vector(dim, ...half) },
  position: vector(dim, ...at),
  isStatic: true,
});

/**
 * A hull counts as the ball through its first point, which is near enough for rocks.
 * @param {number} dim @param {Shape} shape
 */
export function volumeOf(dim, { halfExtents, points, radius = 0, halfHeight = 0 }) {
  if (halfExtents) return 2 ** dim * halfExtents[0] * halfExtents[1] * (halfExtents[2] ?? 1);
  if (points) radius = Math.hypot(...points.slice(0, dim));
  if (dim === 2) return Math.PI * radius ** 2 + 4 * radius * halfHeight;
  return Math.PI * radius ** 2 * ((4 / 3) * radius + 2 * halfHeight);
}

/**
 * Unit cubes, each resting on four below it (2D: two), with gaps beside them: 24 layers, or 100 rows.
 * @param {number} dim @param {number} _seed @returns {StepScene}
 */
export function pyramid(dim, _seed, layers = dim === 3 ? 24 : 100) {
  const spacing = 1.125;
  const shape = { type: 'box', halfExtents: vector(dim, 0.5, 0.5, 0.5) };
  const bodies = [wall(dim, [100, 1, 100], [0, -1, 0])];
  for (let layer = 0; layer < layers; layer++) {
    const side = layers - layer;
    const place = (/** @type {number} */ i) => spacing * (i - (side - 1) / 2);
    for (let i = 0; i < side ** (dim - 1); i++) {
      bodies.push({ shape, position: vector(dim, place(i % side), layer + 0.5, place(Math.floor(i / side))) });
    }
  }
  return { dim, bodies };
}

/**
 * Balls, boxes and capsules that fall from a loose grid into a bin.
 * @param {number} dim @param {number} seed @returns {StepScene}
 */
export function pile(dim, seed, count = 5000, side = dim === 3 ? 20 : 200) {
  const random = makeRandom(seed);
  const spacing = 1.25;
  const half = (side * spacing) / 2 + 1;
  const bodies = [wall(dim, [half + 1, 1, half + 1], [0, -1, 0])];
  for (const sign of [-1, 1]) {
    bodies.push(wall(dim, [1, 25, half], [sign * half, 25, 0]));
    if (dim === 3) bodies.push(wall(dim, [half, 25, 1], [0, 25, sign * half]));
  }
  const shapes = [
    { type: dim === 3 ? 'sphere' : 'circle', radius: 0.5 },
    { type: 'box', halfExtents: vector(dim, 0.45, 0.35, 0.4) },
    { type: 'capsule', radius: 0.3, halfHeight: 0.25 },
  ];
  const place = (/** @type {number} */ i) => spacing * ((i % side) - (side - 1) / 2) + 0.2 * (random() - 0.5);
  for (let i = 0; i < count; i++) {
    const height = spacing * (Math.floor(i / side ** (dim - 1)) + 0.5);
    const shape = shapes[Math.floor(random() * shapes.length)];
    bodies.push({ shape, position: vector(dim, place(i), height, place(Math.floor(i / side))) });
  }
  return { dim, bodies };
}

/** @type {Record<string, (dim: number, seed: number) => StepScene>} */
export const STEP_SCENES = { pyramid, pile };
