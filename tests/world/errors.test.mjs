import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/assert.mjs';
import { copyContacts } from '../support/contacts.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { copyColumns, eventsOf, rowOf, rowOfBalls, touchingIn } from './fixture.mjs';

const NAN = Number.NaN;

inBothDimensions((dimension) => {
  const { World, FlatcollideError, dim, vec, ball, box, STATIC, DISABLED } = dimension;
  const setUp = (options) => rowOfBalls(dimension, options);
  const nanRotation = dim === 3 ? [0, NAN, 0, 1] : NAN;

  /** Each `[call(world, unit), ...patterns]` must be refused with a matching message, and leave a world in mid-game as it was. */
  function assertAllRefused(cases) {
    const { world, unit, addAt, moveTo } = setUp({ capacity: 6 });
    for (const x of [0, 0.75, 1.5]) addAt(x);
    const contacts = world.collide();
    moveTo(2, -0.75);
    const before = [copyColumns(world), copyContacts(contacts, dim)];
    for (const [call, ...patterns] of cases) {
      assert.ok(assertRefused(() => call(world, unit), ...patterns) instanceof FlatcollideError);
      assert.deepEqual([copyColumns(world), copyContacts(contacts, dim)], before, String(call));
    }
    assert.deepEqual(eventsOf(world), { touching: '0-1 0-2', began: '0-2', ended: '1-2' });
    assert.equal(addAt(9), 3);
  }

  const naming = (key, value) => [
    new RegExp(key),
    ...(typeof value === 'number' ? [new RegExp(String(value).replace('+', '\\+'))] : []),
  ];
  const eachValue = (table, makeCall) =>
    Object.entries(table).flatMap(([key, values]) =>
      values.map((value) => [makeCall({ [key]: value }), ...naming(key, value)]),
    );

  const BAD_POSES = {
    position: [vec(0, NAN), vec(Infinity), vec(1e30), [1], [1, 2, 3, 4], 'here', vec('1')],
    rotation:
      dim === 3 ? [nanRotation, [0, 0, 0, 0], [0, 0, 1], [Infinity, 0, 0, 1], 1] : [NAN, Infinity, [0, 0, 0, 1]],
    scale: [0, -1, NAN, Infinity, [1, 1, 1]],
    positon: [vec(0)],
  };

  test('bad world options are refused by name and value', () => {
    const options = {
      capacity: [0, -1, 1.5, NAN, 2 ** 40, '8'],
      maxPairs: [0, -1, NAN, 1.5],
      margin: [-1, NAN, Infinity],
      narrowPhase: ['quick', 1],
      broadPhase: ['magic', { type: 'magic' }],
      onInvalid: ['ignore'],
      wasm: ['flatcollide.wasm'],
      bodies: [7],
      capcity: [true],
    };
    const columns = {
      position: [new Float32Array(3), new Float64Array(64), new Array(64).fill(0)],
      layer: [new Float32Array(8)],
      colour: [new Float32Array(8)],
    };
    assertAllRefused([
      ...eachValue(options, (given) => () => new World(given)),
      ...eachValue(columns, (bodies) => () => new World({ capacity: 8, bodies })),
      [() => new World(8)],
    ]);
  });

  test('bad shapes are refused by name and value', () => {
    const sizes = [0, -1, NAN, Infinity, undefined, '1'];
    const variants = (shape, table) =>
      eachValue(table, (change) => (world) => world.createShape({ ...shape, ...change }));
    const rounds = dim === 3 ? ['capsule', 'cylinder', 'cone'] : ['capsule'];
    const otherDimension =
      dim === 3 ? ['circle', 'chain', 'tilemap'] : ['sphere', 'cylinder', 'cone', 'mesh', 'heightfield'];
    assertAllRefused([
      ...variants(ball(1), {
        radius: [...sizes, 1e-60, 1e60],
        halfHeight: [true],
        type: ['blob', 'toString', undefined, ...otherDimension],
      }),
      ...variants(box(1), {
        halfExtents: [vec(1, 0, 1), vec(-1, 1, 1), vec(1, NAN, 1), [1], [1, 1, 1, 1], 1, undefined],
      }),
      ...rounds.flatMap((type) => variants({ type, radius: 1, halfHeight: 1 }, { radius: sizes, halfHeight: sizes })),
      ...variants(
        { type: 'hull', points: vec(1) },
        {
          points: [[], [1, 2, 3, 4, 5], vec(NAN), vec(Infinity), [vec(0), vec(1), vec(2)], undefined],
          maxVertices: [0, -1, 4.5, NAN],
        },
      ),
      [(world) => world.createShape()],
      [(world) => world.createShape(null)],
      ...[0, 99, -1, 1.5, NAN].map((id) => [(world) => world.destroyShape(id), ...naming('shape|id', id)]),
    ]);
  });

  test('a bad add is refused by name and value', () => {
    const inits = {
      ...BAD_POSES,
      id: [1, 6, -1, 3.5, NAN],
      layer: [NAN, 1.5, 2 ** 32],
      mask: ['all'],
      flags: [32, NAN],
      velocity: [vec(NAN), [1]],
      angularVelocity: [dim === 3 ? vec(NAN) : NAN],
      inverseMass: [-1, NAN],
      restitution: [-1, NAN],
      friction: [-1, Infinity],
      linearDamping: [-1, NAN],
      angularDamping: [-1, Infinity],
      gravityScale: [NAN, -Infinity],
    };
    assertAllRefused([
      ...eachValue(inits, (init) => (world, unit) => world.add(unit, init)),
      ...[0, 99, -1, 1.5, NAN, undefined, ball(1)].map((shape) => [
        (world) => world.add(shape),
        ...naming('shape', shape),
      ]),
    ]);
  });

  test('addMany adds all of its bodies or none', () => {
    const columns = {
      position: [vec(0), [...vec(0), ...vec(NAN)], [...vec(0), ...vec(0), ...vec(0)]],
      rotation: [[dim === 3 ? [0, 0, 0, 1] : 0, nanRotation].flat()],
      scale: [[1, 0], [1]],
      friction: [[1, NAN]],
      colour: [[1, 2]],
    };
    assertAllRefused([
      ...eachValue(columns, (given) => (world, unit) => world.addMany(Uint32Array.of(unit, unit), given)),
      [(world, unit) => world.addMany(Uint32Array.of(unit, 99)), /shape/, /99/],
      [(world, unit) => world.addMany(Uint32Array.of(unit, 0)), /shape/],
      [(world, unit) => world.addMany(new Uint32Array(4).fill(unit)), /reserve|capacity/],
      [(world, unit) => world.addMany(unit), /shapes/],
    ]);
  });

  test('a bad slot or capacity is refused', () => {
    assertAllRefused([
      ...[4, 6, -1, 0.5, NAN, 2 ** 32].map((id) => [(world) => world.remove(id), ...naming('body|id', id)]),
      [(world) => world.remove()],
      [(world) => world.remove('1')],
      ...[-1, 8.5, NAN, 2 ** 40].map((capacity) => [
        (world) => world.reserve(capacity),
        ...naming('capacity', capacity),
      ]),
      [(world) => world.reserve(8, { columns: {} }), /columns/],
    ]);
  });

  for (const method of ['contact', 'distance']) {
    test(`${method} refuses bad shapes and poses`, () => {
      assertAllRefused([
        ...eachValue(BAD_POSES, (pose) => (world, unit) => world[method](unit, pose, unit, {})),
        ...eachValue(BAD_POSES, (pose) => (world, unit) => world[method](unit, {}, unit, pose)),
        [(world, unit) => world[method](99, {}, unit, {}), /shapeA/, /99/],
        [(world, unit) => world[method](unit, {}, 99, {}), /shapeB/, /99/],
      ]);
    });
  }

  test('each kind of fault has its own code', () => {
    const { world, unit, addAt, moveTo } = setUp({ capacity: 3, maxPairs: 1 });
    for (const x of [0, 0, 0]) addAt(x);
    const faultOf = (call) => {
      const { code, body } = assertRefused(call);
      return body === undefined ? code : `${code} ${body}`;
    };
    assert.equal(
      faultOf(() => addAt(0)),
      'WORLD_FULL',
    );
    assert.equal(
      faultOf(() => addAt(0, { id: 2 })),
      'SLOT_IN_USE 2',
    );
    assert.equal(
      faultOf(() => world.createShape(ball(0))),
      'INVALID_ARGUMENT',
    );
    assert.equal(
      faultOf(() => world.destroyShape(99)),
      'UNKNOWN_SHAPE',
    );
    assert.equal(
      faultOf(() => world.destroyShape(unit)),
      'SHAPE_IN_USE 0',
    );
    assert.equal(
      faultOf(() => world.remove(7)),
      'UNKNOWN_BODY 7',
    );
    assert.equal(
      faultOf(() => world.collide()),
      'TOO_MANY_PAIRS',
    );
    moveTo(1, NAN);
    assert.equal(
      faultOf(() => world.collide()),
      'INVALID_BODY 1',
    );
    world.dispose();
    assert.equal(
      faultOf(() => world.collide()),
      'DISPOSED',
    );
  });

  test('exhausted memory is refused, and nothing is lost', () => {
    const reserveWithNoMemory = (world) => {
      const Real = Uint8Array;
      globalThis.Uint8Array = new Proxy(Real, { construct: () => new Real(2 ** 53) });
      try {
        world.reserve(1000);
      } finally {
        globalThis.Uint8Array = Real;
      }
    };
    assertAllRefused([[reserveWithNoMemory, /memory/]]);
  });

  const BAD_WRITES = [
    ['position', vec(0, NAN), /NaN/],
    ['position', vec(-Infinity), /Infinity/],
    ['position', vec(1e30)],
    ['rotation', [nanRotation].flat(), /NaN/],
    ['rotation', dim === 3 ? [0, 0, 0, 0] : [Infinity]],
    ['scale', [0]],
    ['scale', [-2], /-2/],
    ['scale', [NAN], /NaN/],
    ['scale', [1e30]],
    ['shape', [99], /99/],
    ['shape', [0]],
    ['flags', [64], /64/],
  ];

  /** Calls `check` for each bad write to body 1, moving and static, which lies between bodies 0 and 2. */
  function forEachBadWrite(makeOptions, check) {
    for (const flags of [0, STATIC]) {
      for (const [name, values, ...patterns] of BAD_WRITES) {
        const row = setUp(makeOptions());
        for (const slot of [0, 1, 2, 3]) row.addAt(0.75 * slot, { flags: slot === 1 ? flags : 0 });
        const contacts = row.world.collide();
        const old = rowOf(row.world, name, 1);
        row.world.bodies[name].set(values, values.length);
        check({ ...row, contacts, name, patterns, mend: () => row.world.bodies[name].set(old, old.length) });
      }
    }
  }

  test('an invalid body is named until it is mended, and costs no event', () => {
    forEachBadWrite(
      () => ({}),
      ({ world, moveTo, contacts, name, patterns, mend }) => {
        moveTo(3, -0.75);
        const before = [copyColumns(world), copyContacts(contacts, dim)];
        for (const method of ['collide', 'candidates', 'collide']) {
          assert.equal(assertRefused(() => world[method](), new RegExp(name), ...patterns).body, 1);
        }
        assert.deepEqual([copyColumns(world), copyContacts(contacts, dim)], before);
        mend();
        assert.deepEqual(eventsOf(world), { touching: '0-1 0-3 1-2', began: '0-3', ended: '2-3' });
      },
    );
  });

  test('an invalid body may be removed or disabled instead', () => {
    for (const isRemoved of [true, false]) {
      forEachBadWrite(
        () => ({}),
        ({ world }) => {
          assertRefused(() => world.collide());
          if (isRemoved) world.remove(1);
          else world.bodies.flags[1] = DISABLED;
          assert.deepEqual(eventsOf(world), { touching: '2-3', began: '', ended: '0-1 1-2' });
        },
      );
    }
  });

  test('collide does not mind columns that it does not read', () => {
    const { world, addAt } = setUp();
    for (const x of [0, 0.5]) addAt(x);
    for (const name of ['velocity', 'angularVelocity', 'inverseMass', 'restitution', 'friction'])
      world.bodies[name].fill(NAN);
    assert.equal(touchingIn(world), '0-1');
  });

  test('onInvalid leaves the body out, ends its pairs, and is told which and why', () => {
    const calls = [];
    forEachBadWrite(
      () => ({ onInvalid: (...call) => calls.push(call) }),
      ({ world, name, mend }) => {
        assert.deepEqual(eventsOf(world), { touching: '2-3', began: '', ended: '0-1 1-2' });
        assert.deepEqual(
          calls.map(([body]) => body),
          [1],
        );
        assert.match(calls.pop()[1], new RegExp(name));
        mend();
        assert.deepEqual(eventsOf(world), { touching: '0-1 1-2 2-3', began: '0-1 1-2', ended: '' });
        assert.deepEqual(calls, []);
      },
    );
  });

  test('onInvalid runs for each invalid body once the work is done, and may remove it', () => {
    const seen = [];
    const onInvalid = (body) => {
      seen.push([body, contacts.count]);
      world.remove(body);
    };
    const { world, addAt, moveTo } = setUp({ onInvalid });
    const contacts = world.collide();
    for (const x of [0, 0, 0, 0, 0]) addAt(x);
    for (const slot of [0, 2, 4]) moveTo(slot, NAN);
    assert.equal(touchingIn(world), '1-3');
    assert.equal(touchingIn(world), '1-3');
    assert.deepEqual(seen, [
      [0, 1],
      [2, 1],
      [4, 1],
    ]);
  });

  test('a disposed world refuses every call but dispose', () => {
    for (const dispose of ['dispose', Symbol.dispose]) {
      const { world, unit, addAt } = setUp();
      addAt(0);
      world[dispose]();
      world[dispose]();
      const calls = {
        createShape: [ball(1)],
        destroyShape: [unit],
        add: [unit],
        addMany: [Uint32Array.of(unit)],
        remove: [0],
        clear: [],
        reserve: [99],
        collide: [],
        candidates: [],
        resetCaches: [],
        contact: [unit, {}, unit, {}],
        distance: [unit, {}, unit, {}],
      };
      for (const [method, args] of Object.entries(calls))
        assert.ok(assertRefused(() => world[method](...args), /disposed/) instanceof Error);
    }
  });
});
