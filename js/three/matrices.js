// Bodies' poses as the matrices of an InstancedMesh. This runs in every frame, and makes no garbage.

import { checkKeys, checkList } from '../check.js';
import { badArgument } from '../errors.js';
import { DISABLED } from '../flags.js';
import { dimensionOf } from './worlds.js';

/**
 * @typedef {{ x: number, y: number, z: number }} Point
 * @typedef {{ center: Point, radius: number }} SphereLike
 * @typedef {{ position: ArrayLike<number>, rotation: ArrayLike<number> }} Poses columns, by slot
 */

/**
 * @typedef {object} InstancedMeshLike
 * @property {true} isInstancedMesh
 * @property {{ array: { [index: number]: number }, count: number, needsUpdate: boolean }} instanceMatrix
 * @property {SphereLike | null} boundingSphere
 * @property {{ boundingSphere: SphereLike | null }} geometry
 */

/**
 * @typedef {object} MatrixOptions
 * @property {Poses} [previous] copies of the two columns from before the last step
 * @property {number} [alpha] how far to go from those poses to the present ones: from 0 to 1, the default
 */

const KEYS = ['previous', 'alpha'];
const MATRIX_FLOATS = 16;
const TURN = 2 * Math.PI;

/**
 * One body's blended pose (a position, a quaternion and a scale), and the blend's alpha. Passed as arguments, each
 * number would be garbage.
 */
const pose = new Float64Array(9);
const [ROTATION, SCALE, ALPHA] = [3, 7, 8];

/** @param {Poses} from @param {Poses} to @param {number} slot */
function blend3D(from, to, slot) {
  const alpha = pose[ALPHA];
  for (let k = 0; k < 3; k++) pose[k] = (1 - alpha) * from.position[3 * slot + k] + alpha * to.position[3 * slot + k];
  let dot = 0;
  let fromLength2 = 0;
  let toLength2 = 0;
  for (let k = 4 * slot; k < 4 * slot + 4; k++) {
    dot += from.rotation[k] * to.rotation[k];
    fromLength2 += from.rotation[k] * from.rotation[k];
    toLength2 += to.rotation[k] * to.rotation[k];
  }
  // Spherical interpolation, the shorter way round, of quaternions of any length. The result's length does not matter.
  // A `from` of zeros, as in a new body's row, makes `half` NaN, and so gives `to`.
  const half = alpha === 1 ? 0 : Math.acos(Math.min(1, Math.abs(dot) / Math.sqrt(fromLength2 * toLength2)));
  const fromWeight = half > 0 ? ((dot < 0 ? -1 : 1) * Math.sin((1 - alpha) * half)) / Math.sqrt(fromLength2) : 0;
  const toWeight = half > 0 ? Math.sin(alpha * half) / Math.sqrt(toLength2) : 1;
  for (let k = 0; k < 4; k++) {
    pose[ROTATION + k] = fromWeight * from.rotation[4 * slot + k] + toWeight * to.rotation[4 * slot + k];
  }
}

/** A 2D body lies in the XY plane. @param {Poses} from @param {Poses} to @param {number} slot */
function blend2D(from, to, slot) {
  const alpha = pose[ALPHA];
  for (let k = 0; k < 2; k++) pose[k] = (1 - alpha) * from.position[2 * slot + k] + alpha * to.position[2 * slot + k];
  const turn = to.rotation[slot] - from.rotation[slot];
  const angle = to.rotation[slot] - (1 - alpha) * (turn - TURN * Math.round(turn / TURN));
  pose[2] = pose[ROTATION] = pose[ROTATION + 1] = 0;
  pose[ROTATION + 2] = Math.sin(angle / 2);
  pose[ROTATION + 3] = Math.cos(angle / 2);
}

