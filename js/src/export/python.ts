// "Copy as Python": the code that brings back the explorer as it stands.
import { DEFAULTS, KEPT_SETTINGS } from "../shared";
import { LAYER_KEYS } from "../state/layers";
import type { LensRequest, NamedSelection } from "../state/lens";
import type { State } from "../state/session";
import type { Settings } from "../state/settings";
import type { Column } from "../wire/parts";

/** The room for a list's items on one line, in characters. */
const LIST_WIDTH = 86;
/** A selection of up to this many nodes is written as labels, never as `column == value`. */
const FEW_NODES = 3;
const COLUMN_SETTINGS = ["color", "size", "label", "position"];
/** Matches the variable `graph`, and also whole strings, so that a "graph" in one is skipped. */
const TEXT_OR_GRAPH = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![.\w])graph\b/g;

function literal(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `(${value.map(literal).join(", ")})` : JSON.stringify(value);
}

/** The items between two brackets, on several lines if they need them. */
function bracketed(items: string[], [open, close] = "[]"): string {
  const lines = [""];
  for (const item of items) {
    if (lines[lines.length - 1].length + item.length > LIST_WIDTH) lines.push("");
    lines[lines.length - 1] += `${item}, `;
  }
  if (lines.length === 1) return open + items.join(", ") + close;
  return `${open}\n${lines.map((line) => `        ${line.trimEnd()}\n`).join("")}    ${close}`;
}

function isLayers(name: string): boolean {
  return LAYER_KEYS.some((key) => key === name);
}

function argument(name: string, value: unknown): string {
  const isList = isLayers(name) && Array.isArray(value);
  return `${name}=${isList ? bracketed(value.map(literal)) : literal(value)}`;
}

/** `table[column] == value` if the selection is one category, and else its labels or weights. */
function selectionCode({ graph, columns }: State, weights: Float64Array, table: string): string {
  const nodes = [...weights.keys()].filter((node) => weights[node] > 0);
  const label = (node: number) =>
    graph?.literals
      ? (graph.literals[node] ?? `${table}.index[${node}]`)
      : literal(graph?.labels[node]);
  if (nodes.some((node) => weights[node] !== 1)) {
    const entries = nodes.map((node) => `${label(node)}: ${weights[node]}`);
    return bracketed(entries, "{}");
  }
  for (const { name, codes, categories, comparable } of columns.values()) {
    if (nodes.length <= FEW_NODES || !comparable || !codes) continue;
    const code = codes[nodes[0]];
    if (code >= 0 && codes.every((each, node) => weights[node] === Number(each === code))) {
      return `${table}[${literal(name)}] == ${literal(categories?.[code])}`;
    }
  }
  return bracketed(nodes.map(label));
}

/** A column that was added to the explorer: the code that made it, or else its values. */
function columnCode({ recipe, numbers, codes, categories }: Column): string {
  if (recipe) {
    return recipe.replace(TEXT_OR_GRAPH, (text) => (text === "graph" ? "explorer.graph" : text));
  }
  if (numbers) return bracketed(Array.from(numbers, (x) => (Number.isNaN(x) ? "None" : `${x}`)));
  const codeList = bracketed(Array.from(codes ?? [], String));
  const categoryList = bracketed((categories ?? []).map(literal));
  return `pd.Categorical.from_codes(\n    ${codeList},\n    ${categoryList},\n)`;
}

/** Whether the lens might get a focused basis, if it did not ask for eigenvectors. */
function needsExact({ graph }: State, { exact, bandwidth }: LensRequest): boolean {
  return exact && (bandwidth ?? 0) > (graph?.alwaysExact ?? 0);
}

/** One entry of `explorer.tour`. */
function namedSelectionCode(state: State, { name, caption, lens, view }: NamedSelection): string {
  const { weights, bandwidth, operator, criterion } = lens;
  const isKept = (key: string) => key in view && (state.layerList || !isLayers(key));
  const entries = [
    ...Object.entries({
      name,
      caption,
      bandwidth,
      operator,
      criterion,
      ...(needsExact(state, lens) && { exact: true }),
    }),
    ...KEPT_SETTINGS.filter(isKept).map((key) => [key, view[key]]),
  ].map(([key, value]) => argument(`${key}`, value));
  const selection = selectionCode(state, weights, "explorer.graph.nodes");
  return `    dict(${entries.join(", ")},\n         selection=${selection}),\n`;
}

/** The added columns among those that a setting's value names. */
function addedColumns(state: State, value: unknown): Column[] {
  const columns = [value].flat().map((name) => state.columns.get(name as string));
  return columns.filter((column): column is Column => Boolean(column?.added));
}

/** `graph` is the Python that gives the graph, if that is known. */
export function pythonCode(state: State, graph: string | null): string {
  // An unknown graph is made again by the reader, who must make the same choice for its signs.
  const { repels, signs } = state.whole.graph ?? {};
  const negative = repels ? "repel" : "absolute";
  const source = graph ?? (signs ? `sw.Graph(graph, negative="${negative}")` : "graph");
  // The graph may be reached through an explorer, whose line must then not be pasted over.
  const holder = /^([^.([]+)(\.basis)?\.graph$/.exec(source)?.[1];
  const exploreArgs = [
    source,
    // The source may be networkx's graph or a matrix, which have no table of nodes.
    `selection=${selectionCode(state, state.weights, `sw.Graph(${source}).nodes`)}`,
    ...(state.bandwidth === null ? [] : [`bandwidth=${state.bandwidth}`]),
    ...(needsExact(state, state) ? ["exact=True"] : []),
  ];
  // A setting that names an added column has to wait until that column is there.
  const afterColumns: string[] = [];
  const added = new Set(state.tour.flatMap(({ view }) => addedColumns(state, view.color)));
  // A setting at its default is left out, and so is the tool, which does not change the picture.
  const defaults = { ...DEFAULTS, label: state.graph?.named ? "label" : null, tool: state.tool };
  for (const [name, byDefault] of Object.entries(defaults)) {
    const value = state[name as keyof Settings];
    const columns = COLUMN_SETTINGS.includes(name) ? addedColumns(state, value) : [];
    for (const column of columns) added.add(column);
    if (columns.length) afterColumns.push(`${name}=${literal(value)}`);
    else if (literal(value) !== literal(byDefault)) exploreArgs.push(argument(name, value));
  }
  const hasCategorical = [...added].some(({ recipe, numbers }) => !recipe && !numbers);
  const tour = state.tour.map((named) => namedSelectionCode(state, named));
  return [
    hasCategorical ? "import pandas as pd\n" : "",
    "import slepwidget as sw\n\n",
    graph === null ? "# Put your graph in place of `graph`.\n" : "",
    holder ? `# Keep the line that makes \`${holder}\`, and run this after it.\n` : "",
    `explorer = sw.explore(\n${exploreArgs.map((line) => `    ${line},\n`).join("")})\n`,
    ...[...added].map(
      (each) => `explorer.add_column(${literal(each.name)}, ${columnCode(each)})\n`,
    ),
    afterColumns.length ? `explorer.update(${afterColumns.join(", ")})\n` : "",
    tour.length ? `explorer.tour = [\n${tour.join("")}]\n` : "",
    "explorer\n",
  ].join("");
}
