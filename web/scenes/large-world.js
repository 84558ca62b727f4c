// Solids of every kind, flying about a cube that grows with their number.
import { World } from 'flatcollide';
import { download } from '../download.js';
import { Tint } from '../palette.js';
import { steerOrbit } from '../view/orbit.js';
import { counted } from '../words.js';
import { Cast } from './cast.js';
import { bouncing, DT } from './motion.js';
import { seededRandom } from './random.js';
import { solids } from './solids.js';

/** @import { Settings, Simulation } from '../types.js' */

/** Of one face of the cube. By area and not by volume, so that any number of bodies is as easy to see into. */
const AREA_PER_BODY = 0.5;
const HUES = [Tint.blue, Tint.teal, Tint.violet, Tint.sky];
/** Frames for which a body stays lit after a hit. */
const GLOW_FRAMES = 4;

/** @param {number} capacity @param {number} threads */
async function threadedWorld(capacity, threads) {
  const entry = await download(import('flatcollide/threads'));
  return entry.World.create({ capacity, threads });
}

/** @param {Settings} settings @returns {Promise<Simulation>} */
export async function create({ count, options }) {
  const threaded = Number(options.threads) > 1 ? await threadedWorld(count, Number(options.threads)) : undefined;
  const cast = new Cast(World, { count }, threaded);
  const { tint } = cast;
  const random = seededRandom();
  const half = Math.sqrt(AREA_PER_BODY * count) / 2;
  const speed = Math.max(4, half / 5);
  const shapes = Object.values(solids(0.5)).map((shape) => cast.shape(shape));
  const vector = (/** @type {number} */ most, length = 3) => Array.from({ length }, () => random(-most, most));
  for (let i = 0; i < count; i++) {
    const scale = 0.65 + 1.2 * random() ** 6;
    const init = { position: vector(half), rotation: vector(1, 4), velocity: vector(speed) };
    cast.add(shapes[i % shapes.length], 0, { ...init, scale, inverseMass: 1 / scale ** 3, restitution: 1 });
  }
  const orbit = { target: [0, -0.2 * half, 0], distance: 4.7 * half, yaw: 0.6, pitch: 0.35 };
  const litUntil = new Uint32Array(count);
  const bounce = bouncing(cast, [half, half, half]);
  let frame = 0;

  return {
    cast,
    orbit,
    advance({ axis }) {
      frame++;
      orbit.yaw += 0.04 * DT;
      steerOrbit(orbit, axis);
      const contacts = bounce();
      for (let i = 0; i < contacts.count; i++) {
        if (contacts.began[i]) litUntil[contacts.bodyA[i]] = litUntil[contacts.bodyB[i]] = frame + GLOW_FRAMES;
      }
      for (let body = 0; body < count; body++)
        tint[body] = litUntil[body] > frame ? Tint.amber : HUES[body % HUES.length];
      return contacts;
    },
    readout: () =>
      options.threads
        ? `${counted(threaded?.threads ?? 1, 'thread')}. Threads share the narrow phase, and the Auto broad phase.`
        : '1 thread. More need a page that is cross-origin isolated, as npm start serves it.',
  };
}
