// Draws a 2D scene with Canvas 2D.
import { DISABLED } from 'flatcollide/2d';
import { beginDrawing, pixelRatio } from '../app/dom.js';
import { Ink, TINTS } from '../palette.js';
import { drawContacts, LINE_OVERLAYS, LINES_PER_STROKE } from './overlays.js';
import { Sketch } from './sketch.js';

/** @import { Overlay, Simulation, View } from '../types.js' */

/** The share of a full tile that is left undrawn, to show the grid. */
const GROUT = 0.04;

/**
 * A hull's points must be its corners, in order. A tile map's tiles must be square, and each have one shape or none.
 * @param {import('../scenes/cast.js').Shape} shape
 * @param {Map<number, Path2D>} paths of the earlier shapes
 */
function pathOf(shape, paths) {
  const path = new Path2D();
  if (shape.type === 'circle') {
    path.arc(0, 0, shape.radius, 0, 2 * Math.PI);
  } else if (shape.type === 'capsule') {
    path.arc(0, shape.halfHeight, shape.radius, 0, Math.PI);
    path.arc(0, -shape.halfHeight, shape.radius, Math.PI, 0);
  } else if (shape.type === 'box') {
    const [x, y] = Array.from(shape.halfExtents);
    path.rect(-x, -y, 2 * x, 2 * y);
  } else if (shape.type === 'hull') {
    for (let i = 0; i < shape.points.length; i += 2) path.lineTo(shape.points[i], shape.points[i + 1]);
  } else if (shape.type === 'tilemap') {
    const size = Number(shape.tileSize);
    const gap = (size * GROUT) / 2;
    const tileShapes = /** @type {Record<number, number> | undefined} */ (shape.tileShapes);
    Array.from(shape.tiles, Number).forEach((value, i) => {
      const [x, y] = [size * (i % shape.columns), size * Math.floor(i / shape.columns)];
      const outline = paths.get(tileShapes?.[value] ?? 0);
      if (outline) path.addPath(outline, new DOMMatrix().translate(x, y));
      else if (value) path.rect(x + gap, y + gap, size - 2 * gap, size - 2 * gap);
    });
  }
  return path;
}

/** @implements {View} */
export class FlatView {
  #canvas;
  /** @type {Map<number, Path2D>} */
  #paths = new Map();
  /** Pixels for each unit of the world, and the pixel of its origin. The world's Y points up. */
  #zoom = 1;
  #left = 0;
  #top = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @param {Simulation} simulation */
  show({ cast }) {
    this.#paths.clear();
    for (const [id, shape] of cast.shapes) this.#paths.set(id, pathOf(shape, this.#paths));
  }

  /** @param {number} x @param {number} y */
  rayAt(x, y) {
    return { origin: [(x - this.#left) / this.#zoom, (this.#top - y) / this.#zoom], direction: [0, 0] };
  }

  /** @param {Simulation} simulation @param {import('flatcollide').Contacts} contacts @param {Overlay[]} overlays */
  draw({ cast, arena = [1, 1], center = [0, 0], annotate }, contacts, overlays) {
    const { context, width, height } = beginDrawing(this.#canvas);
    this.#zoom = Math.min(width / arena[0], height / arena[1]) / 2;
    this.#left = width / 2 - this.#zoom * center[0];
    this.#top = height / 2 + this.#zoom * center[1];

    const [drawBehind, drawInFront] = LINE_OVERLAYS.map(({ name, opacity }) => () => {
      if (overlays.includes(name))
        this.#drawLines(context, cast.world.debugLines({ [name]: true }), Ink[name], opacity);
    });
    drawBehind();
    this.#drawBodies(context, cast);
    drawInFront();
    const project = (/** @type {number[]} */ [x, y]) => [this.#x(x), this.#y(y)];
    annotate?.(new Sketch(context, project));
    drawContacts(context, contacts, overlays, { dim: 2, project, pixel: 1 / this.#zoom });
  }

  /** @param {number} x */
  #x(x) {
    return this.#left + this.#zoom * x;
  }

  /** @param {number} y */
  #y(y) {
    return this.#top - this.#zoom * y;
  }

  /** One colour at a time, since changing it is slow. @param {CanvasRenderingContext2D} context @param {Simulation['cast']} cast */
  #drawBodies(context, { world, tint }) {
    const { position, rotation, scale, shape, flags } = world.bodies;
    const ratio = pixelRatio();
    context.save();
    TINTS.forEach((color, index) => {
      context.fillStyle = color;
      for (let body = 0; body < tint.length; body++) {
        const path = tint[body] === index && this.#paths.get(shape[body]);
        if (!path || flags[body] & DISABLED) continue;
        const size = ratio * this.#zoom * scale[body];
        const cos = size * Math.cos(rotation[body]);
        const sin = size * Math.sin(rotation[body]);
        const x = ratio * this.#x(position[2 * body]);
        context.setTransform(cos, -sin, -sin, -cos, x, ratio * this.#y(position[2 * body + 1]));
        context.fill(path);
      }
    });
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context @param {Float32Array} ends @param {string} color @param {number} opacity */
  #drawLines(context, ends, color, opacity) {
    context.save();
    Object.assign(context, { strokeStyle: color, globalAlpha: opacity, lineWidth: 1, lineCap: 'butt' });
    for (let i = 0; i < ends.length; ) {
      context.beginPath();
      for (const stop = Math.min(ends.length, i + 4 * LINES_PER_STROKE); i < stop; i += 4) {
        context.moveTo(this.#x(ends[i]), this.#y(ends[i + 1]));
        context.lineTo(this.#x(ends[i + 2]), this.#y(ends[i + 3]));
      }
      context.stroke();
    }
    context.restore();
  }
}
