// The texts in a picture.

import { CRITERIA, DEFAULTS, LABELS, TEXT_LENGTHS } from "../shared";
import { CONCENTRATED } from "../solver/criteria";
import type { Frame } from "../solver/types";
import { displayName, formatCount, formatNumber, shortened, subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Shown, State } from "../state/session";
import { isEmpty } from "./compression";

export const FONT_FAMILY =
  'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
export const FONT = `${LABELS.font_size}px ${FONT_FAMILY}`;

/** A text placed by the middle of its left side, in pixels. It is grey unless `emphasised`. */
export interface Label {
  text: string;
  x: number;
  y: number;
  width: number;
  emphasised: boolean;
  /** The branch that it names, in bold. */
  branch?: number;
}

/** The rectangle of paper colour behind a label, which keeps it legible over edges. */
export function backdropOf({ x, y, width }: Label) {
  return { x: x - 1, y: y - 6, width: width + 2, height: 11 };
}

const widths = new Map<string, number>();
let measuring: CanvasRenderingContext2D | undefined;

export function textWidth(text: string): number {
  let width = widths.get(text);
  if (width === undefined) {
    if (!measuring) {
      measuring = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
      measuring.font = FONT;
    }
    if (widths.size > 5000) widths.clear();
    width = measuring.measureText(text).width;
    widths.set(text, width);
  }
  return width;
}

export function nodeName(state: State, node: number): string {
  return shortened(displayName(state, node), TEXT_LENGTHS.node);
}

export function axisName({ frame, weights }: Shown, axis: "x" | "y", compressed: boolean): string {
  const { name, concentration } = frame[axis];
  const suffix = tally(weights).count > 0 ? `  μ = ${concentration.toFixed(3)}` : "";
  const note = isEmpty(frame, frame[axis]) ? " (empty)" : compressed ? " (compressed)" : "";
  return subscripted(name) + note + suffix;
}

export function concentratedCount({ concentrations }: Frame): number {
  return concentrations.filter((mu) => mu > CONCENTRATED).length;
}

/** The line under the explorer. */
export function statusLine({ frame, weights, criterion, exact }: Shown): string {
  const { count, total } = tally(weights);
  const weighted = total === count ? "" : `, weighted (Σ = ${total.toFixed(1)})`;
  const nodes = `${formatCount(count)} of ${formatCount(weights.length)} nodes${weighted}`;
  const facts = [nodes, exact ? `W = ${frame.bandwidth}` : `W ≈ ${formatCount(frame.bandwidth)}`];
  if (count === 0) return [...facts, "the global view"].join(" · ");
  const shannon = frame.shannonNumber;
  facts.push(
    `${concentratedCount(frame)} concentrated (μ > ½)`,
    `Shannon number ${shannon < 0.095 ? formatNumber(shannon, 1) : shannon.toFixed(1)}`,
    `μ₁ = ${frame.concentrations[0].toFixed(3)}`,
  );
  const { branches } = frame;
  if (branches) facts.push(branches.count === 1 ? "one branch" : `${branches.count} branches`);
  if (criterion !== DEFAULTS.criterion) facts.push(CRITERIA[criterion].name.toLowerCase());
  return facts.join(" · ");
}

/** Such as "day 0", "work + lunch" or "day 0 + … + day 4 (5 layers)". */
export function layerNames(layers: string[] | null): string {
  if (!layers) return "all layers";
  const names = layers.map((name) => shortened(name, TEXT_LENGTHS.category));
  if (names.length <= 3) return names.join(" + ");
  return `${names[0]} + … + ${names.at(-1)} (${formatCount(names.length)} layers)`;
}

/** What the status line says of the layers on show. */
export function layerFacts({ layers, against, graph, edgeList }: State): string[] {
  if (!layers && !against) return [];
  const name = layerNames(layers) + (against ? ` against ${layerNames(against)}` : "");
  if (!graph || !edgeList) return [name];
  const [edges, absent] = [edgeList.targets.length, graph.degrees.filter((d) => !d).length];
  const counted = `${formatCount(edges)} ${edges === 1 ? "edge" : "edges"}`;
  return [`${name}: ${counted}${absent ? `, ${formatCount(absent)} absent` : ""}`];
}
