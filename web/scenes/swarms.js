// Swarms that meet and part. The clusters know nothing of them: they come from the positions alone.
import { World } from 'flatcollide/2d';
import { Ink, TINTS, Tint } from '../palette.js';
import { counted } from '../words.js';
import { Cast } from './cast.js';
import { Hand } from './hand.js';
import { arenaOf, bouncing, DT, reshape } from './motion.js';
import { seededRandom } from './random.js';

/** @import { Settings, Simulation } from '../types.js' */
/** @typedef {{ tint: number, size: number, min: number[], max: number[] }} Cluster */

const SWARMS = 7;
const AREA_PER_BODY = 12;
const DBSCAN = /** @type {const} */ ({ type: 'dbscan', eps: 2.6, minPoints: 5 });
const KMEANS = /** @type {const} */ ({ type: 'kmeans', k: SWARMS, seed: 1 });
/** Smaller clusters get a box, but no label. */
const LABELLED_SIZE = 20;

/** @param {number} swarm @param {number} time @param {number[]} arena */
function leaderAt(swarm, time, [width, height]) {
  const turn = (2 * Math.PI * swarm) / SWARMS + 0.15 * time + 0.3 * Math.sin(0.35 * time + 3 * swarm);
  const reach = 0.62 + 0.15 * Math.sin(0.4 * time + 2 * swarm);
  return [width * reach * Math.cos(turn), height * reach * Math.sin(turn)];
}

/**
 * Tints the bodies by cluster. Labels change as clusters merge, so each takes the hue of its first body's swarm, or
 * the next one free: that keeps the colours steady.
 * @param {Cast} cast @param {Int32Array} label
 */
function paintClusters({ world, tint, count }, label) {
  const { position } = world.bodies;
  /** @type {Map<number, Cluster>} */
  const clusters = new Map();
  const taken = new Set();
  for (let body = 0; body < count; body++) {
    tint[body] = Tint.grey;
    if (label[body] < 0) continue;
    let cluster = clusters.get(label[body]);
    if (!cluster) {
      let hue = body % SWARMS;
      while (taken.size < Tint.hues && taken.has(hue)) hue = (hue + 1) % Tint.hues;
      taken.add(hue);
      cluster = { tint: hue, size: 0, min: [Infinity, Infinity], max: [-Infinity, -Infinity] };
      clusters.set(label[body], cluster);
    }
    tint[body] = cluster.tint;
    cluster.size++;
    for (let k = 0; k < 2; k++) {
      cluster.min[k] = Math.min(cluster.min[k], position[2 * body + k] - 1);
      cluster.max[k] = Math.max(cluster.max[k], position[2 * body + k] + 1);
    }
  }
  return [...clusters.values()];
}

/** @param {Settings} settings @param {number} aspect @returns {Simulation} */
export function create(settings, aspect) {
  const { count } = settings;
  const cast = new Cast(World, { count });
  const { world } = cast;
  const { position, velocity, rotation } = world.bodies;
  const random = seededRandom();
  const arena = arenaOf(AREA_PER_BODY * count, aspect);
  const hand = new Hand(arena);
  const fright = 0.35 * Math.min(...arena);
  const dart = cast.shape({ type: 'hull', points: [0.8, 0, -0.5, 0.42, -0.5, -0.42] });
  const bounce = bouncing(cast, arena);
  let time = 0;
  /** @type {Cluster[]} */
  let clusters = [];

  // Each body circles its leader. One in twenty strays far out.
  const circles = Array.from({ length: count }, (_, body) => {
    const radius = Math.sqrt(count / SWARMS) * (body % 20 ? 0.75 * Math.sqrt(random()) : random(1, 2));
    const phase = random(0, 2 * Math.PI);
    const [x, y] = leaderAt(body % SWARMS, 0, arena);
    cast.add(dart, Tint.grey, {
      position: [x + radius * Math.cos(phase), y + radius * Math.sin(phase)],
      rotation: phase + Math.PI / 2,
    });
    return { radius, phase, rate: random(0.6, 1) };
  });

  function steer() {
    const leaders = Array.from({ length: SWARMS }, (_, swarm) => leaderAt(swarm, time, arena));
    circles.forEach(({ radius, phase, rate }, body) => {
      const leader = leaders[body % SWARMS];
      const x = position[2 * body];
      const y = position[2 * body + 1];
      const awayX = x - hand.position[0];
      const awayY = y - hand.position[1];
      const flee = hand.isHeld ? 30 * Math.max(0, 1 - Math.hypot(awayX, awayY) / fright) : 0;
      const wantedX = 3 * (leader[0] + radius * Math.cos(phase + rate * time) - x) + flee * awayX;
      const wantedY = 3 * (leader[1] + radius * Math.sin(phase + rate * time) - y) + flee * awayY;
      velocity[2 * body] += 0.08 * (wantedX - velocity[2 * body]);
      velocity[2 * body + 1] += 0.08 * (wantedY - velocity[2 * body + 1]);
      rotation[body] += 0.2 * Math.sin(Math.atan2(velocity[2 * body + 1], velocity[2 * body]) - rotation[body]);
    });
  }

  let method = '';
  function findClusters() {
    method = settings.options.clusters;
    clusters = paintClusters(cast, (method === 'kmeans' ? world.clusters(KMEANS) : world.clusters(DBSCAN)).label);
  }

  return {
    cast,
    arena,
    advance(input) {
      time += DT;
      hand.move(input);
      steer();
      const contacts = bounce();
      findClusters();
      return contacts;
    },
    applyOptions: findClusters,
    resize(next) {
      reshape(cast, arena, next);
      findClusters();
    },
    annotate(sketch) {
      for (const { tint, size, min, max } of clusters) {
        sketch.outline([min, [max[0], min[1]], max, [min[0], max[1]]], TINTS[tint], 1);
        if (size >= LABELLED_SIZE) sketch.label([min[0], max[1]], String(size), TINTS[tint]);
      }
      if (hand.isHeld) sketch.dot(hand.position, Ink.label, 7);
    },
    readout() {
      const noise = count - clusters.reduce((sum, { size }) => sum + size, 0);
      const found = counted(clusters.length, 'cluster');
      return method === 'kmeans' ? `k-means: ${found}` : `DBSCAN: ${found}, noise ${noise}`;
    },
  };
}
