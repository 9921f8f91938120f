// The values in shared.json, which slepwidget/scene/shared.py reads for Python.
import shared from "../../slepwidget/scene/shared.json";
import type { Axes, Criterion, Operator } from "./solver/types";

/** The settings that slepwidget/scene/view.py declares. `Explorer` says what each means. */
export interface ViewSettings {
  color: string | null;
  size: string | null;
  label: string | null;
  position: string[] | "layout" | null;
  categorical: boolean;
  layers: string[] | null;
  against: string[] | null;
  axes: Axes;
  branch_order: [node: number, color: number][];
  turn: [degrees: number, mirrored: boolean];
  rotation: [yaw: number, pitch: number];
  network_zoom: [factor: number, x: number, y: number];
  slepian_zoom: [factor: number, x: number, y: number];
  edges: boolean;
  compress: boolean;
  chance: boolean | null;
  tool: keyof typeof shared.tools;
  stop: string | null;
}

export const DEFAULTS = shared.defaults as unknown as ViewSettings & {
  operator: Operator;
  criterion: Criterion;
};
/** The settings that a named selection keeps beside its lens. */
export const KEPT_SETTINGS = shared.kept_settings as (keyof ViewSettings)[];
export const {
  operators: OPERATORS,
  criteria: CRITERIA,
  tools: TOOL_NAMES,
  zoom: ZOOM,
  themes: THEME_COLORS,
  chance: CHANCE,
} = shared;
export const VIEWPOINTS: Record<string, number[]> = shared.viewpoints;

// Drawing constants. js/src/render and slepwidget/render use them in files of the same names.
export const {
  limits: LIMITS,
  label_density: LABEL_DENSITY,
  text_lengths: TEXT_LENGTHS,
  bars: BARS,
  branches: BRANCHES,
  camera: CAMERA,
  close_up: CLOSE_UP,
  coloring: COLORING,
  compression: COMPRESSION,
  edges: EDGES,
  guides: GUIDES,
  labels: LABELS,
  nodes: NODES,
  radius: RADIUS,
  trails: TRAILS,
  unplaced: UNPLACED,
} = shared;

/** The constants that differ between small, medium and large graphs. */
export function forGraphSize(nodes: number) {
  const { small, medium, large } = shared.graph_sizes;
  if (nodes <= LIMITS.small_graph) return small;
  return nodes <= LIMITS.medium_graph ? medium : large;
}
