// flatcollide's `step` and the peers' behind one interface.
import { DT, FRICTION, GRAVITY, volumeOf } from '../step-scenes.mjs';
import { createWorld, importFlatcollide, importPeer } from './engines.mjs';

/**
 * @typedef {import('../step-scenes.mjs').StepScene} StepScene
 * @typedef {{ position: ArrayLike<number>, rotation: ArrayLike<number> }} Poses
 * @typedef {{ step: () => unknown, poses: () => Poses }} Engine
 */

/** The peers with a solver adapter, by dimension. @type {Record<number, string[]>} */
export const SOLVERS = { 3: ['rapier', 'jolt', 'havok'], 2: ['rapier', 'box2d'] };

/** @param {StepScene} scene @param {object} [options] for `createWorld` */
export async function makeWorld({ dim, bodies, isStorm }, sleep = false, options = {}) {
  const { STATIC, FAST } = await importFlatcollide(dim);
  const gravity = [0, -GRAVITY, 0].slice(0, dim);
  const world = await createWorld(dim, { capacity: bodies.length, gravity, sleep, ...options });
  const shot = isStorm && { flags: FAST, layer: 2, mask: 1 };
  const ids = new Map();
  for (const { shape, position, rotation, velocity, isStatic } of bodies) {
    if (!ids.has(shape)) ids.set(shape, world.createShape(/** @type {any} */ (shape)));
    const motion = isStatic ? { flags: STATIC } : { inverseMass: 1 / volumeOf(dim, shape), velocity, ...shot };
    world.add(ids.get(shape), { position, rotation: /** @type {any} */ (rotation), friction: FRICTION, ...motion });
  }
  return world;
}

/**
 * @param {string} name "flatcollide", or one of SOLVERS
 * @param {StepScene} scene
 * @returns {Promise<Engine>}
 */
export async function loadEngine(name, scene, sleep = false) {
  if (name !== 'flatcollide') {
    return (await importPeer(`step-${name}`)).load(scene, { gravity: GRAVITY, friction: FRICTION, dt: DT, sleep });
  }
  const world = await makeWorld(scene, sleep);
  const poses = () => ({ position: world.bodies.position.slice(), rotation: world.bodies.rotation.slice() });
  return { step: () => world.step(DT), poses };
}
