import { csvFormatRow } from "d3-dsv";
import type { Shown, State } from "../state/session";

const BYTE_ORDER_MARK = "\ufeff";

/** A leading apostrophe keeps a spreadsheet from running a label as a formula. */
export function escapeFormula(label: string | number): string {
  return typeof label === "string" && /^(\s*[=+\-@]|[\t\r])/.test(label)
    ? `'${label}`
    : String(label);
}

/** Label, each Slepian vector and the selection weight. The mark tells Excel that it is UTF-8. */
export function tableCsv({ graph }: State, table: { shown: Shown; vectors: Float64Array[] }): Blob {
  const { shown, vectors } = table;
  const header = ["label", ...vectors.map((_, k) => `s${k + 1}`), "weight"];
  const lines = Array.from(shown.weights, (weight, node) => {
    const label = csvFormatRow([escapeFormula(graph?.labels[node] ?? node)]);
    return `${label},${vectors.map((vector) => Number(vector[node].toPrecision(9)))},${weight}\n`;
  });
  return new Blob([BYTE_ORDER_MARK, `${header}\n`, ...lines], { type: "text/csv;charset=utf-8" });
}
