// The motion columns on their way into wasm, and resolve.

import { DETECTION_COLUMNS } from './columns.js';
import { Transfer } from './transfer.js';

export class Response {
  #context;
  #frame;
  /** Made on first use, so that a game that only collides pays nothing. @type {Transfer | undefined} */
  #motion;

  /** @param {import('./context.js').Context} context @param {import('./frame.js').Frame} frame */
  constructor(context, frame) {
    this.#context = context;
    this.#frame = frame;
  }

  /** @param {Parameters<Transfer['upload']>[0]} write */
  upload(write) {
    const context = this.#context;
    this.#motion ??= new Transfer(context, DETECTION_COLUMNS, context.columns.length);
    this.#motion.upload(write);
    return this.#motion;
  }

  resolve() {
    const context = this.#context;
    const motion = this.upload(context.api.write_motion);
    context.check(context.api.resolve(context.world));
    motion.download(context.api.read_motion, 1);
    const contacts = this.#frame.reader.read();
    if (context.onInvalid) context.notifyInvalid(context.findInvalid(context.api.check_motion, 0));
    return contacts;
  }
}
