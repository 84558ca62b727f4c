// Jolt. Only the multithreaded build has SIMD, so that is the one used, by default with no worker threads.
// Movers are kinematic sensors that may meet other non-dynamic ones: Jolt then makes manifolds but no
// constraints, and its solver has nothing to do. Core is the whole step, with no listener attached.

import initJolt from 'jolt-physics/wasm-multithread';
import { Contacts, moversOf, poseAt, requireDim, time } from './common.mjs';

export const Jolt = await initJolt();

export const STATIC = 0;
export const MOVING = 1;
const CONVEX_RADIUS = 0; // the default, 0.05, rounds the corners and so loses pairs
const MOST_BODY_PAIRS = 1 << 17;
const MOST_CONSTRAINTS = 1 << 14; // reserved in a fixed 10 MB arena each step: 24,000 aborts

function makePrimitive(shape, scratch, convexRadius) {
  switch (shape.type) {
    case 'sphere':
      return new Jolt.SphereShape(shape.radius);
    case 'capsule':
      return new Jolt.CapsuleShape(shape.halfHeight, shape.radius);
    case 'cylinder':
      return new Jolt.CylinderShape(shape.halfHeight, shape.radius, convexRadius);
    default:
      scratch.Set(...shape.halfExtents);
      return new Jolt.BoxShape(scratch, Math.min(convexRadius, ...shape.halfExtents));
  }
}

/** Jolt's shapes are reference counted: this one comes with a reference for the caller to release. */
export function holdShape(shape, scratch, convexRadius) {
  if (shape.type === 'hull') return holdHull(shape.points, scratch, convexRadius);
  if (shape.type === 'mesh') return holdMesh(shape);
  const primitive = makePrimitive(shape, scratch, convexRadius);
  primitive.AddRef();
  return primitive;
}

function holdHull(points, scratch, convexRadius) {
  const settings = new Jolt.ConvexHullShapeSettings();
  settings.mMaxConvexRadius = convexRadius;
  for (let k = 0; k < points.length; k += 3) {
    scratch.Set(points[k], points[k + 1], points[k + 2]);
    settings.mPoints.push_back(scratch);
  }
  return holdMade(settings);
}

function holdMesh({ positions, indices }) {
  const settings = new Jolt.MeshShapeSettings();
  const [corner, triangle] = [new Jolt.Float3(0, 0, 0), new Jolt.IndexedTriangle()];
  for (let k = 0; k < positions.length; k += 3) {
    [corner.x, corner.y, corner.z] = positions.subarray(k, k + 3);
    settings.mTriangleVertices.push_back(corner);
  }
  for (let k = 0; k < indices.length; k += 3) {
    for (let j = 0; j < 3; j++) triangle.set_mIdx(j, indices[k + j]);
    triangle.mMaterialIndex = triangle.mUserData = 0;
    settings.mIndexedTriangles.push_back(triangle);
  }
  for (const object of [corner, triangle]) Jolt.destroy(object);
  settings.Sanitize();
  return holdMade(settings);
}

function holdMade(settings) {
  const result = settings.Create();
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  Jolt.destroy(settings);
  return shape;
}

export function makeEngine(bodyCount, workers = 0, moversMeet = true) {
  const pairFilter = new Jolt.ObjectLayerPairFilterTable(2);
  if (moversMeet) pairFilter.EnableCollision(MOVING, MOVING);
  pairFilter.EnableCollision(MOVING, STATIC);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING]) {
    const tree = new Jolt.BroadPhaseLayer(layer);
    trees.MapObjectToBroadPhaseLayer(layer, tree);
    Jolt.destroy(tree);
  }

  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = workers;
  settings.mMaxBodies = bodyCount;
  settings.mMaxBodyPairs = MOST_BODY_PAIRS;
  settings.mMaxContactConstraints = MOST_CONSTRAINTS;
  settings.mObjectLayerPairFilter = pairFilter;
  settings.mBroadPhaseLayerInterface = trees;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairFilter, 2);
  const engine = new Jolt.JoltInterface(settings); // takes over the three filters
  Jolt.destroy(settings);
  return engine;
}

function detectOnly(system, fresh, hasMesh) {
  const tuning = system.GetPhysicsSettings();
  tuning.mSpeculativeContactDistance = 0;
  tuning.mAllowSleeping = false;
  tuning.mNumVelocitySteps = 0;
  tuning.mNumPositionSteps = 0;
  tuning.mUseLargeIslandSplitter = false;
  tuning.mCheckActiveEdges = hasMesh;
  tuning.mUseManifoldReduction = hasMesh; // merges the manifolds of a mesh's triangles
  tuning.mUseBodyPairContactCache = !fresh;
  system.SetPhysicsSettings(tuning);
}

