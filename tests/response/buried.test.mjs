import { test } from 'node:test';
import { STATIC, World } from 'flatcollide';
import { assertNear } from '../support/assert.mjs';

test('a box that is buried in a floor is not pushed by a post whose foot it is under', () => {
  const [alone, underPost] = [50, 0].map((x) => {
    const world = new World({ gravity: [0, 0, 0], margin: 0.25 });
    const post = world.createShape({ type: 'cylinder', radius: 0.5, halfHeight: 0.7 });
    world.add(post, { position: [x, 1.63, 0], flags: STATIC });
    world.add(world.createShape({ type: 'box', halfExtents: [9, 3, 9] }), { position: [0, -2, 0], flags: STATIC });
    const pose = { position: [0.42, 0.14, -0.33], rotation: [-0.077, 0.209, 0.104, 0.969] }; // 0.2 from the post
    world.add(world.createShape({ type: 'box', halfExtents: [0.5, 0.5, 0.5] }), pose);
    world.step(1 / 60);
    return [...world.bodies.position.subarray(6, 9)];
  });
  assertNear(underPost, alone, 1e-4);
});
