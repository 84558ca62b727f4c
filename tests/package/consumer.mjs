// A user's project outside the checkout, for the package to be installed into.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../../scripts/lib/shell.mjs';

/**
 * Source that defines `report(World3, World2, options3, options2)`, which gives EXPECTED: in each
 * dimension, unit boxes 0.9 apart overlap by 0.1 and touch at the corners of a face.
 */
export const REPORT = `
function collide(World, dim, options) {
  const world = new World(options);
  const box = world.createShape({ type: 'box', halfExtents: Array(dim).fill(0.5) });
  world.add(box);
  world.add(box, { position: [0, 0.9, 0].slice(0, dim) });
  const { count, depth, pointCount } = world.collide();
  return dim + 'D: ' + count + ' manifold, ' + depth[0].toFixed(3) + ' deep, ' + pointCount[0] + ' points';
}
const report = (World3, World2, options3, options2) => collide(World3, 3, options3) + '; ' + collide(World2, 2, options2);
`;
export const EXPECTED = '3D: 1 manifold, 0.100 deep, 4 points; 2D: 1 manifold, 0.100 deep, 2 points';

/** Source that imports both `World`s, and defines `report`. */
export const importing = (entry3d = 'flatcollide', entry2d = 'flatcollide/2d') => `
import { World as World3 } from '${entry3d}';
import { World as World2 } from '${entry2d}';
${REPORT}`;

export class Consumer {
  folder = mkdtempSync(join(tmpdir(), 'flatcollide-consumer-'));

  constructor() {
    this.write({ 'package.json': '{ "private": true }' });
    process.on('exit', () => rmSync(this.folder, { recursive: true, force: true }));
  }

  path(file) {
    return join(this.folder, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  /** Runs a program in the project, and gives its output. */
  run(program, ...args) {
    return run(program, args, { cwd: this.folder, quiet: true }).trim();
  }

  /** Runs source as a Node program of that name, and gives its output. */
  node(file, source) {
    this.write({ [file]: source });
    return this.run(process.execPath, file);
  }

  install(specifier, ...flags) {
    this.run('npm', 'install', '--no-audit', '--no-fund', ...flags, specifier);
  }

  /** Packs dist/ as it has been built, and installs the tarball with no network. Gives the packed files. */
  installTarball() {
    const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', this.folder];
    const [{ filename, files }] = Object.values(JSON.parse(run('npm', args, { quiet: true })));
    this.tarball = this.path(filename);
    this.install(this.tarball, '--offline');
    return files.map((file) => file.path);
  }
}
