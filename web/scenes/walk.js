// A character on a triangle mesh, with crates to push and shoot. It tours the yard until the visitor takes over.
import { DISABLED, World } from 'flatcollide';
import { Tint } from '../palette.js';
import { axesOf } from '../view/orbit.js';
import { Cast } from './cast.js';
import { Character } from './character.js';
import { chaseCamera } from './chase-camera.js';
import { ABYSS, CRATES_IN_TOWER, Layer } from './grounds.js';
import { BULLETS, Gun } from './gun.js';
import { buildModel, MODEL_BODIES } from './model-grounds.js';
import { DT } from './motion.js';
import { retireFallen } from './projectiles.js';
import { add, rowOf, subtract, withLength } from './vector.js';
import { buildYard, YARD_BODIES } from './yard.js';

/** @import { Settings, Simulation, Vector } from '../types.js' */

const SOLID = Layer.level | Layer.crate;
const HUES = [Tint.blue, Tint.teal, Tint.violet];
const CRATE = 0.7;
const TOUR_SHOT_FRAMES = 35;
/** How far away a shot is aimed, when it is aimed at nothing. */
const RANGE = 100;

/** Lays one crate on each spot, then a second, and so on. Those that find no room take no part. @param {Cast} cast @param {Vector[]} towers */
function stackCrates(cast, towers) {
  const crate = cast.shape({ type: 'box', halfExtents: [CRATE / 2, CRATE / 2, CRATE / 2] });
  return Array.from({ length: cast.count }, (_, i) => {
    if (i >= CRATES_IN_TOWER * towers.length) return cast.add(crate, 0, { flags: DISABLED });
    const [tower, storey] = [i % towers.length, Math.floor(i / towers.length)];
    const position = add(towers[tower], [0, CRATE, 0], storey + 0.5);
    return cast.add(crate, HUES[(tower + storey) % HUES.length], { position, layer: Layer.crate });
  });
}

/** @param {Settings} settings @returns {Simulation} */
export function create({ count, level }) {
  const extra = 1 + BULLETS + (level ? MODEL_BODIES : YARD_BODIES);
  const cast = new Cast(World, { count, extra, gravity: [0, -10, 0] });
  const { world } = cast;
  const grounds = level ? buildModel(cast, level) : buildYard(cast);
  const crates = stackCrates(cast, grounds.towers);
  const character = new Character(cast, { position: grounds.start, layer: Layer.character });
  const gun = new Gun(cast, { layer: Layer.bullet, mask: SOLID });
  const { orbit, follow } = chaseCamera(cast, grounds.start, Layer.level);
  let facing = [0, 0, -1];
  let { tour } = grounds;
  let waypoint = 1;
  let frame = 0;

  const muzzle = () => add(character.position, [0, 0.4, 0]);

  /** @param {Vector} target */
  function fireAt(target) {
    tour = undefined;
    gun.fire(muzzle(), target, true);
  }

  function jump() {
    tour = undefined;
    character.jump();
  }

  /** @param {Vector[]} waypoints */
  function followTour(waypoints) {
    const [x, , z] = character.position;
    const toWaypoint = subtract(waypoints[waypoint], [x, z]);
    if (Math.hypot(...toWaypoint) < 0.3) waypoint = (waypoint + 1) % waypoints.length;
    if (++frame % TOUR_SHOT_FRAMES === 0) {
      gun.fire(muzzle(), rowOf(world.bodies.position, crates[((7 * frame) / TOUR_SHOT_FRAMES) % count]), false);
    }
    return withLength(toWaypoint, 0.7);
  }

  /** The keys are relative to the camera. @param {Vector} axis */
  function steer([right, forward]) {
    const [x, , z] = axesOf(orbit).right;
    return withLength([x * right + z * forward, z * right - x * forward], Math.min(1, Math.hypot(right, forward)));
  }

  return {
    cast,
    orbit,
    look: 'sunlit',
    scenery: grounds.scenery,
    hero: character.body,
    walks: true,
    actions: [
      { label: 'Fire', code: 'KeyF', run: () => fireAt(add(character.position, facing, RANGE)) },
      { label: 'Jump', code: 'Space', run: jump },
    ],
    tap({ origin, direction }) {
      fireAt(world.raycast(origin, direction, { mask: SOLID })?.point ?? add(origin, direction, RANGE));
    },
    advance({ axis }) {
      grounds.advance?.();
      retireFallen(world, ABYSS);
      const contacts = world.step(DT);
      gun.follow(contacts);

      if (axis.some(Boolean)) tour = undefined;
      const heading = tour ? followTour(tour) : steer(axis);
      if (heading.some(Boolean)) facing = withLength([heading[0], 0, heading[1]], 1);
      // The tour shoves crates aside, since it cannot find a way round them.
      character.walk(heading, tour ? Layer.level : SOLID);
      if (grounds.isOutside(character.position)) character.teleport(grounds.start);
      follow(character.position);
      return contacts;
    },
    detect: () => world.step(0),
    annotate: (sketch) => gun.draw(sketch),
    readout() {
      const { ground, slope } = character;
      const name = grounds.names?.get(ground) ?? 'ground';
      const footing = ground < 0 ? 'In the air' : `On the ${name}, slope ${Math.round((slope * 180) / Math.PI)}°`;
      return `${grounds.title ?? (tour ? 'Touring' : 'Walking')} · ${footing} · Hits ${gun.hits}`;
    },
  };
}
