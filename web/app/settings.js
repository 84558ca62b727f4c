// The settings, to and from the URL. What is missing or makes no sense there takes the scene's default.
import { SCENES } from '../scenes/catalog.js';

/** @import { Overlay, Settings } from '../types.js' */

/** @type {Record<Overlay, string>} */
export const OVERLAYS = { bounds: 'Bounds', partition: 'Partition', points: 'Points', normals: 'Normals' };

/** Each broad phase's label, by its name in the API. @param {number} dim @returns {Record<string, string>} */
export const broadPhases = (dim) => ({
  auto: 'Auto',
  bvh: 'BVH',
  grid: 'Grid',
  ...(dim === 3 ? { octree: 'Octree' } : { quadtree: 'Quadtree' }),
  kmeans: 'k-means',
  dbscan: 'DBSCAN',
  brute: 'Brute force',
});

/** Past this many bodies one frame of brute force would freeze the page for seconds. */
const MAX_BRUTE_BODIES = 20_000;

/** @param {string} broadPhase @param {number} count */
export const isPractical = (broadPhase, count) => broadPhase !== 'brute' || count <= MAX_BRUTE_BODIES;

/** @param {string} search @returns {Settings} */
export function readSettings(search) {
  const query = new URLSearchParams(search);
  const scene = SCENES.find(({ id }) => id === query.get('scene')) ?? SCENES[0];
  const { counts, defaults } = scene;
  /** @param {string} key @param {Record<string, string>} choices */
  const chosen = (key, choices) => Object.keys(choices).find((choice) => choice === query.get(key));

  const wanted = Math.round(Number(query.get('count'))) || defaults.count;
  const count = Math.max(counts[0], Math.min(wanted, counts[counts.length - 1]));
  const broadPhase = chosen('broad', broadPhases(scene.dim));
  const shown = query.get('show')?.split(' ') ?? defaults.overlays;
  const options = (scene.options ?? []).map(({ key, choices, initial }) => [
    key,
    chosen(key, choices) ?? initial ?? Object.keys(choices)[0],
  ]);
  return {
    scene,
    count,
    broadPhase: broadPhase && isPractical(broadPhase, count) ? broadPhase : defaults.broadPhase,
    overlays: /** @type {Overlay[]} */ (Object.keys(OVERLAYS).filter((name) => shown.includes(name))),
    paused: query.has('paused') ? query.get('paused') === '1' : matchMedia('(prefers-reduced-motion)').matches,
    options: Object.fromEntries(options),
    saved: query.get('saved') ?? '',
  };
}

/** @param {Settings} settings */
const fieldsOf = ({ count, broadPhase, overlays, paused, options, saved }) => ({
  count: String(count),
  broad: broadPhase,
  show: overlays.join(' '),
  paused: paused ? '1' : '0',
  ...options,
  saved,
});

/** The query that `readSettings` turns back into these settings, with no defaults in it. @param {Settings} settings */
export function writeSettings(settings) {
  const query = new URLSearchParams({ scene: settings.scene.id });
  /** @type {Record<string, string>} */
  const defaults = fieldsOf(readSettings(`?${query}`));
  for (const [key, value] of Object.entries(fieldsOf(settings))) if (value !== defaults[key]) query.set(key, value);
  return `?${query}`;
}
