import { csvFormatRow } from "d3-dsv";
import type { Shown, State } from "../state/session";
import type { Column } from "../wire/parts";

const BYTE_ORDER_MARK = "\ufeff";

/** A leading apostrophe keeps a spreadsheet from running a label as a formula. */
export function escapeFormula(label: string | number): string {
  return typeof label === "string" && /^(\s*[=+\-@]|[\t\r])/.test(label)
    ? `'${label}`
    : String(label);
}

function valueIn({ categories, codes, numbers, ends }: Column, node: number): string | number {
  if (numbers && !ends) return Number.isNaN(numbers[node]) ? "" : numbers[node];
  return (codes && categories?.[codes[node]]) ?? "";
}

/**
 * The label, the columns that give the names and the colours, each Slepian vector and the
 * selection weight, as in slepwidget/report/csv_export.py. The mark tells Excel that it is UTF-8.
 */
export function tableCsv(state: State, table: { shown: Shown; vectors: Float64Array[] }): Blob {
  const { shown, vectors } = table;
  const inView = [...new Set([state.label, state.color])];
  const columns = inView.flatMap((name) => (name !== null && state.columns.get(name)) || []);
  const own = ["label", ...vectors.map((_, k) => `s${k + 1}`), "weight"];
  const names = columns.map(({ name }) => (own.includes(name) ? `${name}_node` : name));
  const row = (cells: (string | number)[]) => csvFormatRow(cells.map(escapeFormula));
  const lines = Array.from(shown.weights, (weight, node) => {
    const values = columns.map((column) => valueIn(column, node));
    const start = row([state.graph?.labels[node] ?? node, ...values]);
    return `${start},${vectors.map((vector) => Number(vector[node].toPrecision(9)))},${weight}\n`;
  });
  const header = `${row([own[0], ...names, ...own.slice(1)])}\n`;
  return new Blob([BYTE_ORDER_MARK, header, ...lines], { type: "text/csv;charset=utf-8" });
}
