// Each node's colour, and the legend that explains it.

import type { BranchDescription } from "../branches/description";
import { COLORING, TEXT_LENGTHS } from "../shared";
import type { Branches } from "../solver/types";
import type { Points } from "../state/alignment";
import { formatCount, formatNumber, shortened } from "../state/names";
import { selectedNodes, tally } from "../state/selection";
import type { Arrangement } from "../state/settings";
import type { Column } from "../wire/parts";
import { mix, type Rgb, type Theme } from "./colors";
import { farthest } from "./projection";

/** An entry of the legend. `holds` tests whether a node is one of the `count` in it. */
export interface Swatch {
  text: string;
  color: Rgb;
  count: number;
  /** How many of them are selected, where the legend says so. */
  selected?: number;
  /** Its index in `selectedByCategory`. */
  code?: number;
  holds: (node: number) => boolean;
}

/** The nodes' `colors`, and the legend that explains them. */
export interface Coloring {
  colors: Int32Array;
  title: string;
  swatches: Swatch[];
  /** The categories that are too small to get a colour of their own. */
  uncolored?: Swatch[];
  /** The 256 colours of a scale, and the texts at its two ends. */
  gradient?: { colors: Int32Array; ends: string[] };
  wheel?: boolean;
  /** On screen, the list of branches takes the place of these swatches. */
  isByBranch?: boolean;
  /** The one colour of all nodes that a focused basis does not cover, if they share one. */
  ofUncovered?: Rgb;
  column?: Column;
}

/** The legend's last entry, which stands for all the categories that have no colour. */
export function moreEntry({ uncolored = [] }: Coloring): Pick<Swatch, "text" | "selected"> {
  const selected = uncolored.reduce((sum, swatch) => sum + (swatch.selected ?? 0), 0);
  return { text: `${formatCount(uncolored.length)} more`, selected };
}

/** The legend's entries in an exported figure, where "N more" cannot be opened. */
export function printedSwatches(coloring: Coloring, theme: Theme): { text: string; color: Rgb }[] {
  const more = coloring.uncolored?.length ? [{ ...moreEntry(coloring), color: theme.neutral }] : [];
  return [...coloring.swatches, ...more].map(({ text, selected, color }) => {
    return { text: selected ? `${text} (${formatCount(selected)})` : text, color };
  });
}

/** The selected nodes by branch. The others are grey. */
export function colorByBranch(
  { branch }: Branches,
  weights: Float64Array,
  { places, colors: slots }: Arrangement,
  described: BranchDescription[],
  theme: Theme,
  title: string,
): Coloring {
  const colors = new Int32Array(weights.length).fill(theme.neutral);
  for (const node of selectedNodes(weights)) colors[node] = theme.categories[slots[branch[node]]];
  const swatches = places.map((_, place): Swatch => {
    const own = places.indexOf(place);
    const { name, size } = described[own];
    const holds = (node: number) => weights[node] > 0 && branch[node] === own;
    const text = shortened(name, TEXT_LENGTHS.category);
    return { text, color: theme.categories[slots[own]], count: size, selected: size, holds };
  });
  return { colors, title, swatches, isByBranch: true, ofUncovered: theme.neutral };
}

/** Hue from the direction. It fades to grey at the centre, where a direction means nothing. */
export function colorByAngle(points: Points, theme: Theme): Coloring {
  const { x, y, rows } = points;
  const scale = 1 / (COLORING.full_hue_distance * farthest(points));
  const colors = new Int32Array(x.length);
  if (rows) colors.fill(theme.neutral);
  for (let k = 0, count = (rows ?? x).length; k < count; k++) {
    const i = rows ? rows[k] : k;
    const hue = theme.angle[Math.round(Math.atan2(y[i], x[i]) * (128 / Math.PI)) & 255];
    const distance = Math.sqrt(x[i] * x[i] + y[i] * y[i]) * scale;
    colors[i] = distance >= 1 ? hue : mix(theme.neutral, hue, (256 * Math.sqrt(distance)) | 0);
  }
  return {
    colors,
    title: "Direction in the Slepian view",
    swatches: [],
    wheel: true,
    ofUncovered: theme.neutral,
  };
}

export function colorBySelection(weights: Float64Array, theme: Theme): Coloring {
  const colors = new Int32Array(weights.length);
  for (let i = 0; i < colors.length; i++) {
    colors[i] = mix(theme.neutral, theme.accent, (256 * weights[i]) | 0);
  }
  const { count, total } = tally(weights);
  if (total < count) {
    const gradient = { colors: theme.selection, ends: ["0", "1"] };
    return { colors, title: "Selection weight", swatches: [], gradient };
  }
  const others = weights.length - count;
  const swatches: Swatch[] = [
    { text: "selected", color: theme.accent, count, holds: (node) => weights[node] > 0 },
    { text: "others", color: theme.neutral, count: others, holds: (node) => weights[node] === 0 },
  ];
  return { colors, title: "", swatches: count ? swatches : [] };
}

