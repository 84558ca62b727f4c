// Seeded pairs of convex shapes, in the families where collision code tends to fail.
import { depthBounds } from './depth.mjs';
import { integer, logBetween, makeRandom, pick, randomDirection, randomRotation, randomSign } from './random.mjs';
import { KINDS, randomShape } from './shapes.mjs';
import { Solid, tau } from './solid.mjs';
import { add, addScaled, compose, rotate, scaled, subtract, times, turn } from './vector.mjs';

export { KINDS };

// `sizes` is the range of a shape's size. `regular` is the share of pairs that are lined up on a lattice, `tilted` the share of
// those then turned a hair, and `shallow` the share moved to about first touch. `ratio` shrinks one of the two.
const PLAIN = { sizes: [0.5, 2], regular: 0.25, tilted: 0.5, shallow: 0.5, ratio: 1, offset: 0 };
const RECIPES = {
  random: { ...PLAIN, sizes: [0.3, 3], regular: 0, shallow: 0 },
  shallow: { ...PLAIN, regular: 0, shallow: 1 },
  aligned: { ...PLAIN, regular: 1, tilted: 0 },
  tilted: { ...PLAIN, regular: 1, tilted: 1 },
  concentric: { ...PLAIN, regular: 0.5, shallow: 0, isConcentric: true },
  thin: { ...PLAIN, isThin: true },
  ratio: { ...PLAIN, sizes: [50, 100], ratio: 1000 },
  far: { ...PLAIN, sizes: [0.02, 4], offset: 9990 },
  tiny: { ...PLAIN, sizes: [0.001, 0.008] },
  huge: { ...PLAIN, sizes: [1000, 10_000] },
  anySize: { ...PLAIN, sizes: [0.001, 10_000], offset: 1 },
  tinyFar: { ...PLAIN, sizes: [0.001, 0.02], offset: 9990 },
  pixels: { ...PLAIN, sizes: [8, 256], regular: 0.5, offset: 2048 },
};

export const FAMILIES = Object.keys(RECIPES);

/** A margin that matters at this family's sizes. */
export const marginFor = (family) => Math.fround((0.2 * RECIPES[family].sizes[0]) / RECIPES[family].ratio);

const SHAPE_USES = 12; // building a hull costs more than colliding it, so each shape serves about this many pairs
const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const [solidA, solidB] = [new Solid(3), new Solid(3)];

function latticeRotation(random, dim) {
  const step = () => turn(dim, (integer(random, -2, 2) * Math.PI) / (random() < 0.15 ? 4 : 2), pick(random, AXES));
  return random() < 0.3 ? turn(dim, 0) : compose(step(), step());
}

/** A point of the solid, often at or near a corner, an edge or a rim. */
function somewhereIn(random, solid) {
  let point = solid.support(randomDirection(random, solid.dim));
  for (let mixes = integer(random, 0, 2); mixes > 0; mixes--) {
    point = addScaled(point, subtract(solid.support(randomDirection(random, solid.dim)), point), random());
  }
  return point;
}

/** Where B's position goes to bring it near A. Both are at the origin. */
function nearbyPosition(random, isRegular) {
  const { dim } = solidA;
  const small = Math.min(solidA.size, solidB.size);
  const meeting = subtract(somewhereIn(random, solidA), somewhereIn(random, solidB));
  if (!isRegular) return addScaled(meeting, randomDirection(random, dim), 0.6 * small * random());
  const step = 2 ** Math.round(Math.log2(small / 4));
  return meeting.map((x) => (random() < 0.3 ? 0 : step * Math.round(x / step)));
}

/** Moves B along the shortest way out, or in, until the depth is zero or within 100 tau of it. */
function moveToTouch(random, { dim, a, b, margin }) {
  const tolerance = tau(solidA.set(dim, a), solidB.set(dim, b));
  const { upper, normal } = depthBounds(solidA, solidB, { precision: tolerance / 2 });
  const sign = random() < 0.7 ? 1 : -1;
  const depth = random() < 0.15 ? 0 : sign * tolerance * logBetween(random, 0.1, 100);
  b.position = addScaled(b.position, normal, upper - depth + (random() < 0.3 ? margin : 0));
}

