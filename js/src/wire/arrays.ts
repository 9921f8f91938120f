const TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  int8: Int8Array,
  uint8: Uint8Array,
};

/** An array as Python's `scene.wire` sends it. In a page, its bytes are base64 text. */
export interface Packed {
  dtype: keyof typeof TYPES;
  bytes: ArrayBufferView | string;
}

function copyBytes(bytes: Packed["bytes"]): ArrayBuffer {
  // A received view may be unaligned, so it is always copied.
  if (typeof bytes !== "string") {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice().buffer;
  }
  const text = atob(bytes);
  const copy = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) copy[i] = text.charCodeAt(i);
  return copy.buffer;
}

/** The value with each packed array made a typed one. A number for bytes indexes `buffers`. */
export function unpack<T>(value: unknown, buffers: ArrayBufferView[] = []): T {
  if (value === null || typeof value !== "object") return value as T;
  if (Array.isArray(value)) return value.map((item) => unpack(item, buffers)) as T;
  if ("dtype" in value && "bytes" in value) {
    const { dtype, bytes } = value as Packed | { dtype: Packed["dtype"]; bytes: number };
    return new TYPES[dtype](copyBytes(typeof bytes === "number" ? buffers[bytes] : bytes)) as T;
  }
  const entries = Object.entries(value).map(([key, item]) => [key, unpack(item, buffers)]);
  return Object.fromEntries(entries);
}

/** The reverse of `unpack`. With `buffers`, the bytes go there and leave their index behind. */
export function pack(value: unknown, buffers?: ArrayBuffer[]): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => pack(item, buffers));
  const dtype = Object.entries(TYPES).find(([, type]) => value instanceof type)?.[0];
  if (dtype) {
    const buffer = copyBytes(value as ArrayBufferView);
    return { dtype, bytes: buffers ? buffers.push(buffer) - 1 : new DataView(buffer) };
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, pack(item, buffers)]));
}