/** How many nodes of each category are selected, and last how many with a missing value. */
export function selectedByCategory({ codes, categories }: Column, weights: Float64Array): number[] {
  const counts = new Array<number>((categories?.length ?? 0) + 1).fill(0);
  if (!codes) return counts;
  for (const node of selectedNodes(weights))
    counts[codes[node] < 0 ? counts.length - 1 : codes[node]]++;
  return counts;
}

/**
 * The coloured categories, each with its place in the palette, given how many of each are selected.
 * If most of the selection would be grey, only its own categories are coloured.
 */
export function paletteSlots({ colored }: Column, selected: number[], size: number): number[][] {
  const known = selected.slice(0, -1);
  const sum = (counts: number[]) => counts.reduce((a, b) => a + b, 0);
  if (2 * sum(colored.map((code) => known[code])) >= sum(known))
    return colored.map((code, at) => [code, at]);
  const present = [...known.keys()].filter((code) => known[code] > 0);
  const own = present.sort((a, b) => known[b] - known[a]).slice(0, size);
  const free = [...Array(size).keys()].filter((slot) => !own.includes(colored[slot]));
  return own
    .sort((a, b) => a - b)
    .map((code) => [code, colored.includes(code) ? colored.indexOf(code) : (free.shift() ?? 0)]);
}

/** The coloring with each swatch's number of selected nodes. */
export function withCounts(coloring: Coloring, selected: number[]): Coloring {
  const counted = (swatch: Swatch) => ({ ...swatch, selected: selected[swatch.code ?? -1] });
  return {
    ...coloring,
    swatches: coloring.swatches.map(counted),
    uncolored: coloring.uncolored?.map(counted),
  };
}

export function colorByAmount(column: Column, theme: Theme): Coloring {
  const title = shortened(column.title, TEXT_LENGTHS.color_title);
  const coloring = colorByNumber(column.numbers as Float64Array, title, theme);
  if (coloring.gradient && column.ends) coloring.gradient.ends = column.ends;
  return { ...coloring, column };
}

/** `slots` is `paletteSlots` as JSON, so that a new selection seldom colours every node again. */
export function colorByCategory(column: Column, slots: string, theme: Theme): Coloring {
  const title = shortened(column.title, TEXT_LENGTHS.color_title);
  const codes = column.codes as Int32Array;
  const texts = [...(column.categories as string[]), "missing"];
  const missing = texts.length - 1;
  const palette = new Int32Array(texts.length).fill(theme.neutral);
  const pairs: number[][] = JSON.parse(slots);
  for (const [code, slot] of pairs) palette[code] = theme.categories[slot];
  const colored = pairs.map(([code]) => code);
  palette[missing] = theme.missing;
  const counts = new Int32Array(texts.length);
  const colors = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i] < 0 ? missing : codes[i];
    counts[code]++;
    colors[i] = palette[code];
  }
  const swatch = (code: number): Swatch => ({
    text: shortened(texts[code], TEXT_LENGTHS.category),
    color: palette[code],
    count: counts[code],
    code,
    holds: (node) => codes[node] === (code === missing ? -1 : code),
  });
  const rest = [...texts.keys()].filter((code) => code < missing && !colored.includes(code));
  // If only one category is grey, the legend names it instead of saying "1 more".
  const named = [...colored, ...(rest.length === 1 ? rest.splice(0) : [])];
  const swatches = [...named, ...(counts[missing] ? [missing] : [])].map(swatch);
  return { colors, title, swatches, uncolored: rest.map(swatch), column };
}

/** A gradient over the values' range. Values of both signs get one that is centred on zero. */
export function colorByNumber(
  values: Float32Array | Float64Array,
  title: string,
  theme: Theme,
): Coloring {
  let [low, high, count] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
    if (Number.isNaN(values[i])) count++;
  }
  const signed = low < 0 && high > 0;
  if (signed) [low, high] = [Math.min(low, -high), Math.max(high, -low)];
  const scale = signed ? theme.diverging : theme.sequential;
  // Everything is halved, because the difference of two huge numbers can overflow.
  const span = high / 2 - low / 2 || 1;
  const colors = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    colors[i] = scale[Math.round(255 * ((values[i] / 2 - low / 2) / span))] ?? theme.missing;
  }
  const holds = (node: number) => Number.isNaN(values[node]);
  const swatches = count ? [{ text: "missing", color: theme.missing, count, holds }] : [];
  if (count === values.length) return { colors, title, swatches };
  const ends = [formatNumber(low, 3), formatNumber(high, 3)];
  return { colors, title, swatches, gradient: { colors: scale, ends } };
}
