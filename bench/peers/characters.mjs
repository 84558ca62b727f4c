// The peers' character controllers, as bench/suites/characters.mjs describes a crowd.
// Neither steps its world, and neither's characters are in its broad phase: only the moves are timed.

/** Rapier's KinematicCharacterController, with the gap of 1 cm that its manual uses. */
export async function rapier({ level, shape, starts, rules }) {
  const { default: RAPIER } = await import('@dimforge/rapier3d-simd-compat');
  const { step } = await import('./rapier3d.mjs');
  const { describe } = await import('./rapier-common.mjs');
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.createCollider(describe(RAPIER, level.shape));
  step(world);
  const colliders = starts.map((start) => world.createCollider(describe(RAPIER, shape).setTranslation(...start)));
  const controller = world.createCharacterController(0.01);
  controller.setMaxSlopeClimbAngle(rules.maxSlope);
  controller.setMinSlopeSlideAngle(rules.maxSlope);
  controller.enableAutostep(rules.stepHeight, 0.05, false);
  controller.enableSnapToGround(rules.snapDistance);

  const position = Float32Array.from(starts.flat());
  const grounded = new Uint8Array(starts.length);
  const vector = { x: 0, y: 0, z: 0 };
  function move(translations) {
    for (let i = 0; i < colliders.length; i++) {
      [vector.x, vector.y, vector.z] = [translations[3 * i], translations[3 * i + 1], translations[3 * i + 2]];
      controller.computeColliderMovement(colliders[i], vector);
      const moved = controller.computedMovement(vector);
      grounded[i] = controller.computedGrounded();
      vector.x = position[3 * i] += moved.x;
      vector.y = position[3 * i + 1] += moved.y;
      vector.z = position[3 * i + 2] += moved.z;
      colliders[i].setTranslation(vector);
    }
  }
  return { move, position, grounded };
}

/** Jolt's CharacterVirtual by ExtendedUpdate, with its default padding and convex radius. */
export async function jolt({ level, shape, starts, rules, dt }) {
  const { holdShape, Jolt, MOVING, makeEngine, STATIC } = await import('./jolt.mjs');
  const engine = makeEngine(1);
  const system = engine.GetPhysicsSystem();
  const vector = new Jolt.Vec3(0, 0, 0);
  const ground = new Jolt.BodyCreationSettings();
  ground.SetShape(holdShape(level.shape, vector, 0));
  ground.mMotionType = Jolt.EMotionType_Static;
  ground.mObjectLayer = STATIC;
  system.GetBodyInterfaceNoLock().CreateAndAddBody(ground, Jolt.EActivation_DontActivate);
  system.OptimizeBroadPhase();

  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = holdShape(shape, vector, 0.05);
  settings.mMaxSlopeAngle = rules.maxSlope;
  const upright = new Jolt.Quat(0, 0, 0, 1);
  const characters = starts.map(
    (start) => new Jolt.CharacterVirtual(settings, new Jolt.RVec3(...start), upright, system),
  );
  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp.Set(0, rules.stepHeight, 0);
  update.mStickToFloorStepDown.Set(0, -rules.snapDistance, 0);
  const gravity = new Jolt.Vec3(0, 0, 0); // it would only press on the ground, which is static
  const trees = new Jolt.DefaultBroadPhaseLayerFilter(engine.GetObjectVsBroadPhaseLayerFilter(), MOVING);
  const layers = new Jolt.DefaultObjectLayerFilter(engine.GetObjectLayerPairFilter(), MOVING);
  const [bodies, shapes, allocator] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter(), engine.GetTempAllocator()];

  const position = Float32Array.from(starts.flat());
  const grounded = new Uint8Array(starts.length);
  const ON_GROUND = Jolt.EGroundState_OnGround;
  function move(translations) {
    for (let i = 0; i < characters.length; i++) {
      const character = characters[i];
      vector.Set(translations[3 * i] / dt, translations[3 * i + 1] / dt, translations[3 * i + 2] / dt);
      character.SetLinearVelocity(vector);
      character.ExtendedUpdate(dt, gravity, update, trees, layers, bodies, shapes, allocator);
      grounded[i] = character.GetGroundState() === ON_GROUND;
      const at = character.GetPosition();
      position[3 * i] = at.GetX();
      position[3 * i + 1] = at.GetY();
      position[3 * i + 2] = at.GetZ();
    }
  }
  return { move, position, grounded };
}
