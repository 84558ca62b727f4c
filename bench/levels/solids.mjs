// Closed surfaces to build levels from. Each stands on y = 0, about the Y axis.
import { TAU, times } from '../random.mjs';

/**
 * @typedef {import('./level.mjs').Point} Point
 * @typedef {import('./level.mjs').Facet} Facet
 */

/**
 * The skin over convex rings of equally many points, lowest first, which run from +X towards +Z.
 * @param {Point[][]} rings
 * @returns {Facet[]}
 */
function loft(rings) {
  const [bottom, top] = [rings[0], rings[rings.length - 1]];
  const count = bottom.length;
  const sides = rings.slice(1).flatMap((upper, ring) =>
    times(count, (i) => {
      const [lower, next] = [rings[ring], (i + 1) % count];
      return [
        [lower[i], upper[i], upper[next]],
        [lower[i], upper[next], lower[next]],
      ];
    }).flat(),
  );
  return [
    ...times(count - 2, (i) => [bottom[0], bottom[i + 1], bottom[i + 2]]),
    ...sides,
    ...times(count - 2, (i) => [top[0], top[i + 2], top[i + 1]]),
  ];
}

const QUADRANTS = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

/** @type {(width: number, depth: number, y: number) => Point[]} */
const rectangle = (width, depth, y) => QUADRANTS.map(([x, z]) => [(x * width) / 2, y, (z * depth) / 2]);

/** @type {(width: number, height: number, depth: number) => Facet[]} */
export const block = (width, height, depth) => loft([rectangle(width, depth, 0), rectangle(width, depth, height)]);

/**
 * A block whose top rises along +Z from `low` to `high`.
 * @type {(width: number, low: number, high: number, depth: number) => Facet[]}
 */
export const ramp = (width, low, high, depth) =>
  loft([rectangle(width, depth, 0), rectangle(width, depth, 0).map(([x, , z]) => [x, z > 0 ? high : low, z])]);

/**
 * A block whose upright and top edges are rounded to `radius`, in `steps` faces each.
 * @type {(width: number, height: number, depth: number, radius: number, steps: number) => Facet[]}
 */
export function bevelled(width, height, depth, radius, steps) {
  const angle = (/** @type {number} */ step) => (TAU / 4) * (step / steps);
  /** @type {(y: number, inset: number) => Point[]} */
  const ring = (y, inset) =>
    rectangle(width - 2 * (radius + inset), depth - 2 * (radius + inset), y).flatMap(([x, , z], quadrant) =>
      times(steps + 1, (step) => {
        const heading = angle(quadrant * steps + step);
        return [x + radius * Math.cos(heading), y, z + radius * Math.sin(heading)];
      }),
    );
  const shoulder = (/** @type {number} */ step) =>
    ring(height - radius * (1 - Math.sin(angle(step))), radius * (1 - Math.cos(angle(step))));
  return loft([ring(0, 0), ...times(steps + 1, shoulder)]);
}

/**
 * A turned shape, from its `[radius, y]` pairs.
 * @type {(sides: number, profile: number[][]) => Facet[]}
 */
export const lathe = (sides, profile) =>
  loft(
    profile.map(([radius, y]) =>
      times(sides, (i) => [radius * Math.cos((TAU * i) / sides), y, radius * Math.sin((TAU * i) / sides)]),
    ),
  );

/**
 * A pillar with a foot and a head.
 * @type {(sides: number, radius: number, height: number) => Facet[]}
 */
export const pillar = (sides, radius, height) =>
  lathe(sides, [
    [1.4 * radius, 0],
    [1.4 * radius, 0.06 * height],
    [radius, 0.1 * height],
    [radius, 0.92 * height],
    [1.4 * radius, height],
  ]);
