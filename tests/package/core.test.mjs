// The core entries: the same bits as the full ones, and a pointer to those for all that they lack.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core2d from 'flatcollide/2d/core';
import * as core3d from 'flatcollide/core';
import { makeRandom } from '../../bench/scenes.mjs';
import { anyRotation, broadPhases, convexShapes, spread } from '../robustness/catalog.mjs';
import { copyContacts } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';

const CORE_METHODS = `add addMany bodies bodyCount candidates capacity clear collide constructor contact createShape
  destroyShape dispose distance has remove reserve resetCaches resolve setBroadPhase stats`.split(/\s+/);

/** The names that a class and its ancestors give their instances. */
function membersOf(type) {
  return type.prototype
    ? [...Object.getOwnPropertyNames(type.prototype), ...membersOf(Object.getPrototypeOf(type))]
    : [];
}

/** The names that the error for a wrong one offers. */
function choicesIn(wrongCall) {
  try {
    wrongCall();
  } catch ({ message }) {
    return message.split(/: use |one of /)[1].match(/\w+/g);
  }
}

/** Everything that comes of 200 frames of moving, bouncing, coming and going. */
function play({ World, STATIC, SENSOR }, dim, options) {
  const random = makeRandom(dim);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const pose = () => ({ position: spread(random, dim, dim === 3 ? 4 : 8), rotation: anyRotation(random, dim) });
  const world = new World({ capacity: 150, ...options });
  const shapes = convexShapes(random, dim).map((shape) => world.createShape(shape));
  const add = () =>
    world.add(pick(shapes), { ...pose(), velocity: spread(random, dim, 1), flags: pick([0, 0, STATIC, SENSOR]) });
  times(150, add);
  return times(200, (frame) => {
    if (frame === 100) world.reserve(5000);
    if (frame === 150) world.resetCaches();
    world.remove(Math.floor(150 * random()));
    add();
    const { position, velocity } = world.bodies;
    for (let i = 0; i < 100 * dim; i++) position[i] += velocity[i] / 60;
    world.collide();
    const pair = [pick(shapes), { ...pose(), scale: 4 }, pick(shapes), pose()];
    const results = [world.candidates(), world.contact(...pair), world.distance(...pair)];
    return { contacts: copyContacts(world.resolve(), dim), velocity: velocity.slice(0, 150 * dim), results };
  });
}

inBothDimensions((full) => {
  const { dim, ball, FAST } = full;
  const core = dim === 3 ? core3d : core2d;
  const message = dim === 3 ? /'flatcollide'/ : /'flatcollide\/2d'/;
  const assertPointsToFull = (call, name) =>
    assert.throws(call, { code: 'UNSUPPORTED', message }, `List ${name} in js/core-world.js.`);

  for (const options of [{}, { margin: 0.1 }, { narrowPhase: 'general', broadPhase: 'auto' }]) {
    test(`core gives the same bits as the full entry, with ${JSON.stringify(options)}`, () => {
      const expected = play(full, dim, options);
      assert.ok(expected.every(({ contacts }) => contacts.count > 10));
      assert.deepEqual(play(core, dim, options), expected);
    });
  }

  test('both have the same exports', () => {
    assert.deepEqual(
      Object.keys(core),
      Object.keys(full).filter((key) => !['dim', 'vec', 'ball', 'box'].includes(key)),
    );
  });

  test('each method that core lacks names the full entry', () => {
    const world = new core.World();
    const lacking = membersOf(full.World).filter((name) => !CORE_METHODS.includes(name));
    assert.ok(lacking.includes('step'));
    for (const name of lacking) assertPointsToFull(() => world[name](), name);
    assert.deepEqual(new Set(membersOf(core.World)), new Set(membersOf(full.World)));
  });

  test('so does each option, shape and broad phase', () => {
    const world = new core.World();
    const lacking = (choices) => choices(full).filter((name) => !choices(core).includes(name));
    const options = lacking(({ World }) => choicesIn(() => new World({ wrong: 1 })));
    const types = lacking(({ World }) => choicesIn(() => new World().createShape({ type: 'wrong' })));
    assert.ok(options.includes('gravity') && types.includes('compound'));
    for (const key of options) assertPointsToFull(() => new core.World({ [key]: true }), key);
    for (const type of types) assertPointsToFull(() => world.createShape({ type }), type);
    for (const type of broadPhases(dim).slice(1)) {
      assertPointsToFull(() => world.setBroadPhase(type), type);
      assertPointsToFull(() => new core.World({ broadPhase: { type } }), type);
    }
  });

  test('so does a FAST body, added or written, and the world goes on', () => {
    const world = new core.World();
    const shape = world.createShape(ball(1));
    assert.throws(() => world.add(shape, { flags: FAST }), { code: 'INVALID_BODY', message });
    world.addMany([shape, shape]);
    world.bodies.flags[1] = FAST;
    assert.throws(() => world.collide(), { code: 'INVALID_BODY', body: 1, message });
    world.bodies.flags[1] = 0;
    assert.equal(world.collide().count, 1);
  });

  test('junk is still junk', () => {
    const world = new core.World();
    for (const junk of [undefined, null, 1, 'x', [], {}]) {
      assert.throws(() => world.createShape(junk), { code: 'INVALID_ARGUMENT' });
      assert.throws(() => world.setBroadPhase(junk), { code: 'INVALID_ARGUMENT' });
    }
  });
});
