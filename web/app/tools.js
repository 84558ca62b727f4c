// A scene's own controls: its options under the stage, and its buttons and stick on it.
import { byId, element, menuItems, setText } from './dom.js';
import { showLevelTools } from './level-file.js';

/** @import { Action, Option } from '../types.js' */
/** @import { App } from './app.js' */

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

/** As on a gamepad, it acts when it goes down, under any finger. @param {App} app @param {Action} action */
function actionButton(app, action) {
  const key = action.code.replace('Key', '');
  const button = element('button', { type: 'button', ariaKeyShortcuts: key }, action.label);
  const release = () => app.held.delete(action.code);
  button.onpointerdown = (event) => {
    if (event.button !== 0) return;
    button.setPointerCapture(event.pointerId);
    app.press(action);
  };
  button.onkeydown = ({ code }) => {
    if (!action.run && (code === 'Space' || code === 'Enter')) app.press(action);
  };
  button.onlostpointercapture = button.onkeyup = release;
  // A click with no pointer behind it comes from the keyboard, or from a screen reader.
  button.onclick = ({ detail }) => {
    if (detail === 0 && action.run) app.act(action.run);
  };
  button.oncontextmenu = (event) => event.preventDefault();
  return button;
}

/** The running scene's options and actions, or none while no scene runs. @param {App} app */
export function showTools(app) {
  const simulation = app.running?.simulation;
  const { scene, level } = app.settings;
  const options = (simulation && scene.options) ?? [];
  // A scene that is built again keeps its options' controls, one of which may have the focus.
  if (!simulation || !byId('tools').hasChildNodes()) {
    byId('tools').replaceChildren(...options.map((option) => optionControl(app, option)));
  }
  byId('actions').replaceChildren(...(simulation?.actions ?? []).map((action) => actionButton(app, action)));
  byId('stick').hidden = !simulation?.walks;
  showLevelTools(Boolean(simulation && scene.takesLevel), level);
  setText('readout', simulation?.readout?.() ?? '');
}
