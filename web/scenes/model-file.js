// Reading a .glb in the page. Nothing that it names is fetched.
import { World } from 'flatcollide';
import { shapeOf, trianglesOf } from 'flatcollide/three';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** A level that is not this wide, in metres, is taken to be in other units, and is scaled by tens until it is. */
const WIDTH_RANGE = [3, 400];
/** With no sky to reflect, a metal would be black. */
const MAX_METALNESS = 0.2;

class Refusal extends Error {}

const draco = new DRACOLoader();

/** @param {string | undefined} uri */
const isElsewhere = (uri) => uri !== undefined && !/^(data|blob):/.test(uri);

const plainTexture = () =>
  Object.assign(new THREE.DataTexture(Uint8Array.of(128, 140, 190, 255)), { needsUpdate: true });

/**
 * Refuses geometry that is in another file, and does without textures that are, or that need a KTX2 decoder.
 * @param {import('three/addons/loaders/GLTFLoader.js').GLTFParser} parser
 */
function selfContained({ json }) {
  const missing = json.buffers?.find((/** @type {{ uri?: string }} */ { uri }) => isElsewhere(uri));
  if (missing) throw new Refusal(`Its geometry is in another file, ${missing.uri}. Export it as one .glb.`);
  json.extensionsRequired = json.extensionsRequired?.filter(
    (/** @type {string} */ name) => name !== 'KHR_texture_basisu',
  );
  return {
    name: 'self-contained',
    loadTexture(/** @type {number} */ index) {
      const image = json.images?.[json.textures[index].source];
      return image && !isElsewhere(image.uri) ? null : Promise.resolve(plainTexture());
    },
  };
}

/** @param {THREE.Object3D} object @returns {THREE.Material[]} */
const materialsOf = (object) => (object instanceof THREE.Mesh ? [object.material].flat() : []);

/** Makes a model fit the scene's own light. A mesh collides from both sides, so it is drawn from both. @param {THREE.Object3D} object */
function relight(object) {
  if (object instanceof THREE.Light) object.visible = false;
  else object.castShadow = object.receiveShadow = true;
  for (const material of materialsOf(object)) {
    material.side = THREE.DoubleSide;
    material.shadowSide = THREE.BackSide;
    if (material instanceof THREE.MeshStandardMaterial)
      material.metalness = Math.min(material.metalness, MAX_METALNESS);
  }
}

/** Finds out now whether it makes a shape, while the scene that is running can still go on. @param {THREE.Object3D} model */
function checkShape(model) {
  const world = new World({ capacity: 1 });
  try {
    shapeOf(world, model, 'mesh');
  } catch (error) {
    throw new Refusal(`Its triangles make no level: ${/** @type {Error} */ (error).message}`);
  } finally {
    world.dispose();
  }
}

/**
 * The model is centred, and stands on y = 0.
 * @param {File} file
 * @returns {Promise<import('../types.js').Level>}
 */
export async function readLevel(file) {
  if (!/^(glTF|\s*\{)/.test(await file.slice(0, 16).text())) {
    throw new Refusal('It is not a glTF file. Export your level as glTF Binary (.glb).');
  }
  const manager = new THREE.LoadingManager().setURLModifier((url) => (isElsewhere(url) ? 'data:,' : url));
  const loader = new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .register(selfContained);
  const { scene } = await loader.parseAsync(await file.arrayBuffer(), '');
  if (!scene?.getObjectByProperty('isMesh', true)) throw new Refusal('It has no triangles to walk on.');
  scene.traverse(relight);

  const model = new THREE.Group().add(scene);
  checkShape(model);
  const bounds = new THREE.Box3().setFromArray(trianglesOf(model).positions);
  scene.position.sub(bounds.getCenter(new THREE.Vector3()).setY(bounds.min.y));
  const { x, z } = bounds.getSize(new THREE.Vector3());
  const [up, down] = WIDTH_RANGE.map((width) => Math.log10(width / (Math.max(x, z) || 1)));
  return { name: file.name, model, scale: 10 ** (Math.max(0, Math.ceil(up)) + Math.min(0, Math.floor(down))) };
}

/** Why `readLevel` failed, for the visitor. @param {unknown} error */
export const explain = (error) =>
  error instanceof Refusal ? error.message : 'It is damaged or cut short, or is not glTF 2.0. Try exporting it again.';

/** @param {THREE.Object3D} model */
export function freeModel(model) {
  model.traverse((object) => {
    if (object instanceof THREE.Mesh) object.geometry.dispose();
    for (const material of materialsOf(object)) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
}
