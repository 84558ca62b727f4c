// A character on a triangle mesh, with crates to shoot. It tours the level by itself until the visitor takes over.
import { STATIC, World } from 'flatcollide';
import { Tint } from '../palette.js';
import { axesOf } from '../view/orbit.js';
import { Cast } from './cast.js';
import { Character } from './character.js';
import { BULLETS, Gun } from './gun.js';
import { buildingTriangles, floorTriangles, TOUR, YARD } from './level.js';
import { DT } from './motion.js';
import { add, rowOf, subtract, withLength } from './vector.js';

/** @import { Settings, Simulation } from '../types.js' */

const Layer = { level: 1, crate: 2, character: 4, bullet: 8 };
const SOLID = Layer.level | Layer.crate;
const START = [-7, 0.95, 3];
const HUES = [Tint.blue, Tint.teal, Tint.violet];
const TOUR_SHOT_FRAMES = 35;

/** Towers of four crates, in rows of five. @param {Cast} cast */
function stackCrates(cast) {
  const crate = cast.shape({ type: 'box', halfExtents: [0.35, 0.35, 0.35] });
  return Array.from({ length: cast.count }, (_, i) => {
    const tower = Math.floor(i / 4);
    const position = [
      1.3 * (tower % 5) - 2.9,
      0.35 + 0.7 * (i % 4),
      (cast.count > 120 ? 0.95 : 1.6) * Math.floor(tower / 5) - 4,
    ];
    return cast.add(crate, HUES[(i + tower) % HUES.length], { position, layer: Layer.crate });
  });
}

/** @param {Settings} settings @returns {Simulation} */
export function create({ count }) {
  const cast = new Cast(World, { count, extra: BULLETS + 3, gravity: [0, -10, 0] });
  const { world } = cast;
  const fixed = { flags: STATIC, layer: Layer.level };
  cast.add(cast.shape({ type: 'mesh', positions: floorTriangles() }), Tint.ground, fixed);
  cast.add(cast.shape({ type: 'mesh', positions: buildingTriangles() }), Tint.stone, fixed);
  const crates = stackCrates(cast);
  const character = new Character(cast, { position: START, layer: Layer.character });
  const gun = new Gun(cast, { layer: Layer.bullet, mask: SOLID });
  const orbit = { target: START, distance: 19, yaw: 0.15, pitch: 0.5 };
  let facing = [0, 0, -1];
  let touring = true;
  let waypoint = 1;
  let frame = 0;

  const fireAt = (/** @type {number[]} */ target) => gun.fire(add(character.position, [0, 0.4, 0]), target);

  function tour() {
    const [x, , z] = character.position;
    const toWaypoint = subtract(TOUR[waypoint], [x, z]);
    if (Math.hypot(...toWaypoint) < 0.3) waypoint = (waypoint + 1) % TOUR.length;
    if (++frame % TOUR_SHOT_FRAMES === 0)
      fireAt(rowOf(world.bodies.position, crates[((7 * frame) / TOUR_SHOT_FRAMES) % count]));
    return withLength(toWaypoint, 0.7);
  }

  /** The keys are relative to the camera. @param {number[]} axis */
  function steer([right, forward]) {
    const [x, , z] = axesOf(orbit).right;
    return withLength([x * right + z * forward, z * right - x * forward], Math.min(1, Math.hypot(right, forward)));
  }

  return {
    cast,
    orbit,
    look: 'sunlit',
    walks: true,
    actions: [
      { label: 'Jump', code: 'Space', run: () => character.jump() },
      { label: 'Fire', code: 'KeyF', run: () => fireAt(add(character.position, facing, YARD)) },
    ],
    tap({ origin, direction }) {
      fireAt(world.raycast(origin, direction, { mask: SOLID })?.point ?? add(origin, direction, 10 * YARD));
    },
    advance({ axis }) {
      if (axis.some(Boolean)) touring = false;
      const heading = touring ? tour() : steer(axis);
      if (heading.some(Boolean)) facing = withLength([heading[0], 0, heading[1]], 1);
      // The tour shoves crates aside, since it cannot find a way round them.
      character.walk(heading, touring ? Layer.level : SOLID);
      if (character.position[1] < -YARD) world.bodies.position.set(START, 3 * character.body);
      orbit.target = add(orbit.target, subtract(character.position, orbit.target), 0.12);
      const contacts = world.step(DT);
      gun.follow(contacts);
      return contacts;
    },
    annotate: (sketch) => gun.draw(sketch),
    readout() {
      const footing = character.grounded
        ? `On the ground, slope ${Math.round((character.slope * 180) / Math.PI)}°`
        : 'In the air';
      return `${touring ? 'Touring' : 'Walking'} · ${footing} · Hits ${gun.hits}`;
    },
  };
}
