// Draws the frame times of a benchmark run as an SVG bar chart.
//
//   npm run bench -- --json results.json
//   node bench/chart.mjs results.json docs/performance.svg
import { readFileSync, writeFileSync } from 'node:fs';
import { main, ScriptError } from '../scripts/lib/shell.mjs';
import { format } from './harness/table.mjs';

/** @typedef {{ scene: string, bodies: number, mean: number, peer: string, 'peer mean': number, ratio: number }} Row */

// Pixels.
const WIDTH = 760;
const MARGIN = 20;
const TOP = 76;
const ROW = 42;
const BAR = 14;
const BARS_LEFT = 130;
const BARS_WIDTH = 440;

const COLOURS = { ours: '#0969da', peer: '#afb8c1', text: '#1f2328', faint: '#59636e' };

/** @type {(x: number, y: number, content: string, style?: string) => string} */
const text = (x, y, content, style = '') =>
  `<text x="${x}" y="${y}" ${style}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;

/** @type {(y: number, length: number, colour: string, label: string) => string} */
function bar(y, length, colour, label) {
  const width = Math.max(1, Math.round(length));
  const rectangle = `<rect x="${BARS_LEFT}" y="${y}" width="${width}" height="${BAR}" rx="2" fill="${colour}"/>`;
  return rectangle + text(BARS_LEFT + width + 6, y + BAR - 3, label);
}

/** @type {(row: Row, y: number, pixelsPerMs: number) => string[]} */
function drawRow(row, y, pixelsPerMs) {
  const peer = row.peer === 'box2d' ? 'Box2D' : row.peer[0].toUpperCase() + row.peer.slice(1);
  const ratio = `${row.ratio.toFixed(row.ratio < 10 ? 1 : 0)}×`;
  return [
    text(MARGIN, y + 12, row.scene.replace(/.*\//, ''), 'font-size="14" font-weight="600"'),
    text(MARGIN, y + 27, `${format(row.bodies)} bodies`, `fill="${COLOURS.faint}"`),
    bar(y, row.mean * pixelsPerMs, COLOURS.ours, `flatcollide ${format(row.mean)} ms`),
    bar(y + BAR + 2, row['peer mean'] * pixelsPerMs, COLOURS.peer, `${peer} ${format(row['peer mean'])} ms`),
    text(WIDTH - MARGIN, y + 21, ratio, `text-anchor="end" font-size="18" font-weight="600" fill="${COLOURS.ours}"`),
  ];
}

/** @type {(rows: Row[], machine: string) => string} */
function draw(rows, machine) {
  const height = TOP + ROW * rows.length + MARGIN / 2;
  const pixelsPerMs = BARS_WIDTH / Math.max(...rows.flatMap((row) => [row.mean, row['peer mean']]));
  const title = 'Mean frame time beside the fastest peer (shorter is better)';
  const style = `font-family="system-ui, sans-serif" font-size="12" fill="${COLOURS.text}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img" ${style}>`,
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${height}" rx="8" fill="#fff"/>`,
    text(MARGIN, 32, title, 'font-size="17" font-weight="600"'),
    text(MARGIN, 52, `One thread; ${machine}`, `fill="${COLOURS.faint}"`),
    ...rows.flatMap((row, i) => drawRow(row, TOP + ROW * i, pixelsPerMs)),
    '</svg>\n',
  ].join('\n');
}

await main(() => {
  const [input, output] = process.argv.slice(2);
  if (!output) throw new ScriptError('Usage: node bench/chart.mjs results.json chart.svg');
  const { machine, results } = JSON.parse(readFileSync(input, 'utf8'));
  const rows = results.frames?.[0].rows.filter((/** @type {Row} */ row) => row.peer) ?? [];
  if (rows.length === 0) throw new ScriptError(`${input} has no frame times beside a peer.`);
  writeFileSync(output, draw(rows, machine));
});
