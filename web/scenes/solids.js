/** A cut stone: a wide six-sided top, and a point below. @param {number} radius */
function gem(radius) {
  const ring = (/** @type {number} */ width, /** @type {number} */ y) =>
    [0, 1, 2, 3, 4, 5].flatMap((i) => [width * Math.cos((i * Math.PI) / 3), y, width * Math.sin((i * Math.PI) / 3)]);
  return [...ring(0.8 * radius, radius), ...ring(1.3 * radius, 0.3 * radius), 0, -radius, 0];
}

/** One of each convex 3D shape, each reaching `half` up and down. @param {number} half @returns {Record<string, import('flatcollide').Shape>} */
export const solids = (half) => ({
  box: { type: 'box', halfExtents: [half, half, half] },
  hull: { type: 'hull', points: gem(half) },
  sphere: { type: 'sphere', radius: half },
  capsule: { type: 'capsule', radius: 0.55 * half, halfHeight: 0.45 * half },
  cylinder: { type: 'cylinder', radius: half, halfHeight: half },
  cone: { type: 'cone', radius: half, halfHeight: half },
});
