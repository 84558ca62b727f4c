// Starting and ending workers in Node, and doing without them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { test } from 'node:test';
import { ROOT } from '../../scripts/lib/shell.mjs';
import { withThreads } from './entries.mjs';

withThreads(({ Threaded, dim, entry }) => {
  /**
   * Runs a program, which must end by itself, and gives what it printed. It has `World`, `threadsOf` for Node's
   * worker_threads, `workers` for those that are running, and `touching(world)`, which must give 2999.
   */
  function run(source, flags = []) {
    const input = `
      import threadsOf from 'node:worker_threads';
      import { World } from '${entry}';
      const workers = new Set();
      process.on('worker', (worker) => workers.add(worker.once('exit', () => workers.delete(worker))));
      const pause = () => new Promise((resume) => setTimeout(resume, 20));
      function touching(world) {
        const shape = world.createShape({ type: 'box', halfExtents: Array(${dim}).fill(0.5) });
        for (let i = 0; i < 3000; i++) world.add(shape, { position: [0.9 * i, 0, 0].slice(0, ${dim}) });
        return world.collide().count;
      }
      ${source}`;
    const options = { input, cwd: ROOT, encoding: 'utf8', timeout: 120_000 };
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', ...flags], options);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    return stdout.trim();
  }

  const REPORT = 'const world = await World.create({ threads: 3 }); console.log(world.threads, touching(world));';

  test('it has all that the plain entry exports', async () => {
    const plain = await import(entry.replace('/threads', ''));
    assert.deepEqual(Object.keys(await import(entry)), Object.keys(plain));
  });

  test('workers do not keep Node alive', () => assert.equal(run(REPORT), '3 2999'));

  test('dispose ends them, and may be repeated', () => {
    const source = `${REPORT} console.log(workers.size); world.dispose(); world.dispose(); while (workers.size) await pause();`;
    assert.equal(run(source), '3 2999\n2');
  });

  test('so does collecting a world that was dropped', () => {
    const source = `await World.create({ threads: 3 }).then(touching);
      console.log(workers.size);
      while (workers.size) gc(), await pause();`;
    assert.equal(run(source, ['--expose-gc']), '2');
  });

  test('and a bad option', () => {
    const source = `await World.create({ threads: 3, capacity: -1 }).catch(({ code }) => console.log(code));
      while (workers.size) await pause();`;
    assert.equal(run(source), 'INVALID_ARGUMENT');
  });

  test('the caller does all the work if no worker ever comes for it', () => {
    const source = `const { postMessage } = threadsOf.Worker.prototype;
      threadsOf.Worker.prototype.postMessage = function (data) { if (data.module) postMessage.call(this, data); };
      ${REPORT} console.log(world.stats.threads.jobs > 0, world.stats.threads.workerTasks);`;
    assert.equal(run(source), '3 2999\ntrue 0');
  });

  for (const [lack, source, expected] of [
    ['there is no SharedArrayBuffer', 'delete globalThis.SharedArrayBuffer;', 1],
    ['a worker cannot be made', "threadsOf.Worker = class { constructor() { throw new Error('No.'); } };", 1],
    [
      'one worker crashes as it starts',
      `let made = 0;
      threadsOf.Worker = class extends threadsOf.Worker {
        constructor(program, options) { super(made++ ? program : 'throw 1', options); }
      };`,
      2,
    ],
    ...[
      ['only 256 MB can be shared', 4096, 3],
      ['no memory can be shared', 0, 1],
    ].map(([name, pages, threads]) => [
      name,
      `WebAssembly.Memory = class extends WebAssembly.Memory {
        constructor(limits) { if (limits.shared && limits.maximum > ${pages}) throw new RangeError('No.'); super(limits); }
      };`,
      threads,
    ]),
  ]) {
    test(`where ${lack}, it runs on ${expected}`, () => assert.equal(run(source + REPORT), `${expected} 2999`));
  }

  test('by default there is a thread for each core, up to eight', async () => {
    const world = await Threaded.create();
    assert.equal(world.threads, Math.min(availableParallelism(), 8));
    world[Symbol.dispose]();
    assert.throws(() => world.threads, { code: 'DISPOSED' });
  });

  test('the constructor gives one thread, and points to create for more', () => {
    assert.equal(new Threaded().threads, 1);
    assert.throws(() => new Threaded({ threads: 2 }), { code: 'INVALID_ARGUMENT', message: /await World\.create/ });
  });

  test("a module of the host's own runs on one thread", async () => {
    const file = import.meta.resolve(`flatcollide/flatcollide${dim === 2 ? '-2d' : ''}.wasm`);
    const world = await Threaded.create({ threads: 2, wasm: new WebAssembly.Module(readFileSync(new URL(file))) });
    assert.deepEqual([world.threads, world.collide().count], [1, 0]);
  });

  test('create makes a subclass', async () => {
    class Arena extends Threaded {
      constructor(options) {
        super({ ...options, capacity: 7 });
      }
    }
    const arena = await Arena.create({ threads: 2 });
    assert.deepEqual([arena instanceof Arena, arena.threads, arena.capacity], [true, 2, 7]);
    arena.dispose();
  });

  test('junk is refused by name', async () => {
    const junk = [0, -1, 1.5, NaN, Infinity, '2', null, {}, 2n];
    for (const key of ['threads', 'maxMemory', 'treads']) {
      for (const value of junk)
        await assert.rejects(Threaded.create({ [key]: value }), { code: 'INVALID_ARGUMENT', message: new RegExp(key) });
    }
    await assert.rejects(Threaded.create(4), { code: 'INVALID_ARGUMENT' });
  });
});
