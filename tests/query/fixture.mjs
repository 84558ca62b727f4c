// Levels and seeded scenes for the tests of queries.
import { between, integer, pick, randomRotation } from '../support/random.mjs';
import { KINDS, randomShape } from '../support/shapes.mjs';
import { times } from '../support/vector.mjs';

export const rounded = (v) => v.map(Math.fround);

/** A mesh, or a chain, with the heights `heightAt(x)` at the given x. The mesh runs from -depth to depth in z. */
export function profile(dim, points, depth = 8, strips = 4) {
  if (dim === 2) return { type: 'chain', points: points.flat() };
  const positions = times(strips + 1, (j) => points.map(([x, y]) => [x, y, depth * ((2 * j) / strips - 1)])).flat(2);
  const width = points.length;
  const quad = (at) => [at, at + width, at + 1, at + 1, at + width, at + width + 1];
  return {
    type: 'mesh',
    positions,
    indices: times(strips, (j) => times(width - 1, (i) => quad(j * width + i))).flat(2),
  };
}

/** Ways to build a flat floor at y = 0 from x = -16 to 16, with a seam at each whole x. */
export function seamedFloors({ dim, vec, box, STATIC }) {
  const add = (world, shape, position) => world.add(world.createShape(shape), { position, flags: STATIC });
  const floors = {
    boxes: (world) => times(32, (i) => add(world, box(0.5, 0.5, 8), vec(i - 15.5, -0.5, 0))),
    compound: (world) => {
      const shape = world.createShape(box(0.5, 0.5, 8));
      add(world, { type: 'compound', children: times(32, (i) => ({ shape, position: vec(i - 15.5, -0.5, 0) })) });
    },
    facets: (world) =>
      add(
        world,
        profile(
          dim,
          times(33, (i) => [i - 16, 0]),
          8,
          16,
        ),
      ),
    grid: (world) =>
      dim === 3
        ? add(
            world,
            { type: 'heightfield', heights: Array(33 * 17).fill(0), rows: 17, columns: 33, spacing: [1, 1] },
            [-16, 0, -8],
          )
        : add(world, { type: 'tilemap', tiles: Array(64).fill(1), rows: 2, columns: 32, tileSize: 1 }, [-16, -2]),
  };
  return Object.entries(floors);
}

/** A placed shape of any convex kind, somewhere in a cube. */
export function randomPlaced(random, dim, side, kinds = KINDS[dim]) {
  return {
    shape: randomShape(random, dim, pick(random, kinds), { size: between(random, 0.5, 3) }),
    position: rounded(times(dim, () => between(random, -side, side))),
    rotation: randomRotation(random, dim),
    scale: between(random, 0.5, 2),
  };
}

/** Fills a world with convex bodies, a third of them static, and returns them by slot. */
export function scatter(world, { dim, STATIC }, random, count, side) {
  return times(count, () => {
    const placed = randomPlaced(random, dim, side);
    const { shape, ...pose } = placed;
    world.add(world.createShape(shape), { ...pose, flags: integer(random, 0, 2) === 0 ? STATIC : 0 });
    return placed;
  });
}
