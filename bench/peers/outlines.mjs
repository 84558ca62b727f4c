// Chains and tile maps as the 2D peers take them. A tile map becomes its outline, in which a straight run of tiles is
// one segment: that has no seams to catch on, and far fewer parts than a box for each tile.

import { outlinesOf } from '../levels/tiles.mjs';

export const isOutlined = ({ type }) => type === 'chain' || type === 'tilemap';

/** Lists of points, with the open air on their left. */
export function linesOf(shape) {
  if (shape.type === 'tilemap') return outlinesOf(shape).map((points) => ({ points, loop: true }));
  const points = Array.from({ length: shape.points.length / 2 }, (_, i) => [...shape.points.slice(2 * i, 2 * i + 2)]);
  return [{ points, loop: Boolean(shape.loop) }];
}
