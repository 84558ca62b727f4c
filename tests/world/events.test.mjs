import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inBothDimensions } from '../support/dimensions.mjs';
import { integer, makeRandom, pick } from '../support/random.mjs';
import { times } from '../support/vector.mjs';
import { asText, eventsOf, rowOfBalls } from './fixture.mjs';

inBothDimensions((dimension) => {
  const { dim, ball, STATIC, SENSOR, DISABLED } = dimension;

  function touchingPair(init) {
    const row = rowOfBalls(dimension);
    row.addAt(0, { flags: STATIC });
    row.addAt(0.75, init);
    assert.deepEqual(eventsOf(row.world), { touching: '0-1', began: '0-1', ended: '' });
    assert.deepEqual(eventsOf(row.world), { touching: '0-1', began: '', ended: '' });
    return row;
  }

  const ENDINGS = {
    'moving away': ({ moveTo }) => moveTo(1, 5),
    'moving the static body': ({ moveTo }) => moveTo(0, -5),
    removal: ({ world }) => world.remove(1),
    'removal of the static body': ({ world }) => world.remove(0),
    clear: ({ world }) => world.clear(),
    shrinking: ({ world }) => world.bodies.scale.set([0.1]),
    'a smaller shape': ({ world }) => world.bodies.shape.set([world.createShape(ball(0.1))]),
    'a mask': ({ world }) => world.bodies.mask.set([0]),
    disabling: ({ world }) => world.bodies.flags.set([DISABLED], 1),
    'both being static': ({ world }) => world.bodies.flags.set([STATIC], 1),
  };

  for (const [cause, end] of Object.entries(ENDINGS)) {
    test(`a pair ends once by ${cause}`, () => {
      for (const flags of [0, SENSOR]) {
        const row = touchingPair({ flags });
        end(row);
        assert.deepEqual(eventsOf(row.world), { touching: '', began: '', ended: '0-1' });
        assert.deepEqual(eventsOf(row.world), { touching: '', began: '', ended: '' });
      }
    });
  }

  test('a refilled slot ends its pair and begins it again, once however often it was refilled', () => {
    for (const refills of [1, 2, 256, 65_536]) {
      const { world, addAt } = touchingPair();
      for (let i = 0; i < refills; i++) {
        world.remove(1);
        addAt(0.75);
      }
      assert.deepEqual(eventsOf(world), { touching: '0-1', began: '0-1', ended: '0-1' });
      assert.deepEqual(eventsOf(world), { touching: '0-1', began: '', ended: '' });
    }
  });

  test('a swapped shape, or a change undone between calls, is no event', () => {
    const { world, addAt, moveTo } = touchingPair();
    world.bodies.shape[1] = world.createShape(ball(0.6));
    moveTo(1, 9);
    world.candidates();
    moveTo(1, 0.75);
    world.remove(addAt(0.5));
    assert.deepEqual(eventsOf(world), { touching: '0-1', began: '', ended: '' });
  });

  // Balls 1 across on a lattice of pitch 0.8 touch exactly when they are on the same or neighbouring sites.
  for (const [label, staticShare, changes] of [
    ['a few changes a frame', 0.5, 4],
    ['static bodies written, added and removed in bulk', 0.95, 400],
  ]) {
    test(`events match a plain model under ${label}`, () => {
      const capacity = 400;
      const random = makeRandom(changes);
      const { world, unit } = rowOfBalls(dimension, { capacity });
      const model = new Array(capacity).fill(null);
      const someSite = () => times(dim, () => integer(random, 0, dim === 3 ? 7 : 20));
      const someFlags = () => (random() < staticShare ? STATIC : 0) | pick(random, [0, 0, 0, 0, SENSOR, DISABLED]);
      const positionOf = (site) => site.map((k) => 0.8 * k);
      let serial = 0;

      function change(slot) {
        const body = model[slot];
        const roll = random();
        if (body && roll < 0.4) {
          body.site = someSite();
          world.bodies.position.set(positionOf(body.site), dim * slot);
        } else if (body && roll < 0.6) {
          body.flags = someFlags();
          world.bodies.flags[slot] = body.flags;
        } else {
          if (body) world.remove(slot);
          model[slot] =
            body && roll < 0.8 ? null : { site: body?.site ?? someSite(), flags: someFlags(), serial: serial++ };
          if (model[slot])
            world.add(unit, { id: slot, position: positionOf(model[slot].site), flags: model[slot].flags });
        }
      }

      function modelPairs() {
        const pairs = new Map();
        const active = times(capacity, (slot) => slot).filter((slot) => model[slot] && !(model[slot].flags & DISABLED));
        for (const a of active) {
          for (const b of active) {
            if (b <= a || model[a].flags & model[b].flags & STATIC) continue;
            const steps = model[a].site.reduce((sum, k, axis) => sum + Math.abs(k - model[b].site[axis]), 0);
            if (steps <= 1) pairs.set(`${model[a].serial} ${model[b].serial}`, [a, b]);
          }
        }
        return pairs;
      }

      const only = (these, those) => asText([...these].filter(([key]) => !those.has(key)).map(([, pair]) => pair));
      for (let slot = 0; slot < capacity; slot++) change(slot);
      let last = new Map();
      let framesWithEnds = 0;
      for (let frame = 0; frame < 100; frame++) {
        for (let i = random() < 0.3 ? 0 : changes; i > 0; i--) change(integer(random, 0, capacity - 1));
        const now = modelPairs();
        const expected = { touching: asText([...now.values()]), began: only(now, last), ended: only(last, now) };
        assert.deepEqual(eventsOf(world), expected, `frame ${frame}`);
        if (expected.ended) framesWithEnds++;
        last = now;
      }
      assert.ok(framesWithEnds > 30);
    });
  }
});
