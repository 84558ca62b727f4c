import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NEAR, stagesOf } from '../character/stage.mjs';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { times } from '../support/vector.mjs';

inBothDimensions((library) => {
  const { dim, vec, box } = library;
  const { figures, stage, floorOf } = stagesOf(library);
  const oneWay = vec(0, 1);
  const plank = { ...box(3, 0.1, 3), oneWay };

  /** A one-way line through these points, drawn out along z in 3D. */
  function sheet(...points) {
    if (dim === 2) return { type: 'chain', points: points.flat(), oneWay };
    const quad = (a, b) => [...a, -3, ...b, -3, ...b, 3, ...a, -3, ...b, 3, ...a, 3];
    return { type: 'mesh', positions: points.slice(1).flatMap((end, i) => quad(points[i], end)), oneWay };
  }

  /** Frames at 60 Hz under gravity. `before` moves the platforms, and may give options. */
  function fall({ world, move }, frames, speed, before = () => {}) {
    let rise = 0;
    return times(frames, (frame) => {
      const options = before(frame);
      world.sync();
      rise -= 20 / 60;
      const moved = move(vec(speed / 60, rise / 60), options);
      if (moved.grounded) rise = 0;
      return moved;
    });
  }

  test('a compound of legs and a torso drops through a sheet, and does not hang by its waist', () => {
    for (const gap of [-0.05, 0, 0.05]) {
      const scene = stage('box');
      const shape = scene.world.createShape(box(0.3, 0.45 - gap / 2, 0.3));
      const children = [-1, 1].map((side) => ({ shape, position: vec(0, side * (0.45 + gap / 2)) }));
      scene.world.bodies.shape[0] = scene.world.createShape({ type: 'compound', children });
      scene.put(sheet([-3, 0], [0.1, 0], [3, 0]), vec(0));
      scene.put(box(3, 0.5, 3), vec(0, -5.5));
      fall(scene, 90, 0, (frame) => ({ dropThrough: frame === 5 }));
      assertNear(scene.foot()[1], -5, NEAR);
    }
  });

  for (const figure of figures) {
    test(`a ${figure} drops by one storey of a stack of blocks`, () => {
      const scene = stage(figure);
      for (const y of [-0.5, -1.5, -2.5]) for (const x of [-1, 1]) scene.put({ ...box(1, 0.5, 1), oneWay }, vec(x, y));
      fall(scene, 90, 0, (frame) => ({ dropThrough: frame === 5 }));
      assertNear(scene.foot()[1], -1, NEAR);
    });

    test(`a ${figure} stays on a lift at speed, with or without riding it`, () => {
      for (const shape of [{ ...box(3, 0.001, 3), oneWay }, sheet([-3, 0.001], [3, 0.001])]) {
        for (const [speed, ride] of [0.01, 2, 30, 200].flatMap((one) => [true, false].map((rides) => [one, rides]))) {
          if (!ride && speed > 100) continue; // It would be over its head within a frame.
          const scene = stage(figure);
          const lift = scene.put(shape, vec(0, -0.001), { inverseMass: 0 });
          const moves = fall(scene, 20, 0, (frame) => {
            scene.world.bodies.position[dim * lift + 1] = (speed * frame) / 60 - 0.001;
            return { ride };
          });
          assert.ok(moves.every((moved) => moved.groundBody === lift && !moved.squeezed));
          assertNear(scene.foot(), vec(0, (speed * 19) / 60), NEAR);
        }
      }
    });

    test(`a ${figure} is picked up by a lift that comes from below, in the air or through its floor`, () => {
      for (const [height, speed] of [0, 2].flatMap((one) => [1, 4, 15].map((other) => [one, other]))) {
        const scene = stage(figure);
        scene.put(plank, vec(0, -0.1));
        scene.place(vec(0, height));
        const lift = scene.put(plank, vec(0, -0.6), { inverseMass: 0 });
        fall(scene, 60, 0, (frame) => {
          scene.world.bodies.position[dim * lift + 1] = (speed * (frame + 1)) / 60 - 0.6;
        });
        assertNear(scene.foot(), vec(0, speed - 0.5), NEAR);
      }
    });

    test(`a ${figure} is left alone by a platform that comes from the side, or from above`, () => {
      for (const path of [(t) => vec(-4 + 8 * t, 0.1), (t) => vec(-4 + 8 * t, 1), (t) => vec(0, 2.5 - 3 * t)]) {
        const scene = stage(figure);
        floorOf(scene.put);
        const platform = scene.put(plank, path(0), { inverseMass: 0 });
        fall(scene, 120, 0, (frame) => {
          assertNear(scene.foot(), vec(0), NEAR);
          scene.world.bodies.position.set(path(frame / 120), dim * platform);
        });
      }
    });

    test(`a ${figure} drops through one surface, from a slope or a sinking lift too`, () => {
      for (const [slope, speed, sinking] of [
        [0, 0, 0],
        [0, 5, 0],
        [0.6, 4, 0],
        [-0.6, 3, 0],
        [0, 0, 2],
      ]) {
        const scene = stage(figure);
        const upper = scene.put(sheet([-9, -9 * slope], [9, 9 * slope]), vec(0), { inverseMass: 0 });
        const lower = scene.put(sheet([-30, -9], [30, -9]));
        scene.place(vec(0, 0.3));
        assert.equal(fall(scene, 20, 0).at(-1).groundBody, upper);
        const moves = fall(scene, 80, speed, (frame) => {
          scene.world.bodies.position[dim * upper + 1] = (-sinking * frame) / 60;
          return { dropThrough: frame === 0, ride: true, snapDistance: 0.3 };
        });
        assert.ok(moves.every((moved) => moved.groundBody !== upper));
        assert.equal(moves.at(-1).groundBody, lower);
      }
    });

    test(`a ${figure} that drops lands on the next surface, however near or fast`, () => {
      for (const [gap, by] of [0.05, 0.5, 3].flatMap((one) => [0.0001, 0.01, 50].map((other) => [one, other]))) {
        const { put, move, repeat, foot } = stage(figure);
        for (const y of [0, -gap]) put(sheet([-3, y], [3, y]));
        move(vec(0, -0.01));
        assert.equal(move(vec(0, -by), { dropThrough: true }).grounded, by > gap);
        repeat(110, vec(0, -0.03));
        assertNear(foot(), vec(0, -gap), NEAR);
      }
    });

    test(`a ${figure} does not drop through what is solid, or from the air`, () => {
      const { put, place, move, repeat, foot } = stage(figure);
      put(box(3, 0.1, 3), vec(-3, -0.1));
      put(plank, vec(3, -0.1));
      assert.ok(repeat(5, vec(0, -0.1), { dropThrough: true }).every((moved) => moved.grounded));
      place(vec(3, 1));
      move(vec(0, -0.5), { dropThrough: true });
      repeat(5, vec(0, -0.5));
      assertNear(foot(), vec(3, 0), NEAR);
    });

    test(`a ${figure} walks up one-way stairs from their foot, and under them from behind`, () => {
      const { put, place, repeat, foot } = stage(figure);
      floorOf(put);
      put(sheet([2, 0], [6, 2], [8, 2]));
      repeat(100, vec(0.08, -0.01));
      assertNear(foot()[1], 2, NEAR);
      place(vec(10, 0));
      assert.ok(repeat(125, vec(-0.08, -0.01)).every((moved) => moved.grounded && !moved.hitWall));
      assertNear(foot(), vec(0), NEAR);
    });

    test(`a ${figure} cannot walk into a steep one-way hill`, () => {
      const { put, repeat, foot } = stage(figure);
      floorOf(put);
      put(sheet([2, 0], [2.05, 0.25], [2.5, 1], [4, 1]));
      assert.ok(repeat(100, vec(0.08, -0.01)).at(-1).hitWall);
      assert.ok(foot()[0] < 2);
    });
  }

  test('a one-way wall is a door that opens from one side, seen from above', () => {
    const { put, move, foot } = stage('box');
    put({ ...box(0.1, 5, 5), oneWay: vec(1) }, vec(2));
    move(vec(5), { up: null });
    assert.ok(move(vec(-5), { up: null }).hitWall);
    assertNear(foot(), vec(2.5), NEAR);
  });

  test('dropThrough must be a boolean', () => {
    assertRefused(() => stage('box').move(vec(0, -1), { dropThrough: 1 }), /dropThrough/);
  });
});
