// The scenes need no page to run, so their long-term behaviour is checked here, with no drawing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { timeBroadPhase } from '../../web/app/race.js';
import * as bounce from '../../web/scenes/bounce.js';
import { SCENES } from '../../web/scenes/catalog.js';
import { TOUR } from '../../web/scenes/level.js';
import * as walk from '../../web/scenes/walk.js';

const IDLE = { axis: [0, 0] };

test('the tour passes every waypoint, and its bullets knock crates down', () => {
  const { advance, orbit, cast } = walk.create({ count: 12 });
  const { position, shape } = cast.world.bodies;
  const isCrate = (body) => cast.shapes.get(shape[body]).type === 'box';
  const totalHeight = () => shape.reduce((sum, _, body) => sum + (isCrate(body) ? position[3 * body + 1] : 0), 0);
  const standing = totalHeight();
  const passed = new Set();
  for (let frame = 0; frame < 1200; frame++) {
    advance(IDLE);
    const [x, , z] = orbit.target;
    for (const waypoint of TOUR) if (Math.hypot(x - waypoint[0], z - waypoint[1]) < 1) passed.add(waypoint);
  }
  assert.equal(passed.size, TOUR.length);
  assert.ok(totalHeight() < 0.75 * standing);
});

test('stirring drives no shape far out of the arena', () => {
  const { advance, arena, cast } = bounce.create({ count: 500 }, 1.5);
  for (let frame = 0; frame < 600; frame++) advance({ ...IDLE, pointer: frame % 120 < 60 ? arena : [-arena[0], 0] });
  for (let frame = 0; frame < 180; frame++) advance({ ...IDLE, pointer: [0, 0] });
  assert.ok(cast.world.bodies.position.every((x, i) => Math.abs(x) < arena[i % 2] + 2));
});

for (const { name, counts, load } of SCENES) {
  test(`the race's copy of ${name} has the same pairs as the scene`, async () => {
    const { advance, cast } = (await load()).create(
      { count: counts[0], options: { a: 'box', b: 'box' }, saved: '' },
      1.5,
    );
    for (let frame = 0; frame < 5; frame++) advance(IDLE);
    assert.equal(timeBroadPhase(cast, 'grid').pairs, cast.world.candidates().count);
  });
}
