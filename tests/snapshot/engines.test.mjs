// A snapshot goes from Node to each other engine, and one of that engine's comes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ENGINES, runInEngine } from '../robustness/engines.mjs';
import { Game } from '../robustness/game.mjs';
import { LIBRARIES } from '../robustness/session.mjs';

const [JOINS, ENDS] = [150, 300];

const servers = [2, 3].map((dim) => {
  const game = new Game(LIBRARIES[dim], dim).start();
  game.digest(0, JOINS);
  const bytes = [...game.world.save()];
  return { sent: { dim, bytes }, expected: { digest: game.digest(JOINS, ENDS), bytes: [...game.world.save()] } };
});

async function join(libraries, { snapshots, first, end }) {
  const { Game } = await import('./game.mjs');
  return snapshots.map(({ dim, bytes }) => {
    const game = new Game(libraries[dim], dim, { capacity: 1000, broadPhase: 'grid' });
    game.world.restore(Uint8Array.from(bytes));
    return { digest: game.digest(first, end), bytes: [...game.world.save()] };
  });
}

for (const engine of ENGINES) {
  test(`a late joiner in ${engine} stays equal to a server in Node`, async () => {
    const input = { snapshots: servers.map(({ sent }) => sent), first: JOINS, end: ENDS };
    assert.deepEqual(
      await runInEngine(engine, join, input),
      servers.map(({ expected }) => expected),
    );
  });
}
