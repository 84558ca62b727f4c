// Runs one measurement for hosts.mjs, and writes the result to file descriptor 3.
import { writeFileSync } from 'node:fs';

const { moduleUrl, name, args } = JSON.parse(process.argv[2]);
const result = await (await import(moduleUrl))[name](...args);
writeFileSync(3, JSON.stringify(result ?? null));
process.exit(); // A peer's threaded build keeps idle workers alive.
