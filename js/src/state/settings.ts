import type { Criterion, Operator, VectorName } from "../solver/types";

/** Magnification, and the point at the middle in halves of the whole picture's longer side. */
export type Zoom = [factor: number, x: number, y: number];
export type Turn = [degrees: number, mirrored: boolean];
export type Tool = "lasso" | "box" | "move";

export const UNZOOMED: Zoom = [1, 0, 0];
export const UNTURNED: Turn = [0, false];

/** A named selection, with the focus that it was kept at. */
export interface Stop {
  name: string;
  caption: string;
  weights: Float64Array;
  bandwidth: number;
  operator: Operator;
  criterion: Criterion;
}

/** The view's state, under the names that it has in Python's `scene.View`. */
export interface Settings {
  weights: Float64Array;
  bandwidth: number;
  /** The bandwidth is picked again at the first selection, unless the knob moves before. */
  _repick: boolean;
  operator: Operator;
  criterion: Criterion;
  color: string | null;
  size: string | null;
  label: string | null;
  position: string[] | "layout" | null;
  axes: [VectorName, VectorName] | null;
  turn: Turn;
  rotation: [yaw: number, pitch: number];
  network_zoom: Zoom;
  slepian_zoom: Zoom;
  edges: boolean;
  chance: boolean;
  tool: Tool;
  tour: Stop[];
}

export const SETTING_NAMES: (keyof Settings)[] = [
  "weights",
  "bandwidth",
  "_repick",
  "operator",
  "criterion",
  "color",
  "size",
  "label",
  "position",
  "axes",
  "turn",
  "rotation",
  "network_zoom",
  "slepian_zoom",
  "edges",
  "chance",
  "tool",
  "tour",
];
