// A user's TypeScript, which tarball.test.mjs checks against the installed declarations.
import { FlatcollideError, STATIC, World } from 'flatcollide';
import { World as World2 } from 'flatcollide/2d';
import { World as ExternalWorld2 } from 'flatcollide/2d/external';
import { World as ExternalWorld } from 'flatcollide/external';

const world: World = new World({ capacity: 100, narrowPhase: 'auto' });
const crate: number = world.createShape({ type: 'box', halfExtents: [0.5, 0.5, 0.5] });
world.add(crate, { position: new Float32Array(3), flags: STATIC });
export const position: Float32Array = world.bodies.position;
export const depth: Float32Array = world.collide().depth;

const flat: World2 = new World2();
flat.add(flat.createShape({ type: 'circle', radius: 1 }), { position: [0, 1], rotation: 0.5 });

export const external = (wasm: WebAssembly.Module) => [new ExternalWorld({ wasm }), new ExternalWorld2({ wasm })];
export const codeOf = (error: unknown): string => (error instanceof FlatcollideError ? error.code : '');

// @ts-expect-error: no such option
new World({ capacty: 100 });
// @ts-expect-error: no such shape
world.createShape({ type: 'blob' });
// @ts-expect-error: a position is a vector
world.add(crate, { position: 'here' });
// @ts-expect-error: no such field
world.collide().deepness;
