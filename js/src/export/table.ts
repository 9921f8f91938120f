// "Download table": the same CSV as slepwidget/report/csv_export.py writes.
import { csvFormatRow } from "d3-dsv";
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

/** Each node's label, its values in the `label` and `color` columns, vectors and weight. */
export function tableCsv(state: State, table: { shown: Shown; vectors: Float64Array[] }): Blob {
  const { shown, vectors } = table;
  const inView = [...new Set([state.label, state.color])];
  const columns = inView.flatMap((name) => (name !== null && state.columns.get(name)) || []);
  const results = [...vectors.map((_, k) => `s${k + 1}`), "weight"];
  const reserved = ["label", ...results];
  const names = columns.map(({ name }) => (reserved.includes(name) ? `${name}_node` : name));
  const row = (cells: (string | number)[]) => csvFormatRow(cells.map(escapeFormula));
  const lines = Array.from(shown.weights, (weight, node) => {
    const values = columns.map((column) => valueIn(column, node));
    const start = row([state.graph?.labels[node] ?? node, ...values]);
    return `${start},${vectors.map((vector) => Number(vector[node].toPrecision(9)))},${weight}\n`;
  });
  const header = `${row(["label", ...names, ...results])}\n`;
  return new Blob([BYTE_ORDER_MARK, header, ...lines], { type: "text/csv;charset=utf-8" });
}
