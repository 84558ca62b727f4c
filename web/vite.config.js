import { defineConfig } from 'vite';
import { manual } from './manual/plugin.js';

/** With these a page can share memory with workers, which `flatcollide/threads` needs. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  // Relative links, so that the built files work from any sub-path.
  base: './',
  server: { headers: ISOLATION },
  plugins: [manual()],
  // Each 3D entry is one chunk with its wasm inside, and is loaded only when a scene needs it.
  // Most of a build's time goes to the manual, which is no cause for a warning.
  build: { chunkSizeWarningLimit: 1200, rolldownOptions: { checks: { bundlerTimings: false } } },
  // Found at start-up, not on the first visit to a 3D scene, which would reload the page.
  optimizeDeps: {
    include: [
      'three',
      ...['geometries/ConvexGeometry', 'loaders/GLTFLoader', 'libs/meshopt_decoder.module'].map(
        (name) => `three/addons/${name}.js`,
      ),
    ],
    // It finds its decoder by its own URL.
    exclude: ['three/addons/loaders/DRACOLoader.js'],
  },
});
