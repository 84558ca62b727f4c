// Starting workers, in a browser or in Node. A worker's program is a string, so that bundlers need not know of it.

/**
 * @typedef {object} Helper a worker whose instance is ready
 * @property {(thread: number, stackTop: number) => void} work has it take tasks until the pool is closed
 * @property {() => void} end
 */

/** A worker that has not answered by then is done without. */
const START_MILLISECONDS = 10_000;

/** It runs as a script or as a module. A crash closes the pool, so that the caller does not wait for the task. */
const PROGRAM = `
const port = globalThis.process?.getBuiltinModule?.('node:worker_threads')?.parentPort ?? globalThis;
port.onmessageerror = () => port.postMessage(false);
port.onmessage = ({ data: { module, memory, prefix } }) => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory, job_begins() {}, job_ends() {} } });
  port.onmessage = ({ data: { thread, stackTop } }) => {
    exports.__stack_pointer.value = stackTop;
    try {
      exports[prefix + 'pool_work'](thread);
    } finally {
      exports[prefix + 'pool_close']();
    }
  };
  port.postMessage(true);
};`;

/** One of Node's own modules, without an import for bundlers to trip over. @param {string} name */
const nodeModule = (name) => /** @type {any} */ (globalThis).process?.getBuiltinModule?.(name);

/** How many threads the machine runs at once. @returns {number} */
export const coreCount = () =>
  nodeModule('node:os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;

/**
 * @param {(isReady: boolean) => void} answer
 * @param {{ url?: string }} program its address, made on first use
 * @returns {Pick<Worker, 'postMessage' | 'terminate'> & { unref?: () => void }}
 */
function spawn(answer, program) {
  const NodeWorker = nodeModule('node:worker_threads')?.Worker;
  if (NodeWorker) {
    // The process's own flags may load programs that have no business in a worker.
    const worker = new NodeWorker(PROGRAM, { eval: true, execArgv: [] });
    return worker
      .once('message', answer)
      .on('error', () => answer(false))
      .once('exit', () => answer(false));
  }
  program.url ??= URL.createObjectURL(new Blob([PROGRAM], { type: 'text/javascript' }));
  const worker = new Worker(program.url, { name: 'flatcollide' });
  worker.onmessage = ({ data }) => answer(data);
  worker.onerror = (event) => {
    event.preventDefault();
    answer(false);
  };
  return worker;
}

/**
 * @param {object} setup
 * @param {{ url?: string }} program
 * @returns {Promise<Helper | undefined>}
 */
async function startWorker(setup, program) {
  /** @type {ReturnType<typeof spawn> | undefined} */
  let spawned;
  let timer;
  const isReady = await new Promise((answer) => {
    timer = setTimeout(answer, START_MILLISECONDS, false);
    spawned = spawn(answer, program);
    spawned.postMessage(setup);
  }).catch(() => false);
  clearTimeout(timer);
  const worker = spawned;
  worker?.unref?.();
  if (!worker || !isReady) {
    worker?.terminate();
    return undefined;
  }
  return {
    work: (thread, stackTop) => worker.postMessage({ thread, stackTop }),
    end() {
      worker.terminate();
      worker.unref?.();
    },
  };
}

/**
 * Those of `count` workers that could be started.
 * @param {number} count
 * @param {{ module: WebAssembly.Module, memory: WebAssembly.Memory, prefix: string }} setup
 */
export async function startWorkers(count, setup) {
  /** @type {{ url?: string }} */
  const program = {};
  const started = await Promise.all(Array.from({ length: count }, () => startWorker(setup, program)));
  if (program.url) URL.revokeObjectURL(program.url);
  return started.filter((helper) => helper !== undefined);
}
