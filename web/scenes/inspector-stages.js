// How each stage of an inspection is drawn, and put into words.
import { Ink, TINTS, Tint } from '../palette.js';
import { counted, formatFixed } from '../words.js';
import { add } from './vector.js';

/** @import { Inspection } from 'flatcollide' */
/** @import { Sketch } from '../view/sketch.js' */

const [COLOR_A, COLOR_B] = [TINTS[Tint.blue], TINTS[Tint.teal]];
const NORMAL_LENGTH = 0.8;

const length = (/** @type {number} */ value) => Math.abs(value).toFixed(3);
const nameOf = (/** @type {number[][]} */ corners) =>
  ['', 'a corner', 'an edge'][corners.length] ?? `a face of ${corners.length} corners`;

/** @param {Sketch} sketch @param {Inspection} found */
function drawWitnesses(sketch, { pointA, pointB, depth }) {
  sketch.outline([pointA, pointB], Ink.label);
  sketch.dot(pointA, COLOR_A);
  sketch.dot(pointB, COLOR_B);
  sketch.label(pointA, `${depth < 0 ? 'gap' : 'depth'} ${length(depth)}`);
}

/** @param {Sketch} sketch @param {Inspection} found @param {number} width */
function drawFeatures(sketch, { featureA, featureB }, width) {
  sketch.outline(featureA, COLOR_A, width);
  sketch.outline(featureB, COLOR_B, width);
}

/** @typedef {{ draw(sketch: Sketch, found: Inspection): void, tell(found: Inspection): string }} Stage */

/** A stage that runs only for shapes that touch. @param {Stage} stage @returns {Stage} */
const ifTouching = ({ draw, tell }) => ({
  draw: (sketch, found) => (found.points.length > 0 ? draw : drawWitnesses)(sketch, found),
  tell: (found) =>
    found.points.length > 0
      ? tell(found)
      : `The shapes are ${length(found.depth)} apart, so this stage does not run. Push them together.`,
});

/** @type {Record<string, Stage>} */
export const STAGES = {
  gjk: {
    draw(sketch, found) {
      for (const [side, color] of /** @type {const} */ ([
        ['onA', COLOR_A],
        ['onB', COLOR_B],
      ])) {
        const corners = found.simplex.map((corner) => corner[side]);
        corners.forEach((corner, i) => {
          for (const other of corners.slice(i + 1)) sketch.outline([corner, other], color, 1.5);
          sketch.dot(corner, color, 4);
        });
      }
      if (found.foundBy === 'gjk') drawWitnesses(sketch, found);
    },
    tell({ foundBy, simplex, depth }) {
      const support = `${counted(simplex.length, 'pair')} of support points`;
      if (foundBy === 'epa')
        return `GJK's simplex, made from ${support}, holds the origin: the shapes overlap. Pull them apart to see the closest points.`;
      if (depth < 0) return `GJK found the closest points, ${length(depth)} apart, from ${support}.`;
      return `GJK found the closest points of the cores, which are nearer than their radii: an overlap of ${length(depth)}.`;
    },
  },
  epa: ifTouching({
    draw(sketch, found) {
      sketch.arrow(found.pointB, add(found.pointA, found.normal, NORMAL_LENGTH), Ink.normals);
      drawWitnesses(sketch, found);
    },
    tell: ({ foundBy, depth, normal }) =>
      `${foundBy === 'epa' ? 'EPA found' : 'The cores are apart, so EPA is not needed. GJK gave'} the shortest way out: ` +
      `move B by ${length(depth)} along (${normal.map((x) => formatFixed(x, 2)).join(', ')}).`,
  }),
  faces: ifTouching({
    draw: (sketch, found) => drawFeatures(sketch, found, 3),
    tell: ({ featureA, featureB }) =>
      featureA.length > 0
        ? `Along the normal, ${nameOf(featureA)} of A meets ${nameOf(featureB)} of B.`
        : 'A round surface touches at one point, so no faces are needed.',
  }),
  clip: ifTouching({
    draw(sketch, found) {
      drawFeatures(sketch, found, 1);
      sketch.outline(
        found.clipped.map(({ point }) => point),
        Ink.highlight,
        3,
      );
      for (const { point, depth } of found.clipped) sketch.dot(point, depth < 0 ? Ink.muted : Ink.highlight, 4);
    },
    tell: ({ clipped }) =>
      clipped.length > 0
        ? `Clipping one by the other leaves ${counted(clipped.length, 'corner')}. A corner that does not touch is grey, and is dropped.`
        : 'Nothing lies flat here, so clipping leaves nothing, and the deepest point is kept.',
  }),
  points: ifTouching({
    draw(sketch, { clipped, points, normal }) {
      sketch.outline(
        clipped.map(({ point }) => point),
        Ink.highlight,
        1.5,
      );
      for (const { point } of points) sketch.arrow(point, add(point, normal, NORMAL_LENGTH), Ink.normals);
      for (const { point, depth } of points) {
        sketch.dot(point, Ink.highlight, 6);
        sketch.label(point, length(depth));
      }
    },
    tell: ({ points, depth }) =>
      points.length === 1
        ? `The manifold: 1 point, with its normal. It is ${length(depth)} deep.`
        : `The manifold: ${points.length} points, well spread, with one normal. The deepest is ${length(depth)} deep.`,
  }),
};
