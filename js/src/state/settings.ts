import { DEFAULTS, type ViewSettings } from "../shared";
import type { LensRequest, NamedSelection } from "./lens";

export type Zoom = ViewSettings["network_zoom"];
export type Turn = ViewSettings["turn"];
export type Tool = ViewSettings["tool"];

/** For each branch, its place round the circle and its colour in the palette. */
export interface Arrangement {
  places: number[];
  colors: number[];
}

/** What Python's `scene.View` holds. The lens is spread out, so each field can be watched. */
export interface Settings extends LensRequest, ViewSettings {
  tour: NamedSelection[];
}

/** The settings until Python's have arrived. */
export const EMPTY_SETTINGS: Settings = {
  ...DEFAULTS,
  weights: new Float64Array(),
  bandwidth: null,
  exact: false,
  tour: [],
};
