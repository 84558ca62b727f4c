// The sweep's coordinates are 16 bits, which wrap in a world that is thousands of bodies wide.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

inBothDimensions(({ World, vec, ball }) => {
  test('bodies that are far apart in a wide, even field are no candidates', () => {
    const [side, spacing] = [200, 15];
    const random = makeRandom(1);
    const world = new World({ capacity: side ** 2 });
    const place = (i) => vec(spacing * (i % side), spacing * (Math.floor(i / side) + between(random, -0.4, 0.4)));
    const shapes = new Uint32Array(side ** 2).fill(world.createShape(ball(0.5)));
    world.addMany(shapes, { position: times(side ** 2, place).flat() });
    assert.equal(world.candidates().count, 0);
  });
});
