// Seeded shape descriptions of every convex kind. All their numbers are float32 values.
import { between, integer, logBetween, pick, randomDirection, randomRotation } from './random.mjs';
import { Solid } from './solid.mjs';
import { add, rotate, scaled, times } from './vector.mjs';

/** The last kinds are hulls: a polygon in space, two points, one point, a cloud beside its origin, and one of many corners. */
export const KINDS = {
  2: ['circle', 'box', 'capsule', 'hull', 'segment', 'point', 'offcentre', 'dense'],
  3: ['sphere', 'box', 'capsule', 'cylinder', 'cone', 'hull', 'flat', 'segment', 'point', 'offcentre', 'dense'],
};

const THINNESS = 500;

/** A regular polygon in the plane y = height. */
function ring(sides, height) {
  return times(sides, (i) => [Math.cos((2 * Math.PI * i) / sides), height, Math.sin((2 * Math.PI * i) / sides)]);
}

/** A modeller's sphere, of flat quads. Unless it is regular, an exporter's rounding has bent them or cut them in two. */
function globe(random, isRegular) {
  const [sides, bands] = [4 * integer(random, 2, 5), integer(random, 4, 13)];
  const noise = isRegular ? 0 : logBetween(random, 1e-7, 1e-4);
  return times(bands + 1, (band) => (Math.PI * band) / bands)
    .flatMap((angle) => ring(sides, 0).map(([x, , z]) => [x * Math.sin(angle), Math.cos(angle), z * Math.sin(angle)]))
    .map((point) => point.map((x) => x * (1 - noise * random())));
}

/** Points within [-1, 1] on each axis. Regular clouds have parallel, coplanar and repeated features. */
function cloud(random, dim, kind, isRegular) {
  const lattice = () => times(dim, () => integer(random, -2, 2) / 2);
  const round = (count) => times(count, () => randomDirection(random, dim));
  const polygon = (sides) => ring(sides, 0).map(([x, , z]) => [x, z]);
  const prism = (sides) => (dim === 2 ? polygon(sides) : [...ring(sides, -1), ...ring(sides, 1)]);
  if (kind === 'point') return [random() < 0.5 ? times(dim, () => 0) : lattice()];
  if (kind === 'segment') {
    const axis = integer(random, 0, dim - 1);
    return isRegular ? [-1, 1, 0].map((end) => times(dim, (k) => (k === axis ? end : 0))) : round(2);
  }
  if (kind === 'flat') {
    const count = integer(random, 3, 10);
    return isRegular ? ring(count, 0) : round(count).map(([x, , z]) => [x, 0, z]);
  }
  if (kind === 'dense' && dim === 3 && random() < 0.4) return globe(random, isRegular);
  if (kind === 'dense') return isRegular ? prism(4 * integer(random, 5, 16)) : round(integer(random, 40, 300));
  if (!isRegular) return round(integer(random, dim + 1, dim === 3 ? 24 : 10));
  return random() < 0.5 ? prism(integer(random, 3, 8)) : times(integer(random, 6, 20), lattice);
}

function hullPoints(random, dim, kind, extents, isRegular) {
  let points = cloud(random, dim, kind, isRegular).map((p) => p.map((x, k) => x * extents[k]));
  if (!isRegular && random() < 0.5) {
    const rotation = randomRotation(random, dim);
    points = points.map((p) => rotate(rotation, p));
  }
  if (kind !== 'offcentre') return [].concat(...points);
  const offset = isRegular
    ? times(dim, () => integer(random, -3, 3))
    : scaled(randomDirection(random, dim), between(random, 1, 6));
  return [].concat(...points.map((p) => add(p, offset)));
}

function describe(random, dim, kind, extents, isRegular) {
  const [radius, halfHeight] = extents;
  if (kind === 'sphere' || kind === 'circle') return { type: kind, radius };
  if (kind === 'box') return { type: kind, halfExtents: extents };
  if (kind === 'capsule' || kind === 'cylinder' || kind === 'cone') return { type: kind, radius, halfHeight };
  return { type: 'hull', points: hullPoints(random, dim, kind, extents, isRegular) };
}

/** A description with every length multiplied by `factor`. */
export function resized(shape, factor) {
  const resize = (x) => Math.fround(x * factor);
  const entries = Object.entries(shape).map(([key, value]) => {
    if (key === 'type') return [key, value];
    return [key, Array.isArray(value) ? value.map(resize) : resize(value)];
  });
  return Object.fromEntries(entries);
}

/**
 * A shape of this kind, about `size` across. A regular one has lengths that are multiples of size / 8, and lines up with its axes;
 * any other has exactly that size. A thin one is a plate or a needle.
 */
export function randomShape(random, dim, kind, { size = 1, isRegular = false, isThin = false } = {}) {
  const extents = times(dim, () => (isRegular ? integer(random, 1, 4) / 8 : between(random, 0.15, 0.5)));
  if (isThin) {
    const squeezed = pick(random, dim === 3 ? [[0], [1], [0, 2]] : [[0], [1]]);
    for (const axis of squeezed) extents[axis] = 0.5 / THINNESS;
  }
  const shape = describe(random, dim, kind, extents, isRegular);
  const ownSize = isRegular ? 1 : new Solid(dim, { shape }).form.size;
  return resized(shape, size / (ownSize || 1));
}
