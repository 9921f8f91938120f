/** Typed arrays in JSON, as base64, the way that tests/parity/conftest.py writes and reads them. */
const ARRAYS = { float64: Float64Array, float32: Float32Array, int32: Int32Array, int8: Int8Array };

export function decode(_: string, value: { dtype?: keyof typeof ARRAYS; data: string } | null) {
  if (!value?.dtype) return value;
  return new ARRAYS[value.dtype](new Uint8Array(Buffer.from(value.data, "base64")).buffer);
}

export function encode(_: string, value: unknown) {
  if (!ArrayBuffer.isView(value)) return value;
  const data = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64");
  return { dtype: Object.entries(ARRAYS).find(([, kind]) => value instanceof kind)?.[0], data };
}
