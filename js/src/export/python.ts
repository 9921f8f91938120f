import { DEFAULTS } from "../shared";
import { tally } from "../state/selection";
import type { State } from "../state/session";
import type { Settings } from "../state/settings";

const LINE = 96;
/** The user's `graph` may be networkx's or a matrix, which have no table of nodes. */
const NODES = "sw.Graph(graph).nodes";

function literal(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `(${value.map(literal).join(", ")})` : JSON.stringify(value);
}

function wrapped(open: string, items: string[], close: string): string {
  const lines = [""];
  for (const item of items) {
    if (lines[lines.length - 1].length + item.length > LINE - 10) lines.push("");
    lines[lines.length - 1] += `${item}, `;
  }
  if (lines.length === 1) return open + items.join(", ") + close;
  return `${open}\n${lines.map((line) => `        ${line.trimEnd()}\n`).join("")}    ${close}`;
}

/** Code for a selection: a comparison if it is one category of a column, else its labels. */
function selectionCode({ graph, columns }: State, weights: Float64Array): string {
  const nodes = [...weights.keys()].filter((node) => weights[node] > 0);
  const unweighted = tally(weights).total === nodes.length;
  for (const { codes, categories, comparable, name } of unweighted && nodes.length > 3
    ? columns.values()
    : []) {
    const code = codes?.[nodes[0]] ?? -1;
    if (
      !comparable ||
      code < 0 ||
      !codes?.every((other, node) => (other === code) === weights[node] > 0)
    )
      continue;
    return `${NODES}[${literal(name)}] == ${literal(categories?.[code])}`;
  }
  const label = (node: number) =>
    graph?.literal ? literal(graph.labels[node]) : `${NODES}.index[${node}]`;
  if (unweighted) return wrapped("[", nodes.map(label), "]");
  return wrapped(
    "{",
    nodes.map((node) => `${label(node)}: ${weights[node]}`),
    "}",
  );
}

/** The lines that bring back the current selection and view, given the same `graph`. */
export function pythonCode(state: State): string {
  const styles = ["color", "size", "label", "position"];
  const added = [...state.columns.values()].filter((column) => column.added);
  const lines = [
    `selection=${selectionCode(state, state.weights)}`,
    `bandwidth=${state.bandwidth}`,
  ];
  const notes: string[] = [];
  const label = state.graph?.named ? "label" : null;
  // A setting at its default is left out, and so is the tool, which does not change the picture.
  for (const [name, byDefault] of Object.entries({ ...DEFAULTS, label, tool: state.tool })) {
    const value = state[name as keyof Settings];
    const column = added.find(
      (other) => styles.includes(name) && [value].flat().includes(other.name),
    );
    if (column?.recipe) lines.push(`${name}=${column.recipe}`);
    else if (column) notes.push(`# Add ${name}= yourself: its values are not in the graph.\n`);
    else if (literal(value) !== literal(byDefault)) lines.push(`${name}=${literal(value)}`);
  }
  const tour = state.tour.map(({ lens: { weights, ...lens }, view, ...named }) => {
    const entries = Object.entries({ ...named, ...lens, ...view }).flatMap(([key, value]) => {
      const column = key === "color" && added.find(({ name }) => name === value);
      const code = column ? column.recipe : literal(value);
      return code ? [`${key}=${code}`] : [];
    });
    return `    dict(${entries.join(", ")},\n         selection=${selectionCode(state, weights)}),\n`;
  });
  const call = `explorer = sw.explore(\n    graph,\n${lines.map((line) => `    ${line},\n`).join("")})\n`;
  return `${notes.join("")}${call}${tour.length ? `explorer.tour = [\n${tour.join("")}]\n` : ""}explorer\n`;
}
