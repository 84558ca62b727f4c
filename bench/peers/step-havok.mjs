// Havok with its default solver settings, and no damping.

import { hk, makeShape } from './havok.mjs';

export async function load({ bodies }, { gravity, friction, dt, sleep }) {
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, [0, -gravity, 0]);
  hk.HP_World_SetIdealStepTime(world, dt);
  const material = [friction, friction, 0, hk.MaterialCombine.GEOMETRIC_MEAN, hk.MaterialCombine.MINIMUM];
  const shapes = new Map();
  const made = bodies.map(({ shape, position, rotation = [0, 0, 0, 1], isStatic }) => {
    if (!shapes.has(shape)) shapes.set(shape, makeShape(shape)[1]);
    const id = shapes.get(shape);
    hk.HP_Shape_SetMaterial(id, material);
    const [, body] = hk.HP_Body_Create();
    hk.HP_Body_SetShape(body, id);
    hk.HP_Body_SetMotionType(body, isStatic ? hk.MotionType.STATIC : hk.MotionType.DYNAMIC);
    hk.HP_Body_SetQTransform(body, [position, rotation]);
    if (!isStatic) {
      hk.HP_Body_SetMassProperties(body, hk.HP_Shape_BuildMassProperties(id)[1]);
      hk.HP_Body_SetLinearDamping(body, 0);
      hk.HP_Body_SetAngularDamping(body, 0);
    }
    hk.HP_World_AddBody(world, body, false);
    if (!isStatic && !sleep) hk.HP_Body_SetActivationControl(body, hk.ActivationControl.ALWAYS_ACTIVE);
    return body;
  });
  return {
    step: () => hk.HP_World_Step(world, dt),
    poses() {
      const transforms = made.map((body) => hk.HP_Body_GetQTransform(body)[1]);
      return { position: transforms.flatMap(([at]) => at), rotation: transforms.flatMap(([, turn]) => turn) };
    },
  };
}
