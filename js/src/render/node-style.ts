// Chooses the colouring and the sizing that the view's settings ask for.

import { colorVectorOf } from "../state/bases";
import { subscripted } from "../state/names";
import type { State } from "../state/session";
import { memoized } from "../state/store";
import type { Column } from "../wire/parts";
import { branchDescriptions } from "./branch-view";
import {
  type Coloring,
  colorByAmount,
  colorByAngle,
  colorByBranch,
  colorByCategory,
  colorByNumber,
  colorBySelection,
  paletteSlots,
  selectedByCategory,
  withCounts,
} from "./coloring";
import type { Theme } from "./colors";
import { drawnPoints } from "./compression";
import { equalSizes, type Sizing, sizeByDistance, sizeByValue } from "./sizing";

export interface NodeStyle {
  theme: Theme;
  coloring: Coloring;
  sizing: Sizing;
  /** With layers on show, 1 for each node that has no edge in them. */
  absent: Uint8Array | null;
}

const absentOf = memoized(
  (degrees: Float64Array) => new Uint8Array(degrees.map((d) => (d ? 0 : 1))),
);

/** A function from the state to its style, which computes again only what has changed. */
export function memoizedStyle(): (state: State, theme: Theme) => NodeStyle {
  const [byAmount, byNumber] = [memoized(colorByAmount), memoized(colorByNumber)];
  const [byCategory, byBranch] = [memoized(colorByCategory), memoized(colorByBranch)];
  const counted = memoized((column: Column, weights: Float64Array, theme: Theme) => {
    const selected = selectedByCategory(column, weights);
    const slots = JSON.stringify(paletteSlots(column, selected, theme.categories.length));
    return withCounts(byCategory(column, slots, theme), selected);
  });
  const [byAngle, bySelection] = [memoized(colorByAngle), memoized(colorBySelection)];
  const [byValue, byDistance] = [memoized(sizeByValue), memoized(sizeByDistance)];
  const equal = memoized(equalSizes);

  function coloring(state: State, theme: Theme): Coloring {
    const { color, columns, weights } = state;
    // The colours are the sum's, so that a node which has moved stands out.
    const shown = state.shown?.whole ?? state.shown;
    const column = color === null ? undefined : columns.get(color);
    if (column?.codes && (state.categorical || !column.is_scale))
      return counted(column, weights, theme);
    if (column) return byAmount(column, theme);
    if (!shown || color === "selection") return bySelection(weights, theme);
    const { colorVector, branches } = shown.frame;
    if (color === null && branches && branches.count > 1 && shown.arrangement) {
      const described = branchDescriptions(state);
      const title = shown === state.shown ? "Branch" : "Branch in the sum";
      return byBranch(branches, shown.weights, shown.arrangement, described, theme, title);
    }
    if (colorVector && (color === null || colorVectorOf(state))) {
      return byNumber(colorVector.values, subscripted(colorVector.name), theme);
    }
    return byAngle(drawnPoints(shown, state.compress), theme);
  }

  function sizing({ size, color, columns, shown, graph, weights, compress }: State): Sizing {
    const numbers = size === null ? null : columns.get(size)?.numbers;
    if (size !== null && numbers) return byValue(numbers, columns.get(size)?.title ?? size);
    const rule = size ?? (color === "angle" && !columns.has(color) ? "radius" : "degree");
    if (rule === "radius" && shown) return byDistance(drawnPoints(shown, compress));
    return rule === "equal" || !graph ? equal(weights.length) : byValue(graph.degrees, "degree");
  }

  return (state, theme) => {
    const absent = state.graph && state.layers ? absentOf(state.graph.degrees) : null;
    return { theme, coloring: coloring(state, theme), sizing: sizing(state), absent };
  };
}
