import type { Column } from "../wire/parts";
import type { State } from "./session";

export const formatCount: (count: number) => string = new Intl.NumberFormat("en-US").format;

export function formatNumber(value: number, digits = 5): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value).replace("-", "−");
  const size = Math.abs(value);
  const plain = size >= 1e-4 && size < 1e9;
  const text = plain ? String(Number(value.toPrecision(digits))) : value.toExponential(2);
  return text.replaceAll("-", "−");
}

/** "s12" as "s₁₂". */
export function subscripted(name: string): string {
  return name.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
}

export function shortened(text: string, length: number): string {
  const letters = text.length > length ? [...text] : [];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** A node's value in a column as text, or null where it is missing. */
export function cellText({ categories, codes, numbers }: Column, node: number): string | null {
  if (categories && codes) return categories[codes[node]] ?? null;
  return numbers && !Number.isNaN(numbers[node]) ? formatNumber(numbers[node]) : null;
}

export function labelOf({ graph }: Pick<State, "graph">, node: number): string {
  return String(graph?.labels[node]);
}

/** What a node is called in the pictures: its value in the label column, else its label. */
export function displayName(
  state: Pick<State, "graph" | "label" | "columns">,
  node: number,
): string {
  const column = state.label === null ? undefined : state.columns.get(state.label);
  return (column && cellText(column, node)) ?? labelOf(state, node);
}
