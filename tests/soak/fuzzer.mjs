// Runs one of the libFuzzer programs in tests/fuzz/ for a campaign.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { buildFuzzer } from '../../scripts/lib/native.mjs';

const MAX_INPUT_BYTES = 512;

/** The slowest honest inputs, hundreds of parts on one spot, take some seconds under the sanitizers. */
const HANG_SECONDS = 60;

/** A fuzzing campaign's size is in seconds. */
export const TEN_MINUTES = 600;

/**
 * Starts from no corpus, so that a seed always gives the same inputs in the same order.
 * It stops after `seconds` or `runs`, and returns how many inputs it ran and how many edges of the library they reached.
 */
export async function fuzz(group, { seed, seconds = 0, runs = -1, progress }) {
  const program = buildFuzzer(group);
  const flags = {
    seed: seed + 1, // To libFuzzer, 0 asks for a random one.
    max_total_time: seconds,
    runs,
    max_len: MAX_INPUT_BYTES,
    len_control: 0,
    timeout: HANG_SECONDS,
    artifact_prefix: `${program}-`,
  };
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const start = performance.now();
  const done = { inputs: 0, edges: 0 };
  const report = [];
  for await (const line of createInterface({ input: child.stderr })) {
    const status = line.match(/^#(\d+)\s+\w+\s+cov: (\d+)/);
    if (status) [done.inputs, done.edges] = [Number(status[1]), Number(status[2])];
    else if (!/^(INFO|\s+NEW_FUNC)/.test(line)) report.push(line);
    progress?.(Math.round((performance.now() - start) / 1000), describe(done));
  }
  const [code] = await closed;
  if (code === 0) return done;
  const saved = report.join('\n').match(/Test unit written to (.+)/)?.[1] ?? 'INPUT';
  throw new Error(`${report.join('\n')}\nTo see the input's shapes: FLATCOLLIDE_FUZZ_SHOW=1 ${program} ${saved}`);
}

const describe = ({ inputs, edges }) => `${inputs} inputs, ${edges} edges`;

/** A campaign's `run`. */
export const fuzzCampaign =
  (group) =>
  async ({ seed, size, progress }) =>
    describe(await fuzz(group, { seed, seconds: size, progress }));
