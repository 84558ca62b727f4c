// Edits a module's export section. Emscripten has no setting that drops its runtime's exports.
// The format: https://webassembly.github.io/spec/core/binary/modules.html

const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;

/**
 * An unsigned number as LEB128: seven bits a byte, with the top bit set on all but the last.
 * @param {number} value
 * @returns {number[]}
 */
function encodeNumber(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encodeNumber(value >>> 7)];
}

/**
 * @param {Buffer} module
 * @param {(name: string) => boolean} isKept
 * @returns {Buffer<ArrayBuffer>} a copy with only those exports
 */
export function keepExports(module, isKept) {
  let offset = HEADER_BYTES;
  const readNumber = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = module[offset++];
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return value;
    }
  };

  while (module[offset++] !== EXPORT_SECTION) {
    if (offset > module.length) throw new Error('The module has no export section.');
    const size = readNumber();
    offset += size;
  }
  const before = module.subarray(0, offset);
  readNumber(); // The section's size.

  const kept = [];
  for (let remaining = readNumber(); remaining > 0; remaining--) {
    const start = offset;
    const nameLength = readNumber();
    const name = module.toString('utf8', offset, offset + nameLength);
    offset += nameLength + 1; // One byte gives the export's kind, and its index follows.
    readNumber();
    if (isKept(name)) kept.push(module.subarray(start, offset));
  }
  const section = Buffer.concat([Buffer.from(encodeNumber(kept.length)), ...kept]);
  return Buffer.concat([before, Buffer.from(encodeNumber(section.length)), section, module.subarray(offset)]);
}
