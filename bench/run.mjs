// `npm run bench`. See `--help`, and docs/building.md.
import { readdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureNodeModules } from '../scripts/lib/install.mjs';
import { main, ROOT, ScriptError } from '../scripts/lib/shell.mjs';
import { PEERS } from './harness/engines.mjs';
import { chromiumHost, nodeHost } from './harness/hosts.mjs';
import { formatTable } from './harness/table.mjs';
import { SCENES } from './scenes.mjs';

const SUITES = readdirSync(join(ROOT, 'bench/suites')).map((file) => file.replace('.mjs', ''));
const DUEL = new URL('harness/duel.mjs', import.meta.url);

const USAGE = `Usage: npm run bench -- [suites...|all] [scenes...] [options]

  --peers a,b|none   any of ${Object.keys(PEERS).join(', ')} (default: all)
  --frames n         timed frames (default: 60)
  --seed n           of the scenes (default: 1)
  --broad-phase x    flatcollide's broad phase (default: auto)
  --chromium         measure frames in Chromium instead of Node
  --json file        also write the tables there, for bench/chart.mjs

Scenes: ${Object.keys(SCENES).join(' ')}
Suites (default: frames):`;

/**
 * @param {string} name
 * @returns {Promise<{ about: string, run: (context: import('./harness/suite.mjs').Context) => Promise<void> }>}
 */
const importSuite = (name) => import(`./suites/${name}.mjs`);

/** @param {string} problem */
const usageError = (problem) => new ScriptError(`${problem}\nSee: npm run bench -- --help`);

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      peers: { type: 'string', default: Object.keys(PEERS).join() },
      frames: { type: 'string', default: '60' },
      seed: { type: 'string', default: '1' },
      'broad-phase': { type: 'string' },
      chromium: { type: 'boolean' },
      json: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  // A peer's name may also stand alone, as in `--peers rapier havok`.
  const namedPeers = [...values.peers.split(','), ...positionals.filter((name) => name in PEERS)];
  const peers = values.peers === 'none' ? [] : [...new Set(namedPeers)];
  const scenes = positionals.filter((name) => name in SCENES);
  const suites = positionals.includes('all') ? SUITES : positionals.filter((name) => SUITES.includes(name));
  const known = ['all', ...SUITES, ...scenes, ...Object.keys(PEERS)];
  const unknown = positionals.find((name) => !known.includes(name)) ?? peers.find((name) => !(name in PEERS));
  if (unknown) throw usageError(`There is no suite, scene or peer called "${unknown}".`);

  const [frames, seed] = [Number(values.frames), Number(values.seed)];
  if (!Number.isInteger(frames) || frames < 1) throw usageError('--frames takes a whole number above 0.');
  if (!Number.isInteger(seed)) throw usageError('--seed takes a whole number.');
  const broadPhase = values['broad-phase'];
  return {
    ...values,
    suites: suites.length > 0 ? suites : ['frames'],
    settings: { scenes: scenes.length > 0 ? scenes : Object.keys(SCENES), peers, frames, seed, broadPhase },
  };
}

await main(async () => {
  const { suites, settings, chromium, json, help } = readArguments();
  if (help) {
    console.log(USAGE);
    for (const name of SUITES) console.log(`  ${name.padEnd(19)}${(await importSuite(name)).about}`);
    return;
  }
  if (settings.peers.length > 0) ensureNodeModules(join(ROOT, 'bench/peers'));

  const host = chromium ? await chromiumHost(settings.peers.length > 0) : nodeHost();
  const machine = `${host.name}, ${cpus()[0]?.model.trim()}, ${cpus().length} cores`;
  const { frames, seed, broadPhase } = settings;
  /** @type {Record<string, { title: string, rows: import('./harness/table.mjs').Row[] }[]>} */
  const results = {};
  console.log(`${machine}; seed ${seed}; ${frames} frames`);
  try {
    for (const name of suites) {
      results[name] = [];
      await (await importSuite(name)).run({
        ...settings,
        isolate: host.isolate,
        duel: (duel) => host.isolate(DUEL, 'duel', { frames, seed, world: broadPhase && { broadPhase }, ...duel }),
        progress: (line) => console.error(`  ${line}`),
        table(title, rows) {
          console.log(`\n${title}\n\n${formatTable(rows)}\n`);
          results[name].push({ title, rows });
          if (json) writeFileSync(json, `${JSON.stringify({ machine, settings, results }, null, 2)}\n`);
        },
      });
    }
  } finally {
    await host.close();
  }
});
