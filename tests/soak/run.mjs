// Runs the long robustness campaigns: `npm run soak -- [NAME...] [--seed N] [--size N | --scale FRACTION] [--list]`.
//
// A campaign is a file in campaigns/ that exports:
//   description                      one line
//   size                             how much it does in a full soak, in its own unit
//   run({ seed, size, progress })    throws on failure, and may return a line of results. The same seed and size do the same work.
//                                    It calls progress(done, note?) as it goes.
import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';

const PROGRESS_MILLISECONDS = 5000;
const FOLDER = new URL('campaigns/', import.meta.url);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, size: { type: 'string' }, scale: { type: 'string' }, list: { type: 'boolean' } },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function numberOption(name, otherwise) {
  if (values[name] === undefined) return otherwise;
  const value = Number(values[name]);
  return Number.isFinite(value) && value >= 0
    ? value
    : refuse(`--${name} is '${values[name]}'; give a number, 0 or more.`);
}

async function runCampaign(name, campaign, seed) {
  const size = Math.max(1, Math.ceil(numberOption('size', campaign.size * numberOption('scale', 1))));
  const start = performance.now();
  const seconds = () => ((performance.now() - start) / 1000).toFixed(0);
  let lastShown = start;
  const progress = (done, note = '') => {
    if (performance.now() - lastShown < PROGRESS_MILLISECONDS) return;
    lastShown = performance.now();
    console.log(`  ${done} of ${size} after ${seconds()} s  ${note}`);
  };
  console.log(`${name}: ${campaign.description} (size ${size}, seed ${seed})`);
  try {
    const result = await campaign.run({ seed, size, progress });
    console.log(`  passed in ${seconds()} s${result ? `: ${result}` : ''}`);
  } catch (error) {
    console.error(error);
    console.error(`${name} FAILED. Replay it with: npm run soak -- ${name} --seed ${seed} --size ${size}`);
    process.exitCode = 1;
  }
}

const known = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.mjs'))
  .map((file) => file.slice(0, -'.mjs'.length))
  .sort();
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) refuse(`There is no campaign '${unknown}'; choose from ${known.join(', ')}.`);

const seed = numberOption('seed', randomInt(2 ** 31));
for (const name of positionals.length > 0 ? positionals : known) {
  const campaign = await import(new URL(`${name}.mjs`, FOLDER));
  if (values.list) console.log(`${name}: ${campaign.description} (size ${campaign.size})`);
  else await runCampaign(name, campaign, seed);
}
