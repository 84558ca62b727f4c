// Vectors and quaternions as objects, and a world behind a Proxy.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Euler, Quaternion, Vector2, Vector3 } from 'three';
import { inBothDimensions } from '../support/dimensions.mjs';

const CLASSES = { 2: Vector2, 3: Vector3, 4: Quaternion };
const FORMS = {
  'plain objects': (list) => Object.fromEntries(list.map((value, k) => ['xyzw'[k], value])),
  "three.js's classes": (list) => new CLASSES[list.length](...list),
  'objects with a numeric length': (list) => ({ ...FORMS['plain objects'](list), length: list.length }),
};

inBothDimensions(({ World, dim, vec, ball }) => {
  /** Makes every call that takes a vector or a quaternion, each in the given form, and gives all that came of them. */
  function callEverything(form) {
    const v = (x, y, z) => form(vec(x, y, z));
    const rotation = dim === 3 ? form([0.1, 0.2, 0.3, 0.9]) : 0.4;
    const pose = { position: v(0.5, 1.25, 0.25), rotation };
    const world = new World({ gravity: v(1, -9, 2) });
    const box = world.createShape({ type: 'box', halfExtents: v(1, 0.5, 0.75) });
    const compound = world.createShape({ type: 'compound', children: [{ shape: box, ...pose }] });
    world.add(compound, { rotation, velocity: v(1, 2, 3), angularVelocity: dim === 3 ? v(3, 2, 1) : 2 });
    const hero = world.add(box, { position: v(0.25, 6, 0.5) });
    world.step(1 / 60);
    world.setGravity(v(2, -3, 1));
    world.step(1 / 60);
    const results = [
      world.contact(box, pose, box, { position: v(0.25, 0.75, 0.5) }),
      world.distance(box, pose, box, { position: v(5, 4, 3) }),
      world.inspect(box, pose, box),
      world.raycast(v(0.1, 9, 0.2), v(0.01, -1, 0.02)),
      world.raycastAll(v(0.1, 9, 0.2), v(0.01, -1, 0.02)),
      world.shapeCast(box, { position: v(0, -5, 0) }, v(0.1, 9, 0.2)),
      world.overlapPoint(v(0.3, 6.1, 0.4)),
      world.overlapBounds(v(-1, 4, -2), v(1, 7, 2)),
      world.overlapShape(box, pose),
      world.moveAndSlide(hero, v(0.1, -9, 0.2), { up: v(0.1, 1, 0.2) }),
    ];
    assert.ok(results.every((result) => result !== null && result.length !== 0));
    return [results, { ...world.bodies }];
  }

  for (const [name, form] of Object.entries(FORMS)) {
    test(`${name} give the same bits as arrays`, () => {
      assert.deepEqual(
        callEverything(form),
        callEverything((list) => list),
      );
    });
  }

  test('a missing or bad component is named, and nothing is added', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    const refused = (call, message) => assert.throws(call, { code: 'INVALID_ARGUMENT', message });
    refused(() => world.add(shape, { position: { x: 1 } }), /position\.y is undefined/);
    refused(() => world.add(shape, { velocity: { x: NaN, y: 0, z: 0 } }), /velocity\.x is NaN/);
    refused(() => world.add(shape, { position: {} }), /\{ x, y/);
    refused(() => world.raycast(vec(0), { x: 0, y: 0, z: 0 }), /not zero/);
    refused(() => world.overlapBounds({ x: 1, y: 0, z: 0 }, { x: 0, y: 0, z: 0 }), /at least min/);
    if (dim === 3) {
      refused(() => world.add(shape, { rotation: new Euler(0, 1, 0) }), /rotation\.w is undefined/);
      refused(() => world.add(shape, { rotation: new Quaternion(0, 0, 0, 0) }), /not zero/);
    }
    assert.equal(world.bodyCount, 0);
  });

  test('a world behind a Proxy names the cure, from every method and property, and is unharmed', () => {
    const world = new World();
    const proxy = new Proxy(world, {});
    for (let type = World.prototype; type !== Object.prototype; type = Object.getPrototypeOf(type)) {
      for (const key of Reflect.ownKeys(type).filter((name) => name !== 'constructor')) {
        assert.throws(() => proxy[key](), { name: 'FlatcollideError', message: /Proxy.*markRaw/ }, String(key));
      }
    }
    assert.equal(world.collide().count, 0);
  });

  test('a method that has lost its world says so', () => {
    const { collide } = new World();
    assert.throws(collide, { name: 'FlatcollideError', message: /bind/ });
  });
});
