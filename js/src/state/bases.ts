// Which of the bases that have arrived shows a lens. slepwidget/spectral/choose_basis.py has the
// rule, and sends its outcome with each basis. Until that arrives, a picture is provisional.
import { LIMITS, OPERATORS } from "../shared";
import { targetTrace } from "../solver/bandwidth";
import { namedAxes } from "../solver/frame";
import { AUTOMATIC, type Basis, type Frame, type FrameRequest } from "../solver/types";
import type { BasisPart, Edges, FocusPart, GlobalPart, GraphPart, Parts } from "../wire/parts";
import { isUniform, sameWeights, selectedNodes, tally } from "./selection";
import type { Settings } from "./settings";
import { memoized } from "./store";

type State = Settings & Parts;

/** The keys of the state that decide the bases in use, apart from the bandwidth. */
export const BASIS_KEYS = ["bases", "focused", "operator", "weights", "exact"] as const;

/** Another selection's focus can stand in if it selects this share of the current one. */
const LEAST_OVERLAP = 0.5;

/** A basis and a bandwidth to solve a lens with. Null leaves the bandwidth to the solver. */
export interface Source {
  basis: BasisPart;
  bandwidth: number | null;
  /** False if Python has yet to solve the lens's own basis. */
  isOwn: boolean;
}

const focusFor = memoized((focused: FocusPart[], operator: string, weights: Float64Array) => {
  const candidates = focused.filter((focus) => focus.operator === operator);
  const overlaps = (focus: FocusPart) => {
    let inside = 0;
    for (const node of selectedNodes(focus.weights)) inside += weights[node];
    return focus.rungs.length > 0 && inside > LEAST_OVERLAP * tally(weights).total;
  };
  const own = candidates.find((focus) => sameWeights(focus.weights, weights));
  return { own, substitute: own ? undefined : candidates.find(overlaps) };
});

/** As Python's `is_small_selection`: a basis of the default size cannot resolve it. */
const isSmall = memoized((weights: Float64Array, defaultSize: number, global?: GlobalPart) => {
  if (global?.energies === null || isUniform(weights)) return false;
  let trace = 0;
  for (const node of selectedNodes(weights)) {
    trace += weights[node] * (global?.energies[node] ?? defaultSize / weights.length);
  }
  return trace < targetTrace(tally(weights).total);
});

/** A given W stays for a new selection, unless one of the two needs a far wider band. */
export function keepsBandwidth(state: State, old: Float64Array, weights: Float64Array): boolean {
  const { bandwidth, graph, bases, operator } = state;
  if (bandwidth === null || !graph) return false;
  const small = (each: Float64Array) => isSmall(each, graph.defaultSize, bases[operator]);
  return !small(weights) && !(bandwidth > graph.defaultSize && small(old));
}

/** Whether the bandwidths past `alwaysExact` come from focused bases, for this selection. */
function needsFocus({ graph, weights, bases, operator }: State): boolean {
  if (!graph || graph.alwaysExact === graph.nodes) return false;
  return isSmall(weights, graph.defaultSize, bases[operator]);
}

/** The selection's own focus or, until that arrives, one that can stand in for it. */
export function focusOf(state: State): FocusPart | undefined {
  const { own, substitute } = focusFor(state.focused, state.operator, state.weights);
  return own ?? (needsFocus(state) ? substitute : undefined);
}

export function sourceOf(state: State): Source | null {
  const { bandwidth, weights, graph } = state;
  const global = state.bases[state.operator];
  const exactly = (at: number | null, isOwn = true) =>
    global ? { basis: global, bandwidth: at, isOwn } : null;
  // A focused basis has no eigenvectors to show.
  if (state.exact || (bandwidth === null && highestEigenvector(state))) return exactly(bandwidth);
  const focus = focusOf(state);
  if (!focus) {
    const isExactAnyway = bandwidth !== null && bandwidth <= (graph?.alwaysExact ?? 0);
    return exactly(bandwidth, isExactAnyway || !needsFocus(state));
  }
  const wanted = bandwidth ?? focus.automatic;
  if (wanted <= focus.above) return exactly(wanted);
  const isOwn = sameWeights(focus.weights, weights);
  const rung = focus.rungs.find(({ kernelEnds }) => wanted <= (kernelEnds.at(-1) ?? 0));
  if (rung) return { basis: rung, bandwidth: wanted, isOwn };
  if (focus.isComplete && isOwn) return exactly(wanted);
  const last = focus.rungs.at(-1);
  return last ? { basis: last, bandwidth: wanted, isOwn: false } : exactly(wanted, false);
}

