// What a scene is, and what the app gives it.
import type { Contacts } from 'flatcollide';
import type { Object3D } from 'three';
import type { Cast } from './scenes/cast.js';
import type { Sketch } from './view/sketch.js';

export type Vector = number[];
export type Overlay = 'bounds' | 'partition' | 'points' | 'normals';

/** One of a scene's own settings. The default is `initial`, or else the first choice. */
export interface Option {
  key: string;
  label: string;
  choices: Record<string, string>;
  initial?: string;
  menu?: boolean;
  /** Whether a change needs a new world. */
  rebuilds?: boolean;
}

export interface Scene {
  id: string;
  name: string;
  title: string;
  hint: string;
  /** The few lines of API that it rests on. */
  code: string;
  /** Where the manual explains them. */
  topic: { title: string; page: string };
  dim: 2 | 3;
  /** The slider's stops, rising. */
  counts: number[];
  defaults: { count: number; broadPhase: string; overlays: Overlay[] };
  options?: Option[];
  /** Whether a visitor's own level can take the place of the scene's. */
  takesLevel?: boolean;
  /** `aspect` is the stage's width over its height. The settings stay live: read options when they are needed. */
  load(): Promise<{ create(settings: Settings, aspect: number): Simulation | Promise<Simulation> }>;
}

/** A model from a visitor's file, and the factor by which it is scaled. */
export interface Level {
  name: string;
  model: Object3D;
  scale: number;
}

/** The URL holds all of these but `level`. */
export interface Settings {
  scene: Scene;
  count: number;
  broadPhase: string;
  overlays: Overlay[];
  paused: boolean;
  options: Record<string, string>;
  /** What `Simulation.save` last gave. */
  saved: string;
  level?: Level;
}

export interface Input {
  /** Right and forward, from the keys or the touch stick, each from -1 to 1. */
  axis: Vector;
  /** 2D: where the pointer is in the world, while it is over the stage. */
  pointer?: Vector;
  /** The codes of the actions whose key or button is down. */
  held?: Set<string>;
}

/** A button on the stage, with the `KeyboardEvent.code` that presses it. */
export interface Action {
  label: string;
  code: string;
  run?(): void;
}

/** The camera looks at `target` from `distance` away. Angles are in radians. */
export interface Orbit {
  target: Vector;
  distance: number;
  yaw: number;
  pitch: number;
  /** Pitch that the scene adds, to see past a wall. */
  lift?: number;
  /** How far the eye can go from the target in a direction, up to `distance`. */
  room?(direction: Vector): number;
}

export interface Ray {
  origin: Vector;
  direction: Vector;
}

export interface Simulation {
  cast: Cast;
  /** Moves on by one frame. */
  advance(input: Input): Contacts;
  /** Finds the contacts again, and moves nothing. The default is `collide`. */
  detect?(): Contacts;
  /** Draws over the bodies. */
  annotate?(sketch: Sketch): void;
  readout?(): string;
  actions?: Action[];
  /** Whether to offer a touch stick. */
  walks?: boolean;
  save?(): string;
  /** Called when one of the options has changed, also while paused. */
  applyOptions?(): void;

  /** 2D: half the width and height to show. */
  arena?: Vector;
  /** 2D: the point in the middle of the stage; the origin by default. */
  center?: Vector;
  /** 2D: called when the stage has changed its shape. */
  resize?(aspect: number): void;

  /** 3D: the camera, which both the scene and the visitor move. */
  orbit?: Orbit;
  /** 3D: 'sunlit' has shadows and a ground grid, and 'glass' shows what is inside the bodies. */
  look?: 'sunlit' | 'glass';
  /** 3D: a model to draw as it is, in place of the ground grid. */
  scenery?: Object3D;
  /** The player's body. In 3D its silhouette shows through whatever hides it. */
  hero?: number;
  tap?(ray: Ray): void;
  /** Takes a drag from the camera by returning what to do with its moves; `shift` is in stage heights. */
  grab?(ray: Ray): ((ray: Ray, shift: Vector) => void) | undefined;
}

export interface View {
  show(simulation: Simulation): void;
  draw(simulation: Simulation, contacts: Contacts, overlays: Overlay[]): void;
  /** From CSS pixels of the stage into the world. */
  rayAt(x: number, y: number): Ray;
}
