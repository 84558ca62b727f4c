// Saying why a scene cannot run, and what else went wrong.
import { LoadFailure } from '../download.js';
import { byId, setText } from './dom.js';

export class NoWebGl extends Error {}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof LoadFailure) {
    return ['This scene could not be loaded', 'Its code did not arrive. Check your connection, and reload the page.'];
  }
  if (error instanceof NoWebGl) {
    return [
      'This scene needs WebGL 2',
      'It is missing or switched off in this browser. The 2D scenes, such as Bouncing shapes, work without it.',
    ];
  }
  if (error instanceof Error && 'code' in error && error.code === 'UNSUPPORTED') {
    return [
      'flatcollide needs WebAssembly SIMD',
      'It is missing or switched off in this browser. The library runs in Chrome 115, Firefox 90, Safari 16.4 and later.',
    ];
  }
  console.error(error);
  return ['This scene stopped', 'Something went wrong in the demo. The browser’s console has the details.'];
}

/** @param {unknown} error */
export function showNotice(error) {
  const [title, text] = explain(error);
  setText('notice-title', title);
  setText('notice-text', text);
  byId('notice').hidden = false;
  byId('panel').inert = true;
}

/** Says something over a scene that goes on running. @param {string} text */
export function showMessage(text) {
  setText('message-text', text);
  byId('message').hidden = false;
  byId('message-close').onclick = hideMessage;
}

export function hideMessage() {
  byId('message').hidden = true;
}

export function hideNotice() {
  hideMessage();
  byId('notice').hidden = true;
  byId('panel').inert = false;
}
