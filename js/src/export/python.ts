import { DEFAULTS, KEPT_SETTINGS } from "../shared";
import { awaitsSelection } from "../state/bases";
import { tally } from "../state/selection";
import type { State } from "../state/session";
import type { Settings } from "../state/settings";
import type { Column } from "../wire/parts";

const LINE = 96;
const UNKNOWN_GRAPH = "# Put your graph in place of `graph`.\n";
/** A text in quotes, or the variable `graph`. */
const TEXT_OR_GRAPH = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![.\w])graph\b/g;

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
function selectionCode({ graph, columns }: State, weights: Float64Array, table: string): string {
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
    return `${table}[${literal(name)}] == ${literal(categories?.[code])}`;
  }
  const label = (node: number) =>
    graph?.literal ? literal(graph.labels[node]) : `${table}.index[${node}]`;
  if (unweighted) return wrapped("[", nodes.map(label), "]");
  return wrapped(
    "{",
    nodes.map((node) => `${label(node)}: ${weights[node]}`),
    "}",
  );
}

/** Code for a column that was added to the explorer: its recipe, or else its values. */
function columnCode({ recipe, numbers, codes, categories }: Column): string {
  if (recipe) {
    return recipe.replace(TEXT_OR_GRAPH, (text) => (text === "graph" ? "explorer.graph" : text));
  }
  if (numbers) {
    const values = Array.from(numbers, (value) => (Number.isNaN(value) ? "None" : `${value}`));
    return wrapped("[", values, "]");
  }
  const lists = [Array.from(codes ?? [], String), (categories ?? []).map(literal)];
  const [first, second] = lists.map((items) => wrapped("[", items, "]"));
  return `pd.Categorical.from_codes(\n    ${first},\n    ${second},\n)`;
}

/**
 * The lines that bring back the current selection and view. `graph` is the Python that gives the
 * graph, if that is known. It may be networkx's or a matrix, which have no table of nodes.
 */
export function pythonCode(state: State, graph: string | null): string {
  const source = graph ?? "graph";
  const addedIn = (value: unknown) =>
    [value].flat().flatMap((name) => {
      const column = state.columns.get(name as string);
      return column?.added ? column : [];
    });
  const first = [
    source,
    `selection=${selectionCode(state, state.weights, `sw.Graph(${source}).nodes`)}`,
    ...(awaitsSelection(state) ? [] : [`bandwidth=${literal(state.bandwidth)}`]),
    ...(state.exact ? [] : ["exact=False"]),
  ];
  const afterColumns: string[] = [];
  const added = new Set(state.tour.flatMap(({ view }) => addedIn(view.color)));
  const label = state.graph?.named ? "label" : null;
  // A setting at its default is left out, and so is the tool, which does not change the picture.
  for (const [name, byDefault] of Object.entries({ ...DEFAULTS, label, tool: state.tool })) {
    const value = state[name as keyof Settings];
    const columns = ["color", "size", "label", "position"].includes(name) ? addedIn(value) : [];
    for (const column of columns) added.add(column);
    if (columns.length) afterColumns.push(`${name}=${literal(value)}`);
    else if (literal(value) !== literal(byDefault)) first.push(`${name}=${literal(value)}`);
  }
  const tour = state.tour.map(({ name, caption, lens, view }) => {
    const { weights, bandwidth, operator, criterion, exact } = lens;
    const entries = [
      ...Object.entries({
        name,
        caption,
        bandwidth,
        operator,
        criterion,
        ...(!exact && { exact }),
      }),
      ...KEPT_SETTINGS.filter((key) => key in view).map((key) => [key, view[key]]),
    ].map(([key, value]) => `${key}=${literal(value)}`);
    const selection = selectionCode(state, weights, "explorer.graph.nodes");
    return `    dict(${entries.join(", ")},\n         selection=${selection}),\n`;
  });
  const columns = [...added].map(
    (column) => `explorer.add_column(${literal(column.name)}, ${columnCode(column)})\n`,
  );
  return [
    [...added].some(({ recipe, numbers }) => !recipe && !numbers) ? "import pandas as pd\n" : "",
    "import slepwidget as sw\n\n",
    graph === null ? UNKNOWN_GRAPH : "",
    `explorer = sw.explore(\n${first.map((line) => `    ${line},\n`).join("")})\n`,
    ...columns,
    afterColumns.length ? `explorer.update(${afterColumns.join(", ")})\n` : "",
    tour.length ? `explorer.tour = [\n${tour.join("")}]\n` : "",
    "explorer\n",
  ].join("");
}
