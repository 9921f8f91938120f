// The same types as in slepwidget/scene/lens.py.
import type { ViewSettings } from "../shared";
import type { Criterion, Operator } from "../solver/types";
import { sameWeights } from "./selection";

/** The choices that decide the Slepian vectors. */
export interface Lens {
  /** Each node's weight in the selection. The array is never changed in place. */
  readonly weights: Float64Array;
  readonly bandwidth: number;
  readonly operator: Operator;
  readonly criterion: Criterion;
  /** False where the basis is focused on the selection, and the bandwidth is an estimate. */
  readonly exact: boolean;
}

/** A lens that the user has kept. The tour is a sequence of these. */
export interface NamedSelection {
  readonly name: string;
  readonly caption: string;
  readonly lens: Lens;
  /** Recalling the selection changes only these settings. */
  readonly view: Partial<ViewSettings>;
}

export const LENS_KEYS = ["weights", "bandwidth", "operator", "criterion", "exact"] as const;

export function lensOf({ weights, bandwidth, operator, criterion, exact }: Lens): Lens {
  return { weights, bandwidth, operator, criterion, exact };
}

/** The settings with which a named selection is shown. */
export function settingsOf({ lens, view }: NamedSelection): Lens & Partial<ViewSettings> {
  // A copy, because `Presenter` tells that a turn has been set by its being a new array.
  return { ...lens, ...structuredClone(view) };
}

export function sameLens(a: Lens, b: Lens): boolean {
  return LENS_KEYS.every((key) =>
    key === "weights" ? sameWeights(a.weights, b.weights) : a[key] === b[key],
  );
}
