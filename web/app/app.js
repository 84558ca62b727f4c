// Runs one scene at a time, and keeps the page and the URL in step with its settings.
import { FlatView } from '../view/flat-view.js';
import { bindControls, showSettings, showTools } from './controls.js';
import { byId, canvasById, setText } from './dom.js';
import { Gestures } from './gestures.js';
import { Keys } from './keys.js';
import { Meter } from './meter.js';
import { hideNotice, showNotice } from './notice.js';
import { isRacing, showRace } from './race-chart.js';
import { isPractical, readSettings, writeSettings } from './settings.js';
import { Stick } from './stick.js';

/** @import { Scene, Settings, Simulation, View } from '../types.js' */

const FRAME_MS = 1000 / 60;

export class App {
  settings = readSettings(location.search);
  /** @type {{ simulation: Simulation, view: View, contacts: import('flatcollide').Contacts } | undefined} */
  running;
  /** Set this to have a paused scene drawn again. */
  stale = false;

  #meter = new Meter();
  #keys = new Keys(this);
  #gestures = new Gestures(this);
  #stick = new Stick();
  #flatView = new FlatView(canvasById('canvas-2d'));
  /** @type {View | undefined} */
  #spaceView;
  #builds = 0;
  #nextFrameAt = 0;

  start() {
    bindControls(this);
    addEventListener('popstate', () => this.#open(readSettings(location.search)));
    new ResizeObserver(() => {
      this.stale = true;
    }).observe(byId('stage'));
    this.#build();
    requestAnimationFrame(this.#tick);
  }

  /** @param {Scene} scene */
  visit(scene) {
    history.pushState(null, '', `?scene=${scene.id}`);
    this.#open(readSettings(location.search));
  }

  /** @param {Partial<Settings>} changes */
  change(changes) {
    const settings = Object.assign(this.settings, changes);
    if (!isPractical(settings.broadPhase, settings.count)) settings.broadPhase = settings.scene.defaults.broadPhase;
    history.replaceState(null, '', writeSettings(settings));
    showSettings(settings);
    if (changes.count) this.#build();
    if (changes.options) this.running?.simulation.applyOptions?.();
    if (changes.broadPhase) this.running?.simulation.cast.useBroadPhase(settings.broadPhase);
    this.stale = true;
  }

  /** Puts in the URL what the visitor has arranged by hand. */
  save() {
    const saved = this.running?.simulation.save?.();
    if (saved !== undefined && saved !== this.settings.saved) this.change({ saved });
  }

  /** Runs one of the scene's actions. @param {() => void} action */
  act(action) {
    this.#guard(action);
    this.stale = true;
  }

  togglePause() {
    this.change({ paused: !this.settings.paused });
  }

  step() {
    if (!this.settings.paused) this.togglePause();
    this.#guard(() => this.#advance());
  }

  reset() {
    this.change({ saved: '' });
    this.#build();
  }

  race() {
    if (this.running) showRace(this.running.simulation.cast, (broadPhase) => this.change({ broadPhase }));
  }

  /** @param {Settings} settings */
  #open(settings) {
    this.settings = settings;
    this.#build();
  }

  #stop() {
    this.running?.simulation.cast.world.dispose();
    this.running = undefined;
    delete document.body.dataset.running;
    showTools(this);
  }

  async #build() {
    const { settings } = this;
    const build = ++this.#builds;
    this.#stop();
    showSettings(settings);
    try {
      const [{ create }, view] = await Promise.all([settings.scene.load(), this.#viewFor(settings.scene)]);
      if (build !== this.#builds) return;
      const { clientWidth, clientHeight } = byId('stage');
      const simulation = create(settings, clientWidth / clientHeight || 1);
      simulation.cast.useBroadPhase(settings.broadPhase);
      view.show(simulation);
      this.running = { simulation, view, contacts: simulation.advance({ axis: [0, 0] }) };
      this.#meter.restart(simulation.cast.world.stats);
      byId('canvas-3d').hidden = settings.scene.dim === 2;
      hideNotice();
      showTools(this);
      this.stale = true;
    } catch (error) {
      if (build === this.#builds) showNotice(error);
    }
  }

  /** three.js is loaded only when a scene needs it. @param {Scene} scene */
  async #viewFor(scene) {
    if (scene.dim === 2) return this.#flatView;
    const { SpaceView } = await import('../view/space-view.js');
    this.#spaceView ??= new SpaceView(canvasById('canvas-3d'), canvasById('canvas-2d'));
    return this.#spaceView;
  }

  /** @param {() => void} work */
  #guard(work) {
    try {
      work();
    } catch (error) {
      this.#stop();
      showNotice(error);
    }
  }

  #advance() {
    if (!this.running) return;
    const { simulation } = this.running;
    const axis = this.#stick.axis ?? this.#keys.axis();
    this.running.contacts = simulation.advance({ axis, pointer: this.#gestures.pointer });
    this.#meter.record(simulation.cast.world.stats);
    this.stale = true;
  }

  #draw() {
    if (!this.running || !this.stale) return;
    const { simulation, view, contacts } = this.running;
    view.draw(simulation, contacts, this.settings.overlays);
    this.#meter.draw(this.settings.paused);
    setText('readout', simulation.readout?.() ?? '');
    document.body.dataset.running = this.settings.scene.id;
    this.stale = false;
  }

  /** At most 60 frames a second on any display. A slow device runs slowly, and does not try to catch up. */
  #tick = (/** @type {number} */ now) => {
    requestAnimationFrame(this.#tick);
    if (isRacing()) return;
    this.#guard(() => {
      if (!this.settings.paused && now >= this.#nextFrameAt) {
        this.#nextFrameAt = Math.max(this.#nextFrameAt + FRAME_MS, now + FRAME_MS / 4);
        this.#advance();
      }
      this.#draw();
    });
  };
}
