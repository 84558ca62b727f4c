/** The '#wasm-*' modules, which scripts/build.mjs generates: a wasm module in base64. */
declare const wasm: string;
export default wasm;
