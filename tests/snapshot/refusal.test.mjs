// Bytes that cannot be restored are refused by their cause, and change nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convexShapes, derivedShapes, levelShapes } from '../robustness/catalog.mjs';
import { Game } from '../robustness/game.mjs';
import { LIBRARIES } from '../robustness/session.mjs';
import { assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { integer, makeRandom, pick } from '../support/random.mjs';
import { times } from '../support/vector.mjs';
import { assemble, parse, seal, xxh64 } from './format.mjs';

test("the tests' checksum is XXH64", () => {
  const of = (text) => xxh64(new TextEncoder().encode(text));
  assert.equal(of(''), 0xef46db3751d8e999n);
  assert.equal(of('Nobody inspects the spammish repetition'), 0xfbcea83c8a378bf1n);
});

inBothDimensions((library) => {
  const { World, dim, ball, box } = library;

  function played(frames) {
    const game = new Game(library, dim, { props: 8 }).start();
    game.digest(0, frames);
    game.act(frames);
    return game;
  }

  function assertInvalid(world, bytes, pattern = /./) {
    assert.equal(assertRefused(() => world.restore(bytes), pattern).code, 'INVALID_SNAPSHOT');
  }

  test('the bytes are laid out as documented', () => {
    const bytes = played(60).world.save();
    const parsed = parse(bytes);
    assert.deepEqual([parsed.version, parsed.dimension, parsed.size], [1, dim, bytes.length]);
    assert.deepEqual(assemble(parsed), bytes);
  });

  test('bytes that are cut short, lengthened or have any bit flipped change nothing', () => {
    const bytes = played(60).world.save();
    const [game, twin] = times(2, () => played(20));
    const { world } = game;
    for (let length = 0; length < bytes.length; length += length < 64 ? 1 : 61)
      assertInvalid(world, bytes.subarray(0, length), /cut short/);
    assertInvalid(world, Uint8Array.of(...bytes, 0, 0, 0, 0), /bytes added/);
    for (let bit = 0; bit < 8 * bytes.length; bit += bit < 256 ? 1 : 37) {
      const damaged = bytes.slice();
      damaged[bit >> 3] ^= 1 << (bit % 8);
      assertInvalid(world, damaged);
    }
    assert.deepEqual(world.save(), twin.world.save());
    assert.deepEqual(game.advance(20), twin.advance(20));
  });

  test('each cause is named', () => {
    const { world } = played(60);
    const bytes = world.save();
    const parsed = parse(bytes);
    const withSection = (tag) => assemble({ ...parsed, sections: [...parsed.sections, [tag, new Uint8Array(8)]] });
    assertInvalid(world, new TextEncoder().encode(JSON.stringify([...bytes])), /not a snapshot/);
    assertInvalid(world, assemble({ ...parsed, version: 1000 }), /later format/);
    assertInvalid(world, withSection('ZZZZ'), /later format/);
    assertInvalid(world, withSection('BODY'), /damaged/);
    assertInvalid(world, new LIBRARIES[5 - dim].World().save(), new RegExp(`of a ${5 - dim}D world`));
    assertInvalid(new Game(library, dim, { capacity: 9 }).world, bytes, /capacity of \d+: .*reserve/);
    assertInvalid(new Game(library, dim, { maxPairs: 2 }).world, bytes, /maxPairs/);
    assertInvalid(new World(), bytes, /needs shape \d+/);
    assertInvalid(new Game(library, dim, { seed: 2 }).world, bytes, /Shape \d+ is not the one/);
    for (const junk of [undefined, null, 'bytes', [...bytes], new Float32Array(9)])
      assert.equal(assertRefused(() => world.restore(junk), /Uint8Array/).code, 'INVALID_ARGUMENT');
    assert.equal(assertRefused(() => world.save([]), /Uint8Array/).code, 'INVALID_ARGUMENT');
    world.restore(withSection('zzzz'));
    assert.deepEqual(world.save(), bytes);
  });

  test('a shape that differs in any one number is not taken for the same', () => {
    const random = makeRandom(3);
    const convex = convexShapes(random, dim);
    const compound = { type: 'compound', children: [{ shape: 1, position: times(dim, () => 0.5) }, { shape: 2 }] };
    const worldWith = (description) => {
      const world = new World({ capacity: 1 });
      for (const shape of convex) world.createShape(shape);
      world.add(world.createShape(description));
      return world;
    };
    const numbersIn = (value) =>
      Object.entries(value).flatMap(([key, x]) =>
        typeof x === 'object' ? numbersIn(x) : Number.isInteger(x) || typeof x !== 'number' ? [] : [[value, key]],
      );
    for (const description of [
      ...convex,
      ...levelShapes(random, dim),
      ...derivedShapes(random, dim, [1, 2]),
      compound,
      { ...box(0.5), oneWay: times(dim, (k) => 0.3 + k) },
    ]) {
      const bytes = worldWith(description).save();
      worldWith(JSON.parse(JSON.stringify(description))).restore(bytes);
      const copy = structuredClone(description);
      const edits = numbersIn(copy).map(([owner, key]) => [owner, key, owner[key] * 1.001]);
      if (copy.tiles) edits.push([copy.tiles, 4, Number(!copy.tiles[4])]);
      if (copy.type === 'heightfield' && copy.holes) edits.push([copy.holes, 4, !copy.holes[4]]);
      assert.ok(edits.length > 0);
      for (const [owner, key, value] of edits) {
        const old = owner[key];
        owner[key] = value;
        assertInvalid(worldWith(copy), bytes, /is not the one/);
        owner[key] = old;
      }
    }
  });

  test('a shape that was destroyed is missed only if a body had it', () => {
    const world = new World();
    const [used, unused] = [ball(1), box(1)].map((description) => world.createShape(description));
    world.add(used);
    const bytes = world.save();
    world.destroyShape(unused);
    world.restore(bytes);
    world.clear();
    world.destroyShape(used);
    assertInvalid(world, bytes, /needs shape 1/);
  });

  test('bytes that ask for the general narrow phase and park sleepers give a world with all its contacts', () => {
    const up = (y) => times(dim, (k) => (k === 1 ? y : 0));
    const world = new World({ gravity: up(-10) });
    const crate = world.createShape({ type: 'box', halfExtents: times(dim, () => 0.5) });
    for (let y = 0; y < 4; y++) world.add(crate, { position: up(y), flags: y ? 0 : library.STATIC });
    world.add(crate, { position: up(-10) }); // It falls for ever, so that the world is never idle.
    times(200, () => world.step(1 / 60));
    assert.equal(world.stats.awake, 1);

    const parsed = parse(world.save());
    parsed.sections.get('WRLD')[4 * (dim + 1)] |= 4;
    world.restore(assemble(parsed));
    for (let step = 0; step < 3; step++) assert.equal(world.step(1 / 60).count, 3);
    assert.equal(world.stats.generalPairs, 3);
  });

  test('bytes with a right checksum and a wrong word are refused whole, or give a world that goes on', () => {
    const random = makeRandom(dim);
    const { world } = played(90);
    const bytes = world.save();
    let refusals = 0;
    for (let trial = 0; trial < 600; trial++) {
      const words = new Uint32Array(bytes.slice().buffer);
      const at = integer(random, 6, words.length - 1);
      words[at] = pick(random, [0, 1, 2 ** 32 - 1, 0x7f800000, 0x7f000000, words[at] + 1, words[at] ^ (1 << 31)]);
      world.restore(bytes);
      try {
        world.restore(seal(new Uint8Array(words.buffer)));
        for (let i = 0; i < 2; i++) world.step(1 / 60);
        world.restore(world.save());
      } catch (error) {
        assert.ok(['INVALID_SNAPSHOT', 'INVALID_BODY'].includes(error.code), error.stack);
        if (error.code === 'INVALID_BODY') continue;
        assert.deepEqual(world.save(), bytes);
        refusals++;
      }
    }
    assert.ok(refusals > 50 && refusals < 550);
  });
});
