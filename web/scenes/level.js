// The walk's level, as plain triangles: a yard with stairs, a terrace, a ramp, a mound, a thin wall and a lookout.

/** @import { Vector } from '../types.js' */

export const YARD = 16;
export const STEP_HEIGHT = 0.25;
const STEPS = 8;
const TERRACE = STEPS * STEP_HEIGHT;
export const LOOKOUT = 3.5;

/** Two triangles, from four corners that run anticlockwise as seen from outside. @param {Vector[]} corners */
const quad = ([a, b, c, d]) => [a, b, c, a, c, d].flat();

/** A block on the ground, whose top slopes from `far` at its low Z to `near` at its high Z. @param {Vector} xs @param {Vector} zs @param {number} far */
function block([x0, x1], [z0, z1], far, near = far) {
  const top = [
    [x0, far, z0],
    [x0, near, z1],
    [x1, near, z1],
    [x1, far, z0],
  ];
  const sides = top.map((from, i) => {
    const to = top[(i + 1) % 4];
    return quad([to, from, [from[0], 0, from[2]], [to[0], 0, to[2]]]);
  });
  return [quad(top), ...sides].flat();
}

/** @param {number} x @param {number} z @param {number} radius @param {number} height */
function mound(x, z, radius, height) {
  const [rings, sectors] = [5, 14];
  /** @param {number} ring @param {number} sector */
  const at = (ring, sector) => {
    const [out, turn] = [ring / rings, (2 * Math.PI * sector) / sectors];
    return [x + radius * out * Math.cos(turn), height * (1 - out * out), z + radius * out * Math.sin(turn)];
  };
  return Array.from({ length: rings * sectors }, (_, i) => {
    const [ring, sector] = [i % rings, Math.floor(i / rings)];
    return quad([at(ring, sector), at(ring, sector + 1), at(ring + 1, sector + 1), at(ring + 1, sector)]);
  }).flat();
}

export const floorTriangles = () =>
  quad(
    [
      [-1, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
    ].map(([x, z]) => [8 * YARD * x, 0, 8 * YARD * z]),
  );

export function buildingTriangles() {
  const stairs = Array.from({ length: STEPS }, (_, i) =>
    block([-9, -5], [-6 + 0.6 * i, -5.4 + 0.6 * i], TERRACE - STEP_HEIGHT * i),
  );
  const fence = [
    [-YARD - 0.4, -YARD],
    [YARD, YARD + 0.4],
  ].flatMap((side) => [block(side, [-YARD - 0.4, YARD + 0.4], 0.8), block([-YARD, YARD], side, 0.8)]);
  const terrace = block([-9, 9], [-11, -6], TERRACE);
  const ramp = block([5, 9], [-6, 1], TERRACE, 0);
  const thinWall = block([-4, 4], [-11, -10.95], TERRACE + 2.5);
  const lookout = block([-14, -11], [-8, -3], LOOKOUT);
  return [...stairs, ...fence, terrace, lookout, ramp, thinWall, mound(7, 8, 4.5, 1.3)].flat();
}

/** A lap over the stairs, the terrace, the ramp and the mound, as X and Z. */
export const TOUR = [
  [-7, 3],
  [-7, -8],
  [7, -8],
  [7, 9],
  [-3, 9],
];
