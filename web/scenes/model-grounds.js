// A visitor's model as grounds: its shape, and where on it to put the character and the crates.
import { STATIC } from 'flatcollide';
import { shapeOf, trianglesOf } from 'flatcollide/three';
import { Box3, Triangle, Vector3 } from 'three';
import { Tint } from '../palette.js';
import { counted } from '../words.js';
import { CAPSULE, STANDING_HEIGHT } from './character.js';
import { ABYSS, Layer } from './grounds.js';
import { add, subtract } from './vector.js';

/** @import { World } from 'flatcollide' */
/** @import { Level, Vector } from '../types.js' */

export const MODEL_BODIES = 1;

/** The model is searched for floors by this many rays each way. */
const RAYS = 32;
/** Of a normal: a slope of 25°. */
const LEAST_FLOOR_Y = 0.9;
/** Floors whose heights round alike to this are one storey. */
const STOREY = 1;
/** Between towers of crates, and from the character to any. */
const SPACING = 2.5;

/**
 * The points at which a character can stand. The triangles' winding tells a room's floor from the inside of a solid:
 * over a floor there is either nothing or a face that looks down. With no such point, the winding is not trusted.
 * @param {World} world @param {Level} level @param {number} capsule
 */
function findFloors(world, { model, scale }, capsule) {
  const { positions, indices } = trianglesOf(model);
  const { min, max } = new Box3().setFromArray(positions);
  const corner = (/** @type {number} */ index) => new Vector3().fromArray(positions, 3 * indices[index]);
  const looksUp = (/** @type {number} */ part) =>
    Triangle.getNormal(corner(3 * part), corner(3 * part + 1), corner(3 * part + 2), new Vector3()).y > 0;

  const floors = Array.from({ length: RAYS * RAYS }, (_, i) => {
    const [u, v] = [i % RAYS, Math.floor(i / RAYS)].map((step) => (step + 0.5) / RAYS);
    const origin = [scale * (min.x + u * (max.x - min.x)), scale * max.y + 1, scale * (min.z + v * (max.z - min.z))];
    return world.raycastAll(origin, [0, -1, 0], { everyPart: true }).flatMap(({ point, normal, part }, k, hits) => {
      const position = add(point, [0, STANDING_HEIGHT, 0]);
      if (normal[1] < LEAST_FLOOR_Y || world.overlapShape(capsule, { position }).length > 0) return [];
      return [{ point, isOpen: looksUp(part) && (k === 0 || !looksUp(hits[k - 1].part)) }];
    });
  }).flat();
  const open = floors.filter(({ isOpen }) => isOpen);
  const points = (open.length > 0 ? open : floors).map(({ point }) => point);
  return points.length > 0 ? points : [[0, scale * max.y, 0]];
}

/** The middle of the lowest of the large storeys, which is indoors if there is a roof. @param {Vector[]} floors */
function chooseStart(floors) {
  /** @type {Map<number, Vector[]>} */
  const storeys = new Map();
  for (const point of floors) {
    const key = Math.round(point[1] / STOREY);
    storeys.set(key, [...(storeys.get(key) ?? []), point]);
  }
  const most = Math.max(...[...storeys.values()].map(({ length }) => length));
  const [[, storey]] = [...storeys].filter(([, { length }]) => length >= most / 2).sort(([a], [b]) => a - b);
  const middle = storey.reduce((sum, point) => add(sum, point, 1 / storey.length), [0, 0, 0]);
  return nearestFirst(storey, middle)[0];
}

/** @param {Vector} a @param {Vector} b */
const distance = (a, b) => Math.hypot(...subtract(a, b));

/** @param {Vector[]} points @param {Vector} to */
const nearestFirst = (points, to) => [...points].sort((a, b) => distance(a, to) - distance(b, to));

/** @param {import('./cast.js').Cast} cast @param {Level} level @returns {import('./grounds.js').Grounds} */
export function buildModel(cast, level) {
  const { name, model, scale } = level;
  model.scale.setScalar(scale);
  const shape = cast.shapeBy((world) => shapeOf(/** @type {World} */ (world), model, 'mesh'));
  cast.add(shape, Tint.stone, { scale, flags: STATIC, layer: Layer.level });
  const capsule = cast.shapeBy((world) => world.createShape(CAPSULE));

  const floors = findFloors(/** @type {World} */ (cast.world), level, capsule);
  const taken = [chooseStart(floors)];
  for (const point of nearestFirst(floors, taken[0])) {
    if (taken.length <= cast.count && taken.every((other) => distance(point, other) > SPACING)) taken.push(point);
  }
  const size = scale === 1 ? '' : `, scaled by ${Number(scale.toPrecision(3))}`;
  return {
    start: add(taken[0], [0, STANDING_HEIGHT, 0]),
    towers: taken.slice(1),
    isOutside: ([, y]) => y < ABYSS,
    scenery: model,
    title: `${name}: ${counted(trianglesOf(model).indices.length / 3, 'triangle')}${size}`,
  };
}
