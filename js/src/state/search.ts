// Finding nodes by their labels and text columns.
import type { Column, GraphPart } from "../wire/parts";
import { memoizedPerObject } from "./store";

export interface Match {
  node: number;
  /** The text that matched, where it is not the label. */
  text: string | null;
}

// These letters have no decomposition into a plain letter and an accent.
const PLAIN: Record<string, string> = { ı: "i", ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe" };

/** The text in lower case and without accents. */
function fold(text: string): string {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[ıøłđßæœ]/g, (letter) => PLAIN[letter]);
}

const foldAll = memoizedPerObject((texts: string[] | Float64Array) =>
  Array.isArray(texts) ? texts.map(fold) : Array.from(texts, String),
);

/** 3 for the whole text, 2 for the start of a word, 1 for anywhere, 0 for no match. */
function closeness(text: string, query: string): number {
  const at = text.indexOf(query);
  if (at < 0) return 0;
  if (text.length === query.length) return 3;
  return at === 0 || text.includes(` ${query}`) ? 2 : 1;
}

/** How well each node matches, and the text that matched where it is not the label. */
function scored(graph: GraphPart, columns: Column[], typed: string) {
  const query = fold(typed);
  // At equal closeness a label ranks above a column, and a label exactly as typed ranks highest.
  const scores = Float32Array.from(foldAll(graph.labels), (label, node) => {
    const score = closeness(label, query);
    return score && score + (score === 3 && graph.labels[node] === typed ? 0.75 : 0.5);
  });
  const texts = new Map<number, string>();
  for (const { categories, codes, numbers, ends } of columns) {
    // Dates have numbers too, but are searched as text.
    const isNumeric = numbers && !ends;
    if (!categories || !codes || isNumeric) continue;
    const close = foldAll(categories).map((text) => closeness(text, query));
    for (let node = 0; node < codes.length; node++) {
      if (!(close[codes[node]] > scores[node])) continue;
      scores[node] = close[codes[node]];
      texts.set(node, categories[codes[node]]);
    }
  }
  return { scores, texts };
}

/**
 * The nodes whose label or text columns hold the query: closest first, then best connected.
 * If none does, those that hold each of its words, in any order and in any columns.
 */
export function search(graph: GraphPart, columns: Iterable<Column>, typed: string): Match[] {
  const words = typed.split(/[\s,]+/).filter(Boolean);
  if (!typed.trim()) return [];
  const all = [...columns];
  const whole = scored(graph, all, typed.trim());
  const byWord = words.length > 1 && !whole.scores.some(Boolean);
  const parts = byWord ? words.map((word) => scored(graph, all, word)) : [whole];
  const scores = whole.scores.map((_, node) =>
    parts.reduce((product, part) => product * part.scores[node], 1),
  );
  const nodes: number[] = [];
  for (let node = 0; node < scores.length; node++) if (scores[node] > 0) nodes.push(node);
  nodes.sort((a, b) => scores[b] - scores[a] || graph.degrees[b] - graph.degrees[a]);
  return nodes.map((node) => {
    const texts = new Set(parts.flatMap((part) => part.texts.get(node) ?? []));
    return { node, text: [...texts].join(", ") || null };
  });
}
