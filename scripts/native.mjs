// Runs the C tests and examples under ASan and UBSan, and that of threads under ThreadSanitizer too.
//
//   node scripts/native.mjs [names...]
import { testForRaces, testNative } from './lib/native.mjs';
import { main } from './lib/shell.mjs';

await main(() => {
  const names = process.argv.slice(2);
  testNative(names);
  if (names.length === 0 || names.includes('threads')) testForRaces();
});
