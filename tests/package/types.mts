// A user's TypeScript, which tarball.test.mjs checks against the installed declarations.
import type { AnyWorld, BodyInit, MoveOptions, Pose, RayHit, Shape, WorldOptions } from 'flatcollide';
import { FlatcollideError, STATIC, World } from 'flatcollide';
import { World as World2 } from 'flatcollide/2d';
import { World as CoreWorld2 } from 'flatcollide/2d/core';
import { World as ExternalWorld2 } from 'flatcollide/2d/external';
import { World as CoreWorld } from 'flatcollide/core';
import { World as ExternalWorld } from 'flatcollide/external';
import { addLevel, faceOf, shapeOf } from 'flatcollide/three';

const world: World = new World({ capacity: 100, narrowPhase: 'auto' });
const crate: number = world.createShape({ type: 'box', halfExtents: [0.5, 0.5, 0.5] });
world.add(crate, { position: new Float32Array(3), flags: STATIC });
export const position: Float32Array = world.bodies.position;
export const depth: Float32Array = world.collide().depth;

const flat: World2 = new World2();
flat.add(flat.createShape({ type: 'circle', radius: 1 }), { position: [0, 1], rotation: 0.5 });

export const external = (wasm: WebAssembly.Module) => [new ExternalWorld({ wasm }), new ExternalWorld2({ wasm })];
export const codeOf = (error: unknown): string => (error instanceof FlatcollideError ? error.code : '');

// @ts-expect-error: no such option
new World({ capacty: 100 });
// @ts-expect-error: no such shape
world.createShape({ type: 'blob' });
// @ts-expect-error: a position is a vector
world.add(crate, { position: 'here' });
// @ts-expect-error: no such field
world.collide().deepness;

// Vectors and rotations, by dimension.
declare class Vector3 {
  x: number;
  y: number;
  z: number;
  length(): number;
  set(x: number, y: number, z: number): this;
}
declare const vector: Vector3;
world.add(crate, { position: vector, rotation: { x: 0, y: 0, z: 0, w: 1 }, angularVelocity: [0, 1, 0] });
world.createShape({ type: 'compound', children: [{ shape: crate, position: vector }] });
world.createShape({ type: 'scaled', shape: crate, scale: vector });
world.createShape({ type: 'mesh', positions: [], oneWay: vector });
flat.createShape({ type: 'chain', points: [0, 0, 1, 0], oneWay: [0, -1] });
world.moveAndSlide(0, vector, { dropThrough: true });
const field = { heights: [0, 0, 0, 0], rows: 2, columns: 2, spacing: [1, 1] };
world.setHeight(world.createShape({ type: 'heightfield', ...field, holes: [false] }), 0, 1);
const slope = flat.createShape({ type: 'polygon', points: [0, 0, 2, 0, 2, 1], holes: [] });
const tileShapes = { 1: slope, 2: 0, 3: [{ shape: slope, position: { x: 1, y: 0 } }] };
flat.createShape({ type: 'tilemap', tiles: [1], rows: 1, columns: 1, tileSize: [2, 1], tileShapes });
const hit: RayHit | null = world.raycast(vector, { x: 0, y: -1, z: 0 });
if (hit) vector.set(...hit.point);
vector.set(...world.moveAndSlide(0, vector, { up: vector }).groundNormal);
const crowd = world.moveMany([0], [1, 0, 0], { ride: true, push: { mass: 80, dt: 0.02 } });
world.moveMany(Uint32Array.of(0), crowd.groundNormal, { out: crowd });
export const point: [number, number] = flat.distance(1, { position: { x: 1, y: 2 } }, 1).pointA;
export const placed: Pose<3> = { position: vector };

// @ts-expect-error: too short
world.add(crate, { position: [1, 2] });
// @ts-expect-error: too long
flat.raycast([0, 0, 0], [1, 0]);
// @ts-expect-error: no z
world.setGravity({ x: 0, y: -10 });
// @ts-expect-error: too short
world.createShape({ type: 'box', halfExtents: [1, 1] });
// @ts-expect-error: an angle in 3D
world.add(crate, { rotation: 0.5 });
// @ts-expect-error: Euler angles
world.add(crate, { rotation: [0, 1, 0] });
// @ts-expect-error: a quaternion in 2D
flat.add(1, { rotation: [0, 0, 0, 1] });
// @ts-expect-error: a 3D shape
flat.createShape({ type: 'sphere', radius: 1 });

// Arrays whose length the compiler does not know are taken, and the named types of arguments are read as arrays.
export function plain(list: number[], like: ArrayLike<number>, either: number | number[], any: World | World2) {
  world.add(crate, { position: list, velocity: [...list, 0], rotation: either, angularVelocity: like });
  flat.add(1, { position: [0, 1] as const, rotation: either });
  any.add(1, { position: list, rotation: either });
  return any.raycast(list, like)?.point.length;
}
export function named(options: WorldOptions, shape: Shape, init: BodyInit, pose: Pose, move: MoveOptions) {
  const made = new World(options);
  made.moveAndSlide(made.add(made.createShape(shape), init), pose.position ?? [0, 0, 0], move);
  made.overlapShape(1, pose);
  flat.add(1, init);
  return shape.type === 'box' ? Array.from(shape.halfExtents) : [init.position?.[0], options.gravity?.length];
}
export const worlds: AnyWorld[] = [world, flat];

// Snapshots.
export const saved: Uint8Array = world.save(new Uint8Array(flat.save().length));
export const restored: number = world.restore(saved).count + flat.restore(saved.buffer).count + world.hash();
// @ts-expect-error: not bytes
world.restore('saved');

// The core entries.
const core = new CoreWorld({ broadPhase: 'auto', margin: 0.1 });
core.add(core.createShape({ type: 'cone', radius: 1, halfHeight: 1 }), { position: vector });
export const normal: [number, number] | undefined = new CoreWorld2().contact(1, {}, 1)?.normal;
// @ts-expect-error: only in the full entry
core.step(1 / 60);
// @ts-expect-error: only in the full entry
core.createShape({ type: 'mesh', positions: [] });
// @ts-expect-error: only in the full entry
new CoreWorld({ gravity: [0, -10, 0] });

// Impulses and mass.
const rigid = new World({ gravity: [0, -10, 0] });
const barrel = rigid.add(1, { linearDamping: 0.1, angularDamping: 0.1, gravityScale: 2 });
rigid.applyImpulse(barrel, [1, 0, 0], { x: 0, y: 1, z: 0 });
export const atCorner: [number, number, number] = rigid.velocityAt(barrel, [1, 1, 1]);
export const inertia: number[] = rigid.massProperties(1).inertia;

// The three.js helpers, whose types need no three.js either.
declare class Object3D {
  readonly isObject3D: true;
  children: Object3D[];
  name: string;
}
declare const model: Object3D;
export const level: number = addLevel(world, model, { friction: 1 });
export const name: string = faceOf(model, 0).object.name;
core.add(shapeOf(core, model, 'hull', { maxVertices: 16 }));
// @ts-expect-error: a 2D world
addLevel(flat, model);
// @ts-expect-error: no such type
shapeOf(world, model, 'sphere');
