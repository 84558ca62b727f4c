import { test } from 'node:test';
import { run } from '../soak/campaigns/levels.mjs';

for (const dim of [2, 3]) {
  const check = (family, size) => () => run({ seed: dim, size, dims: [dim], families: [family] });
  test(`${dim}D: a level that spells a block has the solid block's faces, edges and corners`, check('block', 3000));
  test(`${dim}D: a body over or in a flat floor gets the floor's normal and depth alone`, check('floor', 3000));
  test(`${dim}D: on uneven levels no overlap is missed and none invented`, check('rough', 1000));
}
