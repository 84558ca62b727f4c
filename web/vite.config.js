import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links, so that the built files work from any sub-path.
  base: './',
  // three.js is one chunk of about 550 kB, which only the 3D scenes load.
  build: { chunkSizeWarningLimit: 800 },
  // Found at start-up, not on the first visit to a 3D scene, which would reload the page.
  optimizeDeps: { include: ['three', 'three/addons/geometries/ConvexGeometry.js'] },
});