/** Whether the frame is the one that Python gives for the lens, and not just the nearest here. */
export function isFinal({ basis, bandwidth, isOwn }: Source, frame: Frame, total: number): boolean {
  if (!isOwn || bandwidth !== null) return isOwn && frame.bandwidth >= (bandwidth ?? 0);
  const trace = frame.concentrations.reduce((a, b) => a + b);
  const limit = basis.canGrow
    ? basis.autoLimit
    : Math.min(basis.autoLimit, ...basis.kernelEnds.slice(-1));
  return trace >= targetTrace(total) || frame.bandwidth >= limit;
}

/** The bandwidths of the lens that each basis serves, in rising order. */
export function cutsOf(state: State, endsOf: (basis: BasisPart) => number[]) {
  const { graph, bases, operator, span } = state;
  const [global, focus] = [bases[operator], focusOf(state)];
  const exact = global ? endsOf(global) : span?.operator === operator ? span.ends : [];
  const small = focus?.above ?? (needsFocus(state) ? graph?.alwaysExact : undefined);
  const limit = (state.exact ? undefined : small) ?? Number.POSITIVE_INFINITY;
  const cuts = [
    { basis: global as BasisPart | undefined, ends: exact.filter((at) => at <= limit) },
  ];
  let top = Math.max(cuts[0].ends.at(-1) ?? 0, focus?.above ?? 0);
  for (const basis of focus?.rungs ?? []) {
    cuts.push({ basis, ends: endsOf(basis).filter((at) => at > top) });
    top = Math.max(top, basis.kernelEnds.at(-1) ?? 0);
  }
  if (focus?.isComplete) cuts.push({ basis: global, ends: exact.filter((at) => at > top) });
  return cuts;
}

/** The colour setting if it names a vector, such as "s1". A column of that name wins. */
export function colorVectorOf({ color, columns }: State): string | null {
  return color && /^[su][1-9]\d*$/.test(color) && !columns.has(color) ? color : null;
}

/** The highest k of an eigenvector "uk" that is an axis or the colour, or 0. */
export function highestEigenvector(state: State): number {
  const names = [...(namedAxes(state.axes) ?? []), colorVectorOf(state)];
  return Math.max(...names.map((name) => (name?.startsWith("u") ? Number(name.slice(1)) : 0)));
}

export function frameRequest(state: State, bandwidth: number | null): FrameRequest {
  const { weights, criterion, axes, color, against } = state;
  const colorVector = color === null ? AUTOMATIC : colorVectorOf(state);
  return { weights, bandwidth, criterion, axes, colorVector, compares: !!against };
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
export function awaitsSelection({ bases, operator, bandwidth, weights, span }: State): boolean {
  const hasBasis = operator in bases || span?.operator === operator;
  const isAimed = bandwidth !== null || tally(weights).count > 0;
  return weights.length > LIMITS.huge_graph && !hasBasis && !isAimed;
}

/** A basis as the solver takes it, with a copy of the vectors. */
export function forSolver(
  part: BasisPart,
  { nodes, degrees, components }: GraphPart,
  edges: Edges,
): Basis {
  const { operator, values, tieEnds, autoLimit, focus, startsWithCamps, isRounded } = part;
  const vectors = part.vectors();
  return {
    operator,
    nodes,
    values,
    vectors,
    isRounded,
    tieEnds,
    autoLimit,
    degrees,
    components,
    focus,
    startsWithCamps,
    absentVectors: !OPERATORS[operator].largest_first,
    edges,
  };
}

/** The foci with one more, which replaces any other of its selection. */
export function withFocus(focused: FocusPart[], added: FocusPart, most: number): FocusPart[] {
  const replaced = focusFor(focused, added.operator, added.weights).own;
  return [added, ...focused.filter((focus) => focus !== replaced)].slice(0, most);
}
