// The levels that the bots are let loose on.
import { folderLevels } from '../../../bench/levels/folder.mjs';
import {
  building,
  hillyChain,
  kit,
  terrainField,
  terrainMesh,
  tileMap,
  untidy,
} from '../../../bench/levels/generated.mjs';
import { chainLevel } from '../../../bench/levels/level.mjs';
import { between, makeRandom, pick } from '../../support/random.mjs';

/** Flats, ramps, kerbs, bevels and stairs in a row, under a roof that comes and goes. */
function obstacleCourse({ seed, ...options }) {
  const random = makeRandom(seed);
  const floor = [[0, 0]];
  const go = (dx, dy) => floor.push([floor.at(-1)[0] + dx, floor.at(-1)[1] + dy]);
  while (floor.at(-1)[0] < 80) {
    const rise = pick(random, [1, -1]) * pick(random, [0.0003, 0.002, 0.05, 0.15, 0.28, 0.5]) * between(random, 0.5, 1);
    const [run, tread] = [pick(random, [0, 0, 0.1, 0.8, 3]) * Math.abs(rise), between(random, 0.15, 0.5)];
    for (let steps = pick(random, [1, 1, 4]); steps > 0; steps--) {
      go(run, rise);
      go(tread, 0);
    }
    const length = between(random, 0.1, 2);
    go(length, pick(random, [0, 0, between(random, -0.6, 0.6)]) * length);
  }
  const roof = floor.filter((_, i) => i % 6 === 0).map(([x, y]) => [x, y + between(random, 2.2, 5)]);
  return chainLevel([...floor, ...roof.toReversed(), floor[0]], random, options);
}

/** What makes each level, by name. */
export async function botLevels(seed) {
  const size = 16;
  return {
    terrain: () => terrainMesh({ seed, size: 24 }),
    crags: () => terrainMesh({ seed, size, cell: 0.4, bumps: 1.1, slivers: true, tJunctions: true }),
    heightfield: () => terrainField({ seed, size: 24, cell: 0.7, bumps: 0.6 }),
    building: () => building({ seed, size, storeys: 2 }),
    'untidy building': () => building({ seed: seed + 1, size, storeys: 2, ...untidy(3) }),
    kit: () => kit({ seed, size }),
    hills: () => hillyChain({ seed, size: 100, cell: 0.3, bumps: 0.9 }),
    'obstacle course': () => obstacleCourse({ seed }),
    'untidy obstacle course': () => obstacleCourse({ seed: seed + 1, ...untidy(2) }),
    tiles: () => tileMap({ seed, size: 60 }),
    ...(await folderLevels()),
  };
}
