/** What each branch is, as in slepwidget/community/description.py, which explains the numbers. */
import { eachRow } from "../state/alignment";
import { selectedNodes } from "../state/selection";
import type { Places } from "./places";
import { firstBest } from "./rows";

const LISTED = 3;
const LEAST_EXCESS = 0.2;
const FEWEST_MARKED = 3;
const ODDS = 20;
const LEAST_LEAN = 0.333;
const AROUND_TIP = 0.9;
const NEEDS_COLUMN = /^([-0-9.]*|[a-z]|true|false|yes|no|n\/?a|none|other|unknown)$/i;

/** A column as the part "column" has it. One with no categories marks nothing. */
interface Categories {
  name: string;
  categories: string[] | null;
  codes: Int32Array | null;
}

/** A value that is clearly more common in a branch. `evidence` is the log likelihood ratio. */
export interface Mark {
  column: string;
  text: string;
  share: number;
  evidence: number;
}

export interface BranchDescription {
  name: string;
  size: number;
  /** These three list nodes, the farthest out first. */
  tips: number[];
  between: number[];
  reachingIn: number[];
  marks: Mark[];
}

/** Such as "India, 94%". */
export function markText({ text, share }: Mark): string {
  return `${text}, ${Math.floor(100 * share + 0.5)}%`;
}

export function describeBranches(
  places: Places,
  weights: Float64Array,
  columns: Iterable<Categories>,
  nameOf: (node: number) => string,
  components: Int32Array,
  /** Those of a focused basis. No other node can reach in. */
  rows?: Int32Array,
): BranchDescription[] {
  const { count, branch, second, lean, reach, x, y } = places;
  const lists = <T>() => Array.from({ length: count }, (): T[] => []);
  const [members, between, outside] = [lists<number>(), lists<number>(), lists<number>()];
  eachRow({ x, y, rows }, (node) => {
    if (branch[node] >= 0 && weights[node] === 0) outside[branch[node]].push(node);
  });
  for (const node of selectedNodes(weights)) {
    const own = branch[node];
    if (own < 0) continue;
    members[own].push(node);
    if (!(lean[node] > LEAST_LEAN)) continue;
    // Two branches have only one gap, which is listed with the first.
    if (count === 2) between[0].push(node);
    else if (second[node] === (own + 1) % count) between[own].push(node);
    else if (own === (second[node] + 1) % count) between[second[node]].push(node);
  }
  const marks = lists<Mark>();
  for (const column of columns) addMarks(column, members, marks);
  const rounded = (mark: Mark) => Math.round(1e6 * mark.evidence);
  const best = marks.map((some) => some.sort((a, b) => rounded(b) - rounded(a)).slice(0, LISTED));
  const names = best.map(nameByMarks);
  const described = members.map((nodes, b) => {
    const tips = leading(nodes, (node) => reach[node]);
    // In a layer, all of a branch may be absent.
    const tip = tips.length ? nameOf(tips[0]).replace(/^[0-9]+$/, "node $&") : "";
    const isShared = names.indexOf(names[b]) !== names.lastIndexOf(names[b]);
    const unmarked = () => piecesText(nodes, tips[0], components) ?? `Around ${tip}`;
    return {
      name: !names[b] ? unmarked() : isShared ? `${names[b]} (${tip})` : names[b],
      size: nodes.length,
      tips,
      between: leading(between[b], (node) => reach[node]),
      reachingIn: leading(outside[b], (node) => Math.sqrt(x[node] ** 2 + y[node] ** 2)),
      marks: best[b],
    };
  });
  // Tips can have the same name too, and then the branch's number tells them apart.
  return described.map((own, b) => {
    const hasNamesake = described.some((other) => other !== own && other.name === own.name);
    return hasNamesake ? { ...own, name: `${own.name} #${b + 1}` } : own;
  });
}

/** Null if nearly all the nodes are in the tip's connected component. */
function piecesText(nodes: number[], tip: number, components: Int32Array): string | null {
  const withTip = nodes.reduce((sum, node) => sum + +(components[node] === components[tip]), 0);
  if (!(withTip / nodes.length < AROUND_TIP)) return null;
  return `${new Set(nodes.map((node) => components[node])).size} separate pieces`;
}

function leading(nodes: number[], score: (node: number) => number): number[] {
  const scores = new Float64Array(nodes.length);
  for (let k = 0; k < nodes.length; k++) scores[k] = score(nodes[k]);
  return nodes.slice(0, LISTED).map(() => {
    const best = firstBest(scores);
    scores[best] = -Infinity;
    return nodes[best];
  });
}

/** Each branch's marks in one column, by the G-test of the branch against all the others. */
function addMarks({ name, categories, codes }: Categories, members: number[][], marks: Mark[][]) {
  if (!categories || !codes) return;
  const totals = new Int32Array(categories.length);
  const sizes = members.map((nodes) => {
    let size = 0;
    for (const node of nodes) {
      if (codes[node] < 0) continue;
      totals[codes[node]]++;
      size++;
    }
    return size;
  });
  const common: number[] = [];
  for (let code = 0; code < totals.length; code++)
    if (totals[code] >= FEWEST_MARKED) common.push(code);
  if (!common.length) return;
  const known = sizes.reduce((a, b) => a + b);
  const least = Math.log(ODDS * sizes.filter(Boolean).length * common.length);
  const counts = new Int32Array(categories.length);
  for (const [b, nodes] of members.entries()) {
    counts.fill(0);
    for (const node of nodes) if (codes[node] >= 0) counts[codes[node]]++;
    const [size, rest] = [sizes[b], known - sizes[b]];
    for (const code of common) {
      const here = counts[code];
      const elsewhere = totals[code] - here;
      if (here < FEWEST_MARKED || here * rest - elsewhere * size < LEAST_EXCESS * size * rest)
        continue;
      const evidence =
        logLikelihood(here, size) +
        logLikelihood(elsewhere, rest) -
        logLikelihood(totals[code], known);
      const value = categories[code];
      const text = NEEDS_COLUMN.test(value)
        ? name + (/[0-9]$/.test(name) ? ": " : " ") + value
        : value;
      if (evidence > least) marks[b].push({ column: name, text, share: here / size, evidence });
    }
  }
}

function logLikelihood(hits: number, trials: number): number {
  const term = (n: number) => (n ? n * Math.log(n) : 0);
  return term(hits) + term(trials - hits) - term(trials);
}

/** One or two values that half of the branch has, or else "". */
function nameByMarks(marks: Mark[]): string {
  const single = marks.find((mark) => mark.share >= 0.5);
  if (single) return single.text;
  const [first, other] = marks.filter((mark) => mark.column === marks[0].column);
  return other && first.share + other.share >= 0.5 ? `${first.text} and ${other.text}` : "";
}
