// Writing one test for both dimensions.
import { describe } from 'node:test';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { vector } from './vector.mjs';

/**
 * Calls `define` once a dimension, inside a suite named for it. It gets the module's exports, and
 * `dim`, `vec(x, y, z)` (z is dropped in 2D), `ball(radius)` and `box(x, y, z)` (half extents; a cube if only x is given).
 */
export function inBothDimensions(define) {
  for (const [dim, exports] of [
    [3, flatcollide3d],
    [2, flatcollide2d],
  ]) {
    const vec = (x, y, z) => vector(dim, x, y, z);
    const ball = (radius) => ({ type: dim === 3 ? 'sphere' : 'circle', radius });
    const box = (x, y = x, z = x) => ({ type: 'box', halfExtents: vec(x, y, z) });
    const skip = process.env.FLATCOLLIDE_DIMENSION === String(5 - dim); // Set by `npm run quick`.
    describe(`${dim}D`, { skip }, () => define({ ...exports, dim, vec, ball, box }));
  }
}
