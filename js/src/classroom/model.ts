// The state of NetworkView in slepwidget/classroom/network_panel.py.

/** What never changes. Places and the diameter are shares of the drawing's width and height. */
export interface Drawing {
  names: string[];
  places: [number, number][];
  diameter: number;
  aspect: number;
  /** Whether the names are short enough to be written on the nodes. */
  named: boolean;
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
export function sharesOf({ groups, memberships }: Grouping, node: number): [number, number][] {
  if (!memberships) return [[groups[node], 1]];
  const own = (group: number) => Number(group === groups[node]);
  return [...memberships[node].entries()].sort((a, b) => own(b[0]) - own(a[0]) || b[1] - a[1]);
}
