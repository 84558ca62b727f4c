// Runs a script in another JavaScript engine than Node's: a browser's, or Safari's JavaScriptCore by its shell.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, which } from '../../scripts/lib/shell.mjs';
import { BROWSERS, runInBrowser } from './browsers.mjs';

export const ENGINES = [...BROWSERS, 'JavaScriptCore'];

const PATIENCE_MILLISECONDS = 300_000;

async function runInJavaScriptCore(work, input) {
  const jsc = process.env.FLATCOLLIDE_JSC ?? which('jsc');
  if (!jsc)
    throw new Error("jsc is not on PATH. Install Debian's libjavascriptcoregtk-4.0-bin, or set FLATCOLLIDE_JSC.");
  const load = (file) => `await import(${JSON.stringify(join(ROOT, file))})`;
  const source = String(work).replaceAll("import('./", `import('${join(ROOT, 'tests/robustness')}/`);
  const folder = await mkdtemp(join(tmpdir(), 'flatcollide-jsc-'));
  try {
    const script = `const libraries = { 2: ${load('dist/2d.js')}, 3: ${load('dist/3d.js')} };
      print(JSON.stringify({ result: await (${source})(libraries, ${JSON.stringify(input)}) }));`;
    await writeFile(join(folder, 'main.mjs'), script);
    const options = { cwd: folder, timeout: PATIENCE_MILLISECONDS, maxBuffer: 1 << 28 };
    const { stdout } = await promisify(execFile)(jsc, ['-m', 'main.mjs'], options);
    return JSON.parse(stdout).result;
  } catch (error) {
    throw new Error(`In JavaScriptCore: ${error.stdout || error.message}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** As `runInBrowser`, for any of ENGINES. */
export const runInEngine = (engine, work, input) =>
  BROWSERS.includes(engine) ? runInBrowser(engine, work, input) : runInJavaScriptCore(work, input);
