// Levels and shapes from three.js objects, judged by three.js's own Raycaster and bounds.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FlatcollideError, SENSOR, STATIC, World } from 'flatcollide';
import { World as World2 } from 'flatcollide/2d';
import { addLevel, faceOf, shapeOf, trianglesOf } from 'flatcollide/three';
import * as THREE from 'three';
import { interleaveAttributes } from 'three/addons/utils/BufferGeometryUtils.js';
import { loadModel, SKIP_FOLDER } from '../../bench/levels/folder.mjs';
import { makeRandom } from '../../bench/scenes.mjs';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { times } from '../support/vector.mjs';

const { Box3, BoxGeometry, Group, Mesh, Vector3 } = THREE;
const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const random = makeRandom(1);
const between = (low, high) => low + (high - low) * random();
const knot = () => new THREE.TorusKnotGeometry(0.5, 0.15, 24, 5);

/** Gives an object any pose, with a scale that is uneven and may mirror. */
function scatter(object) {
  object.position.set(...times(3, () => between(-3, 3)));
  object.rotation.set(...times(3, () => between(-3, 3)));
  object.scale.set(...times(3, () => between(0.6, 1.8) * (random() < 0.3 ? -1 : 1)));
  object.updateMatrix();
  return object;
}

const anyMatrix = () => scatter(new Group()).matrix;

function instances(geometry, count) {
  const mesh = new THREE.InstancedMesh(geometry, material, count);
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, anyMatrix());
  return mesh;
}

/** A knot whose position attribute is made from its floats. */
function withPositions(convert) {
  const geometry = knot();
  return new Mesh(geometry.setAttribute('position', convert(geometry.attributes.position.array, geometry)), material);
}

function batch(geometries) {
  const mesh = new THREE.BatchedMesh(20, 5000, 5000, material);
  const ids = geometries.map((geometry) => mesh.addGeometry(geometry, 1000, 1000));
  for (let i = 0; i < 8; i++) mesh.setMatrixAt(mesh.addInstance(ids[i % 2]), anyMatrix());
  return mesh.deleteInstance(2).setVisibleAt(5, false);
}

const MODELS = {
  'an indexed mesh': () => new Mesh(knot(), material),
  'a mesh with no index': () => new Mesh(knot().toNonIndexed(), material),
  'quantised positions': () =>
    withPositions(
      (floats) =>
        new THREE.Int16BufferAttribute(
          floats.map((x) => Math.round(32767 * x)),
          3,
          true,
        ),
    ),
  'half floats': () =>
    withPositions((floats) => {
      const halves = new THREE.Float16BufferAttribute(floats.length, 3);
      for (let i = 0; i < halves.count; i++) halves.setXYZ(i, ...floats.subarray(3 * i, 3 * i + 3));
      return halves;
    }),
  'interleaved positions': () =>
    withPositions(
      (_, { attributes }) => interleaveAttributes([attributes.uv, attributes.position, attributes.normal])[1],
    ),
  'a draw range': () => {
    const geometry = knot();
    geometry.setDrawRange(90, 450);
    return new Mesh(geometry, material);
  },
  'a morph target': () => {
    const geometry = knot();
    geometry.morphAttributes.position = [knot().scale(2, 1, 3).attributes.position];
    return Object.assign(new Mesh(geometry, material), { morphTargetInfluences: [0.6] });
  },
  'a skinned mesh': () => {
    const geometry = knot();
    const { count } = geometry.attributes.position;
    const byVertex = (row) => new THREE.Float32BufferAttribute(times(count, row).flat(), 4);
    geometry.setAttribute(
      'skinIndex',
      byVertex(() => [0, 1, 0, 0]),
    );
    geometry.setAttribute(
      'skinWeight',
      byVertex((i) => [i / count, 1 - i / count, 0, 0]),
    );
    const bones = times(2, () => new THREE.Bone());
    const mesh = new THREE.SkinnedMesh(geometry, material).add(...bones);
    mesh.bind(new THREE.Skeleton(bones));
    bones[1].position.y = 1;
    return mesh;
  },
  'an InstancedMesh, up to its count': () => Object.assign(instances(knot(), 8), { count: 6 }),
  'a BatchedMesh': () => batch([knot(), new BoxGeometry()]),
  'a BatchedMesh with no index': () => batch([knot().toNonIndexed(), new BoxGeometry().toNonIndexed()]),
};