function roundPose(random, dim, placed) {
  placed.position = placed.position.map(Math.fround);
  const stretch = random() < 0.2 ? randomSign(random) * logBetween(random, 0.01, 100) : 1;
  placed.rotation = dim === 2 ? Math.fround(placed.rotation) : scaled(placed.rotation, stretch).map(Math.fround);
}

function arrange(random, recipe, pair, isRegular) {
  const { dim, a, b } = pair;
  for (const placed of [a, b]) placed.rotation = (isRegular ? latticeRotation : randomRotation)(random, dim);
  solidA.set(dim, a);
  solidB.set(dim, b);
  const nudge = random() < 0.7 ? 0 : solidB.size * logBetween(random, 1e-8, 1e-2);
  b.position = recipe.isConcentric ? scaled(randomDirection(random, dim), nudge) : nearbyPosition(random, isRegular);
  if (isRegular && random() < recipe.tilted) {
    const axis = random() < 0.3 ? pick(random, AXES) : randomDirection(random, 3);
    b.rotation = compose(turn(dim, randomSign(random) * logBetween(random, 1e-7, 1e-2), axis), b.rotation);
  }
  if (random() < recipe.shallow) moveToTouch(random, pair);
  if (isRegular && random() < 0.3) {
    const common = randomRotation(random, dim);
    b.position = rotate(common, b.position);
    for (const placed of [a, b]) placed.rotation = compose(common, placed.rotation);
  }
  a.position = times(dim, () => recipe.offset * randomSign(random));
  b.position = add(b.position, a.position);
  for (const placed of [a, b]) roundPose(random, dim, placed);
}

/**
 * Returns `(kindA, kindB) => pair`, a seeded source of pairs of one family. Kinds are from KINDS[dim].
 * Descriptions are shared between pairs, so a Map from description to shape id saves building them again.
 */
export function pairSource({ dim, family, seed, margin = 0 }) {
  const random = makeRandom(seed);
  const recipe = RECIPES[family];
  const recent = new Map();

  function place(role, kind, isRegular, shrink) {
    const key = `${role} ${kind} ${isRegular} ${shrink}`;
    if (!recent.has(key) || random() < 1 / SHAPE_USES) {
      const anySize = logBetween(random, ...recipe.sizes) / shrink;
      const size = isRegular ? 2 ** Math.floor(Math.log2(anySize)) : anySize;
      const scale =
        random() < 0.7 ? 1 : Math.fround(isRegular ? 2 ** integer(random, -3, 3) : logBetween(random, 0.1, 10));
      const isThin = recipe.isThin && random() < 0.75;
      recent.set(key, { shape: randomShape(random, dim, kind, { size: size / scale, isRegular, isThin }), scale });
    }
    const { shape, scale } = recent.get(key);
    return { shape, position: undefined, rotation: undefined, scale };
  }

  return (kindA, kindB) => {
    const isRegular = random() < recipe.regular;
    const isASmall = random() < 0.5;
    const a = place('a', kindA, isRegular, isASmall ? recipe.ratio : 1);
    const b = place('b', kindB, isRegular, isASmall ? 1 : recipe.ratio);
    if (recipe.isConcentric && kindA === kindB && random() < 0.3) Object.assign(b, a);
    const pair = { dim, margin, a, b };
    arrange(random, recipe, pair, isRegular);
    return pair;
  };
}

/** The pair with two `earlier` poses of B, which lead to its own by steps from a hair to a good part of its size. */
export function withEarlierPoses(random, pair) {
  const { dim, a, b } = pair;
  const stride = logBetween(random, 1e-5, 0.3);
  const small = Math.min(solidA.set(dim, a).size, solidB.set(dim, b).size);
  const move = scaled(randomDirection(random, dim), random() < 0.2 ? 0 : stride * small);
  const [spin, axis] = [random() < 0.3 ? 0 : stride * randomSign(random), randomDirection(random, 3)];
  const earlier = [2, 1].map((steps) => ({
    position: addScaled(b.position, move, steps),
    rotation: compose(turn(dim, steps * spin, axis), b.rotation),
  }));
  for (const pose of earlier) roundPose(random, dim, pose);
  return { ...pair, earlier };
}
