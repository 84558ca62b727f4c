import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, logBetween, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';
import { broadPhases, oddTunings, Rivals } from './agreement.mjs';

inBothDimensions(({ World, dim, vec, ball, STATIC }) => {
  const random = makeRandom(dim);
  const scatter = (side) => times(dim, () => between(random, -side, side) / 2);
  const cloud = (count, side = (3 * count) ** (1 / dim)) => times(count, () => ({ at: scatter(side) }));
  const row = Math.round(500 ** (1 / dim));

  /** Each is a list of balls, of diameter `scale`. */
  const LAYOUTS = {
    'no body': [],
    'one body': cloud(1),
    'all on one spot': times(280, () => ({ at: vec(1, 2, 3) })),
    'a heap on one spot within a cloud': [...times(270, () => ({ at: vec(0, 0, 0) })), ...cloud(300)],
    'all on an axis': times(500, () => ({ at: vec(0, 200 * random(), 0) })),
    'all on a diagonal': times(500, (i) => ({ at: vec(i / 3, i / 3, i / 3) })),
    'all on a plane': times(500, () => ({ at: vec(0, 40 * random(), 40 * random()) })),
    'a lattice that just touches': times(row ** dim, (i) => ({
      at: times(dim, (k) => Math.floor(i / row ** k) % row),
    })),
    'one body 1e8 away': [{ at: vec(-1e8, 1e8, 0) }, ...cloud(500)],
    'bodies at the ends of space': [...times(40, (i) => ({ at: vec(i % 2 ? 9e14 : -9e14, i, 0) })), ...cloud(300)],
    'a cloud 1e7 from the origin': cloud(500).map(({ at }) => ({ at: at.map((x) => x + 1e7) })),
    'one body 5,000 times the rest': [...cloud(500), { at: vec(2500, 0, 0), scale: 5000 }],
    'sizes from 0.01 to 100': cloud(500, 100).map(({ at }) => ({ at, scale: logBetween(random, 0.01, 100) })),
    'ever closer and smaller': times(400, (i) => ({ at: scatter(0.97 ** i * 1000), scale: 0.97 ** i * 300 })),
    'flocks that graze, and strays': [
      ...times(6, (f) => cloud(70, 6).map(({ at }) => ({ at: at.map((x, k) => x + (k ? 0 : 6.5 * f)) }))).flat(),
      ...cloud(80, 40),
    ],
  };

  function worldOf(layout, options, columns) {
    const world = new World({ capacity: layout.length + 1, ...options });
    const shape = world.createShape(ball(0.5));
    world.addMany(new Uint32Array(layout.length).fill(shape), {
      position: layout.flatMap(({ at }) => at),
      scale: layout.map(({ scale = 1 }) => scale),
      ...columns,
    });
    return world;
  }

  /** Candidates must hold each pair whose true boxes overlap, and none apart by more than rounding. */
  function assertCandidatesRight(world, count, mayPair = () => true) {
    const { position, scale } = world.bodies;
    const { bodyA, bodyB, count: found } = world.candidates();
    let next = 0;
    for (let a = 0; a < count; a++) {
      for (let b = a + 1; b < count; b++) {
        const reach = (scale[a] + scale[b]) / 2;
        let [gap, magnitude] = [-Infinity, reach];
        for (let k = 0; k < dim; k++) {
          gap = Math.max(gap, Math.abs(position[dim * a + k] - position[dim * b + k]) - reach);
          magnitude = Math.max(magnitude, Math.abs(position[dim * a + k]));
        }
        const isListed = next < found && bodyA[next] === a && bodyB[next] === b;
        const isWrong = isListed ? !mayPair(a, b) || gap > 0.01 * reach + 1e-6 * magnitude : mayPair(a, b) && gap <= 0;
        if (isWrong) assert.fail(`pair ${a}, ${b} with a gap of ${gap} is ${isListed ? 'listed' : 'missing'}`);
        if (isListed) next++;
      }
    }
    assert.equal(next, found, 'a candidate is repeated or out of order');
  }

  for (const [name, layout] of Object.entries(LAYOUTS)) {
    test(`every broad phase and tuning finds the right pairs: ${name}`, () => {
      const choices = [...broadPhases(dim), ...oddTunings(dim)];
      const rivals = new Rivals(dim, choices, (broadPhase) => worldOf(layout, { broadPhase }));
      assertCandidatesRight(rivals.worlds[0], layout.length);
      rivals.assertAgree();
      // What was learnt from one frame must not mislead the next, with most of the bodies gone.
      rivals.each((world) => times(layout.length, (slot) => slot % 7 && world.remove(slot)));
      rivals.assertAgree('after removals');
      rivals.each((world) => world.clear());
      assert.equal(rivals.assertAgree('when cleared'), 0);
    });
  }

  for (const broadPhase of [...broadPhases(dim), 'brute']) {
    test(`${broadPhase} obeys layers, masks and static flags`, () => {
      const [layer, mask] = times(2, () => times(600, () => Math.floor(4 * random())));
      const flags = times(600, () => (random() < 0.4 ? STATIC : 0));
      const mayPair = (a, b) => layer[a] & mask[b] && layer[b] & mask[a] && !(flags[a] & flags[b]);
      assertCandidatesRight(worldOf(cloud(600), { broadPhase }, { layer, mask, flags }), 600, mayPair);
    });

    test(`${broadPhase} allows exactly maxPairs`, () => {
      const layout = LAYOUTS['flocks that graze, and strays'];
      const { count } = worldOf(layout, { broadPhase: 'brute' }).candidates();
      assert.equal(worldOf(layout, { broadPhase, maxPairs: count }).candidates().count, count);
      assertRefused(() => worldOf(layout, { broadPhase, maxPairs: count - 1 }).candidates(), /maxPairs/);
    });

    test(`${broadPhase} refuses 50,000 bodies on one spot, and works once they part`, () => {
      const world = worldOf(cloud(50_000, 0.1), { broadPhase, maxPairs: 100_000 });
      assertRefused(() => world.collide(), /maxPairs/);
      for (let slot = 3; slot < 50_000; slot++) world.remove(slot);
      assert.equal(world.collide().count, 3);
    });
  }

  for (const broadPhase of broadPhases(dim)) {
    test(`${broadPhase} copes with 30,000 bullets on one spot that pair only with their target`, () => {
      const [layer, mask] = [1, 2].map((bit) => times(30_001, (slot) => (slot ? bit : 3 - bit)));
      assert.equal(worldOf(cloud(30_001, 0.1), { broadPhase }, { layer, mask }).collide().count, 30_000);
    });
  }
});
