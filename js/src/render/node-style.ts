// Chooses the colouring and the sizing that the view's settings ask for.
import { subscripted } from "../state/names";
import { colorVectorOf } from "../state/scheduler";
import type { State } from "../state/session";
import { memoized } from "../state/store";
import { byAngle, byColumn, byNumber, bySelection, type Coloring } from "./coloring";
import type { Theme } from "./colors";
import { drawnPoints } from "./compression";
import { byDistance, byValue, equal, type Sizing } from "./sizing";

export interface NodeStyle {
  theme: Theme;
  coloring: Coloring;
  sizing: Sizing;
}

function coloringRule(): (state: State, theme: Theme) => Coloring {
  const column = memoized(byColumn);
  const vector = memoized(byNumber);
  const angle = memoized(byAngle);
  const selection = memoized(bySelection);
  return (state, theme) => {
    const { color, columns, shown, weights } = state;
    const named = color === null ? undefined : columns.get(color);
    if (named) return column(named, theme);
    if (!shown || color === "selection") return selection(weights, theme);
    const { colorVector } = shown.frame;
    if (colorVector && (color === null || colorVectorOf(state))) {
      return vector(colorVector.values, subscripted(colorVector.name), theme);
    }
    return angle(drawnPoints(shown, state.compress), theme);
  };
}

function sizingRule(): (state: State) => Sizing {
  const value = memoized(byValue);
  const distance = memoized(byDistance);
  const even = memoized(equal);
  return ({ size, color, columns, shown, graph, weights, compress }) => {
    const numbers = size === null ? null : columns.get(size)?.numbers;
    if (size !== null && numbers) return value(numbers, size);
    const rule = size ?? (color === "angle" && !columns.has(color) ? "radius" : "degree");
    if (rule === "radius" && shown) return distance(drawnPoints(shown, compress));
    return rule === "equal" || !graph ? even(weights.length) : value(graph.degrees, "degree");
  };
}

/** A function from the state to its style, which computes again only what has changed. */
export function styleRule(): (state: State, theme: Theme) => NodeStyle {
  const [coloring, sizing] = [coloringRule(), sizingRule()];
  return (state, theme) => ({ theme, coloring: coloring(state, theme), sizing: sizing(state) });
}
