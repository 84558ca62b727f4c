// Runs one scene at a time, and keeps the page and the URL in step with its settings.
import { download } from '../download.js';
import { FlatView } from '../view/flat-view.js';
import { bindControls, showSettings } from './controls.js';
import { byId, canvasById, setText } from './dom.js';
import { Gestures } from './gestures.js';
import { Keys } from './keys.js';
import { bindLevelFile } from './level-file.js';
import { Meter } from './meter.js';
import { hideNotice, showNotice } from './notice.js';
import { closeRace, isRacing, showRace } from './race-chart.js';
import { isPractical, readSettings, writeSettings } from './settings.js';
import { Stick } from './stick.js';
import { showTools } from './tools.js';

/** @import { Action, Orbit, Scene, Settings, Simulation, View } from '../types.js' */

const FRAME_MS = 1000 / 60;

function stageAspect() {
  const { clientWidth, clientHeight } = byId('stage');
  return clientWidth / Math.max(1, clientHeight) || 1;
}

export class App {
  settings = readSettings(location.search);
  /** @type {{ simulation: Simulation, view: View, contacts: import('flatcollide').Contacts } | undefined} */
  running;
  /** Set this to have a paused scene drawn again. */
  stale = false;
  /** The codes of the keys, and of the stage's buttons, that are down. @type {Set<string>} */
  held = new Set();

  #meter = new Meter();
  #keys = new Keys(this);
  #gestures = new Gestures(this);
  #stick = new Stick();
  #flatView = new FlatView(canvasById('canvas-2d'));
  /** @type {View | undefined} */
  #spaceView;
  /** The last camera, and the distance at which it began. @type {{ orbit: Orbit, distance: number } | undefined} */
  #camera;
  /** Whether the world has been changed since its contacts were found. */
  #edited = false;
  #builds = 0;
  #nextFrameAt = 0;

  start() {
    bindControls(this);
    bindLevelFile(this);
    addEventListener('popstate', () => this.#open(readSettings(location.search)));
    new ResizeObserver(() => this.#resize()).observe(byId('stage'));
    this.#build();
    requestAnimationFrame(this.#tick);
  }

  /** @param {Scene} scene */
  visit(scene) {
    byId('canvas-2d').focus({ preventScroll: true });
    if (scene === this.settings.scene) return;
    history.pushState(null, '', `?scene=${scene.id}`);
    this.#open(readSettings(location.search));
  }

  /** @param {Partial<Settings>} changes */
  change(changes) {
    const { scene, options } = this.settings;
    const isChanged = (/** @type {string} */ key) => changes.options && changes.options[key] !== options[key];
    const rebuilds = scene.options?.some((option) => option.rebuilds && isChanged(option.key));
    const settings = Object.assign(this.settings, changes);
    if (!isPractical(settings.broadPhase, settings.count)) settings.broadPhase = settings.scene.defaults.broadPhase;
    history.replaceState(null, '', writeSettings(settings));
    showSettings(settings);
    if ('level' in changes) this.#camera = undefined;
    if (rebuilds || changes.count || 'level' in changes) this.#build();
    if (changes.options) this.act(() => this.running?.simulation.applyOptions?.());
    if (changes.broadPhase) {
      this.act(() => this.running?.simulation.cast.useBroadPhase(settings.broadPhase));
      this.#meter.forgetTimes();
    }
    this.stale = true;
  }

  /** Puts in the URL what the visitor has arranged by hand. */
  save() {
    const saved = this.running?.simulation.save?.();
    if (saved !== undefined && saved !== this.settings.saved) this.change({ saved });
  }

  /** Changes the running scene. If it is paused, its figures and overlays follow. @param {() => void} action */
  act(action) {
    if (!this.running) return;
    this.#guard(action);
    this.#edited = true;
  }

  /** It stays in `held` until its key or button is let go. @param {Action} action */
  press({ code, run }) {
    this.held.add(code);
    if (run) this.act(run);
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
    this.#camera = undefined;
    this.#build();
  }

  /** @param {MouseEvent} click */
  race(click) {
    if (this.running) showRace(this.running.simulation.cast, click, (broadPhase) => this.change({ broadPhase }));
  }

  /** @param {Settings} settings */
  #open(settings) {
    this.settings = settings;
    this.#camera = undefined;
    this.#stop();
    showTools(this);
    this.#build();
  }

  #resize() {
    const resize = this.running?.simulation.resize;
    if (resize) this.act(() => resize(stageAspect()));
    this.stale = true;
  }

  #stop() {
    closeRace();
    this.running?.simulation.cast.world.dispose();
    this.running = undefined;
    delete document.body.dataset.running;
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#stop();
    showTools(this);
    showNotice(error);
  }

  async #build() {
    const { settings } = this;
    const build = ++this.#builds;
    this.#stop();
    showSettings(settings);
    try {
      const [{ create }, view] = await Promise.all([download(settings.scene.load()), this.#viewFor(settings.scene)]);
      if (build !== this.#builds) return;
      const simulation = await create(settings, stageAspect());
      if (build !== this.#builds) return simulation.cast.world.dispose();
      if (simulation.orbit) this.#keepCamera(simulation.orbit);
      simulation.cast.useBroadPhase(settings.broadPhase);
      view.show(simulation);
      this.running = { simulation, view, contacts: simulation.advance({ axis: [0, 0] }) };
      this.#meter.restart(simulation.cast.world.stats);
      byId('canvas-3d').hidden = settings.scene.dim === 2;
      hideNotice();
      showTools(this);
      this.#edited = false;
      this.stale = true;
    } catch (error) {
      if (build === this.#builds) this.#fail(error);
    }
  }

  /** A scene that is built again, at another size, keeps the visitor's angle and zoom. @param {Orbit} orbit */
  #keepCamera(orbit) {
    const last = this.#camera;
    this.#camera = { orbit, distance: orbit.distance };
    if (!last) return;
    const { yaw, pitch, distance } = last.orbit;
    Object.assign(orbit, { yaw, pitch, distance: (orbit.distance * distance) / last.distance });
  }

  /** three.js is loaded only when a scene needs it. @param {Scene} scene */
  async #viewFor(scene) {
    if (scene.dim === 2) return this.#flatView;
    const { SpaceView } = await download(import('../view/space-view.js'));
    this.#spaceView ??= new SpaceView(canvasById('canvas-3d'), canvasById('canvas-2d'));
    return this.#spaceView;
  }

  /** @param {() => void} work */
  #guard(work) {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #advance() {
    if (!this.running) return;
    const { simulation } = this.running;
    const axis = this.#stick.axis ?? this.#keys.axis();
    this.running.contacts = simulation.advance({ axis, pointer: this.#gestures.pointer, held: this.held });
    this.#meter.record(simulation.cast.world.stats);
    this.#edited = false;
    this.stale = true;
  }

  #detect() {
    if (!this.running) return;
    const { cast, detect = () => cast.world.collide() } = this.running.simulation;
    this.running.contacts = detect();
    this.#meter.revise(cast.world.stats);
    this.#edited = false;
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
      if (this.settings.paused && this.#edited) this.#detect();
      this.#draw();
    });
  };
}
