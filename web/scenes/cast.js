/**
 * @typedef {import('flatcollide').Shape | import('flatcollide/2d').Shape} Shape
 * @typedef {import('flatcollide').AnyWorld} World
 * @typedef {import('flatcollide').WorldOptions} WorldOptions
 */

/** A world of either dimension, and what it takes to draw it: each shape's description and each body's colour. */
export class Cast {
  /** By id. @type {Map<number, Shape>} */
  shapes = new Map();
  /** How many of the bodies the visitor asked for; a scene adds a few of its own. */
  count;
  /** How each shape was made, in order. @type {((world: World) => number)[]} */
  #recipes = [];
  #World;
  #options;

  /**
   * @param {new (options: WorldOptions) => World} World
   * @param {WorldOptions & { count: number, extra?: number }} options
   * @param {World} [world] one that was made with these options, if `new World` will not do
   */
  constructor(World, options, world) {
    const { count, extra = 0, ...rest } = options;
    this.#World = World;
    this.#options = options;
    this.count = count;
    this.world = world ?? new World({ ...rest, capacity: count + extra });
    this.dim = this.world.bodies.position.length / this.world.capacity;
    /** By slot: an index into the palette's tints. */
    this.tint = new Uint8Array(this.world.capacity);
  }

  /** @param {Shape} description */
  shape(description) {
    const id = this.shapeBy((world) => world.createShape(description));
    this.shapes.set(id, description);
    return id;
  }

  /** A shape that a helper makes, and that the scene draws by itself. @param {(world: World) => number} recipe */
  shapeBy(recipe) {
    this.#recipes.push(recipe);
    return recipe(this.world);
  }

  /** @param {number} shape @param {number} tint @param {import('flatcollide').BodyInit} [init] */
  add(shape, tint, init) {
    const body = this.world.add(shape, init);
    this.tint[body] = tint;
    return body;
  }

  /** @param {string} name */
  useBroadPhase(name) {
    this.world.setBroadPhase(/** @type {NonNullable<WorldOptions['broadPhase']>} */ (name));
  }

  /** Another world with the same bodies. Every scene fills all of its slots, and its shapes get the same ids again. */
  copy() {
    const copy = new Cast(this.#World, this.#options);
    for (const recipe of this.#recipes) copy.shapeBy(recipe);
    const { shape, ...columns } = this.world.bodies;
    copy.world.addMany(shape, columns);
    return copy;
  }
}
