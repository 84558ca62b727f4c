import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useDemo } from './page.mjs';

const visit = useDemo(['--disable-3d-apis']);

test('without WebGL a 3D scene says so, and the 2D scenes still run', () =>
  visit(
    'scene=stacks',
    async (demo) => {
      assert.match(await demo.text('#notice'), /needs WebGL 2/);
      await demo.page.getByRole('link', { name: 'Swarms' }).click();
      await demo.running('swarms');
      assert.ok(await demo.page.isHidden('#notice'));
    },
    { ready: '#notice' },
  ));

function refuseSimd() {
  WebAssembly.Module = class {
    constructor() {
      throw new WebAssembly.CompileError('invalid opcode 0xfd');
    }
  };
}

for (const [missing, prepare] of [
  ['SIMD', refuseSimd],
  ['WebAssembly', () => delete globalThis.WebAssembly],
]) {
  test(`without ${missing} the page says so`, () =>
    visit('scene=bounce', async (demo) => assert.match(await demo.text('#notice'), /needs WebAssembly SIMD/), {
      prepare,
      ready: '#notice',
    }));
}

test('a scene whose code does not arrive says so in plain words, and a reload mends it', () =>
  visit('scene=bounce&count=100', async (demo) => {
    const { page } = demo;
    await page.route('**/swarms-*.js', (route) => route.abort(), { times: 1 });
    await page.getByRole('link', { name: 'Swarms' }).click();
    await page.waitForSelector('#notice');
    assert.match(await demo.text('#notice'), /could not be loaded/);
    assert.doesNotMatch(await demo.text('#notice'), /TypeError/);
    assert.match(demo.errors.shift(), /ERR_FAILED/);
    await page.click('#reload');
    await demo.running('swarms');
  }));
