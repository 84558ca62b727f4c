// What the overlays show, for either view.
import { Ink } from '../palette.js';

/** The overlays that are layers of `debugLines`, and how strongly each is drawn. */
export const LINE_OVERLAYS = /** @type {const} */ ([
  { name: 'partition', opacity: 0.4 },
  { name: 'bounds', opacity: 0.6 },
]);

/** In CSS pixels, so that they are as plain among 100,000 small bodies as between two large ones. */
const NORMAL_LENGTH = 16;
const POINT_SIDE = 4;

/** Canvases slow down sharply on one path of many thousand lines. */
export const LINES_PER_STROKE = 128;

/**
 * Draws the contacts' normals and points over all else, since they lie between the bodies.
 * @param {CanvasRenderingContext2D} context
 * @param {import('flatcollide').Contacts} contacts
 * @param {import('../types.js').Overlay[]} overlays
 * @param {{ dim: number, project(point: number[]): number[], pixel: number }} lens `pixel` is one's size in the world
 */
export function drawContacts(
  context,
  { count, normal, point, pointStart, pointCount },
  overlays,
  { dim, project, pixel },
) {
  const place = Array(dim).fill(0);
  /** The pixel at some pixels along a manifold's normal from its point. @param {number} i @param {number} p */
  const at = (i, p, along = 0) => {
    for (let k = 0; k < dim; k++) place[k] = point[dim * p + k] + along * pixel * normal[dim * i + k];
    return project(place);
  };
  /** @param {(manifold: number, point: number) => void} draw */
  const forEachPoint = (draw) => {
    for (let i = 0; i < count; i++) for (let p = pointStart[i]; p < pointStart[i] + pointCount[i]; p++) draw(i, p);
  };

  if (overlays.includes('normals')) {
    Object.assign(context, { strokeStyle: Ink.normals, lineWidth: 2, lineCap: 'butt' });
    context.beginPath();
    forEachPoint((i, p) => {
      const [from, to] = [at(i, p), at(i, p, NORMAL_LENGTH)];
      if (Number.isNaN(from[0] + to[0])) return;
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
      if ((p + 1) % LINES_PER_STROKE > 0) return;
      context.stroke();
      context.beginPath();
    });
    context.stroke();
  }
  if (overlays.includes('points')) {
    /** @param {string} color @param {number} side */
    const drawSquares = (color, side) => {
      context.fillStyle = color;
      forEachPoint((i, p) => {
        const [x, y] = at(i, p);
        context.fillRect(Math.round(x) - side / 2, Math.round(y) - side / 2, side, side);
      });
    };
    drawSquares(Ink.stage, POINT_SIDE + 2);
    drawSquares(Ink.points, POINT_SIDE);
  }
}
