// The sentence under the status line: a warning, what is being waited for, or a hint.
import { concentratedCount, layerNames } from "../render/picture-text";
import { LIMITS, OPERATORS } from "../shared";
import { CONCENTRATED } from "../solver/criteria";
import { namedAxes } from "../solver/frame";
import { awaitsSelection, bandwidthsOf, colorVectorOf, sourceOf } from "../state/bases";
import { isLikeChance } from "../state/chance";
import { partsOf, sidesOf, sourceIn } from "../state/layers";
import { subscripted } from "../state/names";
import { isUniform, tally } from "../state/selection";
import type { Session, Shown, State } from "../state/session";

const NO_BASIS = "The picture is of the last selection. To show this one takes Python.";
const CANNOT_FOCUS =
  "This selection is too small for the bandwidths here. To focus the lens on it takes Python.";
const SUBSTITUTE_BASIS =
  "The lens is still focused on a larger selection. Each μ is true, but to focus on this one takes Python.";
const PAST_LAYERS =
  "The picture is of the last settings. To show these layers with this lens takes Python.";

/** Whether the bases of the layers that are asked for are here, and reach this W. */
function holdsSides(state: State, bandwidth: number, exact: boolean): boolean {
  return sidesOf(state).every((choice) => {
    const parts = partsOf(state, choice);
    const source = parts && sourceIn(state, parts, { bandwidth, exact });
    const last = (source && bandwidthsOf(source.basis).at(-1)) ?? 0;
    return parts?.edges.targets.length === 0 || (source?.bandwidth ?? 1) <= last;
  });
}

function chanceWarning(state: State): string | null {
  if (!isLikeChance(state)) return null;
  return `Random selections like this one are as concentrated (p = ${state.chanceBand?.p.toFixed(2)}), so it does not stand out from the rest of the network.`;
}

/** The same cases as Python's `spectral.warnings`, whose sentences come with the basis. */
function basisWarning(shown: Shown, session: Session): string | null {
  const { frame, weights, layers } = shown;
  const { kernel, state } = session;
  const layer = layers && partsOf(state, layers);
  if (!kernel && !holdsSides(state, session.bandwidth, shown.exact)) return PAST_LAYERS;
  if (layer?.edges.targets.length === 0) return `There are no edges in ${layerNames(layers)}.`;
  const source = layer ? sourceIn(state, layer, shown) : sourceOf(state);
  const [basis, bandwidth] = [source?.basis, (layer && source?.bandwidth) || shown.bandwidth];
  if (!kernel && !basis) return NO_BASIS;
  if (basis?.operator !== shown.operator) return null;
  if (!shown.isFinal) return kernel ? null : basis.focus ? SUBSTITUTE_BASIS : CANNOT_FOCUS;
  if (bandwidth <= basis.componentVectors) return basis.advice.onlyComponents;
  if (bandwidth > (basis.lastPositive ?? bandwidth)) return basis.advice.pastPositive;
  const trace = frame.concentrations.reduce((a, b) => a + b);
  if (2 * bandwidth > weights.length && 2 * trace < frame.shannonNumber)
    return basis.advice.farDown;
  if (tally(shown.weights).count === 0 || concentratedCount(shown.frame) > 0) return null;
  if (tally(weights).count === 1) return basis.advice.oneNode;
  const heavy = shown.weights.some((weight) => weight > CONCENTRATED);
  return heavy ? basis.advice.unconcentrated : basis.advice.lightWeights;
}

/** A Slepian vector that was asked for and lies past the bandwidth is drawn as zero. */
function absentVector({ frame, exact }: Shown, state: State): string | null {
  // A focused basis has no eigenvectors.
  const isAbsent = (name: string) =>
    name.startsWith("s") ? Number(name.slice(1)) > frame.concentrations.length : !exact;
  const absent = [...(namedAxes(state.axes) ?? []), colorVectorOf(state)].find(
    (name) => name && isAbsent(name),
  );
  if (!absent) return null;
  if (!exact) return `This focused lens has no ${subscripted(absent)}: choose another vector.`;
  return `There is no ${subscripted(absent)} below W = ${absent.slice(1)}: raise the bandwidth, or choose another vector.`;
}

export function warningFor(shown: Shown, session: Session): string | null {
  const { state } = session;
  const heavyTies = (OPERATORS[shown.operator].finds_communities && state.graph?.heavyTies) || null;
  return (
    absentVector(shown, state) ?? basisWarning(shown, session) ?? chanceWarning(state) ?? heavyTies
  );
}

/** What the picture on screen is still waiting for, if anything. `overdue`: it has waited long. */
export function awaited(session: Session, overdue: boolean): string | null {
  const { state, kernel, basis } = session;
  const { shown, bandwidth, brushing, weights } = state;
  if (brushing || awaitsSelection(state)) return null;
  const hint = overdue ? ". If the kernel has restarted, run the cell again." : "";
  if (session.isPicking) return `Waiting for Python to pick the bandwidth${hint}`;
  if (session.isShown || (!shown && weights.length <= LIMITS.huge_graph)) return null;
  const last = (basis && session.usableBandwidths(basis).at(-1)) ?? 0;
  if (kernel && (!sourceOf(state)?.isOwn || (bandwidth ?? 0) > last)) {
    return `Waiting for Python to solve the basis${hint}`;
  }
  if (kernel && overdue && sidesOf(state).length)
    return `Waiting for Python to solve the layers${hint}`;
  return overdue && basis && holdsSides(state, session.bandwidth, !basis.focus) ? "Solving" : null;
}

/** A hint on reading the picture, shown when there is no warning. */
export function hintFor({ frame, weights }: Shown): string {
  if (tally(weights).count === 0)
    return "Nothing is selected. Draw around nodes in either view, or find them by name.";
  if (frame.whole)
    return "The layout, the colours and the directions are those of the sum, so what moves is what changed.";
  if (frame.unstableAxes && !frame.branches)
    return "The leading concentrations are nearly equal, so a small change can swap the axes.";
  if (frame.branches && frame.branches.count > 1)
    return "Each branch is a community of the selection. Raise W for finer ones.";
  if (isUniform(weights) && !frame.branches)
    return "Every node is selected, so these are the graph’s own eigenvectors. Branches shows its communities.";
  return "Lower W to see where the selection sits in the whole graph; raise it to open up its own communities.";
}
