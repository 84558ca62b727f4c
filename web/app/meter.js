// The live graph of each stage's time, and the counts.
import { Ink, TINTS, Tint } from '../palette.js';
import { formatCount, formatFixed } from '../words.js';
import { beginDrawing, byId, canvasById, element, setText } from './dom.js';

/** @typedef {import('flatcollide').World['stats']} Stats */

const STAGES = /** @type {const} */ ([
  { key: 'load', label: 'Load', color: TINTS[Tint.violet] },
  { key: 'broad', label: 'Broad', color: TINTS[Tint.blue] },
  { key: 'narrow', label: 'Narrow', color: TINTS[Tint.teal] },
  { key: 'manifolds', label: 'Manifolds', color: TINTS[Tint.amber] },
  { key: 'solve', label: 'Solve', color: TINTS[Tint.pink] },
]);

const GRAPHED_FRAMES = 180;
/** Browsers round the clock to 0.1 ms or worse, so each bar is the mean of a few frames, and each figure of more. */
const BAR_FRAMES = 4;
const FIGURE_FRAMES = 30;
/** Figures that change more often than this cannot be read. */
const FIGURE_MS = 200;

/** @param {Stats[]} frames @param {keyof Stats['milliseconds']} key */
const meanOf = (frames, key) => frames.reduce((sum, { milliseconds }) => sum + milliseconds[key], 0) / frames.length;

/** The least of 1, 2 and 5 times a power of ten that is no less than `value`. @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((digit) => digit * power >= value) ?? 10);
}

export class Meter {
  /** The latest frames, in runs of BAR_FRAMES. @type {Stats[][]} */
  #bars = [];
  #frame = 0;
  #figuresDueAt = 0;

  constructor() {
    for (const { key, label, color } of STAGES) {
      const row = element('div', {}, element('dt', {}, label), element('dd', { id: `time-${key}` }));
      row.style.setProperty('--swatch', color);
      byId('stages').append(row);
    }
  }

  /** @param {Stats} first */
  restart(first) {
    this.#frame = 1;
    this.revise(first);
  }

  /** After a change of method, the earlier frames' times are of something else. */
  forgetTimes() {
    this.#bars = [];
    this.#figuresDueAt = 0;
  }

  /** Shows the same frame as it is after an edit. @param {Stats} stats */
  revise(stats) {
    this.forgetTimes();
    this.#bars.push([stats]);
  }

  /** @param {Stats} stats */
  record(stats) {
    this.#frame++;
    if ((this.#bars.at(-1)?.length ?? BAR_FRAMES) === BAR_FRAMES) this.#bars.push([]);
    this.#bars[this.#bars.length - 1].push(stats);
    if (this.#bars.length > GRAPHED_FRAMES / BAR_FRAMES) this.#bars.shift();
  }

  /** @param {boolean} paused */
  draw(paused) {
    if (this.#bars.length === 0) return;
    this.#drawGraph();
    if (!paused && performance.now() < this.#figuresDueAt) return;
    this.#figuresDueAt = performance.now() + FIGURE_MS;
    const recent = this.#bars.flat().slice(-FIGURE_FRAMES);
    const { bodies, candidates, manifolds } = recent[recent.length - 1];
    setText('total', formatFixed(meanOf(recent, 'total'), 2));
    for (const { key } of STAGES) setText(`time-${key}`, formatFixed(meanOf(recent, key), 2));
    const counts = { bodies, candidates, contacts: manifolds, frame: this.#frame };
    for (const [id, count] of Object.entries(counts)) setText(id, formatCount(count));
  }

  #drawGraph() {
    const { context, width, height } = beginDrawing(canvasById('graph'));
    // Scaled to the usual frame: one slow frame runs off the top, and does not flatten the rest.
    const totals = this.#bars.map((frames) => meanOf(frames, 'total')).sort((a, b) => a - b);
    const top = roundUp(Math.max(0.1, 1.4 * totals[Math.floor(0.75 * (totals.length - 1))]));
    const pitch = (width * BAR_FRAMES) / GRAPHED_FRAMES;
    this.#bars.forEach((frames, i) => {
      let y = height;
      for (const { key, color } of STAGES) {
        const tall = (height * meanOf(frames, key)) / top;
        y -= tall;
        context.fillStyle = color;
        context.fillRect(width - pitch * (this.#bars.length - i), y, pitch - 1, tall);
      }
    });
    context.font = '11px system-ui, sans-serif';
    context.fillStyle = Ink.stage;
    context.fillRect(0, 0, context.measureText(`${top} ms`).width + 14, 20);
    context.fillStyle = Ink.muted;
    context.fillText(`${top} ms`, 7, 14);
  }
}
