// `npm run bench`. See `--help`, and docs/building.md.
import { readdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ensureNodeModules } from '../scripts/lib/install.mjs';
import { main, ROOT, ScriptError } from '../scripts/lib/shell.mjs';
import { BUILT_IN, loadFolder } from './catalog.mjs';
import { DROP_LEVELS } from './drop.mjs';
import { PEERS } from './harness/engines.mjs';
import { chromiumHost, nodeHost } from './harness/hosts.mjs';
import { formatTable } from './harness/table.mjs';
import { STEP_SCENES } from './step-scenes.mjs';

const SUITES = readdirSync(join(ROOT, 'bench/suites')).map((file) => file.replace('.mjs', ''));
const DUEL = new URL('harness/duel.mjs', import.meta.url);

const USAGE = `Usage: npm run bench -- [suites...|all] [scenes...] [options]

  --peers a,b|none   any of ${Object.keys(PEERS).join(', ')} (default: all)
  --frames n         timed frames (default: 60)
  --seed n           of the scenes (default: 1)
  --broad-phase x    flatcollide's broad phase (default: auto)
  --chromium         measure frames in Chromium instead of Node
  --json file        also write the tables there, for bench/chart.mjs

Scenes: ${Object.keys(BUILT_IN).join(' ')}
  for step: ${Object.keys(STEP_SCENES).join(' ')}
  for step and rest: ${Object.keys(DROP_LEVELS).join(' ')}
  for all three: each level in the folder FLATCOLLIDE_LEVELS, by its path there, and folder-kit; "folder" is all of them
Suites (default: frames):`;

/**
 * @param {string} name
 * @returns {Promise<{ about: string, run: (context: import('./harness/suite.mjs').Context) => Promise<void> }>}
 */
const importSuite = (name) => import(`./suites/${name}.mjs`);

/** @param {string} problem */
const usageError = (problem) => new ScriptError(`${problem}\nSee: npm run bench -- --help`);

/**
 * The names of the folder's levels.
 * @param {boolean | undefined} chromium
 */
async function folderNames(chromium) {
  const { SKIP_FOLDER } = await import('./levels/folder.mjs');
  const reason = SKIP_FOLDER || (chromium && 'they are read in Node only');
  if (!reason) return Object.keys(await loadFolder());
  console.error(`Real levels are skipped: ${reason}.`);
  return [];
}

async function readArguments() {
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
  const folder = await folderNames(values.chromium);
  const [scenes, drops] = [BUILT_IN, DROP_LEVELS].map((table) => [...Object.keys(table), ...folder]);
  const stacks = Object.keys(STEP_SCENES);
  const sceneNames = ['folder', ...scenes, ...drops, ...stacks];
  const named = positionals.filter((name) => sceneNames.includes(name));
  if (named.includes('folder')) named.push(...folder);
  const chosen = (/** @type {string[]} */ names) => names.filter((name) => named.length === 0 || named.includes(name));
  const suites = positionals.includes('all') ? SUITES : positionals.filter((name) => SUITES.includes(name));
  const known = ['all', ...SUITES, ...sceneNames, ...Object.keys(PEERS)];
  const unknown = positionals.find((name) => !known.includes(name)) ?? peers.find((name) => !(name in PEERS));
  if (unknown) throw usageError(`There is no suite, scene or peer called "${unknown}".`);

  const [frames, seed] = [Number(values.frames), Number(values.seed)];
  if (!Number.isInteger(frames) || frames < 1) throw usageError('--frames takes a whole number above 0.');
  if (!Number.isInteger(seed)) throw usageError('--seed takes a whole number.');
  const broadPhase = values['broad-phase'];
  return {
    ...values,
    suites: suites.length > 0 ? suites : ['frames'],
    settings: { scenes: chosen(scenes), drops: chosen(drops), stacks: chosen(stacks), peers, frames, seed, broadPhase },
  };
}

await main(async () => {
  const { suites, settings, chromium, json, help } = await readArguments();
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
          console.log(`\n${title}\n\n${rows.length > 0 ? formatTable(rows) : 'None of the scenes named.'}\n`);
          results[name].push({ title, rows });
          if (json) writeFileSync(json, `${JSON.stringify({ machine, settings, results }, null, 2)}\n`);
        },
      });
    }
  } finally {
    await host.close();
  }
});