/** Writes `pose` as a column-major matrix. @param {{ [index: number]: number }} out @param {number} at */
function compose(out, at) {
  const x = pose[ROTATION];
  const y = pose[ROTATION + 1];
  const z = pose[ROTATION + 2];
  const w = pose[ROTATION + 3];
  const scale = pose[SCALE];
  const s = (2 * scale) / (x * x + y * y + z * z + w * w);
  out[at] = scale - s * (y * y + z * z);
  out[at + 1] = s * (x * y + w * z);
  out[at + 2] = s * (x * z - w * y);
  out[at + 4] = s * (x * y - w * z);
  out[at + 5] = scale - s * (x * x + z * z);
  out[at + 6] = s * (y * z + w * x);
  out[at + 8] = s * (x * z + w * y);
  out[at + 9] = s * (y * z - w * x);
  out[at + 10] = scale - s * (x * x + y * y);
  for (let k = 0; k < 3; k++) {
    out[at + 4 * k + 3] = 0;
    out[at + 12 + k] = pose[k];
  }
  out[at + 15] = 1;
}

/** three.js works out a mesh's bounding sphere once, and culls by it: this grows it to hold `pose`. @param {InstancedMeshLike} mesh */
function growBounds({ boundingSphere, geometry: { boundingSphere: own } }) {
  if (!boundingSphere || !own) return;
  const { center } = boundingSphere;
  const reach = own.radius + Math.sqrt(own.center.x ** 2 + own.center.y ** 2 + own.center.z ** 2);
  const distance = Math.sqrt((pose[0] - center.x) ** 2 + (pose[1] - center.y) ** 2 + (pose[2] - center.z) ** 2);
  if (distance + pose[SCALE] * reach > boundingSphere.radius) boundingSphere.radius = distance + pose[SCALE] * reach;
}

/**
 * Stores the alpha, and returns the poses to blend from, if there are any.
 * @param {MatrixOptions} options @param {number} dim @param {number} end of the slots
 */
function readBlend(options, dim, end) {
  const { previous } = checkKeys('options', options, KEYS);
  if (options.alpha !== undefined) {
    pose[ALPHA] = typeof options.alpha === 'number' ? options.alpha : NaN;
    if (!(pose[ALPHA] >= 0 && pose[ALPHA] <= 1)) throw badArgument('alpha', options.alpha, 'a number from 0 to 1');
  } else if (previous === undefined) {
    return undefined;
  }
  const rotationFloats = dim === 3 ? 4 : 1;
  if (previous && previous.position?.length >= dim * end && previous.rotation?.length >= rotationFloats * end)
    return previous;
  throw badArgument('previous', previous, '{ position, rotation }, copies of those columns that hold all the slots');
}

/**
 * Gives instance i the pose and scale of the body in `slots[i]`. An empty or disabled slot gets a scale of zero.
 * @param {import('./worlds.js').WorldLike} world 3D or 2D
 * @param {ArrayLike<number>} slots
 * @param {InstancedMeshLike} instancedMesh
 * @param {MatrixOptions} [options]
 */
export function writeMatrices(world, slots, instancedMesh, options) {
  const dim = dimensionOf(world);
  const { bodies, capacity } = world;
  if (!instancedMesh?.isInstancedMesh) throw badArgument('instancedMesh', instancedMesh, 'a three.js InstancedMesh');
  const { instanceMatrix } = instancedMesh;
  if (checkList('slots', slots).length > instanceMatrix.count) {
    throw badArgument('slots.length', slots.length, `at most the mesh's ${instanceMatrix.count} instances`);
  }
  let end = 0;
  for (let i = 0; i < slots.length; i++) {
    if (!Number.isInteger(slots[i]) || slots[i] < 0 || slots[i] >= capacity) {
      throw badArgument(`slots[${i}]`, slots[i], `a slot, from 0 to ${capacity - 1}`);
    }
    end = Math.max(end, slots[i] + 1);
  }
  pose[ALPHA] = 1;
  const from = (options !== undefined && readBlend(options, dim, end)) || bodies;

  const { flags, scale } = bodies;
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i];
    if (world.has(slot) && !(flags[slot] & DISABLED)) {
      if (dim === 3) blend3D(from, bodies, slot);
      else blend2D(from, bodies, slot);
      pose[SCALE] = scale[slot];
      growBounds(instancedMesh);
    } else {
      pose.fill(0);
      pose[ROTATION + 3] = 1;
    }
    compose(instanceMatrix.array, MATRIX_FLOATS * i);
  }
  instanceMatrix.needsUpdate = true;
}
