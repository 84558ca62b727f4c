// The world of which saved/ has a snapshot for each dimension. Its shapes must stay as they are, as a game's would.

export const DT = 1 / 60;
export const GRAVITY = -8;
export const MARGIN = 0.0625;

const NAMES =
  'floor lower upper support loser platform rider ghost otherGhost sensor sensed bullet wall grid ledge riser lander rock base';
export const SLOTS = Object.fromEntries(NAMES.split(' ').map((name, slot) => [name, slot]));

/** A disabled body of every type of shape lies from here on. */
const FIRST_SAMPLE = 40;

export function createShapes(world) {
  const dim = world.dimension;
  const vec = (...xyz) => xyz.slice(0, dim);
  const make = (description) => world.createShape(description);
  const ball = make({ type: dim === 3 ? 'sphere' : 'circle', radius: 0.5 });
  const crate = make({ type: 'box', halfExtents: vec(0.5, 0.5, 0.5) });
  const figure = make({ type: 'capsule', radius: 0.25, halfHeight: 0.5 });
  const ledge = make({ type: 'box', halfExtents: vec(3, 0.125, 3), oneWay: vec(0, 1, 0) });
  const points = [vec(-1, 0, -1), vec(1, 0, -1), vec(0, 0, 1), vec(0, 1, 0)].flat();
  const rock = make({ type: 'hull', points, maxVertices: 4 });
  const round = make({ type: 'scaled', shape: ball, scale: vec(2, 1, -2) });
  const grid = make(
    dim === 3
      ? { type: 'heightfield', rows: 2, columns: 3, spacing: [1, 1], heights: [1, 1, 1, 1, 1, 1], holes: [0, 1] }
      : {
          type: 'tilemap',
          rows: 2,
          columns: 2,
          tileSize: [1, 1],
          tiles: [1, 0, 0, 0],
          tileShapes: { 5: [{ shape: ball, position: [0.5, 0.5] }], 7: 0 },
        },
  );
  const rotation = dim === 3 ? [0, 0.6, 0, 0.8] : 0.5;
  const samples = [
    { type: 'compound', children: [{ shape: ball }, { shape: ledge, position: vec(1, 2, 3), rotation }] },
    ...(dim === 3
      ? [
          { type: 'cylinder', radius: 1, halfHeight: 2 },
          { type: 'cone', radius: 1, halfHeight: 2 },
          { type: 'mesh', positions: points, indices: [0, 1, 2, 1, 2, 3] },
          { type: 'scaled', shape: grid, scale: [-1, 2, 3] },
        ]
      : [
          { type: 'chain', points: [0, 0, 1, 0, 2, 1], loop: true },
          { type: 'tilemap', rows: 1, columns: 2, tileSize: 2, tiles: [0, 9] },
          { type: 'polygon', points: [0, 0, 4, 0, 4, 4, 2, 3, 0, 4], holes: [[1, 1, 2, 1, 2, 2]] },
        ]),
  ].map(make);
  return { ball, crate, figure, ledge, rock, round, grid, samples };
}

/** Plays up to the moment of the snapshot. */
export function playSavedWorld({ World, STATIC, SENSOR, DISABLED, FAST }) {
  const world = new World({ margin: MARGIN });
  const dim = world.dimension;
  const vec = (...xyz) => [...xyz, 0].slice(0, dim);
  const shapes = createShapes(world);
  const { ball, crate } = shapes;
  const add = (name, shape, x, y, init) => world.add(shape, { id: SLOTS[name], position: vec(x, y), ...init });
  const put = (name, x, y) => world.bodies.position.set(vec(x, y), dim * SLOTS[name]);
  const [fixed, kinematic] = [{ flags: STATIC }, { inverseMass: 0 }];
  const run = (steps) => Array.from({ length: steps }, () => world.step(DT));

  world.setGravity(vec(0, GRAVITY));
  add('floor', crate, 0, -20, { ...fixed, scale: 40 });
  add('lower', crate, 0, 0.5, { friction: 0.75, restitution: 0.25, inverseMass: 0.5 });
  add('upper', crate, 0, 1.5, { layer: 3, mask: 5, linearDamping: 0.125, angularDamping: 0.25, gravityScale: 2 });
  add('ghost', ball, 10, 10, kinematic);
  add('otherGhost', ball, 10.5, 10, kinematic);
  world.setPairEnabled(SLOTS.ghost, SLOTS.otherGhost, false);
  add('sensor', ball, 15, 10, { flags: STATIC | SENSOR });
  add('sensed', ball, 15.5, 10, kinematic);
  add('bullet', ball, 28, 10, { ...kinematic, flags: FAST });
  add('wall', crate, 30, 10, fixed);
  add('grid', shapes.grid, 40, 0, fixed);
  add('ledge', shapes.ledge, 50, 10, fixed);
  add('riser', ball, 49, 9, kinematic);
  add('lander', ball, 51, 11, kinematic);
  add('base', crate, 60, -2, { ...fixed, scale: 4 });
  for (const [i, shape] of shapes.samples.entries()) world.add(shape, { id: FIRST_SAMPLE + i, flags: DISABLED });
  if (dim === 3) for (const index of [0, 1, 3, 4]) world.setHeight(shapes.grid, index, 2);
  else world.setTile(shapes.grid, 2, 5 + 2 ** 31);
  run(120);

  // One ball rises into the ledge and one sinks into it, and they end at the same height.
  for (let i = 1; i <= 30; i++) {
    put('riser', 49, 9 + (1.5 * i) / 30);
    put('lander', 51, 11 - (0.5 * i) / 30);
    run(1);
  }

  add('support', crate, 5, 0.5);
  add('loser', crate, 5, 1.5);
  do run(1);
  while (world.stats.awake > 0);
  add('platform', crate, -30, 8, { ...kinematic, scale: 4, velocity: vec(3, 0) });
  add('rider', shapes.figure, -30, 10.8, kinematic);
  add('rock', shapes.round, 60, 0.5);
  world.add(shapes.rock, { id: FIRST_SAMPLE - 1, position: vec(-9, 9), velocity: vec(1, 2) });
  world.sync();
  world.moveAndSlide(SLOTS.rider, vec(0, -0.2));
  run(4);
  world.remove(SLOTS.support);
  put('bullet', 32, 10);
  return world;
}