function makeListener(contacts) {
  // Vectors are read from the heap, four floats apart: far cheaper than GetX, GetY and GetZ.
  const floats = (vector) => Jolt.getPointer(vector) >> 2;

  function onContact(body1, body2, pointer) {
    const heap = Jolt.HEAPF32;
    const manifold = Jolt.wrapPointer(pointer, Jolt.ContactManifold);
    const base = floats(manifold.mBaseOffset);
    const normal = floats(manifold.mWorldSpaceNormal);
    const nx = heap[normal],
      ny = heap[normal + 1],
      nz = heap[normal + 2];
    const pointsOn1 = manifold.mRelativeContactPointsOn1;
    const count = pointsOn1.size();
    let p = floats(pointsOn1.at(0));
    let q = floats(manifold.mRelativeContactPointsOn2.at(0));
    for (let k = 0; k < count; k++, p += 4, q += 4) {
      const depth = (heap[p] - heap[q]) * nx + (heap[p + 1] - heap[q + 1]) * ny + (heap[p + 2] - heap[q + 2]) * nz;
      contacts.addPoint(heap[base] + heap[p], heap[base + 1] + heap[p + 1], heap[base + 2] + heap[p + 2], depth);
    }
    const a = Jolt.wrapPointer(body1, Jolt.Body).GetUserData();
    const b = Jolt.wrapPointer(body2, Jolt.Body).GetUserData();
    contacts.endPair(a, b, nx, ny, nz);
  }

  const listener = new Jolt.ContactListenerJS();
  listener.OnContactValidate = () => Jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  listener.OnContactAdded = onContact;
  listener.OnContactPersisted = onContact;
  listener.OnContactRemoved = () => {};
  return listener;
}

/** With `workers`, no frame may be read: a JavaScript listener cannot be called from their threads. */
export async function load(scene, { fresh = false, workers = 0 } = {}) {
  requireDim(scene, 3);
  const engine = makeEngine(scene.count, workers);
  const system = engine.GetPhysicsSystem();
  const hasMesh = scene.shapes.some(({ type }) => type === 'mesh');
  detectOnly(system, fresh, hasMesh);
  const bodies = system.GetBodyInterfaceNoLock();
  const scratch = new Jolt.Vec3();
  const at = new Jolt.RVec3();
  const turn = new Jolt.Quat();

  function stagePose(i, position, rotation) {
    at.Set(position[3 * i], position[3 * i + 1], position[3 * i + 2]);
    turn.Set(rotation[4 * i], rotation[4 * i + 1], rotation[4 * i + 2], rotation[4 * i + 3]);
  }

  const shapes = scene.shapes.map((shape) => holdShape(shape, scratch, CONVEX_RADIUS));
  const start = poseAt(scene, 0);
  const settings = new Jolt.BodyCreationSettings();
  settings.mCollideKinematicVsNonDynamic = true;
  settings.mAllowSleeping = false;
  const batch = new Jolt.ArrayBodyID();
  const ids = Array.from(scene.shape, (shape, i) => {
    stagePose(i, start.position, start.rotation);
    settings.SetShape(shapes[shape]);
    settings.mPosition = at;
    settings.mRotation = turn;
    settings.mMotionType = scene.isStatic[i] ? Jolt.EMotionType_Static : Jolt.EMotionType_Kinematic;
    settings.mObjectLayer = scene.isStatic[i] ? STATIC : MOVING;
    settings.mIsSensor = !scene.isStatic[i];
    settings.mUserData = i;
    const id = bodies.CreateBody(settings).GetID();
    batch.push_back(id);
    return id;
  });
  const prepared = bodies.AddBodiesPrepare(batch.data(), scene.count);
  bodies.AddBodiesFinalize(batch.data(), scene.count, prepared, Jolt.EActivation_Activate);
  system.OptimizeBroadPhase();
  for (const shape of shapes) shape.Release();
  for (const object of [batch, settings, scratch]) Jolt.destroy(object);

  const movers = moversOf(scene);
  const contacts = new Contacts();
  const listener = makeListener(contacts);

  return {
    frame(position, rotation, read = true) {
      for (const i of movers) {
        stagePose(i, position, rotation);
        bodies.SetPositionAndRotation(ids[i], at, turn, Jolt.EActivation_DontActivate);
      }
      contacts.clear();
      system.SetContactListener(read ? listener : Jolt.NULL);
      return contacts.result(time(() => engine.Step(1 / 60, 1)));
    },
    destroy() {
      for (const object of [engine, listener, at, turn]) Jolt.destroy(object);
    },
  };
}
