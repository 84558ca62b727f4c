import { Ink } from '../palette.js';

/** @import { Vector } from '../types.js' */

const ARROW_HEAD = 11;
const FONT_SIZE = 13;
/** Between a label and the stage's edge. */
const MARGIN = 4;

/** Marks at points of the world, drawn flat over either view. Widths and radii are in CSS pixels. */
export class Sketch {
  #context;
  #project;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(point: Vector) => Vector} project to pixels; NaN, which a canvas ignores, for a point behind the eye
   */
  constructor(context, project) {
    this.#context = context;
    this.#project = project;
    context.lineJoin = context.lineCap = 'round';
    context.font = `600 ${FONT_SIZE}px system-ui, sans-serif`;
  }

  /** A segment, or a closed polygon with a light fill. @param {Vector[]} points @param {string} color */
  outline(points, color, width = 2) {
    const context = this.#context;
    context.beginPath();
    for (const [x, y] of points.map(this.#project)) context.lineTo(x, y);
    context.closePath();
    context.fillStyle = context.strokeStyle = color;
    context.globalAlpha = 0.08 * width;
    context.fill();
    context.globalAlpha = 1;
    context.lineWidth = width;
    context.stroke();
  }

  /** @param {Vector} from @param {Vector} to @param {string} color */
  arrow(from, to, color) {
    this.outline([from, to], color, 2.5);
    const [[x0, y0], [x, y]] = [from, to].map(this.#project);
    const heading = Math.atan2(y - y0, x - x0);
    const context = this.#context;
    context.beginPath();
    context.arc(x, y, ARROW_HEAD, heading + Math.PI - 0.4, heading + Math.PI + 0.4);
    context.lineTo(x, y);
    context.closePath();
    context.fill();
    context.stroke();
  }

  /** @param {Vector} point @param {string} color */
  dot(point, color, radius = 5) {
    const [x, y] = this.#project(point);
    const context = this.#context;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = color;
    context.strokeStyle = Ink.stage;
    context.lineWidth = 3;
    context.stroke();
    context.fill();
  }

  /** Text above and to the right of a point, but always within the stage. @param {Vector} point @param {string} text */
  label(point, text, color = Ink.label) {
    const [x, y] = this.#project(point);
    const context = this.#context;
    context.fillStyle = color;
    context.strokeStyle = Ink.stage;
    context.lineWidth = 3;
    const { clientWidth, clientHeight } = context.canvas;
    const left = Math.max(MARGIN, Math.min(x + 8, clientWidth - MARGIN - context.measureText(text).width));
    const baseline = Math.max(MARGIN + FONT_SIZE, Math.min(y - 7, clientHeight - MARGIN));
    context.strokeText(text, left, baseline);
    context.fillText(text, left, baseline);
  }
}
