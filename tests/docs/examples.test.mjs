// The code in the README and the manual runs as it is printed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { addComponent, addEntity, removeEntity } from 'bitecs';
import { build } from 'esbuild';
import { STATIC, World } from 'flatcollide';
import { addLevel } from 'flatcollide/three';
import { Mesh, PlaneGeometry, Ray, TorusGeometry, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { assertNear } from '../support/assert.mjs';
import { collectErrors, launchChromium, serveFolder } from '../support/browser.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { floorFile } from '../support/glb.mjs';
import { FOLDER, importBlock, saveBlock } from '../support/manual.mjs';

test("the README's example prints the overlap of its crates", () => {
  const file = saveBlock('README.md', 'new World', 'readme.js');
  const env = { ...process.env, FORCE_COLOR: '0' };
  assert.equal(execFileSync(process.execPath, [file], { encoding: 'utf8', env }), '0 1 0.25\n');
});

test('balls in an InstancedMesh come to rest on a glTF level', async () => {
  const { rain } = await importBlock('docs/recipes.md', 'rain');
  const gltf = await new GLTFLoader().parseAsync(floorFile(), '');
  const { balls, update, pick } = rain(gltf, 20);
  for (let frame = 0; frame < 300; frame++) update(1 / 144);
  const below = (x) => pick(new Ray(new Vector3(x, 9, 0), new Vector3(0, -1, 0)));
  assert.deepEqual([-3, 0, 30].map(below), [gltf.scene.children[0], null, null]);
  for (let i = 0; i < 20; i++) {
    const at = [...balls.instanceMatrix.array.subarray(16 * i + 12, 16 * i + 15)];
    assertNear(at, [i % 8, 2.25, Math.floor(i / 8)], 0.01); // a soft contact sinks a few millimetres
  }
});

test('a ring of convex pieces falls around a peg, and lies on a mesh floor', async () => {
  const { convexPieces, propShape } = await importBlock('docs/recipes.md', 'convexPieces');
  const pieces = await convexPieces(new Mesh(new TorusGeometry(1, 0.25).rotateX(Math.PI / 2)));
  const world = new World({ gravity: [0, -9.8, 0] });
  addLevel(world, new Mesh(new PlaneGeometry(20, 20, 7, 7).rotateX(-Math.PI / 2)));
  world.add(world.createShape({ type: 'cylinder', radius: 0.3, halfHeight: 2 }), { flags: STATIC });
  const ring = world.add(propShape(world, JSON.parse(JSON.stringify(pieces))), { position: [0.1, 3, 0] });
  for (let frame = 0; frame < 240; frame++) world.step(1 / 60);
  const [x, y, z] = world.bodies.position.subarray(3 * ring);
  assertNear(y, 0.25, 0.06); // a voxel of the decomposition
  assert.ok(Math.hypot(x, z) < 0.5);
});

inBothDimensions(({ World, dim, vec, box }) => {
  test('a belt carries a crate at its own speed, stays in place, and drops it off the end', async () => {
    const { addBelt } = await importBlock('docs/recipes.md', 'addBelt');
    const world = new World({ gravity: vec(0, -9.8, 0) });
    const putBack = addBelt(world, { position: vec(0, 1, 0), halfExtents: vec(5, 0.1, 1), velocity: vec(2, 0, 0) });
    const crate = world.add(world.createShape(box(0.25)), { position: vec(-4, 1.35, 0) });
    const run = (frames) => {
      for (let frame = 0; frame < frames; frame++) {
        putBack();
        world.step(1 / 60);
      }
    };
    const { position, velocity } = world.bodies;
    run(180);
    assertNear(velocity.subarray(dim * crate, dim * (crate + 1)), vec(2, 0, 0), 0.01);
    // It slips until friction, the geometric mean of 1 and 0.5, has brought it up to speed.
    const slip = 2 ** 2 / (2 * Math.sqrt(0.5) * 9.8);
    assertNear(position.subarray(dim * crate, dim * (crate + 1)), vec(-4 + 3 * 2 - slip, 1.35, 0), 0.03);
    assertNear(position[0], 2 / 60, 1e-6);
    run(180);
    assert.ok(position[dim * crate + 1] < 0);
  });
});

test('a bitECS ball lands on a floor and sleeps, and falls when the floor entity is removed', async () => {
  const { ecs, world, Position, Collider, physicsSystem } = await importBlock('docs/recipes.md', 'physicsSystem');
  const spawn = (description, x, y, flags) => {
    const id = addEntity(ecs);
    [Position.x[id], Position.y[id]] = [x, y];
    [Collider.shape[id], Collider.flags[id]] = [world.createShape(description), flags];
    addComponent(ecs, id, Collider);
    return id;
  };
  const floor = spawn({ type: 'box', halfExtents: [400, 10] }, 400, 500, STATIC);
  const ball = spawn({ type: 'circle', radius: 16 }, 123, 100, 0);
  for (let frame = 0; frame < 180; frame++) physicsSystem(1 / 60);
  assertNear([Position.x[ball], Position.y[ball]], [123, 500 - 10 - 16], 0.5);
  assert.equal(world.stats.awake, 0);
  removeEntity(ecs, floor);
  for (let frame = 0; frame < 30; frame++) physicsSystem(1 / 60);
  assert.ok(Position.y[ball] > 550);
});

test('a player on ECS arrays collects the coins on its way, once each', async () => {
  const game = await importBlock('docs/recipes.md', 'tick');
  game.position.set([100, 0, 200, 0, 200, 50], 2 * 3);
  game.velocity[2 * 7] = 300;
  game.addPlayer(7);
  for (const entity of [3, 4, 5]) game.addCoin(entity);
  for (let frame = 0; frame < 60; frame++) game.tick(1 / 60);
  assert.equal(game.score[7], 2);
});

test('a crate falls to the floor in a Worker', async (t) => {
  const entryPoints = ['main.js', 'physics.js'].map((name) => saveBlock('docs/recipes.md', `// ${name}`, name));
  const outdir = join(FOLDER, 'site');
  await build({ entryPoints, outdir, bundle: true, format: 'esm' });
  writeFileSync(join(outdir, 'index.html'), '<!doctype html><link rel="icon" href="data:,">');
  const server = await serveFolder(outdir);
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = collectErrors(page);
  await page.goto(server.url);
  const { count, height } = await page.evaluate(async () => {
    const { step } = await import('./main.js');
    for (let frame = 0; frame < 120; frame++) await step(1 / 60);
    const { count, position } = await step(1 / 60);
    return { count, height: position[1] };
  });
  assert.equal(count, 1);
  assertNear(height, 0.5, 0.01);
  assert.deepEqual(errors, []);
});

test("events drain as Rapier's do", async () => {
  const { drainCollisionEvents } = await importBlock('docs/recipes.md', 'drainCollisionEvents');
  const world = new World();
  const ball = world.createShape({ type: 'sphere', radius: 1 });
  world.addMany([ball, ball]);
  const events = [];
  for (const x of [1, 1.5, 3]) {
    world.bodies.position[0] = x;
    drainCollisionEvents(world.collide(), (...event) => events.push([x, ...event]));
  }
  assert.deepEqual(events, [
    [1, 0, 1, true],
    [3, 0, 1, false],
  ]);
});

test('the bare wasm counts the contacts in a row of balls', async () => {
  const { countContacts } = await importBlock('docs/c-api.md', 'countContacts');
  const bytes = readFileSync(fileURLToPath(import.meta.resolve('flatcollide/flatcollide.wasm')));
  assert.equal(countContacts(new WebAssembly.Module(bytes), [0, 0, 0, 0.9, 0, 0, 1.8, 0, 0, 5, 0, 0]), 2);
});

test('every link between the pages leads to a file', () => {
  const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', ...pages.map((name) => join('docs', name))]) {
    for (const [, target] of readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)) {
      assert.ok(existsSync(join(ROOT, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
