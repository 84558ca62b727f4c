// Random things to throw, with their centres of mass and inertia worked out without the library.
import { between, logBetween, pick, randomDirection } from '../support/random.mjs';
import { add, dot, rotate, scaled, subtract, times, vector } from '../support/vector.mjs';

export const ball = (dim, radius) => ({ type: dim === 3 ? 'sphere' : 'circle', radius });
export const box = (dim, ...half) => ({ type: 'box', halfExtents: half.slice(0, dim) });

// A solid is { volume, center, spread }: `spread` is the covariance of its points.

const matrix = (dim, at) => times(dim, (i) => times(dim, (j) => at(i, j)));
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);

const cuboid = (half, center) => ({
  volume: half.reduce((volume, x) => 2 * x * volume, 1),
  center,
  spread: matrix(half.length, (i, j) => (i === j ? half[i] ** 2 / 3 : 0)),
});

function together(solids) {
  const volume = sum(solids, (s) => s.volume);
  const center = solids[0].center.map((_, k) => sum(solids, (s) => s.volume * s.center[k]) / volume);
  const about = (s, i, j) => s.spread[i][j] + (s.center[i] - center[i]) * (s.center[j] - center[j]);
  return {
    volume,
    center,
    spread: matrix(center.length, (i, j) => sum(solids, (s) => s.volume * about(s, i, j)) / volume),
  };
}

/** Discs about Y (2D: bars), from -half to half. */
function lathed(dim, half, radiusAt, x = 0) {
  const count = 1000;
  const slice = (n) => {
    const y = half * ((2 * n + 1) / count - 1);
    const r = radiusAt(y);
    const spread = matrix(dim, (i, j) => (i === j && i !== 1 ? (r * r) / (dim + 1) : 0));
    return { volume: ((dim === 3 ? Math.PI * r * r : 2 * r) * 2 * half) / count, center: vector(dim, x, y), spread };
  };
  return together(times(count, slice));
}

const pill = (dim, r, h, x) => lathed(dim, r + h, (y) => Math.sqrt(r * r - Math.max(0, Math.abs(y) - h) ** 2), x);

/** A flattened triangle or tetrahedron, off its origin. */
function shard(random, dim, thin, long) {
  const corners = times(dim + 1, () => scaled(randomDirection(random, dim), long)).map((p) =>
    p.with(1, (p[1] * thin) / long),
  );
  const center = scaled(corners.reduce(add), 1 / (dim + 1));
  const arms = corners.map((corner) => subtract(corner, center));
  const spread = matrix(dim, (i, j) => sum(arms, (arm) => arm[i] * arm[j]) / ((dim + 1) * (dim + 2)));
  return [
    { type: 'hull', points: corners.flat() },
    { center, spread },
  ];
}

/**
 * A pellet, arrow, plank, coin or the like: its description, and its solid. Each holds its centre of mass, and reaches
 * less than 0.75 from its origin.
 */
export function randomProjectile(random, stage) {
  const { dim } = stage;
  const [thin, long] = [logBetween(random, 0.004, 0.1), between(random, 0.1, 0.4)];
  const wide = between(random, thin, long);
  const origin = vector(dim, 0);
  const plank = box(dim, long, thin, wide);
  const makers = [
    () => [ball(dim, thin), pill(dim, thin, 0)],
    () => [{ type: 'capsule', radius: thin, halfHeight: long }, pill(dim, thin, long)],
    () => [plank, cuboid(plank.halfExtents, origin)],
    () => [box(dim, long, long, long), cuboid(vector(dim, long, long, long), origin)],
    () => shard(random, dim, thin, long),
    () => [
      { type: 'scaled', shape: stage.shape(ball(dim, 1)), scale: vector(dim, wide, long, wide) },
      lathed(dim, long, (y) => wide * Math.sqrt(1 - (y / long) ** 2)),
    ],
    () => [
      {
        type: 'compound',
        children: [
          { shape: stage.shape(plank) },
          { shape: stage.shape(ball(dim, 1.5 * thin)), position: vector(dim, long) },
        ],
      },
      together([cuboid(plank.halfExtents, origin), pill(dim, 1.5 * thin, 0, long)]),
    ],
  ];
  if (dim === 3) {
    makers.push(
      () => [{ type: 'cylinder', radius: long, halfHeight: thin }, lathed(3, thin, () => long)],
      () => [{ type: 'cone', radius: long, halfHeight: wide }, lathed(3, wide, (y) => (long * (1 - y / wide)) / 2)],
    );
  } else {
    const [inner, top] = [0.8 * long, 2 * thin];
    const points = [-long, -thin, long, -thin, long, top, inner, top, inner, thin, -long, thin];
    const barb = cuboid([0.1 * long, thin / 2], [0.9 * long, 1.5 * thin]);
    makers.push(() => [{ type: 'polygon', points }, together([cuboid([long, thin], origin), barb])]);
  }
  const [shape, solid] = pick(random, makers)();
  return { shape, solid };
}

const rotationOf = (stage, slot) => (stage.dim === 3 ? stage.row('rotation', slot) : stage.row('rotation', slot)[0]);

/** Where a body's centre of mass is. */
export const centerOf = (stage, { slot, solid }) =>
  add(stage.position(slot), rotate(rotationOf(stage, slot), solid.center));

export function kineticEnergyOf(stage, { slot, solid: { spread } }) {
  const [velocity, angular] = [stage.velocity(slot), stage.row('angularVelocity', slot)];
  let squares =
    dot(velocity, velocity) +
    sum(
      times(stage.dim, (k) => spread[k][k]),
      (x) => x,
    ) *
      dot(angular, angular);
  if (stage.dim === 3) {
    const rotation = rotationOf(stage, slot);
    const own = rotate(scaled(rotation.with(3, -rotation[3]), 1 / Math.hypot(...rotation)), angular);
    squares -= dot(
      own,
      spread.map((row) => dot(row, own)),
    );
  }
  return squares / 2 / stage.row('inverseMass', slot)[0];
}
