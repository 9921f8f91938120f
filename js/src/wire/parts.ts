// What Python's `scene.parts` sends. Each part is sent once, and again only when it changes.
import type { Axes, Basis, Criterion, Edges, Frame, Operator } from "../solver/types";
import { unpack } from "./arrays";
import { type Bitmap, fromBitmap } from "./weights";

/** A node-table column. It has texts, numbers, or both (a few whole numbers are groups too). */
export interface Column {
  name: string;
  /** What menus, legends and tooltips call it. */
  title: string;
  /** If it holds fuzzy memberships, the name of their partition's column, and the group. */
  membership: [partition: string, group: number] | null;
  categories: string[] | null;
  /** Each node's index into `categories`, or -1 where the value is missing. */
  codes: Int32Array | null;
  /** The categories that get a palette colour, in the palette's order. */
  colored: number[];
  /** NaN where the value is missing or infinite. */
  numbers: Float64Array | null;
  /** For dates or durations on a colour gradient, the earliest and the latest as text. */
  ends: string[] | null;
  /** It has categories, but by default a gradient over its numbers gives its colours. */
  is_scale: boolean;
  /** Its place among the table's columns. */
  position: number;
  /** It is one of the graph's text columns, so Copy as Python can select by `== "text"`. */
  comparable: boolean;
  /** It was added to the explorer. A recipe is the Python that makes it again. */
  added: boolean;
  recipe: string | null;
}

export interface GraphPart {
  nodes: number;
  summary: string[];
  /** Whole numbers are sent as numbers. */
  labels: string[] | Float64Array;
  /** Each label as Python code, or null where it has none. Not sent if `labels` are exact. */
  literals: (string | null)[] | null;
  /** Whether it has a column "label", which names the nodes unless told otherwise. */
  named: boolean;
  /** The labels are codes, such as cell barcodes, which are not drawn unless asked for. */
  opaqueCodes: boolean;
  credit: string;
  /** What is made of the negative edges, for the status line. Empty if there are none. */
  signs: string;
  repels: boolean;
  /** A sentence that says so, if a few heavy ties make the picture. */
  heavyTies: string | null;
  degrees: Float64Array;
  components: Int32Array;
  /** The default size of a basis, and the W up to which every selection gets eigenvectors. */
  defaultSize: number;
  alwaysExact: number;
}

export type { Edges };

export interface Positions {
  kind: "map" | "plane" | "space";
  /** One array for each axis, with y up and NaN where a node has no position. */
  axes: Float32Array[];
  /** Closed rings of x, y pairs. */
  land: Float32Array[];
  columns: string[];
}

/** Every column that Python has. One that it no longer lists is dropped here too. */
export interface Catalog {
  columns: { name: string; title: string; numeric: boolean }[];
  positions: string[][];
}

export interface BasisPart
  extends Omit<Basis, "degrees" | "components" | "edges" | "nodes" | "vectors"> {
  /** Unpacks a new copy at each call, because a worker takes over the one that it is given. */
  vectors: () => Basis["vectors"];
  /** Python can solve a longer one. */
  canGrow?: boolean;
  /** The usable bandwidths of the kernel's basis, which may hold more columns than were sent. */
  kernelEnds: number[];
  /** The last bandwidth with only positive modularity eigenvalues, if the basis passes it. */
  lastPositive: number | null;
  /** Up to this bandwidth, a Laplacian's vectors only tell the components apart. */
  componentVectors: number;
  advice: Record<
    "onlyComponents" | "pastPositive" | "oneNode" | "unconcentrated" | "lightWeights" | "farDown",
    string
  >;
}

export interface GlobalPart extends BasisPart {
  /** Each node's energy in the basis of the default size, or null if no wider one is used. */
  energies: Float32Array | null;
}

/** Python's `Focus`: as much of one selection's ladder of focused bases as has been solved. */
export interface FocusPart {
  weights: Float64Array;
  operator: Operator;
  automatic: number;
  /** The rungs serve the bandwidths above this. */
  above: number;
  /** No rung follows these, so a wider band is exact. */
  isComplete: boolean;
  rungs: BasisPart[];
}

