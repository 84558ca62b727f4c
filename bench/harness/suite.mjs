// What a suite is given. A suite is a file in bench/suites/ that exports
//   about             one line, for --help
//   run(context)      measures, and reports through context.table

/**
 * @typedef {object} Context
 * @property {string[]} scenes those named on the command line, else all
 * @property {string[]} drops likewise, the levels that props are dropped on
 * @property {string[]} stacks likewise, the keys of STEP_SCENES
 * @property {string[]} peers the keys of PEERS that were asked for; empty for `--peers none`
 * @property {number} frames
 * @property {number} seed
 * @property {string | undefined} broadPhase
 * @property {import('./hosts.mjs').Isolate} isolate runs an exported function in a fresh process or page
 * @property {(settings: Partial<import('./duel.mjs').DuelSettings>) => Promise<import('./duel.mjs').DuelResult>} duel
 *   an isolated duel, with the command line's frames, seed and broad phase as defaults
 * @property {(line: string) => void} progress
 * @property {(title: string, rows: import('./table.mjs').Row[]) => void} table prints rows, and keeps them for --json
 */

export {};
