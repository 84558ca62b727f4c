// Every seeded level, by name. level.mjs describes what they take and give.
import { building } from './building.mjs';
import { kit } from './kit.mjs';
import { hillyChain, terrainField, terrainMesh } from './terrain.mjs';
import { tileMap } from './tiles.mjs';

export { building, hillyChain, kit, terrainField, terrainMesh, tileMap };

/** By dimension. */
export const GENERATED = {
  3: { terrainMesh, terrainField, building, kit },
  2: { hillyChain, tileMap },
};

/**
 * The options for a level at its worst. Where it lies, a float32 step is a quarter of a millimetre.
 * @param {number} dim
 */
export const untidy = (dim) => ({ slivers: true, tJunctions: true, origin: [3000, 200, -2500].slice(0, dim) });
