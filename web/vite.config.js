import { defineConfig } from 'vite';
import { manual } from './manual/plugin.js';

export default defineConfig({
  // Relative links, so that the built files work from any sub-path.
  base: './',
  plugins: [manual()],
  // three.js is one chunk of about 550 kB, which only the 3D scenes load.
  build: { chunkSizeWarningLimit: 800 },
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
