// The linter's search for C files that call each other.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCircles } from '../../scripts/lib/circles.mjs';

const chain = {
  'all.h': 'void fc_a(void);\nvoid fc_b(int x,\n          int y);\nvoid fc_c(void);\n',
  'a.c': 'void fc_a(void) { fc_b(1, 2); }\n',
  'b.c': 'void fc_b(int x,\n          int y) {\n    fc_c();\n}\n',
};
const circlesWith = (files) => findCircles(new Map(Object.entries({ ...chain, ...files })));

test('declarations, comments and calls within a file make no circle', () => {
  const c = { 'c.c': '/* fc_a() */\nvoid fc_c(void) { fc_d(); }\nvoid fc_d(void) { fc_c(); }\n' };
  assert.deepEqual(circlesWith(c), []);
});

test('a circle through three files is named, even if one only takes the address of a function', () => {
  assert.deepEqual(circlesWith({ 'c.c': 'void fc_c(void) {\n    run(fc_a);\n}\n' }), [
    'a.c: calls itself in a circle, by way of b.c (fc_b), c.c (fc_c), a.c (fc_a)',
  ]);
});
