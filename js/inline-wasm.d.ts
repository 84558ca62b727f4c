/** '#wasm-3d' and '#wasm-2d', which scripts/build.mjs generates. */
declare const wasm: import('./inline-text.js').InlineText;
export default wasm;
