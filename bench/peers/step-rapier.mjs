// Rapier's SIMD builds with their default solver settings.

import { describe } from './rapier-common.mjs';

/** In group 2, and meets group 1 alone. */
const SHOT_GROUPS = 0x0002_0001;

const quaternion = (x, y, z, w) => ({ x, y, z, w });

export async function load({ dim, bodies, isStorm }, { gravity, friction, dt, sleep }) {
  const { default: RAPIER } = await (dim === 3
    ? import('@dimforge/rapier3d-simd-compat')
    : import('@dimforge/rapier2d-simd-compat'));
  const { step } = await (dim === 3 ? import('./rapier3d.mjs') : import('./rapier2d.mjs'));
  let world = new RAPIER.World({ x: 0, y: -gravity, z: 0 });
  world.timestep = dt;
  const made = bodies.map(({ shape, position, rotation, velocity, isStatic }) => {
    const description = isStatic ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic();
    if (rotation) description.setRotation(dim === 3 ? quaternion(...rotation) : rotation);
    if (velocity) description.setLinvel(...velocity);
    const isShot = isStorm && !isStatic;
    if (isShot) description.setCcdEnabled(true);
    const body = world.createRigidBody(description.setTranslation(...position).setCanSleep(sleep));
    const collider = describe(RAPIER, shape).setFriction(friction);
    world.createCollider(isShot ? collider.setCollisionGroups(SHOT_GROUPS) : collider, body);
    return body;
  });
  const numbers = (value, keys) => [...keys].map((key) => value[key]);
  return {
    step: dim === 3 ? () => step(world) : () => world.step(),
    save: () => world.takeSnapshot(),
    // Rapier restores into a new world, of which `poses` knows nothing.
    restore(bytes) {
      world.free();
      world = RAPIER.World.restoreSnapshot(bytes);
    },
    poses: () => ({
      position: made.flatMap((body) => numbers(body.translation(), 'xyz'.slice(0, dim))),
      rotation: made.flatMap((body) => (dim === 3 ? numbers(body.rotation(), 'xyzw') : body.rotation())),
    }),
  };
}
