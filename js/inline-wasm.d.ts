/** '#wasm-3d' and '#wasm-2d', which scripts/build.mjs generates: a module's bytes in base64. */
declare const base64: string;
export default base64;
