// The irregular levels that tests run on, and brute force over their facets.
import { test } from 'node:test';
import { folderLevels, SKIP_FOLDER } from '../../bench/levels/folder.mjs';
import { GENERATED, untidy } from '../../bench/levels/generated.mjs';
import { Solid, surfaceDistance, truthOf } from './reference.mjs';
import { boundsOf } from './scene.mjs';
import { subtract } from './vector.mjs';

const FLOAT32_STEP = 2 ** -23;

/** Small enough to be quick, with room for 100 props in 3D and 400 in 2D. */
const SIZES = {
  terrainMesh: { size: 24 },
  terrainField: { size: 24 },
  building: { size: 24, storeys: 2 },
  kit: { size: 24 },
  hillyChain: { size: 1000 },
  tileMap: { size: 450 },
};

/** `[name, make]` for each generated level: tidy, and at its worst. */
export const generatedLevels = (dim) =>
  Object.entries(GENERATED[dim]).flatMap(([name, generate]) => [
    [name, () => generate({ seed: 1, ...SIZES[name] })],
    [`untidy ${name}`, () => generate({ seed: 2, ...SIZES[name], ...untidy(dim) })],
  ]);

export const realLevels = Object.entries(await folderLevels());

/** Defines a test for each generated and each real level. `check` is given the level. */
export function testOnLevels(title, check) {
  for (const [name, make] of [...generatedLevels(3), ...generatedLevels(2), ...realLevels]) {
    test(`${name}: ${title}`, () => check(make()));
  }
  if (SKIP_FOLDER) test(`real levels: ${title}`, { skip: SKIP_FOLDER });
}

/** A facet as a placed hull, about its first corner so that its size does not grow with its distance. */
const placedFacet = (facet) => ({
  shape: { type: 'hull', points: facet.flatMap((corner) => subtract(corner, facet[0])) },
  position: facet[0],
});

const grown = ({ min, max }, by) => ({ min: min.map((x) => x - by), max: max.map((x) => x + by) });

/** How exactly a body's contacts with a level are known: a thousandth of its size, and the rounding of where it is. */
export const toleranceOf = (dim, body) =>
  0.001 * new Solid(dim, body).size + 2 * FLOAT32_STEP * Math.max(...body.position.map(Math.abs));

/** The true depth of a placed body in each facet that may be within `reach` of it, by the facet's index. */
export function facetDepths(surface, body, reach) {
  const dim = body.position.length;
  const depthIn = (index) => truthOf({ dim, a: placedFacet(surface.facets[index]), b: body }).depth;
  return new Map(surface.near(grown(boundsOf(dim, body), reach)).map((index) => [index, depthIn(index)]));
}

/** Whether some facet is within `reach` of a point. */
export const isOnSurface = (surface, point, reach) =>
  surface
    .near(grown({ min: point, max: point }, reach))
    .some((index) => surfaceDistance(new Solid(point.length, placedFacet(surface.facets[index])), point) <= reach);
