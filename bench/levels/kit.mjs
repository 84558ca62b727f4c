// Modular levels: many copies of a few small models.
import { between, makeRandom, oneOf } from '../random.mjs';
import { boundsOf, meshLevel, meshOf, moved, recut } from './level.mjs';
import { bevelled, pillar } from './solids.mjs';

/**
 * @typedef {import('./level.mjs').Facet} Facet
 * @typedef {import('./level.mjs').LevelOptions} LevelOptions
 */

/** A model is a floor piece if it is this many times wider than high. */
const FLOOR_ASPECT = 3;

/** Square metres of floor for each ornament. */
const ROOM_AN_ORNAMENT = 25;

/**
 * A model with the middle of its underside at the origin.
 * @param {Facet[]} model
 */
function grounded(model) {
  const { min, max } = boundsOf(model.flat());
  const triangles = moved(model, [-(min[0] + max[0]) / 2, -min[1], -(min[2] + max[2]) / 2]);
  const [width, height, depth] = max.map((x, k) => x - min[k]);
  return { triangles, shape: meshOf(triangles), width, height, depth };
}

/**
 * Lays the flat models side by side in rows, with their tops at y = 0, and scatters the others over them.
 * @param {Facet[][]} models
 * @param {LevelOptions} [options]
 * @returns {import('./level.mjs').Level}
 */
export function assemble(models, options = {}) {
  const { seed = 1, size = 40, origin = [0, 0, 0] } = options;
  const random = makeRandom(seed);
  const all = models.map((model) => grounded(recut(model, random, options)));
  const solid = all.filter(({ width, depth }) => Math.min(width, depth) > size / 1000);
  const flat = solid.filter(({ width, height, depth }) => Math.min(width, depth) >= FLOOR_ASPECT * height);
  const floors = flat.length > 0 ? flat : solid;
  if (floors.length === 0) throw new Error('No piece of the kit is wide enough to make a floor of.');
  const ornaments = all.filter((model) => !floors.includes(model));

  const placed = [];
  for (let z = 0, row = 0; z < size; row++) {
    const model = floors[row % floors.length];
    for (let x = 0; x < size; x += model.width) {
      placed.push({ model, at: [x + model.width / 2, -model.height, z + model.depth / 2] });
    }
    z += model.depth;
  }
  for (let i = 0; ornaments.length > 0 && i < size ** 2 / ROOM_AN_ORNAMENT; i++) {
    placed.push({
      model: oneOf(random, ornaments),
      at: [between(random, 1, size - 1), 0, between(random, 1, size - 1)],
    });
  }
  const triangles = placed.flatMap(({ model, at }) => moved(model.triangles, at));
  const pieces = placed.map(({ model, at }) => ({ shape: model.shape, position: at.map((x, k) => x + origin[k]) }));
  return { ...meshLevel(triangles, origin), pieces };
}

/**
 * Bevelled slabs of several sizes, with bricks, kerbs and posts on them.
 * @param {LevelOptions} [options]
 */
export function kit(options = {}) {
  const slabs = [1, 2, 1.5, 3].map((side, i) => bevelled(side, 0.3, side, 0.03 + 0.02 * i, 1 + (i % 2)));
  const ornaments = [bevelled(0.8, 0.6, 0.8, 0.08, 3), bevelled(1.2, 0.15, 0.3, 0.04, 2), pillar(12, 0.12, 0.8)];
  return assemble([...slabs, ...ornaments], options);
}
