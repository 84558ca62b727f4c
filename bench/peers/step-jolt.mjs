// Jolt's SIMD build with no worker threads, its default solver settings and convex radius, and no damping.

import { holdShape, Jolt, MOVING, makeEngine, STATIC } from './jolt.mjs';

const CONVEX_RADIUS = 0.05;

export async function load({ bodies, isStorm }, { gravity, friction, dt, sleep }) {
  const engine = makeEngine(bodies.length, 0, !isStorm);
  const system = engine.GetPhysicsSystem();
  const scratch = new Jolt.Vec3(0, -gravity, 0);
  system.SetGravity(scratch);
  const bodyInterface = system.GetBodyInterfaceNoLock();
  const settings = new Jolt.BodyCreationSettings();
  settings.mFriction = friction;
  settings.mLinearDamping = settings.mAngularDamping = 0;
  settings.mAllowSleeping = sleep;
  if (isStorm) settings.mMotionQuality = Jolt.EMotionQuality_LinearCast;
  const shapes = new Map();
  const made = bodies.map(({ shape, position, rotation = [0, 0, 0, 1], velocity = [0, 0, 0], isStatic }) => {
    if (!shapes.has(shape)) shapes.set(shape, holdShape(shape, scratch, CONVEX_RADIUS));
    settings.SetShape(shapes.get(shape));
    settings.mPosition.Set(...position);
    settings.mRotation.Set(...rotation);
    settings.mLinearVelocity.Set(...velocity);
    settings.mMotionType = isStatic ? Jolt.EMotionType_Static : Jolt.EMotionType_Dynamic;
    settings.mObjectLayer = isStatic ? STATIC : MOVING;
    const body = bodyInterface.CreateBody(settings);
    bodyInterface.AddBody(body.GetID(), Jolt.EActivation_Activate);
    return body;
  });
  system.OptimizeBroadPhase();
  const xyz = (v) => [v.GetX(), v.GetY(), v.GetZ()];
  const xyzw = (q) => [...xyz(q), q.GetW()];
  return {
    step: () => engine.Step(dt, 1),
    poses: () => ({
      position: made.flatMap((body) => xyz(body.GetPosition())),
      rotation: made.flatMap((body) => xyzw(body.GetRotation())),
    }),
  };
}
