// Settings to and from the form of slepwidget/scene/wire.py, in which a selection is a bitmap.
import type { NamedSelection } from "../state/lens";
import type { Settings } from "../state/settings";
import { type Bitmap, fromBitmap, toBitmap } from "./weights";

type Encoded<T> = Omit<T, "weights"> & { weights: Bitmap };

export type EncodedSettings = Partial<
  Encoded<Omit<Settings, "tour">> & {
    tour: (Omit<NamedSelection, "lens"> & { lens: Encoded<NamedSelection["lens"]> })[];
  }
>;

export function encodeLens<T extends { weights: Float64Array }>(lens: T): Encoded<T> {
  return { ...lens, weights: toBitmap(lens.weights) };
}

export function encodeSettings({ weights, tour, ...rest }: Partial<Settings>): EncodedSettings {
  return {
    ...rest,
    ...(weights && { weights: toBitmap(weights) }),
    ...(tour && { tour: tour.map((named) => ({ ...named, lens: encodeLens(named.lens) })) }),
  };
}

export function decodeSettings({ weights, tour, ...rest }: EncodedSettings): Partial<Settings> {
  const decodedTour = tour?.map(({ lens, ...named }) => {
    return { ...named, lens: { ...lens, weights: fromBitmap(lens.weights) } };
  });
  return {
    ...rest,
    ...(weights && { weights: fromBitmap(weights) }),
    ...(decodedTour && { tour: decodedTour }),
  };
}