/** Casts rays at an object and at the world's only body, which must agree in distance, object, instance and face. */
function assertSameHits(world, root) {
  root.updateMatrixWorld(true);
  const targets = [];
  root.traverse((object) => object.isMesh && targets.push(new Box3().setFromObject(object)));
  // The Raycaster culls by bounding spheres, which are too small where nested scales shear.
  const everything = new THREE.Sphere(new Vector3(), 1000);
  root.traverse((object) => {
    if (object.isMesh) object.boundingSphere = object.geometry.boundingSphere = everything;
    if (object.isBatchedMesh) object.getBoundingSphereAt = (_, target) => target.copy(everything);
  });
  let hits = 0;
  for (let i = 0; hits < 150; i++) {
    assert.ok(i < 50_000, 'too few rays hit');
    const { min, max } = targets[i % targets.length];
    const origin = new Vector3(...times(3, () => between(-20, 20)));
    const direction = new Vector3(...[...'xyz'].map((k) => between(min[k], max[k]))).sub(origin).normalize();
    const expected = new THREE.Raycaster(origin, direction).intersectObject(root);
    const hit = world.raycast(origin, direction);
    assert.equal(hit === null, expected.length === 0);
    if (!hit) continue;
    hits++;
    // Vertices are rounded to float32, and a ray may graze. Models also have faces that lie on one another.
    const tolerance = 1e-3;
    assertNear(hit.distance, expected[0].distance, tolerance);
    const face = faceOf(root, hit.part);
    const isSame = (other) => ['object', 'faceIndex', 'instanceId', 'batchId'].every((key) => other[key] === face[key]);
    assertNear(expected.find(isSame)?.distance ?? NaN, hit.distance, tolerance);
  }
}

/** Three of a model, nested, in a scene whose matrices are not up to date. */
function nest(make) {
  const level = scatter(new Group()).add(scatter(make()), scatter(new Group()).add(scatter(make()), scatter(make())));
  scatter(new THREE.Scene()).add(level);
  return level;
}

for (const [name, make] of Object.entries(MODELS)) {
  test(`rays meet a level of ${name} as three.js's do`, () => {
    const world = new World();
    const level = nest(make);
    addLevel(world, level);
    assertSameHits(world, level);
  });
}

test('so they do with real models, plain and instanced', { skip: SKIP_FOLDER }, async () => {
  const folder = process.env.FLATCOLLIDE_LEVELS;
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.glb'))) {
    const model = await loadModel(join(folder, file));
    const instanced = [];
    model.traverse(
      (object) => object.isMesh && instanced.push(instances(Object.assign(object, { material }).geometry, 3)),
    );
    const level = nest(() => model.clone()).add(...instanced);
    const world = new World();
    addLevel(world, level);
    assertSameHits(world, level);
  }
});

test("a mesh shape is in its object's own frame", () => {
  const world = new World();
  const model = new Group().add(nest(MODELS['an InstancedMesh, up to its count']));
  model.position.set(1, -2, 3);
  model.rotation.set(1, 2, 3);
  model.scale.setScalar(0.7);
  world.add(shapeOf(world, model, 'mesh'), { position: model.position, rotation: model.quaternion, scale: 0.7 });
  assertSameHits(world, model);
});

