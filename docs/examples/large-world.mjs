// A large 3D world: 95,000 pieces of scenery and 5,000 moving bodies.
// An octree pairs the moving bodies, bounding boxes filter the pairs, and the narrow phase turns them into
// manifolds: by GJK, EPA and clipping where the two shapes have no kernel.
//
//   node docs/examples/large-world.mjs [bodies]
import { STATIC, World } from 'flatcollide';
import { makeScene } from '../../bench/scenes.mjs';

const scene = makeScene('level', { count: Number(process.argv[2] ?? 100_000) });
const world = new World({ capacity: scene.count, broadPhase: 'octree' });
const shapes = scene.shapes.map((description) => world.createShape(description));
world.addMany(
  scene.shape.map((index) => shapes[index]),
  { flags: Array.from(scene.isStatic, (isStatic) => (isStatic ? STATIC : 0)) },
);

for (let frame = 0; frame < 5; frame++) {
  scene.pose(frame, world.bodies.position, world.bodies.rotation);
  const contacts = world.collide();

  let began = 0;
  let points = 0;
  for (let i = 0; i < contacts.count; i++) {
    began += contacts.began[i];
    points += contacts.pointCount[i];
  }
  console.log(
    `frame ${frame}: ${world.stats.candidates} boxes overlap, ${contacts.count} manifolds, ${points} points, ` +
      `${began} began, ${contacts.endedCount} ended`,
  );
}
