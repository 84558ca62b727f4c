// Solid 2D outlines in float64, with no help from the library. A ring is a list of points.
import { between } from './random.mjs';
import { addScaled, dot, norm, subtract, times } from './vector.mjs';

export const edgesOf = (rings) => rings.flatMap((ring) => ring.map((point, i) => [point, ring[(i + 1) % ring.length]]));

/** By the even-odd rule. */
export function contains(rings, [x, y]) {
  const crossed = edgesOf(rings).filter(
    ([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]),
  );
  return crossed.length % 2 === 1;
}

export function distanceToEdges(edges, point) {
  const distances = edges.map(([a, b]) => {
    const along = subtract(b, a);
    const share = Math.min(Math.max(dot(subtract(point, a), along) / dot(along, along) || 0, 0), 1);
    return norm(subtract(point, addScaled(a, along, share)));
  });
  return Math.min(...distances);
}

/** How far a ray goes before it meets an edge. */
export function rayToEdges(edges, origin, [dx, dy]) {
  const distances = edges.map(([a, b]) => {
    const [[ex, ey], [ox, oy]] = [subtract(b, a), subtract(a, origin)];
    const [distance, share] = [ox * ey - oy * ex, ox * dy - oy * dx].map((x) => x / (dx * ey - dy * ex));
    return distance >= 0 && share >= 0 && share <= 1 ? distance : Infinity;
  });
  return Math.min(...distances);
}

/** A ring about the origin, with every corner between two radii. */
export const star = (random, corners, least, most) =>
  times(corners, (i) => {
    const [angle, radius] = [(2 * Math.PI * (i + 0.6 * random())) / corners, between(random, least, most)];
    return [radius * Math.cos(angle), radius * Math.sin(angle)].map(Math.fround);
  });

export const polygonOf = ([outline, ...holes]) => ({
  type: 'polygon',
  points: outline.flat(),
  holes: holes.map((hole) => hole.flat()),
});

/** The lines of `world.debugLines`, as edges, and their length in all. */
export function drawnLength(world) {
  const ends = world.debugLines();
  return times(ends.length / 4, (i) =>
    Math.hypot(ends[4 * i] - ends[4 * i + 2], ends[4 * i + 1] - ends[4 * i + 3]),
  ).reduce((a, b) => a + b, 0);
}
