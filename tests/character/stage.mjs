// Small scenes with one character, for tests in either dimension.
import { rotate, scaled, subtract, add as sum, times, turn } from '../support/vector.mjs';

/** A character stops well within this of a surface. */
export const NEAR = 1e-3;

/** Takes what `inBothDimensions` gives. */
export function stagesOf({ World, STATIC, dim, vec, ball, box }) {
  /** Each is 0.8 wide, with its lowest point 0.9 below its position. */
  const FIGURES = {
    capsule: () => ({ type: 'capsule', radius: 0.4, halfHeight: 0.5 }),
    box: () => box(0.4, 0.9, 0.4),
    compound: (world) => {
      const shape = world.createShape(ball(0.4));
      return { type: 'compound', children: [-0.5, 0, 0.5].map((y) => ({ shape, position: vec(0, y, 0) })) };
    },
    hull: () => {
      const rim =
        dim === 3 ? times(8, (i) => rotate(turn(3, (i * Math.PI) / 4, [0, 1, 0]), [0.4, 0, 0])) : [[-0.4], [0.4]];
      return { type: 'hull', points: rim.flatMap(([x, , z]) => [...vec(x, -0.9, z), ...vec(x, 0.9, z)]) };
    },
    ...(dim === 3 && { cylinder: () => ({ type: 'cylinder', radius: 0.4, halfHeight: 0.9 }) }),
  };

  /** A level with a character in slot 0. Positions are those of its foot, in a frame that may be turned and scaled. */
  function stage(figure, { unit = 1, angle = 0, ...settings } = {}) {
    const world = new World({ capacity: 64, ...settings });
    const rotation = turn(dim, angle);
    const toWorld = (v) => rotate(rotation, scaled(v, unit));
    const put = (shape, position = vec(0), init = { flags: STATIC }) =>
      world.add(world.createShape(shape), { position: toWorld(position), rotation, scale: unit, ...init });
    put(FIGURES[figure](world), vec(0, 0.9), { inverseMass: 0 });
    const positionOf = (body) =>
      scaled(rotate(turn(dim, -angle), [...world.bodies.position.subarray(dim * body, dim * body + dim)]), 1 / unit);
    const foot = () => subtract(positionOf(0), vec(0, 0.9));
    const place = (at) => world.bodies.position.set(toWorld(sum(at, vec(0, 0.9))));
    const move = (by, { stepHeight = 0, snapDistance = 0, cornerCorrection = 0, ...options } = {}) =>
      world.moveAndSlide(0, toWorld(by), {
        up: toWorld(vec(0, 1)),
        stepHeight: stepHeight * unit,
        snapDistance: snapDistance * unit,
        cornerCorrection: cornerCorrection * unit,
        ...options,
      });
    const repeat = (count, by, options) => times(count, () => move(by, options));
    /** A frame of a game for each: a step, and then the move. */
    const play = (count, by, options) => times(count, () => world.step(1 / 60) && move(by, options));
    return { world, put, positionOf, foot, place, move, repeat, play };
  }

  const floorOf = (put) => put(box(50, 1, 50), vec(0, -1));
  return { figures: Object.keys(FIGURES), stage, floorOf };
}
