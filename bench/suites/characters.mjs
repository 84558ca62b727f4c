import { importFlatcollide, importPeer } from '../harness/engines.mjs';
import { mean, time } from '../harness/statistics.mjs';
import { building, kit, terrainMesh } from '../levels/generated.mjs';
import { raised, Surface } from '../levels/surface.mjs';
import { makeRandom, TAU, times } from '../random.mjs';

export const about = '1,000 characters that walk on mesh levels, by moveMany';

const COUNT = 1000;
const DT = 1 / 60;
const SPEED = 4;
const GRAVITY = 20;
const WARM_FRAMES = 30;
const RULES = { maxSlope: Math.PI / 4, stepHeight: 0.3, snapDistance: 0.3 };

/** Each walks one way for so many frames and then back, and then picks a new way. That keeps most on the level. */
const LEG_FRAMES = 30;

const SHAPES = {
  capsule: { type: 'capsule', radius: 0.3, halfHeight: 0.6 },
  box: { type: 'box', halfExtents: [0.3, 0.9, 0.3] },
  cylinder: { type: 'cylinder', radius: 0.3, halfHeight: 0.9 },
};

/** @typedef {import('../levels/level.mjs').Level} Level */

/** @type {Record<string, (options: { seed: number }) => Level>} */
const LEVELS = { uneven: terrainMesh, building, kit };

/**
 * The characters meet the level, and not each other.
 * @typedef {{ level: Level, shape: any, starts: number[][], rules: typeof RULES, dt: number }} Crowd
 * @typedef {{ move: (translations: Float32Array) => void, position: Float32Array, grounded: Uint8Array }} Walkers
 */

/** @param {Crowd} crowd @returns {Promise<Walkers>} */
async function ownWalkers({ level, shape, starts, rules }) {
  const { World, STATIC } = await importFlatcollide(3);
  const world = new World({ capacity: COUNT + 1 });
  const figure = world.createShape(shape);
  const bodies = Uint32Array.from(starts, (at) => world.add(figure, { position: at, layer: 2, mask: 1 }));
  world.add(world.createShape(/** @type {any} */ (level.shape)), { flags: STATIC });
  const options = { ...rules, out: { grounded: new Uint8Array(COUNT) } };
  return {
    move: (translations) => void world.moveMany(bodies, translations, options),
    position: world.bodies.position,
    grounded: options.out.grounded,
  };
}

/**
 * Drives one engine's crowd. Its `frame` returns the time of the moves alone.
 * @param {Walkers} walkers
 */
function drive({ move, position, grounded }) {
  const translations = new Float32Array(3 * COUNT);
  const fall = new Float32Array(COUNT);
  const totals = { moves: 0, onGround: 0, walked: 0 };
  /** @param {number[]} headings */
  function frame(headings) {
    const before = position.slice();
    headings.forEach((heading, i) => {
      fall[i] = (grounded[i] ? 0 : fall[i]) + GRAVITY * DT;
      translations.set([SPEED * DT * Math.cos(heading), -fall[i] * DT, SPEED * DT * Math.sin(heading)], 3 * i);
    });
    const ms = time(() => move(translations));
    for (let i = 0; i < COUNT; i++) {
      totals.moves++;
      totals.onGround += grounded[i];
      totals.walked += Math.hypot(position[3 * i] - before[3 * i], position[3 * i + 2] - before[3 * i + 2]);
    }
    return ms;
  }
  return { frame, totals };
}

async function folder() {
  return (await import('../levels/folder.mjs')).folderLevels();
}

/**
 * The engines take turns, frame by frame, with the same wishes.
 * @param {{ name: string, figure: keyof typeof SHAPES, peers: string[], frames: number, seed: number }} settings
 */
export async function trial({ name, figure, peers, frames, seed }) {
  const level = name in LEVELS ? LEVELS[name]({ seed }) : (await folder())[name]();
  const random = makeRandom(seed);
  const spots = new Surface(level).floorSpots(random, COUNT, { headroom: 1.3, clearance: 0.6 });
  const starts = spots.map(({ point }) => raised(point, 1.1));
  const crowd = { level, shape: SHAPES[figure], starts, rules: RULES, dt: DT };
  const drivers = [drive(await ownWalkers(crowd))];
  for (const peer of peers) drivers.push(drive(await (await importPeer('characters'))[peer](crowd)));

  /** @type {number[][]} */
  const samples = drivers.map(() => []);
  /** @type {number[]} */
  let headings = [];
  for (let frame = 0; frame < WARM_FRAMES + frames; frame++) {
    if (frame % (2 * LEG_FRAMES) === 0) headings = times(COUNT, () => TAU * random());
    else if (frame % LEG_FRAMES === 0) headings = headings.map((heading) => heading + Math.PI);
    drivers.forEach((driver, i) => {
      const ms = driver.frame(headings);
      if (frame >= WARM_FRAMES) samples[i].push(ms);
    });
  }
  return ['flatcollide', ...peers].map((engine, i) => {
    const { moves, onGround, walked } = drivers[i].totals;
    return {
      level: name,
      shape: figure,
      engine,
      ms: mean(samples[i]),
      ratio: mean(samples[i]) / mean(samples[0]),
      '% grounded': (100 * onGround) / moves,
      '% of the way': (100 * walked) / (moves * SPEED * DT),
    };
  });
}

/** @param {import('../harness/suite.mjs').Context} context */
export async function run({ drops, peers: asked, frames, seed, isolate, progress, table }) {
  const peers = ['rapier', 'jolt'].filter((peer) => asked.includes(peer));
  const real = Object.keys(await folder());
  const rows = [];
  for (const name of drops.filter((name) => name in LEVELS || real.includes(name))) {
    for (const figure of Object.keys(SHAPES)) {
      const results = await isolate(import.meta.url, 'trial', { name, figure, peers, frames, seed });
      progress(`${name}, ${figure}: ${results[0].ms.toFixed(2)} ms`);
      rows.push(...results);
    }
  }
  table('A frame of 1,000 characters', rows);
}
