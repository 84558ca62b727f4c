// Rapier's SIMD builds with their default solver settings.

import { describe } from './rapier-common.mjs';

const quaternion = (x, y, z, w) => ({ x, y, z, w });

export async function load({ dim, bodies }, { gravity, friction, dt, sleep }) {
  const { default: RAPIER } = await (dim === 3
    ? import('@dimforge/rapier3d-simd-compat')
    : import('@dimforge/rapier2d-simd-compat'));
  const { step } = await (dim === 3 ? import('./rapier3d.mjs') : import('./rapier2d.mjs'));
  let world = new RAPIER.World({ x: 0, y: -gravity, z: 0 });
  world.timestep = dt;
  const made = bodies.map(({ shape, position, rotation, isStatic }) => {
    const description = isStatic ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic();
    if (rotation) description.setRotation(dim === 3 ? quaternion(...rotation) : rotation);
    const body = world.createRigidBody(description.setTranslation(...position).setCanSleep(sleep));
    world.createCollider(describe(RAPIER, shape).setFriction(friction), body);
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
