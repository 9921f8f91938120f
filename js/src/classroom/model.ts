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

/** The groups on screen. Groups count from 0 here, and from 1 in what is written. */
export interface Grouping {
  groups: number[];
  /** The colour of each group, and that of each node's name. */
  fills: string[];
  inks: string[];
  memberships: number[][] | null;
  chances: number[] | null;
  opacities: number[];
  ringed: number[];
  /** The nodes in the order of the matrix and the bars, and in that of the tree's leaves. */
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
