// The values in shared.json, which slepwidget/scene/shared.py reads for Python.
import shared from "../../slepwidget/scene/shared.json";
import type { Criterion, Operator } from "./solver/types";

/** The view's settings before a user changes them. */
interface Defaults {
  operator: Operator;
  criterion: Criterion;
  color: null;
  size: null;
  label: null;
  position: null;
  axes: null;
  turn: [number, boolean];
  rotation: [number, number];
  network_zoom: [number, number, number];
  slepian_zoom: [number, number, number];
  edges: boolean;
  chance: boolean;
  tool: keyof typeof shared.tools;
}

export const DEFAULTS = shared.defaults as Defaults;
export const OPERATOR_NAMES: Record<Operator, string> = shared.operators;
export const CRITERION_NAMES: Record<Criterion, string> = shared.criteria;
export const { tools: TOOL_NAMES, zoom: ZOOM, themes: THEME_COLORS } = shared;
