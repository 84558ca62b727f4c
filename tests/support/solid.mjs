// Convex shapes in float64, written from the API's words alone: the ground that the reference stands on.
//
// A "placed" shape is `{ shape: description, position?, rotation?, scale? }`, as in cases.json.
// A Solid is a placed shape made ready for questions. It is a core plus a rounding radius: a sphere
// is a rounded point and a capsule a rounded segment. 2D solids lie in the plane z = 0.
import { times } from './vector.mjs';

const MIN_SIZE = 0.001;
const [POINTS, BOX, CYLINDER, CONE] = [0, 1, 2, 3];
const forms = new WeakMap();

function pointsForm(points, rounding) {
  let size = 0;
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [0, 0];
    for (let i = axis; i < points.length; i += 3) {
      low = Math.min(low, points[i]);
      high = Math.max(high, points[i]);
    }
    size = Math.max(size, high - low + 2 * rounding);
  }
  return { core: POINTS, data: Float64Array.from(points), rounding, size };
}

function makeForm(shape, dim) {
  const { type, radius, halfHeight } = shape;
  if (type === 'sphere' || type === 'circle') return pointsForm([0, 0, 0], radius);
  if (type === 'capsule') return pointsForm([0, -halfHeight, 0, 0, halfHeight, 0], radius);
  if (type === 'hull') {
    const { points } = shape;
    const inPlane = (i) => (i % 3 === 2 ? 0 : points[i - Math.floor(i / 3)]);
    return pointsForm(dim === 3 ? points : times(1.5 * points.length, inPlane), 0);
  }
  const core = { box: BOX, cylinder: CYLINDER, cone: CONE }[type];
  if (core === undefined) throw new Error(`the reference knows no convex shape '${type}'`);
  const [x, y, z = 0] = core === BOX ? shape.halfExtents : [radius, halfHeight];
  return { core, data: Float64Array.of(x, y, z), rounding: 0, size: 2 * Math.max(x, y, z) };
}

function formOf(shape, dim) {
  let form = forms.get(shape);
  if (form?.dim !== dim) {
    form = makeForm(shape, dim);
    form.dim = dim;
    forms.set(shape, form);
  }
  return form;
}

export class Solid {
  /** Makes a solid of a placed shape. The pose is rounded to float32, as a world stores it. */
  constructor(dim, placed) {
    this.position = new Float64Array(3);
    this.axes = new Float64Array(9); // the local x, y and z axes in the world, unit length
    this.set(dim, placed ?? { shape: { type: 'sphere', radius: 0 } });
  }

