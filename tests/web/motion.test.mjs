// The scenes need no page to run, so their long-term behaviour is checked here, with no drawing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import { timeBroadPhase } from '../../web/app/race.js';
import * as bounce from '../../web/scenes/bounce.js';
import { SCENES } from '../../web/scenes/catalog.js';
import { Layer } from '../../web/scenes/grounds.js';
import { LOOKOUT, TOUR } from '../../web/scenes/level.js';
import * as stacks from '../../web/scenes/stacks.js';
import * as walk from '../../web/scenes/walk.js';
import { eyeOf, turnOrbit } from '../../web/view/orbit.js';
import { assertNear } from '../support/assert.mjs';

const IDLE = { axis: [0, 0] };

test('the tour passes every waypoint, and its bullets knock crates down', () => {
  const { advance, orbit, cast } = walk.create({ count: 12 });
  const { position, shape } = cast.world.bodies;
  const isCrate = (body) => cast.shapes.get(shape[body]).halfExtents?.[0] === 0.35;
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

/** The walk, with a player who heads for points of the ground. */
function player() {
  const scene = walk.create({ count: 12 });
  const { advance, orbit, cast, hero } = scene;
  const at = (body = hero) => [...cast.world.bodies.position.subarray(3 * body, 3 * body + 3)];
  const toward = (x, z) => {
    const [dx, dz] = [x - at()[0], z - at()[2]].map((gap) => 5 * gap);
    const [sin, cos] = [Math.sin(orbit.yaw), Math.cos(orbit.yaw)];
    return { axis: [cos * dx - sin * dz, -sin * dx - cos * dz] };
  };
  return {
    ...scene,
    at,
    go(x, z, frames, each = () => {}) {
      for (let frame = 0; frame < frames; frame++) each(advance(toward(x, z)));
    },
  };
}

test('the lift takes the character up to the lookout', () => {
  const { go, at, advance, readout } = player();
  go(-8, -0.8, 60);
  go(-12.5, -1.5, 9 * 60);
  assert.match(readout(), /On the lift/);
  for (let frame = 0; frame < 9 * 60 && at()[1] < LOOKOUT + 0.89; frame++) advance(IDLE);
  go(-12.5, -6, 6 * 60);
  assertNear(at(), [-12.5, LOOKOUT + 0.9, -6], 0.01);
});

test('the turntable carries the character round its middle', () => {
  const { go, at, advance, readout } = player();
  go(-9.6, 5, 45);
  assert.match(readout(), /On the turntable/);
  const polar = () => [Math.hypot(at()[0] + 11.5, at()[2] - 5), Math.atan2(5 - at()[2], at()[0] + 11.5)];
  const [radius, angle] = polar();
  for (let frame = 0; frame < 120; frame++) advance(IDLE);
  assertNear(polar(), [radius, angle + 2 * 0.7], 0.01);
});

test('the character pushes a large crate along', () => {
  const { go, at, cast } = player();
  const crate = cast.world.overlapPoint([-4.9, 0.5, 2])[0];
  go(-7, 2, 30);
  go(0, 2, 90);
  assert.ok(at(crate)[0] > -3, String(at(crate)));
});

test('no wall comes between the camera and the character, from any side', () => {
  const { go, at, orbit, cast, hero } = player();
  const look = () => {
    turnOrbit(orbit, 0.02, -0.01);
    const eye = eyeOf(orbit);
    const toHero = at().map((x, k) => x - eye[k]);
    assert.ok(eye[1] > 0);
    assert.equal(cast.world.raycast(eye, toHero, { mask: Layer.level | Layer.character }).body, hero);
  };
  for (const [x, z] of [
    [-10, 0],
    [-10, -12],
    [0, -11.5],
    [0, -11.5],
    [15, -15],
    [15, 15],
  ])
    go(x, z, 380, look);
  assertNear(at(), [15, 0.9, 15], 0.01);
});

test('wherever balls are thrown, everything comes to rest', () => {
  for (const count of [14, 55]) {
    const { advance, tap, orbit, readout } = stacks.create({ count });
    for (let ball = 0; ball < 8; ball++) {
      const origin = eyeOf(orbit);
      const aim = [0.7 * ball - 2, 1.5 * ball, 0].map((x, k) => x - origin[k]);
      tap({ origin, direction: aim.map((x) => x / Math.hypot(...aim)) });
      for (let frame = 0; frame < 20; frame++) advance(IDLE);
    }
    for (let frame = 0; frame < 20 * 60; frame++) advance(IDLE);
    assert.match(readout(), /^0 of/);
  }
});

test("each scene's lines of API parse, and call only what a world has", async () => {
  for (const { code, dim } of SCENES) {
    const { World } = await import(dim === 2 ? 'flatcollide/2d' : 'flatcollide');
    const calls = [...code.matchAll(/world\.(\w+)\(/g)].map(([, name]) => name);
    assert.ok(calls.length > 0);
    for (const name of calls) assert.equal(typeof World.prototype[name], 'function', name);
    assert.doesNotThrow(() => transformSync(code));
  }
});

test('stirring drives no shape far out of the arena', () => {
  const { advance, arena, cast } = bounce.create({ count: 500 }, 1.5);
  for (let frame = 0; frame < 600; frame++) advance({ ...IDLE, pointer: frame % 120 < 60 ? arena : [-arena[0], 0] });
  for (let frame = 0; frame < 180; frame++) advance({ ...IDLE, pointer: [0, 0] });
  assert.ok(cast.world.bodies.position.every((x, i) => Math.abs(x) < arena[i % 2] + 2));
});

for (const { name, counts, load } of SCENES) {
  test(`the race's copy of ${name} has the same pairs as the scene`, async () => {
    const { advance, cast } = await (await load()).create(
      { count: counts[0], options: { a: 'box', b: 'box' }, saved: '' },
      1.5,
    );
    for (let frame = 0; frame < 5; frame++) advance(IDLE);
    assert.equal(timeBroadPhase(cast, 'grid').pairs, cast.world.candidates().count);
  });
}
