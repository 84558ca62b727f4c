// Tells a page where the peers' packages are, with the project's root served at "/".

const PACKAGES = [
  '@babylonjs/havok',
  '@dimforge/rapier2d-simd-compat',
  '@dimforge/rapier3d-simd-compat',
  'box2d3-wasm',
  'jolt-physics/wasm-multithread',
];

const urlOf = (name) => import.meta.resolve(name).replace(/^.*\/node_modules\//, '/bench/peers/node_modules/');

export const peerImports = () => Object.fromEntries(PACKAGES.map((name) => [name, urlOf(name)]));
