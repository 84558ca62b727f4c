// The side of a one-way plank is no wall, even to a body that is so nearly above it that it counts as on top.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { assertNear } from '../support/assert.mjs';
import { vector } from '../support/vector.mjs';

const SPEED = 3;
const SUNK = 0.02;

for (const [dim, { World, STATIC, LOCK_ROTATION }] of [
  [3, flatcollide3d],
  [2, flatcollide2d],
]) {
  for (const isChild of [false, true]) {
    test(`${dim}D: a crate that just clips the end of a ${isChild ? "compound's" : 'lone'} plank keeps its speed`, () => {
      for (const gap of [-0.01, 0, 0.01, 0.04]) {
        const world = new World({ gravity: vector(dim, 0) });
        const plank = world.createShape({
          type: 'box',
          halfExtents: vector(dim, 2, 0.2, 2),
          oneWay: vector(dim, 0, 1),
        });
        const whole = isChild ? world.createShape({ type: 'compound', children: [{ shape: plank }] }) : plank;
        world.add(whole, { position: vector(dim, 2, -0.2), flags: STATIC });
        const crate = world.add(world.createShape({ type: 'box', halfExtents: vector(dim, 0.5, 0.5, 0.5) }), {
          position: vector(dim, -0.5 - gap, 0.5 - SUNK),
          velocity: vector(dim, SPEED),
          friction: 0,
          flags: LOCK_ROTATION,
        });
        for (let step = 0; step < 30; step++) world.step(1 / 60);
        assertNear(world.bodies.velocity[dim * crate], SPEED, 0.001, `the speed, from a gap of ${gap}`);
        assert.ok(world.bodies.position[dim * crate + 1] >= 0.5 - SUNK - 0.001, 'it has sunk');
      }
    });
  }
}
