// Which of the bases that have arrived shows a lens. slepwidget/scene/depth.py decides when to focus.
import { LIMITS } from "../shared";
import type { Basis } from "../solver/types";
import type { BasisPart, GraphPart, Parts } from "../wire/parts";
import { sameWeights, tally } from "./selection";
import type { Settings } from "./settings";
import { memoized } from "./store";

type State = Settings & Parts;

/** The keys of the state that decide the bases in use, apart from `exact`. */
export const BASIS_KEYS = ["bases", "focused", "operator", "weights"] as const;

/** Another selection's focused basis can substitute if it selects this share of the current one. */
const LEAST_OVERLAP = 0.5;

const focusedFor = memoized((focused: BasisPart[], operator: string, weights: Float64Array) => {
  const candidates = focused.filter((basis) => basis.operator === operator);
  const own = candidates.find(({ focus }) => focus && sameWeights(focus.weights, weights));
  const holds = ({ focus }: BasisPart) => {
    let inside = 0;
    for (const node of focus?.rows ?? []) if (focus?.weights[node]) inside += weights[node];
    return inside > LEAST_OVERLAP * tally(weights).total;
  };
  return { own, ownOrSubstitute: own ?? candidates.find(holds) };
});

export function ownFocusedBasis({ focused, operator, weights }: State): BasisPart | undefined {
  return focusedFor(focused, operator, weights).own;
}

/** The selection's own focused basis or, for a focused lens, a substitute until that arrives. */
export function focusedBasisOf({
  focused,
  operator,
  weights,
  exact,
}: State): BasisPart | undefined {
  const { own, ownOrSubstitute } = focusedFor(focused, operator, weights);
  return exact ? own : ownOrSubstitute;
}

/** The basis that shows the lens. It is the global one if there is no focused one. */
export function basisOf(state: State): BasisPart | undefined {
  return (state.exact ? undefined : focusedBasisOf(state)) ?? state.bases[state.operator];
}

/** The bandwidths at which the browser has a basis's vectors. */
export function bandwidthsOf({ focus, tieEnds }: BasisPart): number[] {
  return focus?.bandwidths ?? tieEnds;
}

/** The rows of a focused basis, if they are few enough that drawing only them saves time. */
export function fewRows({ focus }: BasisPart, nodes: number): Int32Array | undefined {
  return focus && nodes > LIMITS.medium_graph && focus.rows.length < nodes / 2
    ? focus.rows
    : undefined;
}

/** A huge graph has no Slepian view until the user selects nodes or asks for the global basis. */
export function awaitsSelection(state: State): boolean {
  const { bases, operator, repick, weights, firstBandwidths } = state;
  const hasBasis = operator in bases || firstBandwidths?.operator === operator;
  return weights.length > LIMITS.huge_graph && repick && !hasBasis && tally(weights).count === 0;
}

/** A basis as the solver takes it, with a copy of the vectors. */
export function forSolver(part: BasisPart, { nodes, degrees, components }: GraphPart): Basis {
  const { operator, values, tieEnds } = part;
  const focus = part.focus && {
    rows: part.focus.rows,
    bandwidths: part.focus.bandwidths,
    automatic: part.focus.automatic,
  };
  const autoLimit = Math.min(part.autoLimit, values.length);
  const vectors = part.vectors();
  return { operator, nodes, values, vectors, tieEnds, autoLimit, degrees, components, focus };
}

/** The focused bases with one more, which replaces any other of its selection. */
export function withFocused(focused: BasisPart[], added: BasisPart, most: number): BasisPart[] {
  const replaced = added.focus && focusedFor(focused, added.operator, added.focus.weights).own;
  return [added, ...focused.filter((basis) => basis !== replaced)].slice(0, most);
}
