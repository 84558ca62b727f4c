// `npm start`: builds the library, serves the demo in web/ and prints its URL.
//
//   npm start -- [--port n] [--no-build]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { main, ROOT, run } from './lib/shell.mjs';

await main(async () => {
  const { values } = parseArgs({ options: { port: { type: 'string' }, 'no-build': { type: 'boolean' } } });
  const { port = process.env.PORT } = values;
  if (!values['no-build']) run(process.execPath, ['scripts/build.mjs']);

  const { createServer } = await import('vite');
  const server = await createServer({ root: join(ROOT, 'web'), server: port ? { port: Number(port) } : {} });
  await server.listen();
  console.log(`The flatcollide demo is at ${server.resolvedUrls?.local[0]}`);
});
