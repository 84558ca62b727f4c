// The bots' shapes: each as the library takes it, and as the judge's parts.
//
// A part is a rod `{ low, high, radius }` on the upright axis, or the inside of `{ planes }`, each [x, y, z, offset].
// Those of a round shape lie inside it, by at most `bulge`. A 2D shape is judged as a slice of a 3D one.
import { cross, dot, normalized, subtract, times, vector } from '../../support/vector.mjs';

const ROUND_SIDES = 32;

/** A ring of `sides` corners. In 2D only its two ends are left. */
const ring = (dim, sides, radius, y, turn = 0) =>
  dim === 2
    ? [1, -1].map((x) => [x * radius, y, 0])
    : times(sides, (i) => {
        const angle = turn + (2 * Math.PI * i) / sides;
        return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
      });

/** The solid through rings of `[radius, y]`, from the bottom up. */
function lathe(dim, sides, rings, turn) {
  const planes = [
    [0, -1, 0, -rings[0][1]],
    [0, 1, 0, rings.at(-1)[1]],
  ];
  for (let k = 1; k < rings.length; k++) {
    const [below, above] = [rings[k - 1], rings[k]].map(([radius, y]) => ring(dim, sides, radius, y, turn));
    const unit = ring(dim, sides, 1, 0, turn);
    unit.forEach((corner, i) => {
      const along = dim === 2 ? [0, 0, corner[0]] : subtract(unit[(i + 1) % sides], corner);
      const normal = normalized(cross(subtract(above[i], below[i]), along));
      planes.push([...normal, dot(normal, below[i])]);
    });
  }
  const points = rings.flatMap(([radius, y]) => ring(dim, sides, radius, y, turn)).flatMap((p) => p.slice(0, dim));
  return { planes, points };
}

function hull(dim, sides, rings, turn) {
  const { planes, points } = lathe(dim, sides, rings, turn);
  return { describe: () => ({ type: 'hull', points }), parts: [{ planes }] };
}

function turned(type, radius, halfHeight, topRadius) {
  const { planes } = lathe(3, ROUND_SIDES, [
    [radius, -halfHeight],
    [topRadius, halfHeight],
  ]);
  const bulge = radius * (1 - Math.cos(Math.PI / ROUND_SIDES));
  return { describe: () => ({ type, radius, halfHeight }), parts: [{ planes, bulge }] };
}

const ballOf = (dim, radius) => ({ type: dim === 3 ? 'sphere' : 'circle', radius });

function boxPlanes(dim, r, low, high) {
  const rings = [low, high].map((y) => [dim === 3 ? r * Math.SQRT2 : r, y]);
  return lathe(dim, 4, rings, Math.PI / 4).planes;
}

/** By name. `r` is half the width and `h` half the height; `describe` takes the world. */
const FIGURES = {
  capsule: (_dim, r, h) => ({
    describe: () => ({ type: 'capsule', radius: r, halfHeight: h - r }),
    parts: [{ low: r - h, high: h - r, radius: r }],
  }),
  ball: (dim, r) => ({ describe: () => ballOf(dim, r), parts: [{ low: 0, high: 0, radius: r }], half: r }),
  box: (dim, r, h) => ({
    describe: () => ({ type: 'box', halfExtents: vector(dim, r, h, r) }),
    parts: [{ planes: boxPlanes(dim, r, -h, h) }],
  }),
  prism: (dim, r, h) =>
    hull(
      dim,
      7,
      [-h, h].map((y) => [r, y]),
      0.3,
    ),
  gem: (dim, r, h) =>
    hull(dim, 5, [
      [0.2 * r, -h],
      [r, 1.4 * r - h],
      [0.5 * r, h],
    ]),
  pawn: (dim, r, h) => ({
    describe: (world) => ({
      type: 'compound',
      children: [
        { shape: world.createShape(ballOf(dim, r)), position: vector(dim, 0, r - h) },
        {
          shape: world.createShape({ type: 'box', halfExtents: vector(dim, 0.7 * r, h - r / 2, 0.7 * r) }),
          position: vector(dim, 0, r / 2),
        },
      ],
    }),
    parts: [{ low: r - h, high: r - h, radius: r }, { planes: boxPlanes(dim, 0.7 * r, r - h, h) }],
  }),
  cylinder: (_dim, r, h) => turned('cylinder', r, h, r),
  cone: (_dim, r, h) => turned('cone', r, h, 0),
  egg: (dim, r, h) => {
    const count = dim === 3 ? ROUND_SIDES / 2 : 2 * ROUND_SIDES;
    const angles = times(count + 1, (i) => (Math.PI * i) / count);
    const { planes } = lathe(
      dim,
      ROUND_SIDES,
      angles.map((angle) => [r * Math.sin(angle), -h * Math.cos(angle)]).map(([x, y]) => [Math.max(x, 1e-9), y]),
    );
    return {
      describe: (world) => ({ type: 'scaled', shape: world.createShape(ballOf(dim, 1)), scale: vector(dim, r, h, r) }),
      parts: [{ planes, bulge: (dim - 1) * h * (1 - Math.cos(Math.PI / count / 2)) }],
      footHeight: h,
    };
  },
};

/** The egg is slow to judge, so it is only on the levels that ask for it. */
export const figureNames = (dim) => Object.keys(FIGURES).slice(0, dim === 3 ? -1 : -3);

/** `half` is half its height, and no point is farther than `reach` from its upright axis. */
export function makeFigure(dim, name, r, h) {
  return { name, radius: r, half: h, reach: name === 'box' ? r * Math.SQRT2 : r, ...FIGURES[name](dim, r, h) };
}
