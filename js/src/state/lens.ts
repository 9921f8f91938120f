// The same types as in slepwidget/scene/lens.py and slepwidget/spectral/choose_basis.py.
import type { ViewSettings } from "../shared";
import type { Criterion, Operator } from "../solver/types";
import { sameWeights } from "./selection";

/** What is asked for: the choices that decide the Slepian vectors. */
export interface LensRequest {
  /** Each node's weight in the selection. The array is never changed in place. */
  readonly weights: Float64Array;
  /** Null has one picked for the selection. */
  readonly bandwidth: number | null;
  readonly operator: Operator;
  readonly criterion: Criterion;
  /** Use eigenvectors, even where the selection would get a focused basis. */
  readonly exact: boolean;
}

/** What a request was solved to: W ends a tie, and `exact` says whether it got eigenvectors. */
export interface Lens extends LensRequest {
  readonly bandwidth: number;
}

/** A lens that the user has kept. The tour is a sequence of these. */
export interface NamedSelection {
  readonly name: string;
  readonly caption: string;
  /** It is solved, unless it was kept while Python had yet to pick its bandwidth. */
  readonly lens: LensRequest;
  /** Recalling the selection changes only these settings. */
  readonly view: Partial<ViewSettings>;
}

export const LENS_KEYS = ["weights", "bandwidth", "operator", "criterion", "exact"] as const;

export function lensOf({
  weights,
  bandwidth,
  operator,
  criterion,
  exact,
}: LensRequest): LensRequest {
  return { weights, bandwidth, operator, criterion, exact };
}

/** The settings with which a named selection is shown. */
export function settingsOf({
  name,
  lens,
  view,
}: NamedSelection): LensRequest & Partial<ViewSettings> {
  // A copy, because `Presenter` tells that a turn has been set by its being a new array.
  return { ...lens, ...structuredClone(view), stop: name };
}

/** Whether a lens and its settings are all that a named selection keeps. */
export function isShowing(named: NamedSelection, lens: LensRequest, view: ViewSettings): boolean {
  const same = ([key, value]: [string, unknown]) =>
    `${view[key as keyof ViewSettings]}` === `${value}`;
  return sameLens(named.lens, lens) && Object.entries(named.view).every(same);
}

export function sameLens(a: LensRequest, b: LensRequest): boolean {
  return LENS_KEYS.every((key) =>
    key === "weights" ? sameWeights(a.weights, b.weights) : a[key] === b[key],
  );
}
