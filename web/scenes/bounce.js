// A cloud of 2D shapes, held together by a gentle pull and stirred by a disc.
import { World } from 'flatcollide/2d';
import { Tint } from '../palette.js';
import { Cast } from './cast.js';
import { Hand } from './hand.js';
import { arenaOf, bouncing, DT, reshape } from './motion.js';
import { seededRandom } from './random.js';

/** @import { Settings, Simulation } from '../types.js' */

const AREA_PER_BODY = 4.2;
/** Bodies ease back to this speed, by this share each frame, so that stirring does not heat them for ever. */
const SPEED = 7;
const EASING = 0.03;

/** @param {number} sides @param {number} radius */
const polygon = (sides, radius) =>
  Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides).flatMap((turn) => [
    radius * Math.cos(turn),
    radius * Math.sin(turn),
  ]);

/** The pull makes the middle denser than the corners, which gives the quadtree cells of many sizes. @param {Cast} cast @param {number[]} arena */
function steer({ world, count }, [width, height]) {
  const { position, velocity, rotation, angularVelocity } = world.bodies;
  const pull = 2.2 * SPEED * SPEED * DT;
  for (let body = 0; body < count; body++) {
    const x = 2 * body;
    const y = x + 1;
    const speed = Math.sqrt(velocity[x] ** 2 + velocity[y] ** 2) || SPEED;
    const ease = 1 + EASING * (SPEED / speed - 1);
    velocity[x] = ease * velocity[x] - (pull * position[x]) / (width * width);
    velocity[y] = ease * velocity[y] - (pull * position[y]) / (height * height);
    rotation[body] += angularVelocity[body] * DT;
  }
}

/** @param {Settings} settings @param {number} aspect @returns {Simulation} */
export function create({ count }, aspect) {
  const cast = new Cast(World, { count, extra: 1 });
  const { world } = cast;
  const random = seededRandom();
  const arena = arenaOf(AREA_PER_BODY * count, aspect);
  const circle = cast.shape({ type: 'circle', radius: 0.5 });
  const kinds = [
    [circle, Tint.blue],
    [cast.shape({ type: 'box', halfExtents: [0.45, 0.45] }), Tint.teal],
    [cast.shape({ type: 'capsule', radius: 0.3, halfHeight: 0.4 }), Tint.violet],
    [cast.shape({ type: 'hull', points: polygon(3, 0.68) }), Tint.sky],
    [cast.shape({ type: 'hull', points: polygon(5, 0.58) }), Tint.blue],
  ];
  for (let i = 0; i < count; i++) {
    const [shape, tint] = kinds[i % kinds.length];
    const scale = 0.65 + 1.3 * random() ** 5;
    cast.add(shape, tint, {
      position: arena.map((half) => half * (random() - random())),
      velocity: [random(-SPEED, SPEED), random(-SPEED, SPEED)],
      rotation: random(0, 2 * Math.PI),
      angularVelocity: random(-2, 2),
      scale,
      inverseMass: 1 / scale ** 2,
      restitution: 1,
    });
  }
  const hand = new Hand(arena);
  const disc = cast.add(circle, Tint.stone, { scale: 0.2 * Math.min(...arena), inverseMass: 0, restitution: 0.5 });
  const bounce = bouncing(cast, arena);

  return {
    cast,
    arena,
    resize: (next) => reshape(cast, arena, next),
    advance(input) {
      steer(cast, arena);
      world.bodies.position.set(hand.position, 2 * disc);
      hand.move(input);
      world.bodies.velocity.set(hand.velocity, 2 * disc);
      return bounce();
    },
  };
}
