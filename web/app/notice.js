// Saying why a scene cannot run.
import { byId, setText } from './dom.js';

export class NoWebGl extends Error {}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof NoWebGl) {
    return [
      'This scene needs WebGL 2',
      'It is missing or switched off in this browser. Bouncing shapes and Swarms are 2D, and work without it.',
    ];
  }
  if (error instanceof Error && 'code' in error && error.code === 'UNSUPPORTED') {
    return [
      'flatcollide needs WebAssembly SIMD',
      'It is missing or switched off in this browser. The library runs in Chrome 115, Firefox 90, Safari 16.4 and later.',
    ];
  }
  console.error(error);
  return ['This scene stopped', String(error)];
}

/** @param {unknown} error */
export function showNotice(error) {
  const [title, text] = explain(error);
  setText('notice-title', title);
  setText('notice-text', text);
  byId('notice').hidden = false;
  byId('panel').inert = true;
}

export function hideNotice() {
  byId('notice').hidden = true;
  byId('panel').inert = false;
}
