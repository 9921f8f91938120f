// The branches as they are drawn: their order round the circle, their colours and their names.

import { describeBranches } from "../branches/description";
import type { ViewSettings } from "../shared";
import type { Branches } from "../solver/types";
import { movedPoints, type Points } from "../state/alignment";
import { displayName } from "../state/names";
import type { State } from "../state/session";
import type { Arrangement } from "../state/settings";
import { memoized } from "../state/store";

export function ownArrangement({ count }: Branches): Arrangement {
  const own = Array.from({ length: count }, (_, branch) => branch);
  return { places: own, colors: own };
}

/** What `order` says, or null unless it names one node of each branch. */
export function arrangementOf(branches: Branches, order: ViewSettings["branch_order"]) {
  const named = order.map(([node]) => branches.branch[node]);
  const places = ownArrangement(branches).places.map((branch) => named.indexOf(branch));
  if (order.length !== branches.count || places.includes(-1)) return null;
  return { places, colors: places.map((place) => order[place][1]) };
}

/** The points with each branch at its place. A node still leans towards its second branch. */
export function arranged(branches: Branches, places: number[], rows?: Int32Array): Points {
  const { count, branch, second, x, y } = branches;
  if (places.every((place, own) => place === own)) return { x, y, rows };
  const isAhead = (offset: number) =>
    2 * Math.abs(offset) === count ? offset > 0 : 2 * ((offset + count) % count) < count;
  const cos = places.map((_, at) => Math.cos((2 * Math.PI * at) / count));
  const sin = places.map((_, at) => Math.sin((2 * Math.PI * at) / count));
  return movedPoints({ x, y, rows }, (node, moved) => {
    const own = Math.max(branch[node], 0);
    const place = branch[node] < 0 ? 0 : places[own];
    const other = second[node];
    const keepsSide = other < 0 || isAhead(places[other] - place) === isAhead(other - own);
    const along = x[node] * cos[own] + y[node] * sin[own];
    const aside = (y[node] * cos[own] - x[node] * sin[own]) * (keepsSide ? 1 : -1);
    moved.x[node] = along * cos[place] - aside * sin[place];
    moved.y[node] = along * sin[place] + aside * cos[place];
  });
}

const describing = () =>
  memoized(
    (
      branches: Branches,
      weights: Float64Array,
      columns: State["columns"],
      label: State["label"],
      graph: State["graph"],
      rows?: Int32Array,
    ) => {
      const own = [...columns.values()].filter(({ added }) => !added);
      // The columns arrive in the order in which they are needed, and Python has the table's.
      own.sort((a, b) => a.position - b.position);
      const nameOf = (node: number) => displayName({ columns, label, graph }, node);
      return graph ? describeBranches(branches, weights, own, nameOf, graph.components, rows) : [];
    },
  );

const [described, describedInLayers] = [describing(), describing()];

/** What each branch is, by the graph's own columns that are here. These are the sum's branches. */
export function branchDescriptions({ shown, columns, label, whole }: State) {
  const { branches, rows } = (shown?.whole ?? shown)?.frame ?? {};
  return shown && branches
    ? described(branches, shown.weights, columns, label, whole.graph, rows)
    : [];
}

/** The same for the nodes that each branch has in the layers on show. It keeps its name. */
export function branchesOnShow(state: State) {
  const { shown, columns, label, whole } = state;
  const named = branchDescriptions(state);
  if (!shown?.whole || !shown.frame.branches) return named;
  const own = describedInLayers(shown.frame.branches, shown.weights, columns, label, whole.graph);
  return own.map((each, branch) => ({ ...each, name: named[branch].name }));
}
