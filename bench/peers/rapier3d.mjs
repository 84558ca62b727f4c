// Rapier 3D, SIMD build. See rapier-common.mjs for how it is arranged.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import { requireDim } from './common.mjs';
import { loadRapier } from './rapier-common.mjs';

await RAPIER.init();

function place(description, i, p, q) {
  description.setTranslation(p[3 * i], p[3 * i + 1], p[3 * i + 2]);
  description.setRotation({ x: q[4 * i], y: q[4 * i + 1], z: q[4 * i + 2], w: q[4 * i + 3] });
}

function move(colliders, handle, i, p, q) {
  colliders.coSetTranslation(handle, p[3 * i], p[3 * i + 1], p[3 * i + 2]);
  colliders.coSetRotation(handle, q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]);
}

// world.step() does this, then walks every collider in JS to look for ones that soft bodies made.
export function step(w, events) {
  w.physicsPipeline.step(
    w.gravity,
    w.integrationParameters,
    w.islands,
    w.broadPhase,
    w.narrowPhase,
    w.bodies,
    w.colliders,
    w.softBodies,
    w.impulseJoints,
    w.multibodyJoints,
    w.ccdSolver,
    events,
  );
}

const vector = new Float32Array(3);

// The solver contacts are the ones in world space, and reduced to four.
function readManifold(world, manifold, a, b, contacts) {
  const count = manifold.num_solver_contacts();
  for (let k = 0; k < count; k++) {
    manifold.solver_contact_point(world.bodies.raw, k, vector);
    contacts.addPoint(vector[0], vector[1], vector[2], -manifold.solver_contact_dist(k));
  }
  manifold.normal(vector);
  contacts.endPair(a, b, vector[0], vector[1], vector[2]);
}

// A pair's triangles each have a manifold, and the solver's merged contacts are out of JavaScript's reach. So these are
// the raw ones, in the mesh's space, which in every scene is the world's.
function readPart(_world, manifold, a, b, contacts) {
  const count = manifold.num_contacts();
  if (count === 0) return;
  const isMeshFirst = a < b;
  for (let k = 0; k < count; k++) {
    const depth = -manifold.contact_dist(k);
    if (depth < 0) continue;
    if (isMeshFirst) manifold.contact_local_p1(k, vector);
    else manifold.contact_local_p2(k, vector);
    contacts.addPoint(vector[0], vector[1], vector[2], depth);
  }
  manifold.normal(vector);
  contacts.endPair(a, b, vector[0], vector[1], vector[2]);
}

export async function load(scene, options) {
  requireDim(scene, 3);
  return loadRapier(RAPIER, scene, { place, move, step, readManifold, readPart }, options);
}
