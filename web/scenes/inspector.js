// Two shapes to move and turn, and what the narrow phase makes of them.
import { World } from 'flatcollide';
import { Quaternion, Vector3 } from 'three';
import { TINTS, Tint } from '../palette.js';
import { axesOf } from '../view/orbit.js';
import { Cast } from './cast.js';
import { STAGES } from './inspector-stages.js';
import { solids } from './solids.js';
import { add, dot, rowOf, subtract } from './vector.js';

/** @import { Settings, Simulation } from '../types.js' */

/** For A and then B, a position and a quaternion. B is turned, so that clipping has corners to cut. */
const START = [0, -0.9, 0, 0, 0, 0, 1, 0.35, 0.93, 0.1, 0.012, -0.34, 0.015, 0.94];
const POSE_FLOATS = 7;
/** How far from the origin a shape may go, on each axis. */
const ROOM = 5;

/** The poses from a link, unless they are unusable. @param {string} saved */
function readPoses(saved) {
  const numbers = saved.split('_').map(Number);
  const isSound = numbers.length === START.length && numbers.every((x) => Math.abs(x) <= ROOM);
  const canTurn = (/** @type {number} */ at) => Math.hypot(...numbers.slice(at + 3, at + POSE_FLOATS)) > 0.5;
  return isSound && canTurn(0) && canTurn(POSE_FLOATS) ? numbers : START;
}

/** @param {Settings} settings @returns {Simulation} */
export function create(settings) {
  const cast = new Cast(World, { count: 2, narrowPhase: 'general' });
  const { world } = cast;
  const { position, rotation, shape } = world.bodies;
  const ids = Object.fromEntries(Object.entries(solids(1)).map(([name, solid]) => [name, cast.shape(solid)]));
  const poses = readPoses(settings.saved);
  const bodies = [Tint.blue, Tint.teal].map((tint, i) => {
    const pose = poses.slice(POSE_FLOATS * i, POSE_FLOATS * (i + 1));
    return cast.add(ids[settings.options[i ? 'b' : 'a']], tint, {
      position: pose.slice(0, 3),
      rotation: pose.slice(3),
    });
  });
  const orbit = { target: [0.2, -0.35, 0], distance: 9.2, yaw: 0.35, pitch: 0.45 };
  let picked = bodies[1];

  const poseOf = (/** @type {number} */ body) => ({
    position: rowOf(position, body),
    rotation: rowOf(rotation, body, 4),
  });
  const inspect = () => /** @type {World} */ (world).inspect(shape[0], poseOf(0), shape[1], poseOf(1));

  /** @param {number[]} to */
  const moveTo = (to) =>
    position.set(
      to.map((x) => Math.max(-ROOM, Math.min(x, ROOM))),
      3 * picked,
    );

  /** Rolls the picked shape to the right and upward, as seen by the camera. @param {number} right @param {number} up */
  function turn(right, up) {
    const axes = axesOf(orbit);
    const about = (/** @type {number[]} */ axis, /** @type {number} */ angle) =>
      new Quaternion().setFromAxisAngle(new Vector3().fromArray(axis), angle);
    const turned = about(axes.up, right).multiply(about(axes.right, -up));
    turned.multiply(new Quaternion().fromArray(rotation, 4 * picked)).normalize();
    rotation.set(turned.toArray(), 4 * picked);
  }

  return {
    cast,
    orbit,
    look: 'glass',
    actions: [
      {
        label: 'Pick other',
        code: 'Space',
        run() {
          picked = 1 - picked;
        },
      },
    ],
    advance({ axis: [right, up] }) {
      if (right || up) {
        const axes = axesOf(orbit);
        if (settings.options.drag === 'turn') turn(0.02 * right, 0.02 * up);
        else moveTo(add(add(rowOf(position, picked), axes.right, 0.02 * right), axes.up, 0.02 * up));
      }
      return world.collide();
    },
    applyOptions() {
      shape.set([ids[settings.options.a], ids[settings.options.b]]);
    },
    grab({ origin, direction }) {
      world.sync();
      const hit = world.raycast(origin, direction);
      if (!hit) return undefined;
      picked = hit.body;
      const grip = subtract(rowOf(position, picked), hit.point);
      const { back } = axesOf(orbit);
      return (ray, [right, down]) => {
        if (settings.options.drag === 'turn') return turn(4 * right, -4 * down);
        const distance = dot(subtract(hit.point, ray.origin), back) / dot(ray.direction, back);
        moveTo(add(add(ray.origin, ray.direction, distance), grip));
      };
    },
    annotate(sketch) {
      for (const body of bodies) {
        const name = `${'AB'[body]}${body === picked ? ' (picked)' : ''}`;
        sketch.label(add(rowOf(position, body), axesOf(orbit).right, 1.45), name, TINTS[cast.tint[body]]);
      }
      STAGES[settings.options.stage].draw(sketch, inspect());
    },
    readout: () => STAGES[settings.options.stage].tell(inspect()),
    save() {
      const numbers = bodies.flatMap((body) => Object.values(poseOf(body)).flat());
      return numbers.map((x) => Number(x.toFixed(4))).join('_');
    },
  };
}
