// Crates, planks and rocks dropped on a level, and what has become of them after a while.
import { loadFolder } from './catalog.mjs';
import { building, hillyChain, kit, terrainMesh, tileMap, untidy } from './levels/generated.mjs';
import { lerp, meshLevel, trianglesOf } from './levels/level.mjs';
import { raised, Surface } from './levels/surface.mjs';
import { rollingMesh } from './levels/terrain.mjs';
import { hull, polygon } from './props.mjs';
import { direction, makeRandom, TAU, times } from './random.mjs';
import { DT } from './step-scenes.mjs';

/**
 * @typedef {import('./levels/level.mjs').Level} Level
 * @typedef {import('./step-scenes.mjs').StepScene & { surface: Surface }} DropScene
 * @typedef {import('./harness/solvers.mjs').Poses} Poses
 */

export const DROP_COUNT = 400;
export const REST_SECONDS = 15;

/** A plank is the longest prop, and clears the level and the others however it is turned. */
const DROP = { headroom: 1, clearance: 0.65, spacing: 1.3 };

/** In the last second, a prop that trembles travels more than the first of these, and ends within the second. */
const TREMBLING_PATH = 0.001;
const IN_PLACE = 0.02;

/** A turn counts as the travel of a point this far from the prop's middle. */
const PROP_RADIUS = 0.3;

/**
 * The levels that need no folder. Most share their name with a scene that has such ground.
 * @type {Record<string, (seed: number) => Level>}
 */
export const DROP_LEVELS = {
  terrain: () => meshLevel(trianglesOf(rollingMesh(70).shape)),
  uneven: (seed) => terrainMesh({ seed, ...untidy(3) }),
  building: (seed) => building({ seed }),
  kit: (seed) => kit({ seed }),
  caves: (seed) => tileMap({ seed, size: 500 }),
  hills: (seed) => hillyChain({ seed, size: 1200 }),
};

/**
 * @param {Level} level
 * @param {{ count?: number, seed?: number, pieces?: boolean }} [options] with `pieces`, a kit is many static bodies
 * @returns {DropScene}
 */
export function dropOn(level, { count = DROP_COUNT, seed = 1, pieces = false } = {}) {
  const { dim } = level;
  const random = makeRandom(seed);
  const crate = { type: 'box', halfExtents: [0.25, 0.25, 0.25].slice(0, dim) };
  const plank = { type: 'box', halfExtents: [0.6, 0.05, 0.15].slice(0, dim) };
  const shapes = times(20, () => [crate, plank, (dim === 3 ? hull : polygon)(random, 0.55)]).flat();
  const surface = new Surface(level);
  const props = surface.floorSpots(random, count, DROP).map(({ point }, i) => ({
    shape: shapes[i % shapes.length],
    position: raised(point, DROP.headroom),
    rotation: dim === 3 ? direction(random, 4) : TAU * (random() - 0.5),
  }));
  const scenery = ((pieces && level.pieces) || [level]).map(({ shape, position }) => ({
    shape,
    position,
    isStatic: true,
  }));
  return { dim, bodies: [...scenery, ...props], surface };
}

/**
 * @param {string} name of one of DROP_LEVELS, or of a level of the folder
 * @param {number} seed
 */
export const loadDrop = async (name, seed) => dropOn((DROP_LEVELS[name] ?? (await loadFolder())[name])(seed), { seed });

/** @type {(values: ArrayLike<number>, width: number, i: number) => number[]} */
const row = (values, width, i) => times(width, (k) => values[width * i + k]);

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));

/**
 * The small angle through which body `i` has turned.
 * @type {(dim: number, from: Poses, to: Poses, i: number) => number}
 */
function turnBetween(dim, from, to, i) {
  if (dim === 2) return Math.abs(2 * Math.sin((to.rotation[i] - from.rotation[i]) / 2));
  const [p, q] = [row(from.rotation, 4, i), row(to.rotation, 4, i)];
  const opposite = q.map((x) => -x);
  return 2 * Math.min(distance(p, q), distance(p, opposite));
}

/**
 * Steps an engine, and sorts the props by their poses alone, so that every engine is judged alike.
 * Each list holds indices into the scene's bodies:
 * - `fellThrough`: its middle passed into the surface, and ended lower than that;
 * - `fellOff`: it left by the level's edge;
 * - `moving`: still on its way in the last second;
 * - `trembling`: moved in that second, and got nowhere;
 * - `awake`: in place, but not bit for bit. It includes those that tremble.
 * @param {import('./harness/solvers.mjs').Engine} engine
 * @param {DropScene} scene
 */
export function settle(engine, { dim, bodies, surface }, seconds = REST_SECONDS) {
  const props = bodies.flatMap(({ position, isStatic }, index) =>
    isStatic ? [] : [{ index, at: position, secondAgo: position, path: 0, enteredAt: -Infinity }],
  );
  let last = engine.poses();
  for (let left = Math.round(seconds / DT); left > 0; left--) {
    engine.step();
    const poses = engine.poses();
    for (const prop of props) {
      const at = row(poses.position, dim, prop.index);
      const travel = distance(prop.at, at);
      const entry = travel > 0 && surface.crossings(prop.at, at).find(({ isInward }) => isInward);
      if (entry) prop.enteredAt = Math.max(prop.enteredAt, lerp(prop.at, at, entry.fraction)[1]);
      if (left > 1 / DT) prop.secondAgo = at;
      else prop.path += travel + PROP_RADIUS * turnBetween(dim, last, poses, prop.index);
      prop.at = at;
    }
    last = poses;
  }

  /** @type {Record<'fellThrough' | 'fellOff' | 'moving' | 'trembling' | 'awake', number[]>} */
  const fates = { fellThrough: [], fellOff: [], moving: [], trembling: [], awake: [] };
  for (const { index, at, secondAgo, path, enteredAt } of props) {
    if (at[1] < enteredAt) fates.fellThrough.push(index);
    else if (at[1] < surface.bounds.min[1]) fates.fellOff.push(index);
    else if (!(distance(at, secondAgo) <= IN_PLACE)) fates.moving.push(index);
    else if (path > 0) {
      fates.awake.push(index);
      if (path > TREMBLING_PATH) fates.trembling.push(index);
    }
  }
  return fates;
}
