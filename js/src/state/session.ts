import { KEPT_SETTINGS } from "../shared";
import type { ChanceBand, Frame } from "../solver/types";
import type { BasisPart, Part, Parts } from "../wire/parts";
import type { Points } from "./alignment";
import { type Lens, lensOf, type NamedSelection } from "./lens";
import { sameWeights } from "./selection";
import { EMPTY_SETTINGS, type Settings } from "./settings";
import { pick, Store } from "./store";

/** The frame on screen, with the lens that it was solved for. */
export interface Shown extends Lens {
  frame: Frame;
  /** The frame's coordinates after the turn. */
  points: Points;
}

export interface State extends Settings, Parts {
  shown: Shown | null;
  /** The concentrations at each bandwidth solved so far, for the current selection. */
  sweep: ReadonlyMap<number, Float64Array>;
  band: ChanceBand | null;
  hover: { node: number; neighbours: number[] } | null;
  /** A lasso or a box is being drawn. */
  brushing: boolean;
  /** The steps of Undo and Redo. A change of the selection makes one. */
  past: Lens[];
  future: Lens[];
  /** The kernel's current task, and the fraction of it that is done. */
  work: { task: string; fraction: number | null } | null;
  notice: string | null;
}

/** The Python side of a live widget. */
export interface Kernel {
  /** Tell Python of a change: a few times a second during a gesture, and at once when it ends. */
  report(change: Partial<Settings>): void;
  /** Send what has been reported now. */
  flush(): void;
  ask<Answer>(question: string, details: object): Promise<Answer>;
}

const UNDO_BYTES = 64e6;

/** One explorer's state and the things that a user can do to it. All its views share it. */
export class Session extends Store<State> {
  /** The selection, apart from any brush that is being drawn. */
  private committed = EMPTY_SETTINGS.weights;

  /** `kernel` is null in an exported page, and in a notebook once the kernel has gone. */
  constructor(public kernel: Kernel | null) {
    super({
      ...EMPTY_SETTINGS,
      graph: null,
      edgeList: null,
      positions: null,
      catalog: { columns: [], positions: [] },
      columns: new Map(),
      bases: {},
      firstBandwidths: null,
      firstFrame: null,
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
  }

  get lens(): Lens {
    return { ...lensOf(this.state), weights: this.committed };
  }

  get basis(): BasisPart | undefined {
    return this.state.bases[this.state.operator];
  }

  /** The bandwidths that can be shown without a longer basis. */
  get bandwidths(): number[] {
    const { firstBandwidths: first, operator } = this.state;
    if (!this.basis) return first?.operator === operator ? first.ends : [];
    return this.kernel ? this.basis.kernelEnds : this.basis.tieEnds;
  }

  /** Take parts from Python, all as one change of the state. */
  receive(parts: Part[]): void {
    const patch: Partial<Parts> = {};
    const columns = new Map(this.state.columns);
    for (const { kind, body } of parts) {
      if (kind === "column") patch.columns = columns.set(body.name, body);
      else if (kind === "basis") {
        patch.bases = { ...(patch.bases ?? this.state.bases), [body.operator]: body };
      } else if (kind === "frame") patch.firstFrame = body;
      else if (kind === "bandwidths") patch.firstBandwidths = body;
      else if (kind === "edges") patch.edgeList = body;
      else Object.assign(patch, { [kind]: body });
    }
    this.set(patch);
  }

  /** Take what Python set. */
  follow(change: Partial<Settings>): void {
    this.set({ ...change, ...(change.weights && this.commit(change.weights)), firstFrame: null });
  }

  /** Do what the user set, and tell Python. */
  change(change: Partial<Settings>): void {
    // Reported first, so that a change which a watcher makes in response is reported after it.
    this.kernel?.report(change);
    this.set({ notice: null });
    this.follow(change);
  }

  /** Show a selection that is still being drawn. */
  preview(weights: Float64Array): void {
    if (!sameWeights(weights, this.state.weights)) this.set({ weights, brushing: true });
  }

  cancelPreview(): void {
    this.set({ weights: this.committed, brushing: false });
  }

  select(weights: Float64Array): void {
    const current = this.state.weights;
    this.change({ weights: sameWeights(weights, current) ? current : weights });
    this.kernel?.flush();
  }

  undo(): void {
    const { past, future } = this.state;
    const lens = past.at(-1);
    if (lens) this.restore(lens, past.slice(0, -1), [this.lens, ...future]);
  }

  redo(): void {
    const { past, future } = this.state;
    if (future.length) this.restore(future[0], [...past, this.lens], future.slice(1));
  }

  /** Move the knob to the end of a tie, or with a kernel past the end of the basis. */
  setBandwidth(wanted: number): void {
    const ends = this.bandwidths;
    const last = this.kernel ? Math.min(wanted, this.state.weights.length) : ends.at(-1);
    const bandwidth = ends.find((end) => end >= wanted) ?? last;
    if (bandwidth) this.change({ bandwidth, repick: false });
  }

  setLens(lens: Lens): void {
    this.change({ ...lens, repick: false });
  }

  /** Go to a named selection, as it was shown when it was kept. */
  recall({ lens, view }: NamedSelection): void {
    this.change({ ...lens, ...structuredClone(view), repick: false });
  }

  keep(name: string, caption: string): void {
    const { tour } = this.state;
    const named = { name, caption, lens: this.lens, view: pick(this.state, KEPT_SETTINGS) };
    const at = tour.findIndex((other) => other.name === name);
    this.change({ tour: at < 0 ? [...tour, named] : tour.with(at, named) });
  }

  /** Show why something that the user asked for could not be done. */
  fail(error: unknown): void {
    this.set({ notice: error instanceof Error ? error.message : String(error), work: null });
  }

  private restore(lens: Lens, past: Lens[], future: Lens[]): void {
    this.committed = lens.weights;
    this.set({ past, future });
    this.setLens(lens);
  }

  /** End any brush with this selection, and make the lens before it a step of Undo. */
  private commit(weights: Float64Array): Partial<State> {
    const before = this.lens;
    this.committed = weights;
    const isFirst = before.weights.length === 0;
    if (isFirst || sameWeights(before.weights, weights)) return { brushing: false };
    const steps = Math.min(200, Math.max(8, Math.floor(UNDO_BYTES / weights.byteLength)));
    return { past: [...this.state.past, before].slice(-steps), future: [], brushing: false };
  }
}
