import type { Settings, Stop, Turn } from "../state/settings";
import { pack, unpack } from "./arrays";
import type { Part } from "./parts";
import { type Bitmap, fromBitmap, toBitmap } from "./weights";

export interface WirePart {
  kind: Part["kind"];
  body: Record<string, unknown>;
}

export function decodePart({ kind, body }: WirePart, buffers?: ArrayBufferView[]): Part {
  if (kind !== "basis") return { kind, body: unpack(body, buffers) } as Part;
  const { vectors, ...rest } = body;
  const small = unpack<object>(rest, buffers);
  return { kind, body: { ...small, vectors: () => unpack(vectors, buffers) } } as Part;
}

type WireStop = Omit<Stop, "weights"> & { weights: Bitmap };
type WireSettings = { weights?: Bitmap; tour?: WireStop[]; turn?: [...Turn, set?: number] };

export function decodeSettings(wire: Record<string, unknown>): Partial<Settings> {
  const { weights, tour, turn, ...rest } = unpack<WireSettings>(wire);
  return {
    ...rest,
    ...(turn && { turn: [turn[0], turn[1]] }),
    ...(weights && { weights: fromBitmap(weights) }),
    ...(tour && { tour: tour.map((stop) => ({ ...stop, weights: fromBitmap(stop.weights) })) }),
  };
}

export function encodeSettings({
  weights,
  tour,
  ...rest
}: Partial<Settings>): Record<string, unknown> {
  return pack({
    ...rest,
    ...(weights && { weights: toBitmap(weights) }),
    ...(tour && { tour: tour.map((stop) => ({ ...stop, weights: toBitmap(stop.weights) })) }),
  }) as Record<string, unknown>;
}
