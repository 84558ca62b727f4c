// Runs the C tests and examples under ASan and UBSan.
//
//   node scripts/native.mjs [names...]
import { testNative } from './lib/native.mjs';
import { main } from './lib/shell.mjs';

await main(() => testNative(process.argv.slice(2)));
