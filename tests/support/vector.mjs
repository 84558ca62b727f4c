// Small float64 vector and rotation helpers on plain arrays, for 2D and 3D. A 2D rotation is an angle.

export const times = (count, make) => {
  const list = [];
  for (let i = 0; i < count; i++) list.push(make(i));
  return list;
};
export const add = (u, v) => times(u.length, (k) => u[k] + v[k]);
export const subtract = (u, v) => times(u.length, (k) => u[k] - v[k]);
export const scaled = (v, factor) => times(v.length, (k) => v[k] * factor);
export const addScaled = (u, v, factor) => times(u.length, (k) => u[k] + v[k] * factor);
export const cross = (u, v) => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];

export function dot(u, v) {
  let sum = 0;
  for (let k = 0; k < u.length; k++) sum += u[k] * v[k];
  return sum;
}

export const norm = (v) => Math.sqrt(dot(v, v));
export const normalized = (v) => scaled(v, 1 / norm(v));

/** The vector of this dimension with these components; z is dropped in 2D. */
export const vector = (dim, x, y = 0, z = 0) => (dim === 3 ? [x, y, z] : [x, y]);

/** A turn by `angle` about `axis`, which 2D ignores. */
export function turn(dim, angle, axis = [0, 0, 1]) {
  return dim === 2 ? angle : [...scaled(normalized(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
}

/** The rotation that applies `first` and then `second`. */
export function compose(second, first) {
  if (typeof first === 'number') return first + second;
  const [x, y, z] = cross(second, first);
  const part = (k) => second[3] * first[k] + first[3] * second[k];
  const w = second[3] * first[3] - second[0] * first[0] - second[1] * first[1] - second[2] * first[2];
  return [x + part(0), y + part(1), z + part(2), w];
}

/** Turns a vector by an angle or a unit quaternion. */
export function rotate(rotation, v) {
  if (typeof rotation === 'number') {
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    return [cos * v[0] - sin * v[1], sin * v[0] + cos * v[1]];
  }
  const twice = scaled(cross(rotation, v), 2);
  return add(addScaled(v, twice, rotation[3]), cross(rotation, twice));
}
