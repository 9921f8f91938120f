import { subscripted } from "../state/names";
import type { State } from "../state/session";
import { shadeOf } from "../state/solving";
import type { Points } from "../state/steady";
import { remembered } from "../state/store";
import type { Column } from "../wire/parts";
import { mix, type Rgb, type Theme } from "./colors";

export interface Swatch {
  text: string;
  color: Rgb;
  count: number;
  holds: (node: number) => boolean;
}

/** Each node's colour, and what a legend needs to explain it. */
export interface Coloring {
  colors: Int32Array;
  title: string;
  swatches: Swatch[];
  ramp?: { colors: Int32Array; low: number; high: number };
  wheel?: boolean;
  column?: Column;
}

export function farthest({ x, y }: Points): number {
  let square = 0;
  for (let i = 0; i < x.length; i++) square = Math.max(square, x[i] * x[i] + y[i] * y[i]);
  return Math.sqrt(square) || 1;
}

function byCategory(column: Column, theme: Theme): Coloring {
  const { name, colored } = column;
  const codes = column.codes as Int32Array;
  const texts = [...(column.categories as string[]), "missing"];
  const missing = texts.length - 1;
  const palette = new Int32Array(texts.length).fill(theme.neutral);
  colored.forEach((code, slot) => {
    palette[code] = theme.categories[slot];
  });
  palette[missing] = theme.missing;
  const counts = new Int32Array(texts.length);
  const colors = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i] < 0 ? missing : codes[i];
    counts[code]++;
    colors[i] = palette[code];
  }
  const swatch = (code: number): Swatch => {
    const held = code === missing ? -1 : code;
    const holds = (node: number) => codes[node] === held;
    return { text: texts[code], color: palette[code], count: counts[code], holds };
  };
  const rest = [...texts.keys()].filter((code) => code < missing && !colored.includes(code));
  const order = [...colored, ...(counts[missing] ? [missing] : []), ...rest];
  return { colors, title: name, swatches: order.map(swatch), column };
}

function byNumber(values: Float32Array | Float64Array, title: string, theme: Theme): Coloring {
  let [low, high, count] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
    if (Number.isNaN(values[i])) count++;
  }
  const signed = low < 0 && high > 0;
  if (signed) [low, high] = [Math.min(low, -high), Math.max(high, -low)];
  const ramp = signed ? theme.diverging : theme.sequential;
  const step = high > low ? 255 / (high - low) : 0;
  const colors = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    colors[i] = ramp[Math.round((values[i] - low) * step)] ?? theme.missing;
  }
  const holds = (node: number) => Number.isNaN(values[node]);
  const swatches = count ? [{ text: "missing", color: theme.missing, count, holds }] : [];
  return { colors, title, swatches, ...(low <= high && { ramp: { colors: ramp, low, high } }) };
}

function byColumn(column: Column, theme: Theme): Coloring {
  if (column.codes && !column.ends) return byCategory(column, theme);
  return { ...byNumber(column.numbers as Float64Array, column.name, theme), column };
}

/** Hue from the direction. It fades to grey at the centre, where a direction means nothing. */
function byAngle(points: Points, theme: Theme): Coloring {
  const { x, y } = points;
  const vivid = 1 / (0.2 * farthest(points));
  const colors = new Int32Array(x.length);
  for (let i = 0; i < x.length; i++) {
    const hue = theme.angle[Math.round(Math.atan2(y[i], x[i]) * (128 / Math.PI)) & 255];
    const out = Math.sqrt(x[i] * x[i] + y[i] * y[i]) * vivid;
    colors[i] = out >= 1 ? hue : mix(theme.neutral, hue, (256 * Math.sqrt(out)) | 0);
  }
  return { colors, title: "Direction in the Slepian view", swatches: [], wheel: true };
}

function bySelection(weights: Float64Array, theme: Theme): Coloring {
  const colors = new Int32Array(weights.length);
  for (let i = 0; i < colors.length; i++) {
    colors[i] = mix(theme.neutral, theme.accent, (256 * weights[i]) | 0);
  }
  return { colors, title: "Selected nodes are blue", swatches: [] };
}

/** A function from the state to its colouring, which does again only what has changed. */
export function colorer(): (state: State, theme: Theme) => Coloring {
  const column = remembered(byColumn);
  const vector = remembered(byNumber);
  const angle = remembered(byAngle);
  const selection = remembered(bySelection);
  return (state, theme) => {
    const { color, columns, shown, weights } = state;
    const named = color === null ? undefined : columns.get(color);
    if (named) return column(named, theme);
    if (!shown || color === "selection") return selection(weights, theme);
    const { shade } = shown.frame;
    if (shade && (color === null || shadeOf(state))) {
      return vector(shade.values, subscripted(shade.name), theme);
    }
    return angle(shown.points, theme);
  };
}
