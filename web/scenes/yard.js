// The walk's own grounds: a mesh level, a lift, a turntable and some crates to push.
import { STATIC } from 'flatcollide';
import { Tint } from '../palette.js';
import { STANDING_HEIGHT } from './character.js';
import { CRATES_IN_TOWER, Layer } from './grounds.js';
import { buildingTriangles, floorTriangles, LOOKOUT, TOUR, YARD } from './level.js';
import { DT } from './motion.js';

/** Two meshes, two platforms and three large crates. */
export const YARD_BODIES = 7;

/** The lift is a pillar that sinks into the ground, so nothing can be caught under it. */
const LIFT = { x: -12.5, z: -1.5, half: [1.5, LOOKOUT / 2, 1.5], lowest: 0.1, seconds: 9 };
const TURNTABLE = { x: -11.5, z: 5, radius: 2.6, height: 0.2, radiansPerSecond: 0.7 };
/** How far past the fence a character gets before it is brought back. */
const LEEWAY = 2;

/** The height of the lift's top. It waits at either end. @param {number} time */
function liftHeight(time) {
  const wave = 0.5 - 0.75 * Math.cos((2 * Math.PI * time) / LIFT.seconds);
  return LIFT.lowest + (LOOKOUT - LIFT.lowest) * Math.max(0, Math.min(wave, 1));
}

/** A six-sided slab, whose corners show that it turns. */
const slabCorners = () =>
  [0, 1, 2, 3, 4, 5].flatMap((i) => {
    const [x, z] = [Math.cos, Math.sin].map((wave) => TURNTABLE.radius * wave((i * Math.PI) / 3));
    return [x, 0, z, x, TURNTABLE.height, z];
  });

/** @param {import('./cast.js').Cast} cast @returns {import('./grounds.js').Grounds} */
export function buildYard(cast) {
  const { position, velocity } = cast.world.bodies;
  const fixed = { flags: STATIC, layer: Layer.level };
  cast.add(cast.shape({ type: 'mesh', positions: floorTriangles() }), Tint.ground, fixed);
  cast.add(cast.shape({ type: 'mesh', positions: buildingTriangles() }), Tint.stone, fixed);

  const kinematic = { inverseMass: 0, layer: Layer.level, mask: Layer.crate | Layer.character | Layer.bullet };
  const lift = cast.add(cast.shape({ type: 'box', halfExtents: LIFT.half }), Tint.sky, {
    ...kinematic,
    position: [LIFT.x, liftHeight(0) - LIFT.half[1], LIFT.z],
  });
  const turntable = cast.add(cast.shape({ type: 'hull', points: slabCorners() }), Tint.sky, {
    ...kinematic,
    position: [TURNTABLE.x, 0, TURNTABLE.z],
    angularVelocity: [0, TURNTABLE.radiansPerSecond, 0],
  });

  const large = cast.shape({ type: 'box', halfExtents: [0.6, 0.5, 0.6] });
  for (const at of [
    [-4.9, 0.5, 2],
    [-9.2, 0.5, 0.8],
    [TURNTABLE.x - 1.3, TURNTABLE.height + 0.5, TURNTABLE.z],
  ]) {
    cast.add(large, Tint.amber, { position: at, inverseMass: 1 / 4, friction: 0.3, layer: Layer.crate });
  }

  const rowPitch = cast.count > 120 ? 0.95 : 1.6;
  let time = 0;
  return {
    start: [-7, STANDING_HEIGHT, 3],
    towers: Array.from({ length: Math.ceil(cast.count / CRATES_IN_TOWER) }, (_, i) => [
      1.3 * (i % 5) - 2.9,
      0,
      rowPitch * Math.floor(i / 5) - 4,
    ]),
    tour: TOUR,
    names: new Map([
      [lift, 'lift'],
      [turntable, 'turntable'],
    ]),
    isOutside: ([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) > YARD + LEEWAY,
    advance() {
      time += DT;
      // By its velocity, and not by its position, so that it carries crates too.
      velocity[3 * lift + 1] = (liftHeight(time) - LIFT.half[1] - position[3 * lift + 1]) / DT;
    },
  };
}
