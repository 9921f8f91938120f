// The state of NetworkView in slepwidget/classroom/network_panel.py.
import { largestFirst, type Share } from "../state/memberships";

/** What never changes. Places and sizes are shares of the drawing's width and height. */
export interface Drawing {
  names: string[];
  places: [number, number][];
  diameter: number;
  aspect: number;
  /** Whether the names are short enough to be written on the nodes. */
  named: boolean;
  /** Otherwise, the names that fit beside their nodes, each with its middle. */
  tags: [text: string, x: number, y: number][];
  fontSize: number;
  edges: { ends: [number, number][]; width: number; opacity: number }[];
}

/** The groups on screen. Groups count from 0 here, and from 1 in the texts. */
export interface Grouping {
  groups: number[];
  /** `fills` has a colour for each group, and `inks` a text colour for each node. */
  fills: string[];
  inks: string[];
  memberships: number[][] | null;
  /** The probability that the random walker is at each node. */
  chances: number[] | null;
  opacities: number[];
  /** The nodes to circle: the walk's start, or those that k-means has just moved. */
  ringed: number[];
  /** The nodes `sorted` by group, as in the matrix and the bars, and as the tree's `leaves`. */
  sorted: number[];
  leaves: number[];
}

export interface LabModel {
  drawing: Drawing;
  grouping: Grouping;
  terms: Record<string, string>;
}

/** A node's groups and its membership of each, the largest first. */
export function sharesOf({ groups, memberships }: Grouping, node: number): Share[] {
  if (!memberships) return [[groups[node], 1]];
  return largestFirst([...memberships[node].entries()], groups[node]);
}
