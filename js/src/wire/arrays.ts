// Typed arrays inside JSON, as `pack` in slepwidget/scene/wire.py writes them.
import { inflateSync } from "fflate";
import { fromPageVectors } from "./page-vectors";

const TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  int16: Int16Array,
  int8: Int8Array,
  uint8: Uint8Array,
};

/** An array inside JSON. Its bytes are a range of a message's data or, in a page, text. */
interface Packed {
  dtype: keyof typeof TYPES;
  /** A narrower type in which its values are stored. */
  stored?: keyof typeof TYPES;
  bytes: [start: number, end: number] | string;
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** The reverse of Python's `_as_text`, for entries of `width` bytes. */
function fromText(text: string, width: number): Uint8Array<ArrayBuffer> {
  const rows = inflateSync(fromBase64(text));
  if (width === 1) return rows.slice();
  const bytes = new Uint8Array(rows.length);
  for (let byte = 0, from = 0; byte < width; byte++) {
    for (let to = byte; to < bytes.length; to += width) bytes[to] = rows[from++];
  }
  return bytes;
}

/** An array that was sent without its zeros. */
interface Sparse {
  length: number;
  at: Int32Array;
  nonzero: Float64Array | Float32Array;
}

function withZeros({ length, at, nonzero }: Sparse): Sparse["nonzero"] {
  const array = new (nonzero instanceof Float64Array ? Float64Array : Float32Array)(length);
  for (let k = 0; k < at.length; k++) array[at[k]] = nonzero[k];
  return array;
}

/** What Python's `on_grid` makes of coordinates. */
function fromGrid({ steps, step }: { steps: Float32Array; step: number }): Float32Array {
  for (let i = 0; i < steps.length; i++) steps[i] *= step;
  return steps;
}

/** The value with each packed array made a typed one. Each is a copy, and so is aligned. */
export function unpack<T>(value: unknown, data: Uint8Array = new Uint8Array()): T {
  if (value === null || typeof value !== "object") return value as T;
  if (Array.isArray(value)) return value.map((item) => unpack(item, data)) as T;
  if ("dtype" in value && "bytes" in value) {
    const { dtype, stored, bytes } = value as Packed;
    const Type = TYPES[stored ?? dtype];
    const copy =
      typeof bytes === "string" ? fromText(bytes, Type.BYTES_PER_ELEMENT) : data.slice(...bytes);
    const array = new Type(copy.buffer);
    return (stored ? new TYPES[dtype](array) : array) as T;
  }
  const entries = Object.entries(value).map(([key, item]) => [key, unpack(item, data)]);
  const unpacked = Object.fromEntries(entries);
  if ("places" in value && "counts" in value) return fromPageVectors(unpacked) as T;
  if ("steps" in value && "step" in value) return fromGrid(unpacked) as T;
  return "nonzero" in value && "at" in value ? (withZeros(unpacked) as T) : unpacked;
}

/** The reverse of `unpack`: the JSON text, and the arrays that make up its data when joined. */
export function pack(value: unknown): { json: string; arrays: Uint8Array[] } {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const json = JSON.stringify(value, (_, item) => {
    const dtype = Object.entries(TYPES).find(([, type]) => item instanceof type)?.[0];
    if (!dtype) return item;
    arrays.push(bytesOf(item));
    end += item.byteLength;
    return { dtype, bytes: [end - item.byteLength, end] };
  });
  return { json, arrays };
}
