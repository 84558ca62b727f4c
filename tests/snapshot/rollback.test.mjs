// A world that is put back goes on as one that never left.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { broadPhases } from '../robustness/catalog.mjs';
import { Game, readBodies } from '../robustness/game.mjs';
import { copyContacts } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { assertNoGarbage } from '../support/garbage.mjs';
import { integer, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';
import { parse } from './format.mjs';

const DT = 1 / 60;

inBothDimensions((library) => {
  const { World, dim, vec, ball, box, STATIC, DISABLED, FAST } = library;

  /** A floor, and towers of four crates that soon sleep. */
  function towers(count = 1, options = {}) {
    const world = new World({ gravity: vec(0, -10, 0), ...options });
    const floor = world.createShape(box(100, 0.5, 100));
    const crate = world.createShape(box(0.5));
    world.add(floor, { position: vec(0, -0.5, 0), flags: STATIC });
    for (let i = 0; i < 4 * count; i++)
      world.add(crate, { position: vec(3 * (i >> 2) + 0.1 * (i % 2), 0.5 + (i % 4), 0) });
    return { world, crate };
  }
  const run = (world, steps) => times(steps, () => [copyContacts(world.step(DT), dim), readBodies(world)]);

  test('a game that predicts wrongly and rolls back equals a twin that never did', () => {
    const [game, twin] = times(2, () => new Game(library, dim).start());
    const random = makeRandom(5);
    const tags = new Set();
    for (let frame = 0; frame < 400; frame++) {
      const mispredict = () => {
        const bytes = game.world.save();
        for (const tag of parse(bytes).sections.keys()) tags.add(tag);
        times(integer(random, 0, 4), (k) => game.play(frame + k, 1));
        if (random() < 0.5) game.act(frame, 2);
        game.world.restore(bytes);
        assert.deepEqual(game.world.save(), twin.world.save(), `bytes in frame ${frame}`);
      };
      if (random() < 0.4) mispredict();
      assert.deepEqual(game.act(frame), twin.act(frame), `frame ${frame}`);
      if (random() < 0.4) mispredict();
      assert.deepEqual(game.advance(frame), twin.advance(frame), `frame ${frame}`);
      assert.equal(game.world.hash(), twin.world.hash());
    }
    for (const tag of ['EDIT', 'DISA', 'ONEW', 'SWEP', 'CHAR', 'past', 'seen', 'park'])
      assert.ok(tags.has(tag), `no ${tag}`);
  });

  test('a late joiner with another capacity, broad phase and past stays equal', () => {
    const server = new Game(library, dim, { margin: 0.05 }).start();
    let frame = 0;
    for (const [i, broadPhase] of broadPhases(dim).entries()) {
      const joiner = new Game(library, dim, { capacity: i % 2 ? 50 : 5000, broadPhase, sleep: i % 3 > 0 });
      if (i % 3 === 1) joiner.start().digest(500, 530);
      joiner.world.restore(server.world.save());
      for (const end = frame + 40; frame < end; frame++) {
        assert.deepEqual(joiner.play(frame), server.play(frame), `${broadPhase}, frame ${frame}`);
        assert.equal(joiner.world.hash(), server.world.hash());
      }
    }
  });

  test('saving, hashing and reserving change nothing, not even what queries see', () => {
    const [game, twin] = times(2, () => new Game(library, dim).start());
    for (let frame = 0; frame < 150; frame++) {
      assert.deepEqual(game.act(frame), twin.act(frame));
      game.world.save();
      if (frame % 10 === 0) game.world.reserve(game.world.capacity + 37);
      assert.deepEqual(game.advance(frame), twin.advance(frame));
      game.world.hash();
    }
    assert.deepEqual(game.world.save(), twin.world.save());
  });

  test('restore keeps the arrays, and brings back the slots, the contacts and the settings', () => {
    const { world, crate } = towers();
    const columns = { ...world.bodies };
    world.remove(2);
    const contacts = world.step(DT);
    const [before, bodies, bytes] = [copyContacts(contacts, dim), readBodies(world), world.save()];
    const later = run(world, 5);
    world.setGravity(vec(3, 0, 0));
    world.remove(1);
    times(5, (i) => world.add(crate, { position: vec(9, 1 + i, 0) }));
    world.step(DT);
    assert.equal(world.restore(bytes), contacts);
    assert.deepEqual(copyContacts(contacts, dim), before);
    assert.deepEqual(readBodies(world), bodies);
    for (const name in columns) assert.equal(world.bodies[name], columns[name]);
    assert.equal(world.bodyCount, 4);
    assert.deepEqual([...world.bodies.shape.subarray(0, 8)].map(Boolean), [1, 1, 0, 1, 1, 0, 0, 0].map(Boolean));
    assert.deepEqual(run(world, 5), later);
    assert.deepEqual([world.add(crate), world.add(crate)], [2, 5]);
  });

  test('sleepers stay asleep through a restore, and wake if their support had been removed', () => {
    const { world } = towers(3);
    run(world, 120);
    assert.equal(world.stats.awake, 0);
    const joiner = towers(0).world;
    joiner.restore(world.save());
    assert.deepEqual(run(joiner, 3), run(world, 3));
    assert.equal(joiner.stats.awake, 0);
    world.remove(5);
    joiner.restore(world.save());
    assert.deepEqual(run(joiner, 10), run(world, 10));
    assert.equal(joiner.stats.awake, 3);
  });

  test('a fast body is swept after a restore from where it was before the save', () => {
    const world = new World();
    world.add(world.createShape(box(0.01, 5, 5)), { flags: STATIC });
    const bullet = world.add(world.createShape(ball(0.01)), { position: vec(-1, 0, 0), flags: FAST });
    world.collide();
    world.bodies.position[dim * bullet] = 3;
    const bytes = world.save();
    world.collide();
    world.restore(bytes);
    const { count, time } = world.collide();
    assert.equal(count, 1);
    assert.ok(Math.abs(time[0] - 0.98 / 4) < 1e-3);
  });

  test('shapes made since stay, and edits made since are undone', () => {
    const world = new World();
    const flat = { rows: 2, columns: 2 };
    const description =
      dim === 2
        ? { type: 'tilemap', tiles: [1, 1, 0, 0], tileSize: 1 }
        : { type: 'heightfield', heights: [1, 1, 1, 1], spacing: [1, 1] };
    const grid = world.createShape({ ...flat, ...description });
    world.add(grid, { flags: STATIC });
    const raise = () => (dim === 2 ? world.setTile(grid, 2, 1) : times(4, (i) => world.setHeight(grid, i, 2)));
    const height = () => Math.round(9 - world.raycast(vec(0.5, 9, 0.5), vec(0, -1, 0)).distance);
    const [low, hash] = [world.save(), world.hash()];
    raise();
    const high = world.save();
    const late = world.createShape(ball(1));
    world.restore(low);
    assert.deepEqual([height(), world.hash()], [1, hash]);
    world.restore(high);
    assert.equal(height(), 2);
    assert.equal(world.add(late), 1);
  });

  test('the hash follows every column of every body, and nothing in an empty slot', () => {
    const { world } = towers();
    world.remove(3);
    run(world, 3);
    const hash = world.hash();
    assert.equal(hash, hash >>> 0);
    for (const [name, column] of Object.entries(world.bodies)) {
      const width = column.length / world.capacity;
      column[3 * width] = column[9 * width] = 7;
      assert.equal(world.hash(), hash, name);
      const value = column[2 * width];
      column[2 * width] = value === 1 ? 2 : 1;
      assert.notEqual(world.hash(), hash, name);
      column[2 * width] = value;
    }
    assert.equal(world.hash(), hash);
  });

  test("a snapshot's size follows neither the capacity, nor the slots' numbers, nor a level's size", () => {
    const sizes = [2, 600].map((side) => {
      const world = new World({ capacity: 100 * side });
      const grid = {
        rows: side,
        columns: side,
        ...(dim === 2
          ? { type: 'tilemap', tileSize: 1, tiles: new Uint8Array(side * side) }
          : { type: 'heightfield', spacing: [1, 1], heights: new Float32Array(side * side) }),
      };
      const shape = world.createShape(grid);
      world.add(shape, { id: world.capacity - 1 });
      world[dim === 2 ? 'setTile' : 'setHeight'](shape, 3, 1);
      return world.save().length;
    });
    assert.equal(sizes[0], sizes[1]);
  });

  test('save fills a large enough array, and makes a new one otherwise', () => {
    const { world } = towers(5);
    run(world, 2);
    const bytes = world.save();
    const room = new Uint8Array(bytes.length + 9).fill(77).subarray(1);
    const view = world.save(room);
    assert.deepEqual(view, bytes);
    assert.deepEqual([view.buffer, view.byteOffset, room[bytes.length]], [room.buffer, 1, 77]);
    assert.deepEqual(world.save(new Uint8Array(10)), bytes);
    for (const form of [view, bytes.buffer, Buffer.from(bytes)]) world.restore(form);
  });

  test('a steady rollback allocates nothing but the view that save returns', () => {
    const { world } = towers(2, { sleep: false });
    const room = new Uint8Array(1 << 16);
    const bytes = world.save();
    room.subarray = () => room;
    assertNoGarbage((frames) => {
      for (let frame = 0; frame < frames; frame++) {
        world.restore(bytes);
        world.step(DT);
        world.save(room);
      }
    });
  });

  for (const syncsBack of [true, false]) {
    test(`lag compensation leaves no trace, ${syncsBack ? 'with' : 'without'} a second sync`, () => {
      const [world, twin] = times(2, () => towers(2).world);
      const { position, rotation, flags } = world.bodies;
      const past = [];
      for (let frame = 0; frame < 150; frame++) {
        assert.deepEqual(run(world, 1), run(twin, 1));
        past.push([position.slice(0, 9 * dim), rotation.slice(0, 36)]);
        for (const [poses, turns] of [past[Math.max(0, frame - 6)], past[0]]) {
          position.set(poses);
          rotation.set(turns);
          position[1] = -7;
          flags[3] = DISABLED * (frame % 2);
          world.sync();
          assert.ok(Math.abs(world.raycast(vec(-9, 0, 0), vec(0, -1, 0)).distance - 6.5) < 1e-3);
        }
        position.set(past[frame][0]);
        rotation.set(past[frame][1]);
        flags[3] = 0;
        if (syncsBack) world.sync();
        if (frame % 2 === 0) assert.equal(world.hash(), twin.hash());
        if (frame % 7 === 0) world.restore(world.save());
      }
      assert.equal(world.stats.awake, 0);
    });
  }

  test('what else changed while the poses were rewound still counts', () => {
    for (const rewind of [(b) => b.position.fill(50, dim, 2 * dim), (b) => b.flags.fill(DISABLED, 1, 2)]) {
      const { world } = towers();
      run(world, 120);
      const [position, flags] = [world.bodies.position.slice(), world.bodies.flags.slice()];
      rewind(world.bodies);
      world.sync();
      world.setPairEnabled(0, 1, false);
      world.bodies.position.set(position);
      world.bodies.flags.set(flags);
      run(world, 20);
      assert.ok(world.bodies.position[dim + 1] < 0.2);
    }
  });
});
