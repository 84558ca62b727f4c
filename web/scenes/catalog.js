// The scenes and their controls. Each one's code is loaded when it is first shown.
import { counted } from '../words.js';

const SOLIDS = { box: 'Box', hull: 'Hull', sphere: 'Sphere', capsule: 'Capsule', cylinder: 'Cylinder', cone: 'Cone' };

/** Only an isolated page can share memory. @returns {import('../types.js').Option[]} */
function threadOptions() {
  if (!globalThis.crossOriginIsolated) return [];
  const counts = [1, 2, 4, 8].filter((count) => count <= Math.max(2, navigator.hardwareConcurrency));
  const choices = Object.fromEntries(counts.map((count) => [count, counted(count, 'thread')]));
  return [{ key: 'threads', label: 'Threads', choices, rebuilds: true }];
}

/** @type {import('../types.js').Scene[]} */
export const SCENES = [
  {
    id: 'bounce',
    name: 'Bouncing shapes',
    title: 'Thousands of shapes, one call a frame',
    hint: 'Circles, boxes, capsules and hulls, with the broad phase drawn live. Stir them with the pointer or the arrow keys.',
    code: `const world = new World({ broadPhase: 'quadtree' });
world.add(world.createShape({ type: 'circle', radius: 0.5 }));
world.bodies.position[0] += 0.1; // the arrays are the state
const { count, bodyA, bodyB, normal } = world.collide();
world.resolve(); // bounces the velocities`,
    topic: { title: 'contacts', page: 'api.html#contacts' },
    dim: 2,
    counts: [100, 500, 1000, 2000, 3000, 5000, 10_000, 20_000],
    defaults: { count: 3000, broadPhase: 'quadtree', overlays: ['partition', 'points', 'normals'] },
    load: () => import('./bounce.js'),
  },
  {
    id: 'world',
    name: 'Large world',
    title: 'Octree → AABB → GJK → bounce',
    hint: 'Up to 100,000 solids, which light up as they hit. Drag or use the arrow keys to look; scroll or pinch to zoom.',
    code: `import { World } from 'flatcollide/threads';
const world = await World.create({ capacity, threads: 4 });
world.addMany(shapes, { position, rotation, velocity });
world.setBroadPhase('octree');
const { count, began, bodyA, bodyB } = world.collide();`,
    topic: { title: 'broad phases', page: 'broad-phases.html' },
    dim: 3,
    counts: [200, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000],
    defaults: { count: 5000, broadPhase: 'octree', overlays: ['partition', 'points'] },
    options: threadOptions(),
    load: () => import('./large-world.js'),
  },
  {
    id: 'swarms',
    name: 'Swarms',
    title: 'Clusters, found anew each frame',
    hint: 'Each colour and box is one cluster; grey is noise. Scatter the swarms with the pointer or the arrow keys.',
    code: `const { label } = world.clusters({
  type: 'dbscan', eps: 2.6, minPoints: 5,
}); // label[body] is its cluster, or -1 for noise
world.clusters({ type: 'kmeans', k: 7, seed: 1 });`,
    topic: { title: 'clusters', page: 'broad-phases.html#clusters' },
    dim: 2,
    counts: [200, 500, 1000, 2000, 5000, 10_000],
    defaults: { count: 2000, broadPhase: 'auto', overlays: [] },
    options: [{ key: 'clusters', label: 'Clustering', choices: { dbscan: 'DBSCAN', kmeans: 'k-means' } }],
    load: () => import('./swarms.js'),
  },
  {
    id: 'inspector',
    name: 'Pair inspector',
    title: 'One contact, stage by stage',
    hint: 'Drag a shape, or steer the last one picked with the arrow keys. Every mark comes from world.inspect().',
    code: `const hit = world.contact(shapeA, poseA, shapeB, poseB);
// null, or { normal, depth, points }
const { simplex, featureA, featureB, clipped } =
  world.inspect(shapeA, poseA, shapeB, poseB);`,
    topic: { title: 'the pipeline', page: 'pipeline.html' },
    dim: 3,
    counts: [2],
    defaults: { count: 2, broadPhase: 'auto', overlays: [] },
    options: [
      {
        key: 'stage',
        label: 'Stage',
        choices: { gjk: '1 GJK', epa: '2 EPA', faces: '3 Faces', clip: '4 Clip', points: '5 Points' },
        initial: 'points',
      },
      { key: 'a', label: 'A', choices: SOLIDS, menu: true },
      { key: 'b', label: 'B', choices: SOLIDS, menu: true },
      { key: 'drag', label: 'Dragging', choices: { move: 'Move', turn: 'Turn' } },
    ],
    load: () => import('./inspector.js'),
  },
  {
    id: 'stacks',
    name: 'Stacks',
    title: 'Knock the pyramid over',
    hint: 'Click, tap or press Space to throw a ball. Drag or use the arrow keys to look around.',
    code: `const world = new World({ gravity: [0, -10, 0] });
world.add(floor, { flags: STATIC });
world.add(crate, { position: [0, 0.5, 0] });
world.add(ball, { velocity, flags: FAST });
world.step(1 / 60);`,
    topic: { title: 'rigid bodies', page: 'response.html' },
    dim: 3,
    counts: [14, 55, 140, 285, 506, 819, 1240],
    defaults: { count: 285, broadPhase: 'auto', overlays: [] },
    load: () => import('./stacks.js'),
  },
  {
    id: 'walk',
    name: 'Walk',
    title: 'Stairs, a lift, crates and fast bullets',
    hint: 'Walk with WASD, the arrow keys or the stick. Space jumps. Click, tap or press F to fire. Drag to look around. Drop in a .glb to walk on it: nothing is uploaded.',
    code: `world.add(shapeOf(world, model, 'mesh'), { flags: STATIC });
world.step(dt); // moves the lift, the crates and the bullets
const { grounded } = world.moveAndSlide(hero, move, {
  stepHeight: 0.3, ride: true, push: { mass: 8, dt },
});`,
    topic: { title: 'characters', page: 'characters.html' },
    takesLevel: true,
    dim: 3,
    counts: [12, 30, 60, 120, 240],
    defaults: { count: 60, broadPhase: 'auto', overlays: [] },
    load: () => import('./walk.js'),
  },
  {
    id: 'platformer',
    name: 'Platformer',
    title: 'Slopes, ledges, crates and rewind',
    hint: 'Run with the arrow keys, WASD or the stick. Space jumps, and Down drops through a ledge. Hold X to rewind time. Push a crate to climb the wall.',
    code: `const ledge = world.createShape({ ...plank, oneWay: [0, 1] });
world.createShape({ ...map, tileShapes: { 2: ledge } });
world.moveAndSlide(hero, move, { ride: true, dropThrough });
history.push(world.save()); // in every frame
world.restore(history.pop()); // to rewind`,
    topic: { title: 'one-way platforms', page: 'characters.html#one-way-platforms' },
    dim: 2,
    counts: [6],
    defaults: { count: 6, broadPhase: 'auto', overlays: [] },
    load: () => import('./platformer.js'),
  },
];
