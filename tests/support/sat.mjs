// The depth of two polytopes by brute force. Slow, and too plain to be wrong: it is the check on depth.mjs.
import { overlapAlong } from './solid.mjs';
import { cross, subtract } from './vector.mjs';

function worldCorners(solid, shape) {
  const { dim, axes } = solid;
  const local =
    shape.type === 'box'
      ? Array.from({ length: 2 ** dim }, (_, i) =>
          Array.from(shape.halfExtents, (half, k) => (i & (1 << k) ? half : -half)),
        )
      : Array.from({ length: shape.points.length / dim }, (_, i) => shape.points.slice(dim * i, dim * i + dim));
  return local.map(([x, y, z = 0]) => [0, 1, 2].map((k) => axes[k] * x + axes[3 + k] * y + axes[6 + k] * z));
}

/**
 * The least overlap over every direction square to two chords of the boxes or hulls (2D: to one).
 * That is the depth where they overlap; where they are apart it is negative, but may understate the gap.
 */
export function satDepth(a, shapeA, b, shapeB) {
  const chordsOf = (corners) => corners.flatMap((p, i) => corners.slice(0, i).map((q) => subtract(p, q)));
  const chords = [...chordsOf(worldCorners(a, shapeA)), ...chordsOf(worldCorners(b, shapeB))];
  let depth = Infinity;
  chords.forEach((chord, i) => {
    for (const other of a.dim === 2 ? [[0, 0, 1]] : chords.slice(0, i)) {
      const axis = cross(chord, other);
      if (axis.every((x) => x === 0)) continue;
      depth = Math.min(depth, overlapAlong(a, b, axis), overlapAlong(b, a, axis));
    }
  });
  return depth;
}
