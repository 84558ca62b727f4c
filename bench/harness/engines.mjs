// flatcollide and its peers behind one interface, which peers/common.mjs describes.
import { moversOf, poseAt } from '../scenes.mjs';

/**
 * @typedef {import('../scenes.mjs').Scene} Scene
 * @typedef {{ pairs: number, points: number, coreMs: number }} PeerFrame
 * @typedef {object} Peer
 * @property {(position: Float32Array, rotation: Float32Array, read?: boolean) => PeerFrame} frame
 * @property {() => void} destroy
 */

/** Each peer's adapter in peers/, by dimension. @type {Record<string, Record<number, string>>} */
export const PEERS = {
  rapier: { 2: 'rapier2d', 3: 'rapier3d' },
  havok: { 3: 'havok' },
  jolt: { 3: 'jolt' },
  box2d: { 2: 'box2d' },
};

/**
 * Imports a file of peers/. They are loaded on demand, and so left out of the type check, which
 * would otherwise need every engine installed.
 * @param {string} name
 * @returns {Promise<any>}
 */
export const importPeer = (name) => import(`../peers/${name}.mjs`);

/**
 * @param {string} peer
 * @param {number} dim
 * @returns {Promise<(scene: Scene) => Promise<Peer>>} what builds that peer's world at frame 0
 */
export const peerLoader = async (peer, dim) => (await importPeer(PEERS[peer][dim])).load;

/**
 * @param {number} dim
 * @returns {Promise<typeof import('flatcollide')>} the two entries have one API
 */
export const importFlatcollide = (dim) => import(dim === 3 ? 'flatcollide' : 'flatcollide/2d');

/**
 * @param {number} dim
 * @param {Record<string, unknown>} options with `threads`, it is the threads entry's
 * @returns {Promise<import('flatcollide').World>}
 */
export async function createWorld(dim, options) {
  if (!options.threads) return new (await importFlatcollide(dim)).World(options);
  return (await import(dim === 3 ? 'flatcollide/threads' : 'flatcollide/2d/threads')).World.create(options);
}

/**
 * Builds a flatcollide world at frame 0.
 * @param {Scene} scene
 * @param {object} [options] for `createWorld`
 */
export async function loadFlatcollide(scene, options = {}) {
  const { STATIC } = await importFlatcollide(scene.dim);
  const world = await createWorld(scene.dim, { capacity: scene.count, ...options });
  const ids = scene.shapes.map((shape) => world.createShape(/** @type {any} */ (shape)));
  const shapes = scene.shape.map((index) => ids[index]);
  const flags = new Uint32Array(scene.isStatic).map((isStatic) => (isStatic ? STATIC : 0));
  world.addMany(shapes, { ...poseAt(scene, 0), flags });

  /** @type {Uint32Array | undefined} */
  let movers;

  /**
   * Writes the movers' poses, as the peers do, and collides.
   * @param {Float32Array} position
   * @param {Float32Array} rotation
   */
  function frame(position, rotation) {
    movers ??= moversOf(scene);
    if (2 * movers.length > scene.count) {
      world.bodies.position.set(position);
      world.bodies.rotation.set(rotation);
    } else {
      copyRows(world.bodies.position, position, movers, scene.dim);
      copyRows(world.bodies.rotation, rotation, movers, scene.dim === 3 ? 4 : 1);
    }
    return world.collide();
  }
  return { world, frame };
}

/**
 * @param {Float32Array} to
 * @param {Float32Array} from
 * @param {Uint32Array} rows
 * @param {number} width
 */
function copyRows(to, from, rows, width) {
  for (let i = 0; i < rows.length; i++) {
    const start = width * rows[i];
    for (let k = start; k < start + width; k++) to[k] = from[k];
  }
}
