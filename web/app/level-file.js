// A visitor's own level, from a file that is chosen or dropped anywhere on the page.
import { SCENES } from '../scenes/catalog.js';
import { byId } from './dom.js';
import { showMessage } from './notice.js';

/** @import { Level, Scene } from '../types.js' */
/** @import { App } from './app.js' */

const picker = /** @type {HTMLInputElement} */ (byId('level-file'));
const SCENE = /** @type {Scene} */ (SCENES.find(({ takesLevel }) => takesLevel));

/** Counts the files, so that a slow one does not replace a later one. */
let opened = 0;

/** The last level that was read. Its buffers and textures are on the GPU until they are freed. @type {Level | undefined} */
let latest;

/** @param {App} app @param {File | undefined} file */
async function open(app, file) {
  if (!file) return;
  const turn = ++opened;
  showMessage(`Reading ${file.name}…`);
  const reader = await import('../scenes/model-file.js').catch(() => undefined);
  if (!reader)
    return showMessage('The reader of .glb files did not arrive. Check your connection, and reload the page.');
  try {
    const level = await reader.readLevel(file);
    if (turn !== opened) return;
    if (latest) reader.freeModel(latest.model);
    latest = level;
    app.visit(SCENE);
    app.change({ level });
  } catch (error) {
    if (turn === opened) showMessage(`${file.name} cannot be read. ${reader.explain(error)}`);
  }
}

/** @param {App} app */
export function bindLevelFile(app) {
  byId('level-open').onclick = () => picker.click();
  picker.onchange = () => {
    open(app, picker.files?.[0]);
    picker.value = '';
  };
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    open(app, event.dataTransfer?.files[0]);
  });

  /** @param {number} factor */
  const scaleBy = (factor) => () => {
    const { level } = app.settings;
    if (level) app.change({ level: { ...level, scale: factor * level.scale } });
  };
  byId('level-shrink').onclick = scaleBy(1 / 2);
  byId('level-grow').onclick = scaleBy(2);
  byId('level-close').onclick = () => app.change({ level: undefined });
}

/** @param {boolean} isOffered @param {Level | undefined} level */
export function showLevelTools(isOffered, level) {
  byId('level-tools').hidden = !isOffered;
  for (const id of ['level-shrink', 'level-grow', 'level-close']) byId(id).hidden = !level;
}
