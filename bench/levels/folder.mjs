// The levels in the folder that FLATCOLLIDE_LEVELS names: every .obj and .glb file under it, in metres with Y up.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Mesh, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { times } from '../random.mjs';
import { assemble } from './kit.mjs';
import { boundsOf, meshLevel } from './level.mjs';

/** @typedef {import('./level.mjs').Facet} Facet */

const FOLDER = process.env.FLATCOLLIDE_LEVELS;

/** Why there are no levels, or false: as the `skip` option of a test takes it. */
export const SKIP_FOLDER = !FOLDER && 'FLATCOLLIDE_LEVELS does not name a folder of .obj and .glb levels';

/** A model that is no larger than this, in metres, is a piece of a kit and not a level. */
const LARGEST_PIECE = 10;

/** The name of the level that is assembled from all the pieces. */
const KIT = 'folder-kit';

/** An .obj or .glb file as a three.js object, with no textures. @param {string} path */
export async function loadModel(path) {
  const bytes = readFileSync(path);
  if (/\.obj$/i.test(path)) return new OBJLoader().parse(bytes.toString());
  const loader = new GLTFLoader().register(() => ({ name: 'no textures', loadTexture: async () => new Texture() }));
  return (await loader.parseAsync(new Uint8Array(bytes).buffer, '')).scene;
}

/** @param {string} path */
async function readTriangles(path) {
  const root = await loadModel(path).catch((cause) => {
    throw new Error(`Cannot read ${path}: ${cause.message}`, { cause });
  });
  root.updateMatrixWorld(true);
  /** @type {Facet[]} */
  const triangles = [];
  root.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const { index, attributes } = node.geometry;
    const isMirrored = node.matrixWorld.determinant() < 0;
    const corner = (/** @type {number} */ i) =>
      new Vector3()
        .fromBufferAttribute(attributes.position, index ? index.getX(i) : i)
        .applyMatrix4(node.matrixWorld)
        .toArray();
    for (let i = 0; i < (index ?? attributes.position).count; i += 3) {
      triangles.push(times(3, (k) => corner(i + (isMirrored ? 2 - k : k))));
    }
  });
  return triangles;
}

/**
 * What makes each level of the folder, by its file's path within the folder. Empty if there is no folder.
 * @returns {Promise<Record<string, () => import('./level.mjs').Level>>}
 */
export async function folderLevels() {
  if (!FOLDER) return {};
  const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((file) => /\.(obj|glb)$/i.test(file));
  if (files.length === 0) throw new Error(`FLATCOLLIDE_LEVELS names ${FOLDER}, which has no .obj or .glb file.`);
  /** @type {Record<string, () => import('./level.mjs').Level>} */
  const levels = {};
  /** @type {Facet[][]} */
  const pieces = [];
  for (const file of files.sort()) {
    const triangles = await readTriangles(join(FOLDER, file));
    if (triangles.length === 0) throw new Error(`${join(FOLDER, file)} has no triangles.`);
    const { min, max } = boundsOf(triangles.flat());
    if (max.every((x, k) => x - min[k] <= LARGEST_PIECE)) pieces.push(triangles);
    else levels[file] = () => meshLevel(triangles);
  }
  if (pieces.length > 0) levels[KIT] = () => assemble(pieces);
  return levels;
}
