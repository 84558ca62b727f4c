// Measurements of work that is done once. Each must run in a fresh process or page.
import { makeScene, poseAt } from '../scenes.mjs';
import { importFlatcollide, importPeer, loadFlatcollide, peerLoader } from './engines.mjs';

/**
 * Milliseconds from an imported engine to the first frame's contacts.
 * @param {string} engine 'flatcollide' or a peer
 * @param {string} name the scene
 * @param {number} seed
 */
export async function setUp(engine, name, seed) {
  const scene = makeScene(name, { seed });
  // The poses are worked out beforehand, so that no engine is charged for the scene's trigonometry.
  const { position, rotation } = poseAt(scene, 0);
  scene.pose = (_frame, positionOut, rotationOut) => {
    positionOut.set(position);
    rotationOut.set(rotation);
  };
  if (engine === 'flatcollide') {
    await importFlatcollide(scene.dim);
    const start = performance.now();
    (await loadFlatcollide(scene)).world.collide();
    return performance.now() - start;
  }
  const load = await peerLoader(engine, scene.dim);
  const start = performance.now();
  (await load(scene)).frame(position, rotation);
  return performance.now() - start;
}

/** @param {number} dim @param {string} engine */
async function ourFirstContact(dim, engine) {
  const { World } = await import(dim === 3 ? engine : engine.replace('flatcollide', 'flatcollide/2d'));
  const world = new World();
  const box = world.createShape({ type: 'box', halfExtents: Array(dim).fill(0.5) });
  world.add(box);
  world.add(box, { position: [0, 0.9, 0].slice(0, dim) });
  return world.collide().count;
}

/**
 * Milliseconds from the import to a manifold between two boxes.
 * @param {string} engine 'flatcollide', 'flatcollide/core' or 'rapier'
 * @param {number} dim
 */
export async function firstContact(engine, dim) {
  const work = engine === 'rapier' ? (await importPeer('first-contact')).firstContact : ourFirstContact;
  const start = performance.now();
  const manifolds = await work(dim, engine);
  const ms = performance.now() - start;
  if (manifolds !== 1) throw new Error(`${engine} found ${manifolds} manifolds, not 1.`);
  return ms;
}
