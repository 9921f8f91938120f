// "Download table": the same CSV as slepwidget/report/csv_export.py writes.
import { csvFormatRow } from "d3-dsv";
import { branchDescriptions } from "../render/branch-view";
import type { Shown, State } from "../state/session";
import type { Column } from "../wire/parts";

/** Tells Excel that the file is UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** A leading apostrophe keeps a spreadsheet from running a label as a formula. */
export function escapeFormula(label: string | number): string {
  return typeof label === "string" && /^(\s*[=+\-@]|[\t\r])/.test(label)
    ? `'${label}`
    : String(label);
}

function valueIn({ categories, codes, numbers, ends }: Column, node: number): string | number {
  // A column of dates has `ends`. Its numbers serve only to colour it.
  if (numbers && !ends) return Number.isNaN(numbers[node]) ? "" : numbers[node];
  return (codes && categories?.[codes[node]]) ?? "";
}

/** The vectors that the picture draws, and then x and y, as `Explorer.to_frame` has them. */
function plotted({ frame, points }: Shown): Map<string, Float32Array> {
  // With layers on show, the colour is a vector of the sum, and yields to an axis of its name.
  const vectors = [frame.x, frame.y, frame.colorVector ?? [], frame.x, frame.y].flat();
  const named = new Map<string, Float32Array>(vectors.map(({ name, values }) => [name, values]));
  return named.set("x", points.x).set("y", points.y);
}

/** Each node's label, its name and colour, the vectors, its weight, and what else is plotted. */
export function tableCsv(state: State, table: { shown: Shown; vectors: Float64Array[] }): Blob {
  const { shown, vectors } = table;
  const inView = [...new Set([state.label, state.color])];
  const columns = inView.flatMap((name) => (name !== null && state.columns.get(name)) || []);
  const slepians = vectors.map((_, k) => `s${k + 1}`);
  const others = [...plotted(shown)].filter(([name]) => !slepians.includes(name));
  const results = [...slepians, "weight", ...others.map(([name]) => name)];
  const [{ branches }, described] = [shown.frame, branchDescriptions({ ...state, shown })];
  const sides = Object.entries({ branch: branches, before: shown.frame.before?.branches }).filter(
    ([, side]) => side,
  );
  results.push(...sides.map(([name]) => name), ...sides.map(([name]) => `${name}_name`));
  const reserved = ["label", ...results];
  const names = columns.map(({ name }) => (reserved.includes(name) ? `${name}_node` : name));
  const row = (cells: (string | number)[]) => csvFormatRow(cells.map(escapeFormula));
  const lines = Array.from(shown.weights, (weight, node) => {
    const values = columns.map((column) => valueIn(column, node));
    const start = row([state.graph?.labels[node] ?? node, ...values]);
    const digits = (vector: ArrayLike<number>) => Number(vector[node].toPrecision(9));
    const own = sides.map(([, side]) => (side && weight > 0 ? side.branch[node] : -1));
    const cells = [...own.map((at) => at + 1 || ""), ...own.map((at) => described[at]?.name ?? "")];
    const end = branches ? `,${row(cells)}` : "";
    return `${start},${vectors.map(digits)},${weight},${others.map(([, all]) => digits(all))}${end}\n`;
  });
  const header = `${row(["label", ...names, ...results])}\n`;
  return new Blob([BYTE_ORDER_MARK, header, ...lines], { type: "text/csv;charset=utf-8" });
}
