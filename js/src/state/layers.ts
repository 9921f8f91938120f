// The layers on show, and what has arrived of them. Each choice is solved on its own graph.
import { OPERATORS, type ViewSettings } from "../shared";
import { emptyFrame } from "../solver/layer-frame";
import type { Frame, FrameRequest, Operator } from "../solver/types";
import type { LayerParts, Parts } from "../wire/parts";
import { frameRequest, type Source, sourceOf } from "./bases";
import { sameWeights } from "./selection";
import type { Settings } from "./settings";
import { memoized } from "./store";

type State = Settings & Parts;

/** The names of some layers, or null for the sum of all. */
export type Choice = ViewSettings["layers"];
export type Chosen = Pick<ViewSettings, "layers" | "against">;

export const LAYER_KEYS = ["layers", "against"] as const;

export function keyOf(choice: Choice): string {
  return JSON.stringify(choice);
}

export function sameLayers(a: Chosen, b: Chosen): boolean {
  return LAYER_KEYS.every((key) => keyOf(a[key]) === keyOf(b[key]));
}

/** The choices that a picture needs beside the sum: the one on show, and then any other. */
export function sidesOf({ layers, against }: Chosen): Choice[] {
  return against ? [layers, against] : layers ? [layers] : [];
}

/** The graph and the bases of a choice, if they are here. */
export function partsOf(state: Parts, choice: Choice): LayerParts | undefined {
  const { whole, bases, focused, layerParts } = state;
  if (choice) return layerParts.get(keyOf(choice));
  const { graph, edges } = whole;
  return graph && edges ? { facts: graph, edges, newlyAbsent: 0, bases, focused } : undefined;
}

/** Under a Laplacian each absent node takes an eigenvector, so the band is wider by their number. */
export function wideningOf({ newlyAbsent }: LayerParts, operator: Operator): number {
  return OPERATORS[operator].largest_first ? 0 : newlyAbsent;
}

/** The basis that shows a choice, and the W in it, where the sum has this W. */
export function sourceIn(
  state: State,
  parts: LayerParts,
  { bandwidth, exact }: Pick<Frame, "bandwidth" | "exact">,
): Source | null {
  const { bases, focused } = parts;
  const wider = Math.min(bandwidth + wideningOf(parts, state.operator), state.weights.length);
  return sourceOf({ ...state, bases, focused, bandwidth: wider, exact });
}

/** How to get a choice's frame: it is known at once if there are no edges. Null if it cannot yet. */
export function sideTask(state: State, choice: Choice, whole: Frame) {
  const parts = partsOf(state, choice);
  if (parts?.edges.targets.length === 0) return { frame: emptyFrame(whole) };
  const source = parts && sourceIn(state, parts, whole);
  if (!source) return null;
  const request: FrameRequest = { ...frameRequest(state, source.bandwidth), whole };
  return { parts, source, request };
}

/** The frame that is drawn. Its W and its colours are the sum's. */
export function layered(whole: Frame, [now, before]: Frame[]): Frame {
  if (!now) return whole;
  const { bandwidth, exact, colorVector } = whole;
  return { ...now, bandwidth, exact, colorVector, rows: undefined, whole, before };
}

/** The sum's frame, if a page holds it for these settings in place of the sum itself. */
export function heldFrame(state: State): Frame | undefined {
  if (!state.layers) return;
  const { colorVector } = frameRequest(state, null);
  return state.heldFrames.find(
    (held) =>
      sameWeights(held.weights, state.weights) &&
      (state.bandwidth === null ? held.isAutomatic : state.bandwidth === held.frame.bandwidth) &&
      held.operator === state.operator &&
      held.criterion === state.criterion &&
      `${held.axes}` === `${state.axes}` &&
      held.compares === !!state.against &&
      (!colorVector || held.colorVector === colorVector),
  )?.frame;
}

/** The selected nodes that have a branch on both sides, and not the same one. */
export const moversOf = memoized((frame: Frame, weights: Float64Array): number[] => {
  const [before, now] = [frame.before?.branches?.branch, frame.branches?.branch];
  const movers: number[] = [];
  for (let node = 0; before && now && node < weights.length; node++) {
    const isPresent = weights[node] > 0 && before[node] >= 0 && now[node] >= 0;
    if (isPresent && before[node] !== now[node]) movers.push(node);
  }
  return movers;
});
