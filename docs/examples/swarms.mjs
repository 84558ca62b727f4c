// Dense flocks, far apart. The DBSCAN broad phase tests within each flock, then between those whose
// boxes overlap, and the game asks for the flocks too, to tell jostling from a clash.
//
//   node docs/examples/swarms.mjs [bodies]
import { World } from 'flatcollide';
import { makeScene } from '../../bench/scenes.mjs';

const scene = makeScene('swarms', { count: Number(process.argv[2] ?? 20_000) });
const world = new World({ capacity: scene.count, broadPhase: 'dbscan' });
const shapes = scene.shapes.map((description) => world.createShape(description));
world.addMany(scene.shape.map((index) => shapes[index]));

for (let frame = 0; frame < 5; frame++) {
  scene.pose(frame, world.bodies.position, world.bodies.rotation);
  const { count, bodyA, bodyB } = world.collide();
  const flocks = world.clusters({ type: 'dbscan', eps: 2, minPoints: 8 });

  let within = 0;
  for (let i = 0; i < count; i++) {
    const flock = flocks.label[bodyA[i]];
    if (flock >= 0 && flock === flocks.label[bodyB[i]]) within++;
  }
  const strays = flocks.label.filter((flock) => flock < 0).length;
  console.log(
    `frame ${frame}: ${flocks.count} flocks, ${strays} strays, ${within} contacts within flocks, ${count - within} others`,
  );
}
