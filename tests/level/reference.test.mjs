import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, runLevel } from '../soak/campaigns/levels.mjs';

for (const dim of [2, 3]) {
  const check = (family, size) => () => run({ seed: dim, size, dims: [dim], families: [family] });
  test(`${dim}D: a level that spells a block has the solid block's faces, edges and corners`, check('block', 3000));
  test(`${dim}D: a body over or in a flat floor gets the floor's normal and depth alone`, check('floor', 3000));
  test(`${dim}D: on uneven levels no overlap is missed and none invented`, check('rough', 1000));
}

for (const [name, family, kind, seed] of [
  ["a corner across a small gap from a long edge has that edge's normal", 'block', 'bricks', 909402986],
  ["so has one by a heightfield's rim", 'block', 'heightfield', 707758455],
  ['no point lies past the sharp tip of a facet that is seen nearly edge on', 'block', 'mesh', 518236688],
  ["a cylinder's rim at a mesh's open edge is no deeper than its way out", 'rough', 'mesh', 675302458],
]) {
  test(name, () => runLevel({ dim: 3, family, kind, seed }, assert.ifError));
}
