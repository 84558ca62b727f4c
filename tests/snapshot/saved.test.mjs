// The snapshots in saved/ were stored by earlier releases, and must open in this one. A later solver may give other
// bits, so this checks what is restored, and what follows from it by geometry.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { readBody } from '../robustness/model.mjs';
import { assertNear } from '../support/assert.mjs';
import { beganOf, endedOf, pairsOf } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';
import { ofAnotherRelease, parse } from './format.mjs';
import { createShapes, DT, GRAVITY, MARGIN, playSavedWorld, SLOTS } from './saved-world.mjs';

const FOLDER = new URL('saved/', import.meta.url);
const LASTING = ['WRLD', 'BODY', 'SHAP', 'EDIT', 'DISA', 'TOUC', 'ONEW', 'SWEP', 'CHAR', 'SLEP'];

const bodiesOf = (world) =>
  times(world.capacity, (slot) => slot).flatMap((slot) => (world.has(slot) ? { slot, ...readBody(world, slot) } : []));

/** As JSON keeps them, which has no -0. */
const plain = (value) => JSON.parse(JSON.stringify(value));

inBothDimensions((library) => {
  const { World, dim, vec } = library;

  // FLATCOLLIDE_SAVE=NAME adds a pair of files. It refuses to replace one.
  if (process.env.FLATCOLLIDE_SAVE) {
    const world = playSavedWorld(library);
    const path = (extension) => new URL(`${dim}d-${process.env.FLATCOLLIDE_SAVE}.${extension}`, FOLDER);
    writeFileSync(path('bin'), world.save(), { flag: 'wx' });
    writeFileSync(
      path('jsonl'),
      `${bodiesOf(world)
        .map((body) => JSON.stringify(body))
        .join('\n')}\n`,
      { flag: 'wx' },
    );
  }

  const files = readdirSync(FOLDER).filter((file) => file.startsWith(`${dim}d-`) && file.endsWith('.bin'));
  test('there is a saved world', () => assert.ok(files.length > 0));

  for (const file of files) {
    const stored = readFileSync(new URL(file, FOLDER));
    const lines = readFileSync(new URL(file.replace('.bin', '.jsonl'), FOLDER), 'utf8')
      .trim()
      .split('\n');
    test(`${file} has every lasting section`, () => {
      for (const tag of LASTING) assert.ok(parse(stored).sections.has(tag), tag);
    });
    describe(file, () => testRestoring(stored, lines));
    describe(`${file}, without its replay sections`, () => testRestoring(ofAnotherRelease(stored), lines));
  }

  function testRestoring(bytes, lines) {
    function open() {
      const world = new World({ capacity: 64, sleep: false });
      const shapes = createShapes(world);
      world.restore(bytes);
      return { world, shapes };
    }
    const has = (pairs, ...names) => pairs.map(String).includes(`${names.map((name) => SLOTS[name])}`);
    const heightOf = (world, name) => world.bodies.position[dim * SLOTS[name] + 1];

    test('the bodies and settings', () => {
      const { world, shapes } = open();
      const bodies = plain(bodiesOf(world));
      assert.equal(bodies.length, lines.length);
      for (const [i, line] of lines.entries()) assert.deepEqual(bodies[i], { ...bodies[i], ...JSON.parse(line) });
      const gapOf = (gap) => world.contact(shapes.ball, {}, shapes.ball, { position: vec(1 + gap, 0, 0) });
      assert.ok(gapOf(0.9 * MARGIN) && !gapOf(1.1 * MARGIN));
      const dropped = world.add(shapes.ball, { position: vec(0, 99, 0) });
      assert.equal(dropped, SLOTS.support);
      world.step(DT);
      assertNear(world.bodies.velocity[dim * dropped + 1], GRAVITY * DT, 1e-5);
    });

    test('the edits', () => {
      assertNear(open().world.raycast(vec(40.5, 9, 0.5), vec(0, -1, 0)).distance, 7, 1e-4);
    });

    test('the pairs that touch, are turned off, pass one way, or are being swept', () => {
      const contacts = open().world.collide();
      const pairs = pairsOf(contacts);
      assert.ok(has(pairs, 'sensor', 'sensed') && !has(beganOf(contacts), 'sensor', 'sensed'));
      assert.ok(has(endedOf(contacts), 'support', 'loser'));
      assert.ok(!has(pairs, 'ghost', 'otherGhost'));
      assert.ok(has(pairs, 'ledge', 'lander') && !has(pairs, 'ledge', 'riser'));
      const hit = pairs.findIndex((pair) => has([pair], 'bullet', 'wall'));
      assertNear(contacts.time[hit], 1 / 4, MARGIN / 4 + 1e-3);
    });

    test("the character's ride", () => {
      const { carried } = open().world.moveAndSlide(SLOTS.rider, vec(0, -0.1, 0), { ride: true });
      assertNear(carried, vec(3 * 4 * DT, 0, 0), 1e-4);
    });

    test('sleepers sleep on until what they rest on goes', () => {
      const { world } = open();
      const before = readBody(world, SLOTS.upper);
      times(20, () => world.step(DT));
      assert.deepEqual(readBody(world, SLOTS.upper), before);
      assert.ok(heightOf(world, 'loser') < 1.2);

      const other = open().world;
      other.remove(SLOTS.lower);
      times(20, () => other.step(DT));
      assert.ok(heightOf(other, 'upper') < 1.2);
    });
  }
});
