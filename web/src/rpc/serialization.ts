/** Decodes the blocks of rpc/serialization.py. Arrays are flat views of the block, not copies. */

const ARRAY_TYPES = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function decodeMessage<T>(block: ArrayBuffer): T {
  const headerLength = new DataView(block).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(block, 4, headerLength));
  return JSON.parse(header, (_, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, offset, length] = value.$array as [keyof typeof ARRAY_TYPES, number, number];
    return new ARRAY_TYPES[type](block, 4 + headerLength + offset, length);
  });
}
