// What Rapier 3D and 2D share. Its fastest arrangement is:
//  - colliders with no rigid body, so that the solver has nothing to do;
//  - the touching pairs tracked from collision events, since nothing lists them all;
//  - the `raw` objects under the JS wrappers, and one wasm shape for all the colliders that use it.
// Core is the profiler's collision detection time: broad phase plus narrow phase.

import { Contacts, moversOf, PairSet, poseAt } from './common.mjs';
import { isOutlined, linesOf } from './outlines.mjs';

function describeOutline({ ColliderDesc }, shape) {
  const [vertices, indices] = [[], []];
  for (const { points, loop } of linesOf(shape)) {
    const first = vertices.length / 2;
    for (const point of points) vertices.push(...point);
    for (let i = loop ? 0 : 1; i < points.length; i++) indices.push(first + (i || points.length) - 1, first + i);
  }
  return ColliderDesc.polyline(Float32Array.from(vertices), Uint32Array.from(indices));
}

export function describe(RAPIER, shape) {
  const { ColliderDesc } = RAPIER;
  switch (shape.type) {
    case 'box':
      return ColliderDesc.cuboid(...shape.halfExtents);
    case 'capsule':
      return ColliderDesc.capsule(shape.halfHeight, shape.radius);
    case 'cylinder':
      return ColliderDesc.cylinder(shape.halfHeight, shape.radius);
    case 'hull':
      return ColliderDesc.convexHull(new Float32Array(shape.points));
    case 'mesh':
      return ColliderDesc.trimesh(shape.positions, shape.indices, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES);
    case 'chain':
    case 'tilemap':
      return describeOutline(RAPIER, shape);
    default:
      return ColliderDesc.ball(shape.radius);
  }
}

/** Left alone, createCollider builds the shape anew (hull and all) for each collider. Returns the undo. */
function shareShape(description) {
  const raw = description.shape.intoRaw();
  const free = raw.free.bind(raw);
  raw.free = () => {};
  description.shape.intoRaw = () => raw;
  return free;
}

function addColliders(RAPIER, world, scene, place) {
  const { ActiveCollisionTypes, ActiveEvents } = RAPIER;
  const descriptions = scene.shapes.map((shape) => describe(RAPIER, shape));
  const frees = descriptions.map(shareShape);
  const { position, rotation } = poseAt(scene, 0);
  const handles = Float64Array.from(scene.shape, (shape, i) => {
    const description = descriptions[shape];
    place(description, i, position, rotation);
    // A collider with no body counts as fixed, and a pair is tested if either side asks for it.
    description.setActiveCollisionTypes(
      scene.isStatic[i] ? ActiveCollisionTypes.DEFAULT : ActiveCollisionTypes.FIXED_FIXED,
    );
    description.setActiveEvents(scene.isStatic[i] ? ActiveEvents.NONE : ActiveEvents.COLLISION_EVENTS);
    return world.createCollider(description).handle;
  });
  for (const free of frees) free();
  return handles;
}

/** `dimension` supplies what differs between the two: place, move, step, readManifold and, for levels, readPart. */
export function loadRapier(RAPIER, scene, dimension, { fresh = false } = {}) {
  const { place, move, step, readManifold, readPart = readManifold } = dimension;
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.profilerEnabled = true;
  world.integrationParameters.normalizedPredictionDistance = 0;
  world.integrationParameters.maxCcdSubsteps = 0;
  world.numSolverIterations = 1;
  if (fresh) world.lengthUnit = 1e-4; // the only handle on the distance within which 3D keeps old contacts

  const handles = addColliders(RAPIER, world, scene, place);
  const movers = moversOf(scene);
  const events = new RAPIER.EventQueue(true);
  const touching = new PairSet();
  const contacts = new Contacts();

  // A handle is a double whose low word is the collider's slot, here the body's index.
  const handleBits = new Float64Array(1);
  const handleWords = new Uint32Array(handleBits.buffer);
  function indexOf(handle) {
    handleBits[0] = handle;
    return handleWords[0];
  }

  function onEvent(handle1, handle2, started) {
    if (started) touching.add(indexOf(handle1), indexOf(handle2));
    else touching.remove(indexOf(handle1), indexOf(handle2));
  }

  const hasParts = scene.shapes.map((shape) => shape.type === 'mesh' || isOutlined(shape));

  // Events name the colliders in the pair's own order, so the normal points from a to b.
  function readPair(a, b) {
    // The search runs through the pairs of the collider that is named first, and a level has thousands.
    const isSwapped = hasParts[scene.shape[a]];
    const pair = world.narrowPhase.raw.contact_pair(handles[isSwapped ? b : a], handles[isSwapped ? a : b]);
    const isLevel = hasParts[scene.shape[a]] || hasParts[scene.shape[b]];
    const count = isLevel ? pair.numContactManifolds() : 1;
    for (let k = 0; k < count; k++) {
      const manifold = pair.contactManifold(k);
      (isLevel ? readPart : readManifold)(world, manifold, a, b, contacts);
      manifold.free();
    }
    pair.free();
  }

  return {
    world,
    frame(position, rotation, read = true) {
      const colliders = world.colliders.raw;
      for (const i of movers) move(colliders, handles[i], i, position, rotation);
      step(world, events);
      events.drainCollisionEvents(onEvent);
      contacts.clear();
      if (read) for (let k = 0; k < touching.first.length; k++) readPair(touching.first[k], touching.second[k]);
      return contacts.result(world.timingCollisionDetection());
    },
    destroy() {
      events.free();
      world.free();
    },
  };
}
