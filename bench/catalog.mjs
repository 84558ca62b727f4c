// Every scene by its name: those of scenes.mjs and level-scenes.mjs, and one for each level of the folder.
import { LEVEL_SCENES, SKIMMING_COUNT, skimming } from './level-scenes.mjs';
import { buildScene, makeScene, SCENES } from './scenes.mjs';

export const BUILT_IN = { ...SCENES, ...LEVEL_SCENES };

/** Imported on demand: it reads files, which a page cannot. */
export const loadFolder = async () => (await import('./levels/folder.mjs')).folderLevels();

/** @param {string} name */
export const dimOf = (name) => (name in SCENES ? makeScene(name, { count: 10 }).dim : (LEVEL_SCENES[name]?.dim ?? 3));

/**
 * @param {string} name
 * @param {{ count?: number, seed?: number }} [options]
 */
export async function loadScene(name, options = {}) {
  const { count, build } = BUILT_IN[name] ?? { count: SKIMMING_COUNT, build: skimming((await loadFolder())[name]) };
  return buildScene(name, build, options.count ?? count, options.seed ?? 1);
}
