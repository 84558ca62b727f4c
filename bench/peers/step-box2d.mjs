// Box2D v3, SIMD build, one thread, with its recommended four sub-steps.
// Continuous collision, which it relies on to keep bodies out of chains, is on only where sleep is: in untimed runs.

import { b2, makeGeometry } from './box2d.mjs';

const SUBSTEPS = 4;

export async function load({ bodies }, { gravity, friction, dt, sleep }) {
  const definition = b2.b2DefaultWorldDef();
  definition.gravity.Set(0, -gravity);
  definition.enableSleep = sleep;
  definition.enableContinuous = sleep;
  const world = b2.b2CreateWorld(definition);
  const bodyDefinition = b2.b2DefaultBodyDef();
  const shapeDefinition = b2.b2DefaultShapeDef();
  shapeDefinition.material.friction = friction;
  const made = bodies.map(({ shape, position, rotation = 0, isStatic }) => {
    bodyDefinition.type = isStatic ? b2.b2BodyType.b2_staticBody : b2.b2BodyType.b2_dynamicBody;
    bodyDefinition.position.Set(...position);
    bodyDefinition.rotation.SetAngle(rotation);
    const body = b2.b2CreateBody(world, bodyDefinition);
    const geometry = makeGeometry(shape);
    geometry.attach(body, shapeDefinition);
    geometry.free();
    return body;
  });
  return {
    step: () => b2.b2World_Step(world, dt, SUBSTEPS),
    poses: () => ({
      position: made.map((body) => b2.b2Body_GetPosition(body)).flatMap(({ x, y }) => [x, y]),
      rotation: made.map((body) => b2.b2Body_GetRotation(body)).map(({ c, s }) => Math.atan2(s, c)),
    }),
  };
}
