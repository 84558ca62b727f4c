// Rapier 2D, SIMD build. See rapier-common.mjs for how it is arranged.

import RAPIER from '@dimforge/rapier2d-simd-compat';
import { requireDim } from './common.mjs';
import { loadRapier } from './rapier-common.mjs';

await RAPIER.init();

function place(description, i, position, angle) {
  description.setTranslation(position[2 * i], position[2 * i + 1]).setRotation(angle[i]);
}

function move(colliders, handle, i, position, angle) {
  colliders.coSetTranslation(handle, position[2 * i], position[2 * i + 1]);
  colliders.coSetRotation(handle, angle[i]);
}

const step = (world, events) => world.step(events);

// The solver contacts are the ones in world space. Each vector is a wasm allocation.
function readManifold(_world, manifold, a, b, contacts) {
  const count = manifold.num_solver_contacts();
  if (count === 0) return;
  for (let k = 0; k < count; k++) {
    const point = manifold.solver_contact_point(k);
    contacts.addPoint(point.x, point.y, 0, -manifold.solver_contact_dist(k));
    point.free();
  }
  const normal = manifold.normal();
  contacts.endPair(a, b, normal.x, normal.y, 0);
  normal.free();
}

export async function load(scene, options) {
  requireDim(scene, 2);
  return loadRapier(RAPIER, scene, { place, move, step, readManifold }, options);
}
