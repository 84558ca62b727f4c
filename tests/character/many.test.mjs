import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { ROUGH } from '../support/levels.mjs';
import { between, integer, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

inBothDimensions(({ World, STATIC, dim, vec, box, ball }) => {
  const COUNT = 24;

  /** Characters in the slots from 0, among crates and a lift on rough ground. */
  function crowd() {
    const random = makeRandom(5);
    const world = new World({ gravity: vec(0, -10) });
    const spot = (y) => vec(between(random, 1, 15), y, between(random, 5, 11));
    const shapes = [{ type: 'capsule', radius: 0.3, halfHeight: 0.5 }, box(0.3, 0.8, 0.3), ball(0.4)].map((shape) =>
      world.createShape(shape),
    );
    times(COUNT, (i) => world.add(shapes[i % 3], { position: spot(6), inverseMass: 0 }));
    times(8, () => world.add(shapes[1], { position: spot(5) }));
    world.add(world.createShape(box(3, 0.2, 3)), { position: vec(8, 4, 8), inverseMass: 0, velocity: vec(0.5, 0.2) });
    world.add(world.createShape(ROUGH[dim][dim === 3 ? 'mesh' : 'chain'](random, 16)), { flags: STATIC });
    world.add(world.createShape(box(1, 0.2, 3)), { position: vec(8, 6.2, 8), flags: STATIC });
    return world;
  }

  test('moveMany does, bit for bit, what moveAndSlide on each in turn does', () => {
    const [many, each] = [crowd(), crowd()];
    const random = makeRandom(6);
    const options = {
      stepHeight: 0.3,
      snapDistance: 0.2,
      cornerCorrection: 0.1,
      ride: true,
      push: { mass: 70, dt: 0.02 },
    };
    const seen = new Set();
    let out;
    for (let frame = 0; frame < 300; frame++) {
      const bodies = times(COUNT, () => integer(random, 0, COUNT - 1));
      const moves = bodies.map(() =>
        vec(between(random, -0.1, 0.1), between(random, -0.2, 0.1), between(random, -0.1, 0.1)),
      );
      for (const world of [many, each]) {
        world.step(0.02);
        world.bodies.scale[bodies[0]] = frame % 2 ? 1 : 0.9;
      }
      const last = out;
      out = many.moveMany(bodies, Float32Array.from(moves.flat()), { ...options, out });
      assert.ok(out.count === COUNT && (!last || out === last));
      bodies.forEach((body, i) => {
        const one = each.moveAndSlide(body, moves[i], options);
        for (const flag of ['grounded', 'hitWall', 'hitCeiling', 'squeezed']) {
          assert.equal(out[flag][i], Number(one[flag]), flag);
          if (one[flag]) seen.add(flag);
        }
        assert.equal(out.groundBody[i], one.groundBody);
        assert.deepEqual([...out.groundNormal.subarray(dim * i, dim * i + dim)], one.groundNormal);
      });
      for (const name of ['position', 'velocity', 'angularVelocity']) {
        assert.deepEqual(many.bodies[name].subarray(0, 120), each.bodies[name].subarray(0, 120), name);
      }
    }
    assert.equal(seen.size, 4);
  });

  test('a bad batch is refused, naming the fault, before anything has moved', () => {
    const world = crowd();
    const before = world.bodies.position.slice();
    const moves = [...vec(1), ...vec(1)];
    assertRefused(() => world.moveMany([0, 99], moves), /bodies\[1\] is 99/);
    assertRefused(() => world.moveMany([0], moves), /translations\.length/);
    assertRefused(() => world.moveMany([0, 1], moves.with(dim, NaN)), new RegExp(`translations\\[${dim}\\]`));
    assertRefused(() => world.moveMany([0, COUNT + 9], moves), /level geometry/);
    assertRefused(() => world.moveMany([0, 1], moves, { ride: 1 }), /ride/);
    assertRefused(() => world.moveMany([0, 1], moves, { out: { grounded: new Uint8Array(1) } }), /out\.grounded/);
    world.bodies.scale[1] = -1;
    assert.equal(assertRefused(() => world.moveMany([0, 1], moves), /scale/).body, 1);
    assert.deepEqual(world.bodies.position, before);
    assert.equal(world.moveMany([], []).count, 0);
  });

  test('when one of a batch would leave the world, none has moved', () => {
    const world = new World();
    const shape = world.createShape(ball(1));
    for (const x of [0, 9e14, 10]) world.add(shape, { position: vec(x) });
    const error = assertRefused(() => world.moveMany([0, 1, 2], [...vec(1), ...vec(9e14), ...vec(1)]), /1e15/);
    assert.deepEqual([error.body, world.bodies.position[0], world.bodies.position[2 * dim]], [1, 0, 10]);
    assert.deepEqual([...world.overlapPoint(vec(-0.5))], [0]);
  });
});
