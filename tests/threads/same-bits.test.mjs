// Threads change no result, and no error.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { play, SCENARIOS } from '../golden/scenarios.mjs';
import { makeRandom } from '../robustness/recording.mjs';
import { CROWD, fillCrowd, hashContacts, playCrowd } from './crowd.mjs';
import { withThreads } from './entries.mjs';

/** What a call gives, or else the error that it throws. */
function outcomeOf(call) {
  try {
    return call();
  } catch (error) {
    return `${error.code} ${error.body} ${error.message}`;
  }
}

withThreads((library) => {
  const { World, Threaded, dim, vec, ball, box } = library;

  /** Plays on a plain world and on one with threads, which must agree. Returns what they gave. */
  async function assertSame(options, play, threads = 3) {
    const world = await Threaded.create({ ...options, threads });
    try {
      assert.equal(world.threads, threads);
      const expected = play(new World(options));
      assert.deepEqual(play(world), expected);
      assert.ok(world.stats.threads.jobs > 0, 'nothing was shared out');
      return expected;
    } finally {
      world.dispose();
    }
  }

  test('a crowd gives the same bits with any number of threads', async () => {
    const expected = playCrowd(new World(CROWD), library);
    assert.ok(
      expected.manifolds > 20_000 && expected.sweptHits > 50 && expected.rayHits > 500,
      JSON.stringify(expected),
    );
    for (const threads of [1, 2, 3, 9]) {
      const world = await Threaded.create({ ...CROWD, threads });
      assert.deepEqual(playCrowd(world, library), expected, `with ${threads} threads`);
      assert.equal(world.stats.threads.jobs > 0, threads > 1);
      world.dispose();
    }
  });

  for (const options of [{ narrowPhase: 'general', margin: 0.05 }, { broadPhase: 'bvh' }]) {
    test(`so it does with ${JSON.stringify(options)}`, () =>
      assertSame({ ...CROWD, ...options }, (world) => playCrowd(world, library, { seed: 2, rounds: 1 })));
  }

  test('every kind of call gives the same on a shared memory, which grows under its views', async () => {
    for (const name of Object.keys(SCENARIOS)) {
      let options;
      class Noting extends World {
        constructor(given) {
          super(given);
          options = given;
        }
      }
      const expected = play(name, { ...library, World: Noting }, dim);
      const world = await Threaded.create({ ...options, threads: 2 });
      assert.deepEqual(play(name, { ...library, World: new Proxy(World, { construct: () => world }) }, dim), expected);
      world.dispose();
    }
  });

  test('snapshots have the same bytes, and pass both ways between the entries', async () => {
    const worlds = [new World(CROWD), await Threaded.create({ ...CROWD, threads: 3 })];
    const advance = (world) => [0, 1].map(() => [hashContacts(world.step(1 / 60), dim), world.hash()]);
    for (const world of worlds) playCrowd(world, library, { rounds: 1 });
    const saved = worlds.map((world) => world.save());
    assert.equal(Buffer.compare(saved[0], saved[1]), 0);
    assert.ok(saved[1].buffer instanceof ArrayBuffer);
    const expected = advance(worlds[0]);
    advance(worlds[1]);
    for (const [i, world] of worlds.entries()) {
      world.restore(saved[1 - i]);
      const jobs = world.stats.threads?.jobs;
      assert.deepEqual(advance(world), expected);
      assert.ok(i === 0 || world.stats.threads.jobs > jobs, 'restore put an end to the sharing');
      world.dispose();
    }
  });

  test('workers do take tasks, after they have slept too', async () => {
    const world = await Threaded.create({ ...CROWD, threads: 2, narrowPhase: 'general' });
    fillCrowd(world, library, makeRandom(1));
    for (let round = 0; round < 2; round++) {
      await new Promise((resume) => setTimeout(resume, 100));
      const before = world.stats.threads.workerTasks;
      for (let frame = 0; frame < 500 && world.stats.threads.workerTasks === before; frame++) world.collide();
      assert.ok(world.stats.threads.workerTasks > before);
    }
    world.dispose();
  });

  test('a small frame stays on the calling thread', async () => {
    const world = await Threaded.create({ threads: 2, gravity: vec(0, -10, 0) });
    const crate = world.createShape(box(0.5));
    for (let i = 0; i < 100; i++) world.add(crate, { position: vec(0.99 * i, 0, 0) });
    assert.equal(world.collide().count, 99);
    world.step(1 / 60);
    assert.equal(world.stats.threads.jobs, 0);
    world.dispose();
  });

  test('invalid poses are found, and can be mended', async () => {
    const outcomes = await assertSame(CROWD, (world) => {
      const bodies = fillCrowd(world, library, makeRandom(3));
      const { position } = world.bodies;
      const collide = () => {
        for (const body of bodies) position[dim * body + 1] += 0.01;
        return outcomeOf(() => hashContacts(world.collide(), dim));
      };
      return [NaN, 1, Infinity, 2].map((x) => {
        position[dim * bodies[3900]] = position[dim * bodies[700]] = x;
        return collide();
      });
    });
    assert.match(outcomes[0], /^INVALID_BODY/);
    assert.equal(typeof outcomes[3], 'number');
  });

  test('maxPairs holds to the very pair', async () => {
    const COUNT = 20_000;
    const outcomes = await assertSame({ capacity: COUNT + 1, maxPairs: COUNT - 1 }, (world) => {
      const shape = world.createShape(box(0.5));
      const add = (i) => world.add(shape, { position: vec(0.9 * i, 0, 0) });
      const count = () => outcomeOf(() => world.collide().count);
      for (let i = 0; i < COUNT; i++) add(i);
      return [count(), add(COUNT), count(), world.remove(0), count()];
    });
    assert.deepEqual([outcomes[0], outcomes[4]], [COUNT - 1, COUNT - 1]);
    assert.match(outcomes[2], /^TOO_MANY_PAIRS/);
  });

  test('a crowd on one spot is refused', async () => {
    const outcome = await assertSame({ capacity: 20_000, maxPairs: 500_000 }, (world) => {
      world.addMany(Array(20_000).fill(world.createShape(ball(1))));
      return outcomeOf(() => world.collide());
    });
    assert.match(outcome, /^TOO_MANY_PAIRS/);
  });

  test('memory may grow in any task, frame after frame', () =>
    assertSame({ capacity: 12_000 }, (world) => {
      const shape = world.createShape(box(0.5));
      return Array.from({ length: 6 }, (_, round) => {
        for (let i = 0; i < 2000; i++) world.add(shape, { position: vec(0.6 * i, 0.11 * round, 0) });
        return hashContacts(world.collide(), dim);
      });
    }));

  test('past maxMemory a frame fails, and the world goes on', async () => {
    const world = await Threaded.create({ capacity: 8000, threads: 3, maxMemory: 2 ** 25 });
    const shape = world.createShape(box(0.5));
    const bodies = Array.from({ length: 8000 }, (_, i) => world.add(shape, { position: vec(0.01 * i, 0, 0) }));
    assert.throws(() => world.collide(), { code: 'OUT_OF_MEMORY' });
    for (const body of bodies) world.bodies.position[dim * body] = 0.9 * body;
    assert.equal(world.collide().count, 7999);
    world.dispose();
  });
});
