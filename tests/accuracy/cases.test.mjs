// cases.json holds pairs that other engines got wrong, and regressions.json pairs that this one once did.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertNear, describeFaults } from '../support/assert.mjs';
import { truthOf } from '../support/reference.mjs';
import { loadWorld } from '../support/routes.mjs';
import { judgePairs } from '../support/trial.mjs';

const read = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));

/** The answers by these routes on both narrow phases, each already judged by the reference. */
async function accurateAnswers(pair, routes) {
  const World = await loadWorld(pair.dim);
  return ['auto', 'general'].flatMap((narrowPhase) =>
    routes.map((route) => {
      const [{ answer, faults }] = judgePairs(World, { route, narrowPhase }, [pair]);
      assert.ok(faults.length === 0, describeFaults({ route, narrowPhase, ...pair }, faults));
      return answer;
    }),
  );
}

for (const [index, { kind, dim, a, b, expect, depth, tolerance }] of read('cases.json').entries()) {
  test(`case ${index} (${kind}): ${a.shape.type} and ${b.shape.type} are ${expect}, in either order`, async () => {
    for (const pair of [
      { dim, a, b },
      { dim, a: b, b: a },
    ]) {
      if (expect === 'overlap') assertNear(truthOf(pair).depth, depth, tolerance / 10, "the reference's depth");
      for (const contact of await accurateAnswers(pair, ['collide', 'contact'])) {
        if (expect === 'apart') assert.equal(contact, null);
        if (expect === 'overlap') assertNear(contact?.depth ?? Number.NaN, depth, tolerance, 'depth');
      }
      await accurateAnswers(pair, ['distance', 'sensor']);
    }
  });
}

for (const { name, route, ...pair } of read('regressions.json')) {
  test(`${pair.dim}D: ${name}`, () => accurateAnswers(pair, [route]));
}