/** The exact bandwidths that the knob spans for every selection. */
export interface Bandwidths {
  operator: Operator;
  ends: number[];
}

export interface LayerList {
  names: string[];
  ordered: boolean;
  /** The sum is of these layers alone. A page may hold the sum of all, and only some of them. */
  isWhole: boolean;
  /** The choices whose parts are to be kept. */
  held: string[][];
}

/** The graph of one choice of layers, and its bases. */
export interface LayerParts extends Pick<Parts, "bases" | "focused"> {
  facts: Pick<GraphPart, "signs" | "repels" | "heavyTies" | "degrees" | "components">;
  edges: Edges;
  /** How many more of its nodes have no edge than in the sum. */
  newlyAbsent: number;
}

/** What a page that lacks the sum of all layers holds of its picture, for one of its own views. */
export interface HeldFrame {
  weights: Float64Array;
  isAutomatic: boolean;
  operator: Operator;
  criterion: Criterion;
  axes: Axes;
  colorVector: string | null;
  compares: boolean;
  frame: Frame;
}

export interface Parts {
  /** The sum of all layers. `graph` and `edgeList` are those of the layers on show. */
  whole: { graph: GraphPart | null; edges: Edges | null };
  graph: GraphPart | null;
  edgeList: Edges | null;
  layerList: LayerList | null;
  /** By `keyOf` their layers. */
  layerParts: ReadonlyMap<string, LayerParts>;
  heldFrames: HeldFrame[];
  positions: Positions | null;
  catalog: Catalog;
  columns: ReadonlyMap<string, Column>;
  bases: Partial<Record<Operator, GlobalPart>>;
  /** Newest first. */
  focused: FocusPart[];
  /** These two come ahead of the basis, so that the knob and the picture need not wait for it. */
  span: Bandwidths | null;
  firstFrame: Frame | null;
}

export type Part =
  | { kind: "graph"; body: GraphPart }
  | { kind: "edges"; body: Edges }
  | { kind: "positions"; body: Positions }
  | { kind: "catalog"; body: Catalog }
  | { kind: "column"; body: Column }
  | { kind: "layerList"; body: LayerList }
  | { kind: "layer"; body: Omit<LayerParts, "bases" | "focused"> & { layers: string[] } }
  | { kind: "basis"; body: GlobalPart & { layers?: string[] } }
  | { kind: "focus"; body: FocusPart & { layers?: string[] } }
  | { kind: "heldFrame"; body: HeldFrame }
  | { kind: "bandwidths"; body: Bandwidths }
  | { kind: "frame"; body: Frame };

export interface PackedPart {
  kind: Part["kind"];
  body: Record<string, unknown>;
}

/** The coastlines travel as one array, since hundreds of small ones are slow to pack. */
function withRings(joined: Omit<Positions, "land"> & { land: Float32Array; ringSizes: number[] }) {
  const { land, ringSizes, ...rest } = joined;
  let end = 0;
  const ringOf = (size: number) => {
    end += size;
    return land.subarray(end - size, end);
  };
  return { ...rest, land: ringSizes.map(ringOf) };
}

export function decodePart({ kind, body }: PackedPart, data?: Uint8Array): Part {
  const basis = ({ vectors, ...rest }: PackedPart["body"]) => {
    return { ...unpack<object>(rest, data), vectors: () => unpack(vectors, data) };
  };
  if (kind === "basis") return { kind, body: basis(body) } as Part;
  if (kind === "positions") return { kind, body: withRings(unpack(body, data)) };
  if (!body.weights) return { kind, body: unpack(body, data) } as Part;
  const weights = fromBitmap(unpack<Bitmap>(body.weights, data));
  if (kind !== "focus") return { kind, body: { ...unpack<object>(body, data), weights } } as Part;
  const rungs = (body.rungs as PackedPart["body"][]).map(basis);
  return { kind, body: { ...body, weights, rungs } } as Part;
}
