// The scene links, the panel's controls, and each scene's own tools.
import { Ink } from '../palette.js';
import { SCENES } from '../scenes/catalog.js';
import { byId, element, formatCount, setText } from './dom.js';
import { broadPhases, isPractical, OVERLAYS } from './settings.js';

/** @import { Option, Overlay, Settings } from '../types.js' */
/** @import { App } from './app.js' */

const slider = /** @type {HTMLInputElement} */ (byId('count'));
const broadPhaseMenu = /** @type {HTMLSelectElement} */ (byId('broad-phase'));
const overlayBoxes = Object.keys(OVERLAYS).map((value) => element('input', { type: 'checkbox', value }));
const links = SCENES.map(({ id, name }) => element('a', { href: `?scene=${id}` }, name));

/** @param {Record<string, string>} choices */
const menuItems = (choices) => Object.entries(choices).map(([value, label]) => element('option', { value }, label));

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
  byId('race').onclick = () => app.race();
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

/** @param {App} app @param {Option} option */
function optionControl(app, { key, label, choices, menu }) {
  const current = app.settings.options[key];
  /** @param {Event} event */
  const onchange = ({ target }) => {
    const { value } = /** @type {HTMLInputElement} */ (target);
    app.change({ options: { ...app.settings.options, [key]: value } });
  };
  if (menu) {
    const select = element('select', { name: key, ariaLabel: label, onchange }, ...menuItems(choices));
    select.value = current;
    return element('label', { className: 'row' }, label, select);
  }
  const chips = Object.entries(choices).map(([value, text]) =>
    element('label', {}, element('input', { type: 'radio', name: key, value, checked: value === current }), text),
  );
  return element('fieldset', { className: 'chips', ariaLabel: label, onchange }, ...chips);
}

/** The running scene's options and actions, or none while no scene runs. @param {App} app */
export function showTools(app) {
  const simulation = app.running?.simulation;
  const options = (simulation && app.settings.scene.options) ?? [];
  const buttons = (simulation?.actions ?? []).map(({ label, code, run }) =>
    element(
      'button',
      { type: 'button', ariaKeyShortcuts: code.replace('Key', ''), onclick: () => app.act(run) },
      label,
    ),
  );
  byId('tools').replaceChildren(...options.map((option) => optionControl(app, option)), ...buttons);
  byId('stick').hidden = !simulation?.walks;
  setText('readout', '');
}
