// A pair's result does not depend on what bodies far from it do, nor on the room that its world has.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom, randomRotation } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

inBothDimensions(({ World, STATIC, dim, vec, ball, box }) => {
  const BYSTANDERS = 30;
  const random = makeRandom(5);
  const hull = (corners) => ({ type: 'hull', points: times(dim * corners, () => between(random, -0.6, 0.6)) });
  const round = (type) => ({ type, radius: 0.5, halfHeight: 0.6 });
  const disc = { type: 'hull', points: times(20, (i) => [Math.cos(i), 0.6 * Math.sin(i)]).flat() };
  // The search for some of these starts from the last frame's axis, and for the others from nothing.
  const shapes = [...(dim === 3 ? ['cylinder', 'cone'].map(round) : [disc]), hull(12), box(0.5), round('capsule')];

  function addBystanders(world) {
    const shape = world.createShape(ball(0.1));
    return times(BYSTANDERS, (i) => world.add(shape, { position: vec(100 + i, 50), inverseMass: 0 }));
  }

  function resultOf({ count, normal, depth, impulse, point, pointStart, pointCount }) {
    const points = count > 0 ? pointStart[count - 1] + pointCount[count - 1] : 0;
    return [normal.slice(0, dim * count), depth.slice(0, count), impulse.slice(0, count), point.slice(0, dim * points)];
  }

  test('a pair that stops and starts gives the same bits however many distant bodies move', () => {
    let touching = 0;
    for (let trial = 0; trial < 100; trial++) {
      const shape = shapes[trial % shapes.length];
      const poses = times(2, (i) => ({
        position: vec(0.5 * i, 0.2 * i, 0.4 * i),
        rotation: randomRotation(random, dim),
      }));
      const [none, ...others] = [0, 1, BYSTANDERS].map((moved) => {
        const world = new World({ capacity: 64 });
        for (const pose of poses) world.add(world.createShape(shape), pose);
        const moving = addBystanders(world).slice(0, moved);
        return times(6, (frame) => {
          for (const body of moving) world.bodies.position[dim * body + 1] += 1;
          if (frame >= 3 && frame < 5) world.bodies.position[dim] += 0.01;
          return resultOf(world.collide());
        });
      });
      for (const other of others) assert.deepEqual(other, none, `trial ${trial}`);
      touching += none[0][1].length;
    }
    assert.ok(touching > 80);
  });

  test('a step that throws in the narrow phase loses no pair of the next collide', () => {
    const world = new World({ capacity: 8, maxPairs: 3 });
    const shape = world.createShape(ball(1));
    for (const x of [0, 1.5]) world.add(shape, { position: vec(x, 0) });
    assert.equal(world.collide().count, 1);
    // One candidate with four manifolds.
    const comb = world.createShape({
      type: 'compound',
      children: [vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1)].map((position) => ({ shape, position })),
    });
    const extra = [comb, shape].map((id) => world.add(id, { position: vec(50, 0) }));
    assert.throws(() => world.step(1 / 60), { code: 'TOO_MANY_PAIRS' });
    for (const body of extra) world.remove(body);
    assert.equal(world.collide().count, 1);
  });

  test('reserve leaves no trace, among bodies awake or asleep', () => {
    const [steady, growing] = [false, true].map((grows) => {
      const world = new World({ capacity: 16, gravity: vec(0, -10) });
      world.add(world.createShape(box(20, 1, 20)), { position: vec(0, -1), flags: STATIC });
      for (const [i, shape] of shapes.entries()) world.add(world.createShape(shape), { position: vec(3 * i, 0.7) });
      let idleSteps = 0;
      const results = times(500, (frame) => {
        if (grows && frame % 7 === 0) world.reserve(world.capacity + 3);
        if (frame === 450) world.bodies.velocity[dim] = 1;
        const contacts = frame % 90 === 89 ? world.collide() : world.step(frame % 11 ? 1 / 60 : 1 / 50);
        idleSteps += world.stats.awake === 0;
        return [resultOf(contacts), world.bodies.position.slice(0, 16 * dim)];
      });
      assert.ok(idleSteps > 20);
      return results;
    });
    assert.deepEqual(growing, steady);
  });

  test('sleepers report the same bits, and wake alike, whether or not a distant body moves', () => {
    for (const shape of shapes) {
      const [alone, watched] = [0, 1].map((speed) => {
        const world = new World({ capacity: 64, gravity: vec(0, -10) });
        world.add(world.createShape(box(10, 1, 10)), { position: vec(0, -1), flags: STATIC });
        const body = world.add(world.createShape(shape), { position: vec(0, 0.7) });
        world.bodies.velocity[dim * addBystanders(world)[0] + 1] = speed;
        const results = times(400, () => resultOf(world.step(1 / 60)));
        assert.equal(world.stats.awake, speed);
        for (const dt of [1 / 30, 1 / 120, 1 / 60]) {
          const contacts = world.step(dt);
          const weight = contacts.impulse[0] / dt;
          assert.ok(Math.abs(weight - 10) < 0.1, `it bears ${weight}`); // The forces had settled to 1% as it fell asleep.
          results.push(resultOf(contacts));
        }
        world.bodies.velocity[dim * body] = 0.5;
        return [...results, ...times(20, () => resultOf(world.step(1 / 60)))];
      });
      assert.deepEqual(watched, alone);
    }
  });
});
