// Helpers that read three.js objects. They import nothing from it, and work with a world of any entry point.

export { writeMatrices } from '../three/matrices.js';
export { addLevel, faceOf, shapeOf, trianglesOf } from '../three/shapes.js';

/** @typedef {import('../three/matrices.js').MatrixOptions} MatrixOptions */