test('a hull and a box reach as far as the model, centred or not, solid or flat', () => {
  const makers = [
    () => nest(MODELS['quantised positions']),
    () => new Mesh(knot().center()),
    () => new Mesh(new THREE.CircleGeometry()),
  ];
  for (const make of makers) {
    const model = new Group().add(make());
    const { min, max } = new Box3().setFromObject(model, true);
    const world = new World();
    const [hull, box] = ['hull', 'box'].map((type) => shapeOf(world, scatter(model), type));
    const wall = world.createShape({ type: 'box', halfExtents: [50, 50, 50] });
    for (const [k, axis] of [...'xyz'].entries()) {
      for (const [side, reach] of [
        [1, max[axis]],
        [-1, -min[axis]],
      ]) {
        const position = times(3, (i) => (i === k ? 80 * side : 0));
        for (const shape of [hull, box])
          assertNear(world.distance(shape, {}, wall, { position }).distance, 30 - reach, 1e-3);
      }
    }
    const speck = world.createShape({ type: 'sphere', radius: 0.01 });
    assert.ok(world.contact(box, {}, speck, { position: max }));
    assert.equal(world.contact(hull, {}, speck, { position: max }), null);
  }
});

test('maxVertices cuts a hull down', () => {
  const world = new World();
  world.add(shapeOf(world, new Mesh(new THREE.SphereGeometry()), 'hull', { maxVertices: 4 }));
  assert.equal(world.debugLines().length / 6, 6); // a tetrahedron's edges
});

test('what is not made of triangles is left out, and an invisible mesh is not', () => {
  const hidden = instances(knot(), 1);
  hidden.setMatrixAt(0, new THREE.Matrix4().makeScale(0, 0, 0));
  const lod = new THREE.LOD().addLevel(new Mesh(knot()), 50).addLevel(new Mesh(new BoxGeometry()), 0);
  lod.visible = false;
  const others = [
    new THREE.Points(knot()),
    new THREE.Line(knot()),
    new THREE.Sprite(),
    new THREE.PointLight(),
    new Mesh(),
  ];
  const { positions, indices } = trianglesOf(new Group().add(hidden, lod, ...others));
  assert.equal(indices.length, 3 * 12);
  assert.ok(positions.every((x) => Math.abs(x) === 0.5));
});

test("a level is static, and takes the rest of add's options", () => {
  const world = new World();
  assert.equal(addLevel(world, new Mesh(knot()), { id: 7, layer: 4, flags: SENSOR }), 7);
  assert.deepEqual([world.bodies.flags[7], world.bodies.layer[7]], [STATIC | SENSOR, 4]);
});

test('bad input gets a clear error, and adds nothing', () => {
  const world = new World();
  const mesh = Object.assign(new Mesh(knot()), { name: 'Bridge' });
  assert.ok(assertRefused(() => addLevel(world, { scene: mesh }), /gltf\.scene/) instanceof FlatcollideError);
  assertRefused(() => addLevel(mesh, world), /world/);
  assertRefused(() => addLevel(new World2(), mesh), /3D World/);
  assertRefused(() => addLevel(world, new Group()), /no triangles/);
  assertRefused(() => addLevel(world, mesh, { postion: [0, 0, 0] }), /postion/);
  assertRefused(() => faceOf(mesh, 0), /addLevel/);
  assertRefused(() => shapeOf(world, mesh, 'sphere'), /'hull'/);
  assertRefused(() => shapeOf(world, mesh, 'box', { maxVertices: 8 }), /maxVertices/);
  shapeOf(world, mesh, 'mesh');
  for (const part of [-1, 0.5, mesh.geometry.index.count / 3]) assertRefused(() => faceOf(mesh, part), /part/);
  mesh.position.x = NaN;
  assertRefused(() => addLevel(world, mesh), /Bridge.*not finite/);
  mesh.geometry.index.setX(4, 9999);
  assertRefused(() => shapeOf(world, mesh, 'hull'), /Bridge.*9999/);
  assert.equal(world.bodyCount, 0);
});
