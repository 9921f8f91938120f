// What one of the two views has to draw.
import type { Points } from "../state/alignment";
import type { Edges } from "../wire/parts";
import type { Camera } from "./camera";
import type { NodeStyle } from "./node-style";
import type { Label } from "./picture-text";

export type Line = [x0: number, y0: number, x1: number, y1: number];

/** From where a node was to where it is, in pixels. */
export interface Trail {
  node: number;
  line: Line;
}

/** One view as it is drawn, in CSS pixels. The canvas and the SVG export both draw this. */
export interface Picture extends NodeStyle {
  camera: Camera;
  /** The nodes' positions. */
  screen: Points;
  /** Multiplies every radius. */
  nodeScale: number;
  /** The nodes from back to front, if their positions have three dimensions. */
  depthOrder: Int32Array | null;
  weights: Float64Array;
  /** The nodes that a focused basis covers, if they are few. No other changes with the knob. */
  rows?: Int32Array;
  /** Whether all those other nodes lie at the origin. */
  othersAtOrigin?: boolean;
  edges: Edges | null;
  /** A map's coastlines, as closed rings in data coordinates. Other views have none. */
  land: Float32Array[];
  guides: Line[];
  trails?: Trail[];
  labels: Label[];
}
