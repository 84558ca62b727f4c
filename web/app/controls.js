// The scene links, what is said of each scene, and the panel's controls.
import { Ink } from '../palette.js';
import { SCENES } from '../scenes/catalog.js';
import { formatCount } from '../words.js';
import { byId, element, menuItems, setText } from './dom.js';
import { broadPhases, isPractical, OVERLAYS } from './settings.js';

/** @import { Overlay, Settings } from '../types.js' */
/** @import { App } from './app.js' */

const slider = /** @type {HTMLInputElement} */ (byId('count'));
const broadPhaseMenu = /** @type {HTMLSelectElement} */ (byId('broad-phase'));
const overlayBoxes = Object.keys(OVERLAYS).map((value) => element('input', { type: 'checkbox', value }));
const links = SCENES.map(({ id, name }) => element('a', { href: `?scene=${id}` }, name));

/** Browsers make no click of a tap while another finger is down, as one is on the stick. @param {PointerEvent} event */
function clickForSecondFinger({ pointerType, isPrimary, target, clientX, clientY }) {
  if (pointerType !== 'touch' || isPrimary || target !== document.elementFromPoint(clientX, clientY)) return;
  if (target instanceof HTMLElement && target.matches('button, input, a') && !target.closest('#actions'))
    target.click();
}

/** Marks the comments, and the calls of the library. @param {string} code */
const highlight = (code) =>
  code
    .split(/(\/\/.*|(?<=[wW]orld\.)\w+(?=\())/)
    .map((text, i) => (i % 2 ? element(text.startsWith('//') ? 'i' : 'b', {}, text) : text));

/** @param {App} app */
export function bindControls(app) {
  byId('scenes').append(...links);
  links.forEach((link, i) => {
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      app.visit(SCENES[i]);
    };
  });

  for (const box of overlayBoxes) {
    const name = /** @type {Overlay} */ (box.value);
    const chip = element('label', {}, box, OVERLAYS[name]);
    chip.style.setProperty('--swatch', Ink[name]);
    byId('overlays').append(chip);
  }
  const checked = () => overlayBoxes.filter((box) => box.checked).map((box) => /** @type {Overlay} */ (box.value));
  byId('overlays').onchange = () => app.change({ overlays: checked() });

  const chosenCount = () => app.settings.scene.counts[slider.valueAsNumber];
  slider.oninput = () => showCount(chosenCount());
  slider.onchange = () => app.change({ count: chosenCount() });
  broadPhaseMenu.onchange = () => app.change({ broadPhase: broadPhaseMenu.value });
  byId('pause').onclick = () => app.togglePause();
  byId('step').onclick = () => app.step();
  byId('reset').onclick = () => app.reset();
  byId('race').onclick = (event) => app.race(event);
  byId('reload').onclick = () => location.reload();
  setText('last-scene-key', String(SCENES.length));
  addEventListener('pointerup', clickForSecondFinger);
}

/** @param {number} count */
function showCount(count) {
  setText('count-value', formatCount(count));
  slider.ariaValueText = formatCount(count);
}

/** @param {Settings} settings */
export function showSettings({ scene, count, broadPhase, overlays, paused }) {
  document.title = `${scene.name} · flatcollide`;
  setText('title', scene.title);
  setText('hint', scene.hint);
  setText('topic', `In the manual: ${scene.topic.title}`);
  byId('topic').setAttribute('href', `./manual/${scene.topic.page}`);
  byId('code').replaceChildren(...highlight(scene.code));
  links.forEach((link, i) => {
    link.ariaCurrent = SCENES[i] === scene ? 'page' : null;
    if (SCENES[i] === scene) byId('scenes').scrollLeft = link.offsetLeft - link.offsetWidth;
  });

  byId('count-field').hidden = scene.counts.length < 2;
  slider.max = String(scene.counts.length - 1);
  slider.valueAsNumber = scene.counts.findIndex((stop) => stop >= count);
  showCount(count);
  broadPhaseMenu.replaceChildren(...menuItems(broadPhases(scene.dim)));
  for (const item of broadPhaseMenu.options) item.disabled = !isPractical(item.value, count);
  broadPhaseMenu.value = broadPhase;
  for (const box of overlayBoxes) box.checked = overlays.some((name) => name === box.value);
  setText('pause', paused ? 'Play' : 'Pause');
}
