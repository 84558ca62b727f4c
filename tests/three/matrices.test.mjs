// writeMatrices, judged by three.js's own compose and slerp.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeMatrices } from 'flatcollide/three';
import { BoxGeometry, InstancedMesh, Matrix4, Quaternion, Vector3 } from 'three';
import { makeRandom } from '../../bench/scenes.mjs';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { assertNoGarbage } from '../support/garbage.mjs';
import { times } from '../support/vector.mjs';

const COUNT = 50;

inBothDimensions(({ World, dim, ball, DISABLED }) => {
  /** Bodies in any poses, with quaternions of any length, listed backwards; and other poses for before. */
  function setUp() {
    const random = makeRandom(dim);
    const numbers = (perBody) => Float32Array.from({ length: perBody * COUNT }, () => 20 * random() - 10);
    const poses = () => ({ position: numbers(dim), rotation: numbers(dim === 3 ? 4 : 1) });
    const world = new World({ capacity: COUNT + 1 });
    const shapes = Array(COUNT).fill(world.createShape(ball(1)));
    const slots = world.addMany(shapes, { ...poses(), scale: times(COUNT, () => 0.5 + random()) }).reverse();
    const previous = poses();
    previous.rotation.set(world.bodies.rotation.subarray(0, 20)); // Some have not turned.
    return { world, slots, previous, mesh: new InstancedMesh(new BoxGeometry().translate(1, 0, 0), undefined, COUNT) };
  }

  const positionOf = ({ position }, slot) => new Vector3(...position.subarray(dim * slot, dim * (slot + 1)));
  const rotationOf = ({ rotation }, slot) =>
    dim === 3
      ? new Quaternion().fromArray(rotation, 4 * slot).normalize()
      : new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), rotation[slot]);
  const matrixAt = (mesh, i) => mesh.instanceMatrix.array.subarray(16 * i, 16 * (i + 1));

  for (const alpha of [undefined, 0, 0.3, 1]) {
    test(`the matrices are the bodies' poses, with alpha ${alpha}`, () => {
      const { world, slots, previous, mesh } = setUp();
      const { version } = mesh.instanceMatrix;
      writeMatrices(world, slots, mesh, alpha === undefined ? undefined : { previous, alpha });
      assert.ok(mesh.instanceMatrix.version > version);
      for (const [i, slot] of slots.entries()) {
        const position = positionOf(previous, slot).lerp(positionOf(world.bodies, slot), alpha ?? 1);
        const rotation = rotationOf(previous, slot).slerp(rotationOf(world.bodies, slot), alpha ?? 1);
        const expected = new Matrix4().compose(position, rotation, new Vector3().setScalar(world.bodies.scale[slot]));
        assertNear(matrixAt(mesh, i), expected.elements, 1e-5); // a few float32 steps at 10
      }
    });
  }

  test('removed and disabled bodies are hidden', () => {
    const { world, slots, mesh } = setUp();
    world.remove(slots[0]);
    world.bodies.flags[slots[1]] = DISABLED;
    writeMatrices(world, slots, mesh);
    for (const i of [0, 1]) assertNear(matrixAt(mesh, i), new Matrix4().makeScale(0, 0, 0).elements, 0);
  });

  test("a previous row that is still zeros, as a new body's is, takes the present rotation", () => {
    const { world, slots, previous, mesh } = setUp();
    previous.rotation.fill(0);
    writeMatrices(world, slots, mesh, { previous, alpha: 0.5 });
    assert.ok(mesh.instanceMatrix.array.every(Number.isFinite));
  });

  test('the bounding sphere that three.js culls by grows to hold the instances', () => {
    const { world, slots, mesh } = setUp();
    mesh.computeBoundingSphere();
    writeMatrices(world, slots, mesh);
    for (let i = 0; i < COUNT; i++) {
      const corner = new Vector3(1.5, 0.5, 0.5).applyMatrix4(new Matrix4().fromArray(matrixAt(mesh, i)));
      assert.ok(mesh.boundingSphere.containsPoint(corner));
    }
  });

  test('it makes no garbage', () => {
    const { world, slots, previous, mesh } = setUp();
    mesh.computeBoundingSphere();
    const options = { previous, alpha: 0.3 };
    const runFrames = (count) => {
      for (let frame = 0; frame < count; frame++) writeMatrices(world, slots, mesh, frame % 2 ? options : undefined);
    };
    runFrames(20_000);
    assertNoGarbage(runFrames);
  });

  test('bad input gets a clear error, and writes nothing', () => {
    const { world, slots, previous, mesh } = setUp();
    const before = mesh.instanceMatrix.array.slice();
    assertRefused(() => writeMatrices(world, slots, {}), /InstancedMesh/);
    assertRefused(() => writeMatrices(undefined, slots, mesh), /World/);
    assertRefused(() => writeMatrices(world, [...slots, 0], mesh), /50 instances/);
    for (const slot of [-1, 0.5, COUNT + 1, '1'])
      assertRefused(() => writeMatrices(world, [0, slot], mesh), /slots\[1\]/);
    assertRefused(() => writeMatrices(world, [COUNT], mesh, { previous }), /previous/);
    assertRefused(() => writeMatrices(world, slots, mesh, { alpha: 0.5 }), /previous/);
    for (const alpha of [NaN, 2, '1'])
      assertRefused(() => writeMatrices(world, slots, mesh, { previous, alpha }), /alpha/);
    assert.deepEqual(mesh.instanceMatrix.array, before);
  });
});
