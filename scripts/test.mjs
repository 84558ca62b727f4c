// `npm test`: sets up, builds, and runs every check. A failed check does not hide the later ones.
import { spawnSync } from 'node:child_process';
import { aptInstall } from './lib/install.mjs';
import { listFiles, main, ROOT, run, ScriptError, which } from './lib/shell.mjs';

function installEngines() {
  const missing = [];
  if (!process.env.FLATCOLLIDE_CHROMIUM && !which('chromium', 'chromium-browser', 'google-chrome')) {
    missing.push('chromium');
  }
  if (!process.env.FLATCOLLIDE_FIREFOX && !which('firefox-esr', 'firefox')) missing.push('firefox-esr');
  if (!process.env.FLATCOLLIDE_JSC && !which('jsc')) missing.push('libjavascriptcoregtk-4.0-bin');
  if (missing.length > 0 && !aptInstall(missing)) {
    console.error(`Some tests need ${missing.join(' and ')}. See "Settings" in docs/building.md.`);
  }
}

await main(() => {
  run(process.execPath, ['scripts/build.mjs']);
  installEngines();

  const checks = {
    'Linters and types': ['scripts/lint.mjs'],
    'C tests under ASan and UBSan': ['scripts/native.mjs'],
    'JavaScript tests': ['--test', '--test-reporter=spec', ...listFiles(['tests'], /\.test\.mjs$/)],
  };
  const failed = Object.entries(checks).filter(([title, args]) => {
    console.log(`\n== ${title}`);
    return spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status !== 0;
  });
  if (failed.length > 0) throw new ScriptError(`\nFailed: ${failed.map(([title]) => title).join('; ')}.`);
});
