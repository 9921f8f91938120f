// Chooses the colouring and the sizing that the view's settings ask for.
import { subscripted } from "../state/names";
import type { State } from "../state/session";
import { shadeOf } from "../state/solving";
import { remembered } from "../state/store";
import { byAngle, byColumn, byNumber, bySelection, type Coloring } from "./coloring";
import type { Theme } from "./colors";
import { byDistance, byValue, equal, type Sizing } from "./sizing";

export interface NodeStyle {
  theme: Theme;
  coloring: Coloring;
  sizing: Sizing;
}

function coloringRule(): (state: State, theme: Theme) => Coloring {
  const column = remembered(byColumn);
  const vector = remembered(byNumber);
  const angle = remembered(byAngle);
  const selection = remembered(bySelection);
  return (state, theme) => {
    const { color, columns, shown, weights } = state;
    const named = color === null ? undefined : columns.get(color);
    if (named) return column(named, theme);
    if (!shown || color === "selection") return selection(weights, theme);
    const { shade } = shown.frame;
    if (shade && (color === null || shadeOf(state))) {
      return vector(shade.values, subscripted(shade.name), theme);
    }
    return angle(shown.points, theme);
  };
}

function sizingRule(): (state: State) => Sizing {
  const value = remembered(byValue);
  const distance = remembered(byDistance);
  const even = remembered(equal);
  return ({ size, color, columns, shown, graph, weights }) => {
    const numbers = size === null ? null : columns.get(size)?.numbers;
    if (size !== null && numbers) return value(numbers, size);
    const rule = size ?? (color === "angle" && !columns.has(color) ? "radius" : "degree");
    if (rule === "radius" && shown) return distance(shown.points);
    return rule === "equal" || !graph ? even(weights.length) : value(graph.degrees, "degree");
  };
}

/** A function from the state to its style, which computes again only what has changed. */
export function styleRule(): (state: State, theme: Theme) => NodeStyle {
  const [coloring, sizing] = [coloringRule(), sizingRule()];
  return (state, theme) => ({ theme, coloring: coloring(state, theme), sizing: sizing(state) });
}
