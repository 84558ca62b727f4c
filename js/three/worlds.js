import { badArgument } from '../errors.js';

/**
 * What the helpers need of a world, which may come from any entry point.
 * @typedef {object} WorldLike
 * @property {Readonly<import('../columns.js').Bodies>} bodies
 * @property {number} capacity
 * @property {2 | 3} dimension
 * @property {(id: number) => boolean} has
 */

/** @param {WorldLike} world */
export function dimensionOf(world) {
  const dimension = world?.dimension;
  if (dimension !== 2 && dimension !== 3) throw badArgument('world', world, 'a flatcollide World');
  return dimension;
}
