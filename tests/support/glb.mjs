/**
 * A binary glTF file: a unit square, which its node stretches to a floor 40 wide at a height of 2.
 * @param {object} [changes] replace members of its JSON
 */
export function floorFile(changes) {
  const data = Buffer.concat([
    Buffer.from(Float32Array.of(-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1).buffer),
    Buffer.from(Uint16Array.of(0, 2, 1, 0, 3, 2).buffer),
  ]);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [0, 2, 0], scale: [20, 1, 20] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, 0, -1], max: [1, 0, 1] },
      { bufferView: 0, byteOffset: 48, componentType: 5123, count: 6, type: 'SCALAR' },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
    ...changes,
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const header = [Buffer.from('glTF'), words(2, 28 + json.length + data.length)];
  const chunks = [words(json.length), Buffer.from('JSON'), json, words(data.length), Buffer.from('BIN\0'), data];
  return new Uint8Array(Buffer.concat([...header, ...chunks])).buffer;
}
