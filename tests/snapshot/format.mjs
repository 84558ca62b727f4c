// The snapshot format as docs/snapshots.md gives it, written apart from the library.

const P = [0x9e3779b185ebca87n, 0xc2b2ae3d27d4eb4fn, 0x165667b19e3779f9n, 0x85ebca77c2b2ae63n, 0x27d4eb2f165667c5n];
const wrap = (x) => BigInt.asUintN(64, x);
const rotate = (x, bits) => wrap((wrap(x) << bits) | (wrap(x) >> (64n - bits)));
const round = (lane, input) => wrap(rotate(lane + input * P[1], 31n) * P[0]);
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function xxh64(bytes) {
  const view = viewOf(bytes);
  let [at, hash] = [0, P[4]];
  const next = () => {
    at += 8;
    return view.getBigUint64(at - 8, true);
  };
  if (bytes.length >= 32) {
    let lanes = [P[0] + P[1], P[1], 0n, wrap(-P[0])];
    while (at + 32 <= bytes.length) lanes = lanes.map((lane) => round(lane, next()));
    hash = [1n, 7n, 12n, 18n].reduce((sum, bits, k) => sum + rotate(lanes[k], bits), 0n);
    for (const lane of lanes) hash = (wrap(hash) ^ round(0n, lane)) * P[0] + P[3];
  }
  hash = wrap(hash + BigInt(bytes.length));
  while (at + 8 <= bytes.length) hash = wrap(rotate(hash ^ round(0n, next()), 27n) * P[0] + P[3]);
  for (; at + 4 <= bytes.length; at += 4)
    hash = wrap(rotate(hash ^ (BigInt(view.getUint32(at, true)) * P[0]), 23n) * P[1] + P[2]);
  for (; at < bytes.length; at++) hash = wrap(rotate(hash ^ (BigInt(bytes[at]) * P[4]), 11n) * P[0]);
  hash = wrap((hash ^ (hash >> 33n)) * P[1]);
  hash = wrap((hash ^ (hash >> 29n)) * P[2]);
  return hash ^ (hash >> 32n);
}

const HEADER = { version: 4, size: 16, dimension: 20, slotCount: 24, revision: 28 };

/** The header's fields, and `sections`, a map from each tag to its bytes. */
export function parse(bytes) {
  const view = viewOf(bytes);
  const sections = new Map();
  for (let at = 32; at < bytes.length; at += 8 + view.getUint32(at + 4, true)) {
    const tag = String.fromCharCode(...bytes.subarray(at, at + 4));
    sections.set(tag, Uint8Array.from(bytes.subarray(at + 8, at + 8 + view.getUint32(at + 4, true))));
  }
  const fields = Object.entries(HEADER).map(([name, at]) => [name, view.getUint32(at, true)]);
  return { ...Object.fromEntries(fields), sections };
}

/** Makes the checksum right, in place. */
export function seal(bytes) {
  viewOf(bytes).setBigUint64(8, xxh64(bytes.subarray(16)), true);
  return bytes;
}

/** The reverse of `parse`. */
export function assemble({ sections, ...header }) {
  const size = [...sections].reduce((sum, [, content]) => sum + 8 + content.length, 32);
  const bytes = new Uint8Array(size);
  const view = viewOf(bytes);
  const encode = (text) => new TextEncoder().encode(text);
  bytes.set(encode('FCsn'));
  for (const [name, at] of Object.entries(HEADER)) view.setUint32(at, { ...header, size }[name], true);
  let at = 32;
  for (const [tag, content] of sections) {
    bytes.set(encode(tag), at);
    view.setUint32(at + 4, content.length, true);
    bytes.set(content, at + 8);
    at += 8 + content.length;
  }
  return seal(bytes);
}

/** The same snapshot as a release with another solver would take it. */
export const ofAnotherRelease = (bytes) => assemble({ ...parse(bytes), revision: 0 });
