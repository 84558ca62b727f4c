// For debugging the narrow phase: runs chosen pairs against the reference, or replays one that failed.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { describeFaults } from '../support/assert.mjs';
import { FAMILIES, KINDS } from '../support/pairs.mjs';
import { truthOf } from '../support/reference.mjs';
import { loadWorld, ROUTES } from '../support/routes.mjs';
import { judgePairs } from '../support/trial.mjs';
import { tallyPairs } from './campaigns/pairs.mjs';

const USAGE = `node tests/soak/pairs-tool.mjs [options]       Lists are separated by commas.
  --dim 3,2
  --kinds A[:B]    pairs with one shape from list A, and the other from list B: ${KINDS[3].join(' ')} circle
  --family LIST    ${FAMILIES.join(' ')}
  --route LIST     ${Object.keys(ROUTES).join(' ')}
  --narrow LIST    auto general
  --count 20000  --seed 1  --rows 30  --examples 3
  --replay JSON    one pair as a failure prints it, or a file that holds it`;

const text = { type: 'string' };
const names = ['dim', 'kinds', 'family', 'route', 'narrow', 'count', 'seed', 'rows', 'examples', 'replay'];
const { values } = parseArgs({
  options: { ...Object.fromEntries(names.map((name) => [name, text])), help: { type: 'boolean' } },
});

async function replay(input) {
  const {
    route = 'collide',
    narrowPhase = 'auto',
    ...pair
  } = JSON.parse(input.startsWith('{') ? input : readFileSync(input, 'utf8'));
  const [{ answer, faults }] = judgePairs(await loadWorld(pair.dim), { route, narrowPhase }, [pair]);
  console.log(`truth  ${JSON.stringify(truthOf(pair))}\nanswer ${JSON.stringify(answer)}`);
  console.log(faults.length > 0 ? describeFaults(pair, faults) : 'The answer is right.');
  return faults.length;
}

async function explore({ dim, kinds, family, route, narrow, count = 20_000, seed = 1, rows = 30, examples = 3 }) {
  const lists = {
    dims: dim?.split(',').map(Number),
    kinds: kinds?.split(':').map((list) => list.split(',')),
    families: family?.split(','),
    routes: route?.split(','),
    narrowPhases: narrow?.split(','),
  };
  const filter = Object.fromEntries(Object.entries(lists).filter(([, list]) => list));
  const tally = await tallyPairs({ seed: Number(seed), size: Number(count), filter });
  console.log(tally.report({ rows: Number(rows), examples: Number(examples) }));
  return tally.failed;
}

if (values.help) console.log(USAGE);
else if ((await (values.replay ? replay(values.replay) : explore(values))) > 0) process.exitCode = 1;
