import type { ChanceBand, Criterion, Frame, Operator } from "../solver/types";
import type { BasisPart, Part, Parts } from "../wire/parts";
import { same, tally } from "./selection";
import type { Settings, Stop } from "./settings";
import type { Points } from "./steady";
import { Store } from "./store";

/** The frame on screen, with what it was solved for. */
export interface Shown {
  frame: Frame;
  weights: Float64Array;
  operator: Operator;
  criterion: Criterion;
  /** The frame's coordinates after the turn. */
  points: Points;
}

export interface State extends Settings, Parts {
  /** The kernel's frame for the opening state, which travels ahead of the basis. */
  opening: Frame | null;
  shown: Shown | null;
  /** The concentrations at each bandwidth solved so far, for the current selection. */
  sweep: ReadonlyMap<number, Float64Array>;
  band: ChanceBand | null;
  hover: { node: number; neighbours: number[] } | null;
  /** A lasso or a box is being drawn. */
  brushing: boolean;
  past: Float64Array[];
  future: Float64Array[];
  /** The kernel's long work, and the fraction of it done. */
  work: { task: string; fraction: number | null } | null;
  notice: string | null;
}

/** The Python side of a live widget. An exported page has none. */
export interface Kernel {
  /** Changes are gathered for a moment, so that a drag does not flood the kernel. */
  report(change: Partial<Settings>): void;
  flush(): void;
  ask<Answer>(question: string, details: object): Promise<Answer>;
}

const UNDO_BYTES = 64e6;

/** One explorer's state and the things that a user can do to it. All its views share it. */
export class Session extends Store<State> {
  /** The selection before the brush that is being drawn. */
  private settled: Float64Array;
  private unreported: Partial<Settings> = {};

  constructor(
    settings: Settings,
    readonly kernel: Kernel | null,
  ) {
    super({
      ...settings,
      graph: null,
      edgeList: null,
      positions: null,
      catalog: { columns: [], positions: [] },
      columns: new Map(),
      bases: {},
      reach: null,
      opening: null,
      shown: null,
      sweep: new Map(),
      band: null,
      hover: null,
      brushing: false,
      past: [],
      future: [],
      work: null,
      notice: null,
    });
    this.settled = settings.weights;
  }

  get basis(): BasisPart | undefined {
    return this.state.bases[this.state.operator];
  }

  /** The bandwidths that can be shown without a longer basis. */
  get bandwidths(): number[] {
    const { reach, operator } = this.state;
    if (!this.basis) return reach?.operator === operator ? reach.ends : [];
    return this.kernel ? this.basis.kernelEnds : this.basis.tieEnds;
  }

  receive({ kind, body }: Part): void {
    const { columns, bases } = this.state;
    if (kind === "column") this.set({ columns: new Map(columns).set(body.name, body) });
    else if (kind === "basis") this.set({ bases: { ...bases, [body.operator]: body } });
    else if (kind === "frame") this.set({ opening: body });
    else if (kind === "edges") this.set({ edgeList: body });
    else this.set({ [kind]: body });
  }

  /** Take what Python set. */
  follow(change: Partial<Settings>): void {
    for (const name of Object.keys(change)) delete this.unreported[name as keyof Settings];
    this.set({ ...change, opening: null, ...(change.weights && this.remember(change.weights)) });
  }

  /** Do what the user set, and tell Python. */
  change(change: Partial<Settings>): void {
    const history = change.weights && this.remember(change.weights);
    this.set({ ...change, ...history, opening: null, notice: null });
    // A first selection waits for the bandwidth that is picked for it, so Python hears both at once.
    Object.assign(this.unreported, change);
    if (this.state._repick && tally(this.state.weights).count > 0) return;
    this.kernel?.report(this.unreported);
    this.unreported = {};
  }

  /** Show a selection that is still being drawn. */
  preview(weights: Float64Array): void {
    if (!same(weights, this.state.weights)) this.set({ weights, brushing: true });
  }

  cancelPreview(): void {
    this.set({ weights: this.settled, brushing: false });
  }

  select(weights: Float64Array): void {
    this.change({ weights: same(weights, this.state.weights) ? this.state.weights : weights });
    this.kernel?.flush();
  }

  undo(): void {
    const { past, future } = this.state;
    if (past.length)
      this.travel(past[past.length - 1], past.slice(0, -1), [this.settled, ...future]);
  }

  redo(): void {
    const { past, future } = this.state;
    if (future.length) this.travel(future[0], [...past, this.settled], future.slice(1));
  }

  /** Move the knob to the end of a tie, or with a kernel past the end of the basis. */
  setBandwidth(wanted: number): void {
    const ends = this.bandwidths;
    const last = this.kernel ? Math.min(wanted, this.state.weights.length) : ends.at(-1);
    const bandwidth = ends.find((end) => end >= wanted) ?? last;
    if (bandwidth) this.change({ bandwidth, _repick: false });
  }

  keep(name: string, caption: string): void {
    const { tour, weights, bandwidth, operator, criterion } = this.state;
    const stop = { name, caption, weights, bandwidth, operator, criterion };
    const at = tour.findIndex((other) => other.name === name);
    this.change({ tour: at < 0 ? [...tour, stop] : tour.with(at, stop) });
  }

  recall({ weights, bandwidth, operator, criterion }: Stop): void {
    this.change({ weights, bandwidth, operator, criterion, _repick: false });
  }

  /** Show why something that the user asked for could not be done. */
  fail(error: unknown): void {
    this.set({ notice: error instanceof Error ? error.message : String(error), work: null });
  }

  private travel(weights: Float64Array, past: Float64Array[], future: Float64Array[]): void {
    this.settled = weights;
    this.set({ past, future });
    this.select(weights);
  }

  private remember(weights: Float64Array): Partial<State> {
    const before = this.settled;
    this.settled = weights;
    if (same(before, weights)) return { brushing: false };
    const steps = Math.min(200, Math.max(8, Math.floor(UNDO_BYTES / weights.byteLength)));
    return { past: [...this.state.past, before].slice(-steps), future: [], brushing: false };
  }
}