  /** Reuses this object for another placed shape. */
  set(dim, { shape, position, rotation, scale = 1 }) {
    this.dim = dim;
    this.form = formOf(shape, dim);
    this.scale = Math.fround(scale);
    this.rounding = this.form.rounding * this.scale;
    this.size = Math.max(MIN_SIZE, this.form.size * this.scale);
    for (let k = 0; k < 3; k++) this.position[k] = position && k < dim ? Math.fround(position[k]) : 0;
    if (rotation === undefined) this.#turn(0, 0, 0, 1);
    else if (dim === 2) this.#turn(0, 0, Math.sin(Math.fround(rotation) / 2), Math.cos(Math.fround(rotation) / 2));
    else
      this.#turn(
        Math.fround(rotation[0]),
        Math.fround(rotation[1]),
        Math.fround(rotation[2]),
        Math.fround(rotation[3]),
      );
    return this;
  }

  #turn(x, y, z, w) {
    const s = 2 / (x * x + y * y + z * z + w * w);
    const m = this.axes;
    m[0] = 1 - s * (y * y + z * z);
    m[1] = s * (x * y + z * w);
    m[2] = s * (x * z - y * w);
    m[3] = s * (x * y - z * w);
    m[4] = 1 - s * (x * x + z * z);
    m[5] = s * (y * z + x * w);
    m[6] = s * (x * z + y * w);
    m[7] = s * (y * z - x * w);
    m[8] = 1 - s * (x * x + y * y);
  }

  /** Writes to `out` the core's farthest point along `sign * direction` (3 numbers), as an offset from the position. */
  coreSupport(direction, sign, out) {
    const m = this.axes;
    const { core, data } = this.form;
    const dx = sign * (m[0] * direction[0] + m[1] * direction[1] + m[2] * direction[2]);
    const dy = sign * (m[3] * direction[0] + m[4] * direction[1] + m[5] * direction[2]);
    const dz = sign * (m[6] * direction[0] + m[7] * direction[1] + m[8] * direction[2]);
    let x = 0;
    let y = 0;
    let z = 0;
    if (core === POINTS) {
      let best = -Infinity;
      let at = 0;
      for (let i = 0; i < data.length; i += 3) {
        const reach = data[i] * dx + data[i + 1] * dy + data[i + 2] * dz;
        if (reach > best) {
          best = reach;
          at = i;
        }
      }
      x = data[at];
      y = data[at + 1];
      z = data[at + 2];
    } else if (core === BOX) {
      x = dx < 0 ? -data[0] : data[0];
      y = dy < 0 ? -data[1] : data[1];
      z = dz < 0 ? -data[2] : data[2];
    } else {
      const across = Math.sqrt(dx * dx + dz * dz);
      const isApex = core === CONE && 2 * data[1] * dy > data[0] * across;
      y = isApex || (core === CYLINDER && dy > 0) ? data[1] : -data[1];
      if (!isApex && across > 0) {
        x = (data[0] * dx) / across;
        z = (data[0] * dz) / across;
      }
    }
    for (let k = 0; k < 3; k++) out[k] = this.scale * (m[k] * x + m[3 + k] * y + m[6 + k] * z);
  }

  /** The solid's farthest point along `direction`, in the world. */
  support(direction) {
    const unit = toUnit(direction, scratchDirection);
    this.coreSupport(unit, 1, scratchPoint);
    const point = [];
    for (let k = 0; k < this.dim; k++) point.push(this.position[k] + scratchPoint[k] + this.rounding * unit[k]);
    return point;
  }

  /** Writes to `out` a normal of a cylinder's or cone's side where it is nearest to a world point; false for other shapes. */
  sideNormalToward(point, out) {
    const { core, data } = this.form;
    if (core !== CYLINDER && core !== CONE) return false;
    const m = this.axes;
    let x = 0;
    let z = 0;
    for (let k = 0; k < 3; k++) {
      x += m[k] * (point[k] - this.position[k]);
      z += m[6 + k] * (point[k] - this.position[k]);
    }
    if (x === 0 && z === 0) x = 1;
    const y = core === CONE ? (length(x, 0, z) * data[0]) / (2 * data[1]) : 0;
    for (let k = 0; k < 3; k++) out[k] = m[k] * x + m[3 + k] * y + m[6 + k] * z;
    return true;
  }

  /** The signed distance from a world point to the surface, negative inside; undefined for a hull, which has no closed form. */
  closedFormDistance(point) {
    const { core, data, rounding } = this.form;
    if (core === POINTS && rounding === 0) return undefined;
    const m = this.axes;
    const px = (point[0] - this.position[0]) / this.scale;
    const py = (point[1] - this.position[1]) / this.scale;
    const pz = this.dim === 3 ? (point[2] - this.position[2]) / this.scale : 0;
    const x = m[0] * px + m[1] * py + m[2] * pz;
    const y = m[3] * px + m[4] * py + m[5] * pz;
    const z = m[6] * px + m[7] * py + m[8] * pz;
    const across = length(x, 0, z);
    let distance;
    if (core === POINTS) distance = length(across, Math.max(0, Math.abs(y) + data[1]), 0) - rounding;
    else if (core === CONE) distance = coneDistance(across, y, data[0], data[1]);
    else if (core === CYLINDER) distance = boxDistance(across - data[0], Math.abs(y) - data[1], -Infinity);
    else
      distance = boxDistance(
        Math.abs(x) - data[0],
        Math.abs(y) - data[1],
        this.dim === 3 ? Math.abs(z) - data[2] : -Infinity,
      );
    return distance * this.scale;
  }
}

const scratchDirection = new Float64Array(3);
const scratchPoint = new Float64Array(3);

export const length = (x, y, z) => Math.sqrt(x * x + y * y + z * z);

/** Writes a 2D or 3D vector to `out` as 3 numbers of unit length. */
export function toUnit(vector, out) {
  const z = vector.length > 2 ? vector[2] : 0;
  const norm = length(vector[0], vector[1], z);
  out[0] = vector[0] / norm;
  out[1] = vector[1] / norm;
  out[2] = z / norm;
  return out;
}

/** The arguments say how far the point lies beyond each pair of faces. */
function boxDistance(x, y, z) {
  return length(Math.max(x, 0), Math.max(y, 0), Math.max(z, 0)) + Math.min(0, Math.max(x, y, z));
}

function coneDistance(across, y, radius, halfHeight) {
  const [height, up] = [2 * halfHeight, y + halfHeight];
  const toBase = length(Math.max(0, across - radius), up, 0);
  const along = Math.min(1, Math.max(0, ((radius - across) * radius + up * height) / (radius ** 2 + height ** 2)));
  const toSlant = length(across - radius * (1 - along), up - height * along, 0);
  const isInside = up > 0 && across / radius + up / height < 1;
  return (isInside ? -1 : 1) * Math.min(toBase, toSlant);
}

/** The tolerance of the accuracy promise, for two solids. */
export function tau(a, b) {
  return 0.001 * Math.min(a.size, b.size) + 0.000002 * Math.max(a.size, b.size);
}

/** How far B must move along `direction` to clear A; negative for a gap. The signed depth is its least value. */
export function overlapAlong(a, b, direction) {
  const unit = toUnit(direction, scratchDirection);
  let overlap = a.rounding + b.rounding;
  a.coreSupport(unit, 1, scratchPoint);
  for (let k = 0; k < 3; k++) overlap += unit[k] * (a.position[k] - b.position[k] + scratchPoint[k]);
  b.coreSupport(unit, -1, scratchPoint);
  for (let k = 0; k < 3; k++) overlap -= unit[k] * scratchPoint[k];
  return overlap;
}
