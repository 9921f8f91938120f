// Going down into a branch, and the way back up.
import { branchDescriptions } from "../render/branch-view";
import { formatCount } from "./names";
import { tally } from "./selection";
import type { Session, Step } from "./session";

/** A level above the selection. */
export interface Crumb {
  name: string;
  step: Step;
}

// Undo and Redo bring back the same array, so a selection keeps its trail through both.
const trails = new WeakMap<Float64Array, { name: string; above: Crumb[] }>();

/** The name of a selection that is a branch, and the levels above it, outermost first. */
export function trailOf(weights: Float64Array) {
  return trails.get(weights);
}

/** Select one of the branches on screen, at a bandwidth that suits it. */
export function descend(session: Session, branch: number): void {
  const { state } = session;
  const { shown } = state;
  const branches = shown?.frame.branches;
  if (!branches || branches.count < 2) return;
  const weights = shown.weights.map((weight, node) =>
    branches.branch[node] === branch ? weight : 0,
  );
  const here = trailOf(state.weights);
  const name = here?.name ?? `${formatCount(tally(shown.weights).count)} nodes`;
  const above = [...(here?.above ?? []), { name, step: session.stepBackFrom({ weights }) }];
  trails.set(weights, { name: branchDescriptions(state)[branch].name, above });
  session.set({ litBranch: null });
  session.change({ weights, bandwidth: null, exact: false });
  session.kernel?.flush();
}
