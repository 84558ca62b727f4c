// What is dropped on a level comes to rest there, and stays.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { STATIC, World } from 'flatcollide';
import { dropOn, settle } from '../../bench/drop.mjs';
import { loadEngine } from '../../bench/harness/solvers.mjs';
import { SKIP_FOLDER } from '../../bench/levels/folder.mjs';
import { kit } from '../../bench/levels/generated.mjs';
import { assertNear } from '../support/assert.mjs';
import { generatedLevels, realLevels } from '../support/irregular.mjs';
import { gridOf } from '../support/levels.mjs';
import { makeRandom } from '../support/random.mjs';

const GRAVITY = [0, -9.8, 0];
const CRATE = { type: 'box', halfExtents: [0.25, 0.25, 0.25] };

/** The share of props that may still tremble after 15 s: 8 of 1,600. */
const MOST_TREMBLING = 0.005;

/** The share that may still be on their way, down a slope or a stair. */
const MOST_MOVING = 0.02;

function play(world, seconds) {
  for (let i = 0; i < 60 * seconds; i++) world.step(1 / 60);
}

function describeDrops(title, levels, drop, options = {}) {
  let outcome;
  async function dropAll() {
    const fates = [];
    for (const [name, make] of levels) {
      const scene = dropOn(make(), drop);
      fates.push({ name, ...settle(await loadEngine('flatcollide', scene, true), scene) });
    }
    return fates;
  }
  const atMost = (share, fate) => async () => {
    outcome ??= dropAll();
    const fates = await outcome;
    const total = fates.reduce((sum, level) => sum + level[fate].length, 0);
    const bodies = fates.map((level) => `${level.name}: [${level[fate]}]`).join('\n');
    assert.ok(total <= share * drop.count * levels.length, `${total} of ${drop.count * levels.length}:\n${bodies}`);
  };
  describe(`crates, planks and rocks dropped on ${title}`, options, () => {
    test('stop trembling', atMost(MOST_TREMBLING, 'trembling'));
    test('stop sliding', atMost(MOST_MOVING, 'moving'));
    test('do not fall through', atMost(0, 'fellThrough'));
  });
}

describeDrops('generated 3D levels', generatedLevels(3), { count: 100 });
describeDrops('chains and tile maps', generatedLevels(2), { count: 400 });
describeDrops('a kit of separate bodies', [['kit', () => kit({ size: 32 })]], { count: 200, pieces: true });
describeDrops('real levels', realLevels, { count: 400 }, { skip: SKIP_FOLDER });

const FLOORS = {
  box: [{ type: 'box', halfExtents: [100, 1, 100] }, [0, -1, 0]],
  mesh: [{ type: 'mesh', positions: [-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], indices: [0, 2, 1, 0, 3, 2] }, [0, 0, 0]],
  heightfield: [gridOf(3, 21, 21, 0.4, () => 0), [-4, 0, -4]],
};
const TABLE_POSES = {
  'on its side': { position: [0, 0.51, 0], rotation: [0, 0, 1, 1] },
  'on its legs': { position: [0, 0.36, 0] },
  'on its top': { position: [0, 0.39, 0], rotation: [0, 0, 1, 0] },
};

for (const [floorName, [floor, position]] of Object.entries(FLOORS)) {
  for (const [poseName, pose] of Object.entries(TABLE_POSES)) {
    test(`a table ${poseName} on a flat ${floorName} sleeps, and does not walk even if kept awake`, () => {
      for (const sleep of [true, false]) {
        const world = new World({ gravity: GRAVITY, sleep });
        const box = (...halfExtents) => world.createShape({ type: 'box', halfExtents });
        const leg = (x, z) => ({ shape: box(0.03, 0.35, 0.03), position: [0.45 * x, 0, 0.35 * z] });
        const top = { shape: box(0.5, 0.03, 0.4), position: [0, 0.35, 0] };
        const children = [top, leg(1, 1), leg(1, -1), leg(-1, 1), leg(-1, -1)];
        world.add(world.createShape({ type: 'compound', children }), pose);
        world.add(world.createShape(floor), { position, flags: STATIC });
        play(world, 5);
        const settled = world.bodies.position.slice(0, 3);
        play(world, 60);
        assertNear(world.bodies.position.subarray(0, 3), settled, 0.01, 'the position a minute later');
        assert.equal(world.stats.awake, sleep ? 0 : 1);
        world.dispose();
      }
    });
  }
}

test('a crate across a shallow crease between two triangles falls asleep', () => {
  const world = new World({ gravity: GRAVITY });
  const positions = [
    3.3623, -0.1636, 0.4894, -1.4228, -0.3399, 0.493, -1.1435, -0.2782, -0.1916, 3.3623, -0.0768, -0.7864,
  ];
  world.add(world.createShape({ type: 'mesh', positions, indices: [0, 1, 2, 0, 2, 3] }), { flags: STATIC });
  const crate = world.add(world.createShape(CRATE), { rotation: [0.6657, 0.6729, 0.2549, 0.1975] });
  play(world, 15);
  assert.equal(world.stats.awake, 0);
  // It starts all but at rest, on a slope of 5° where friction holds up to 26°.
  assertNear(world.bodies.position.subarray(3 * crate, 3 * crate + 3), [0, 0, 0], 0.05, 'position');
});

test('lone crates on a bumpy heightfield fall asleep', () => {
  const [random, across] = [makeRandom(1), 20];
  const world = new World({ gravity: GRAVITY, capacity: across ** 2 + 1 });
  world.add(world.createShape(gridOf(3, 36, 36, 2, () => 0.4 * random())), { flags: STATIC });
  const crate = world.createShape(CRATE);
  const place = (k) => 5 + 3 * k + random();
  for (let i = 0; i < across ** 2; i++) {
    world.add(crate, { position: [place(i % across), 0.8, place(Math.floor(i / across))] });
  }
  play(world, 15);
  assert.ok(world.stats.awake <= MOST_TREMBLING * across ** 2, `${world.stats.awake} of ${across ** 2} are awake`);
});
