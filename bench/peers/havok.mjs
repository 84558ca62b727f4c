// Havok. Only dynamic bodies report contacts and the solver cannot be turned off, so core is the whole
// step, solver included. A speed limit near zero keeps the solver from moving anything.
// Its events give contact points one at a time and no depth: the depth is worked out from the two points.

import initHavok from '@babylonjs/havok';
import { Contacts, moversOf, poseAt, requireDim, time } from './common.mjs';

// Its loader can only fetch, which in Node does not read files.
async function readWasm() {
  const { readFile } = await import('node:fs/promises');
  return readFile(new URL(import.meta.resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm')));
}

export const hk = await initHavok(globalThis.process ? { wasmBinary: await readWasm() } : {});

// Offsets into a collision event, in 32-bit words.
const SIDE_A = 2;
const SIDE_B = 18;
const POINT = 8;
const NORMAL = 11;

function makeHull(points) {
  const pointer = hk._malloc(4 * points.length);
  hk.HEAPF32.set(points, pointer >> 2);
  const result = hk.HP_Shape_CreateConvexHull(pointer, points.length / 3);
  hk._free(pointer);
  return result;
}

function makeMesh(positions, indices) {
  const [corners, triangles] = [positions, indices].map((array) => hk._malloc(4 * array.length));
  hk.HEAPF32.set(positions, corners >> 2);
  hk.HEAPU32.set(indices, triangles >> 2);
  const result = hk.HP_Shape_CreateMesh(corners, positions.length / 3, triangles, indices.length / 3);
  for (const pointer of [corners, triangles]) hk._free(pointer);
  return result;
}

export function makeShape({ type, radius, halfHeight, halfExtents, points, positions, indices }) {
  if (type === 'mesh') return makeMesh(positions, indices);
  if (type === 'sphere') return hk.HP_Shape_CreateSphere([0, 0, 0], radius);
  if (type === 'box')
    return hk.HP_Shape_CreateBox(
      [0, 0, 0],
      [0, 0, 0, 1],
      halfExtents.map((x) => 2 * x),
    );
  if (type === 'hull') return makeHull(points);
  const create = type === 'capsule' ? hk.HP_Shape_CreateCapsule : hk.HP_Shape_CreateCylinder;
  return create([0, -halfHeight, 0], [0, halfHeight, 0], radius);
}

export async function load(scene) {
  requireDim(scene, 3);
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, [0, 0, 0]);
  hk.HP_World_SetSpeedLimit(world, 1e-3, 1e-3);

  const transform = [
    [0, 0, 0],
    [0, 0, 0, 1],
  ];
  function setPose(body, i, position, rotation) {
    for (let k = 0; k < 3; k++) transform[0][k] = position[3 * i + k];
    for (let k = 0; k < 4; k++) transform[1][k] = rotation[4 * i + k];
    hk.HP_Body_SetQTransform(body, transform);
  }

  const shapes = scene.shapes.map((shape) => makeShape(shape)[1]);
  const start = poseAt(scene, 0);
  const indexOf = new Map();
  const bodies = Array.from(scene.shape, (shape, i) => {
    const [, body] = hk.HP_Body_Create();
    hk.HP_Body_SetShape(body, shapes[shape]);
    hk.HP_Body_SetMotionType(body, scene.isStatic[i] ? hk.MotionType.STATIC : hk.MotionType.DYNAMIC);
    setPose(body, i, start.position, start.rotation);
    if (!scene.isStatic[i]) {
      hk.HP_Body_SetMassProperties(body, [[0, 0, 0], 1, [1, 1, 1], [0, 0, 0, 1]]);
      hk.HP_Body_SetEventMask(body, hk.EventType.COLLISION_STARTED.value | hk.EventType.COLLISION_CONTINUED.value);
    }
    hk.HP_World_AddBody(world, body, false);
    if (!scene.isStatic[i]) hk.HP_Body_SetActivationControl(body, hk.ActivationControl.ALWAYS_ACTIVE);
    indexOf.set(Number(body[0]), i);
    return body;
  });

  const movers = moversOf(scene);
  const contacts = new Contacts();

  function readEvents() {
    const { HEAPF32: floats, HEAPU32: words } = hk;
    const worldAddress = Number(world[0]);
    let event = hk.HP_World_GetCollisionEvents(world)[1];
    while (event) {
      const a = (event >> 2) + SIDE_A;
      const b = (event >> 2) + SIDE_B;
      let depth = 0;
      for (let k = 0; k < 3; k++) depth += (floats[a + POINT + k] - floats[b + POINT + k]) * floats[a + NORMAL + k];
      contacts.addPoint(floats[a + POINT], floats[a + POINT + 1], floats[a + POINT + 2], depth);

      event = hk.HP_World_GetNextCollisionEvent(worldAddress, event);
      const samePair = event && words[(event >> 2) + SIDE_A] === words[a] && words[(event >> 2) + SIDE_B] === words[b];
      if (samePair) continue;
      const n = a + NORMAL;
      contacts.endPair(indexOf.get(words[a]), indexOf.get(words[b]), floats[n], floats[n + 1], floats[n + 2]);
    }
  }

  return {
    frame(position, rotation, read = true) {
      for (const i of movers) setPose(bodies[i], i, position, rotation);
      const coreMs = time(() => hk.HP_World_Step(world, 1 / 60));
      contacts.clear();
      if (read) readEvents();
      return contacts.result(coreMs);
    },
    destroy() {
      for (const body of bodies) {
        hk.HP_World_RemoveBody(world, body);
        hk.HP_Body_Release(body);
      }
      for (const shape of shapes) hk.HP_Shape_Release(shape);
      hk.HP_World_Release(world);
    },
  };
}
