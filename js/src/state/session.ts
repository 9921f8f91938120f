import { DEFAULTS, KEPT_SETTINGS, LIMITS } from "../shared";
import type { ChanceBand, Frame } from "../solver/types";
import type { BasisPart, Part, Parts } from "../wire/parts";
import type { Points } from "./alignment";
import { bandwidthsOf, basisOf, focusedBasisOf, withFocused } from "./bases";
import { type Lens, lensOf, type NamedSelection, sameLens, settingsOf } from "./lens";
import { sameWeights } from "./selection";
import { EMPTY_SETTINGS, type Settings, type Turn } from "./settings";
import { pick, Store } from "./store";

/** The frame on screen, with the lens that it was solved for. */
export interface Shown extends Lens {
  frame: Frame;
  turn: Turn;
  /** The frame's coordinates after the turn. */
  points: Points;
}

/** A node that is marked in both views. */
export interface Mark {
  node: number;
  neighbours: number[];
}

/** The earlier values of what one action changed. */
type Step = Partial<Settings>;

export interface State extends Settings, Parts {
  shown: Shown | null;
  /** The concentrations at each bandwidth solved so far, for the current selection. */
  sweep: ReadonlyMap<number, Float64Array>;
  chanceBand: ChanceBand | null;
  hover: Mark | null;
  /** The match that Find nodes points out. With `reveal`, the views move until it is in sight. */
  found: (Mark & { reveal: boolean }) | null;
  /** A lasso or a box is being drawn. */
  brushing: boolean;
  /** The steps of Undo and Redo. A change of the selection or of the tour makes one. */
  past: Step[];
  future: Step[];
  /** The kernel's current task, and the fraction of it that is done. */
  work: { task: string; fraction: number | null } | null;
  /** An error, and the result of the user's last command. The next change clears both. */
  notice: string | null;
  outcome: string | null;
}

/** The Python side of a live widget. */
export interface Kernel {
  /** Tell Python of a change: a few times a second during a gesture, and at once when it ends. */
  report(change: Partial<Settings>): void;
  /** Send what has been reported now. */
  flush(): void;
  ask<Answer>(question: string, details: object): Promise<Answer>;
}

type History = Partial<Pick<State, "past" | "future">>;

/** Undo keeps as many selections as fit in this memory, but at least 8 and at most 200. */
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
      focused: [],
      firstBandwidths: null,
      firstFrame: null,
      shown: null,
      sweep: new Map(),
      chanceBand: null,
      hover: null,
      found: null,
      brushing: false,
      past: [],
      future: [],
      work: null,
      notice: null,
      outcome: null,
    });
  }

  get lens(): Lens {
    return { ...lensOf(this.state), weights: this.committed };
  }

  get basis(): BasisPart | undefined {
    return basisOf(this.state);
  }

  /** The bandwidths of the global basis. */
  get exactBandwidths(): number[] {
    const { firstBandwidths: first, operator, bases } = this.state;
    const basis = bases[operator];
    if (!basis) return first?.operator === operator ? first.ends : [];
    return this.usableBandwidths(basis);
  }

  /** The bandwidths that can be shown without a longer basis: the exact ones, then the focused. */
  get bandwidths(): number[] {
    const [exact, focused] = [this.exactBandwidths, focusedBasisOf(this.state)];
    const last = exact.at(-1) ?? 0;
    return focused
      ? [...exact, ...this.usableBandwidths(focused).filter((at) => at > last)]
      : exact;
  }

  /** The bandwidths of a basis that can be shown, with the kernel's help if there is one. */
  usableBandwidths(basis: BasisPart): number[] {
    return this.kernel ? basis.kernelEnds : bandwidthsOf(basis);
  }

  /** Take parts from Python, all as one change of the state. */
  receive(parts: Part[]): void {
    const patch: Partial<Parts> = {};
    const columns = new Map(this.state.columns);
    for (const { kind, body } of parts) {
      if (kind === "column") patch.columns = columns.set(body.name, body);
      else if (kind === "basis" && body.focus) {
        // With a kernel, old focused bases can be dropped, because it sends them again.
        const most = this.kernel ? LIMITS.recent_focused_bases : Number.POSITIVE_INFINITY;
        patch.focused = withFocused(patch.focused ?? this.state.focused, body, most);
      } else if (kind === "basis") {
        patch.bases = { ...(patch.bases ?? this.state.bases), [body.operator]: body };
      } else if (kind === "frame") patch.firstFrame = body;
      else if (kind === "bandwidths") patch.firstBandwidths = body;
      else if (kind === "edges") patch.edgeList = body;
      else Object.assign(patch, { [kind]: body });
    }
    if (patch.catalog) {
      const kept = patch.catalog.columns.flatMap(({ name }) => columns.get(name) ?? []);
      patch.columns = new Map(kept.map((column) => [column.name, column]));
    }
    this.set(patch);
  }

  /** Apply settings from Python, without reporting them back. */
  receiveSettings(change: Partial<Settings>): void {
    this.apply(change, this.historyAfter(change));
  }

  /** Apply the user's settings, and report them to Python. */
  change(wanted: Partial<Settings>, history = this.historyAfter(wanted)): void {
    // A zoom into one picture would show an empty part of another. Python's Scene does the same.
    const drawsOtherVectors =
      this.changesSelection(wanted) ||
      (["operator", "criterion", "axes"] as const).some(
        (key) => key in wanted && `${wanted[key]}` !== `${this.state[key]}`,
      );
    const change = drawsOtherVectors ? { slepian_zoom: DEFAULTS.slepian_zoom, ...wanted } : wanted;
    // Reported first, so that a change which a watcher makes in response is reported after it.
    this.kernel?.report(change);
    this.set({ notice: null, outcome: null });
    this.apply(change, history);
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
    const step = past.at(-1);
    if (!step) return;
    this.change(step, { past: past.slice(0, -1), future: [this.stepBackFrom(step), ...future] });
  }

  redo(): void {
    const { past, future } = this.state;
    const [step, ...later] = future;
    if (step) this.change(step, { past: [...past, this.stepBackFrom(step)], future: later });
  }

  /** Set W, rounded up to the end of a tie. Only with a kernel can it go past the basis. */
  setBandwidth(wanted: number): void {
    const ends = this.bandwidths;
    const last = this.kernel ? Math.min(wanted, this.state.weights.length) : ends.at(-1);
    const bandwidth = ends.find((end) => end >= wanted) ?? last;
    if (!bandwidth) return;
    const exact = bandwidth <= (this.exactBandwidths.at(-1) ?? 0);
    // Past the end of the global basis, with no focused one here, Python chooses between the two.
    const known = exact || focusedBasisOf(this.state);
    this.change({ bandwidth, repick: false, ...(known && { exact }) });
  }

  /** Go to a named selection, as it was shown when it was kept. */
  recall(named: NamedSelection): void {
    const { lens, view } = named;
    const change = { ...settingsOf(named), repick: false };
    const isAlreadyThere =
      sameLens(lens, this.lens) &&
      KEPT_SETTINGS.every((key) => !(key in view) || `${view[key]}` === `${this.state[key]}`);
    this.change(change, isAlreadyThere ? {} : this.historyWith(this.stepBackFrom(change)));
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

  private apply(change: Partial<Settings>, history: History): void {
    const { weights } = change;
    this.committed = weights ?? this.committed;
    const endOfBrush = weights && { brushing: false, found: null };
    this.set({ ...change, ...history, ...endOfBrush, firstFrame: null });
  }

  private changesSelection({ weights }: Partial<Settings>): boolean {
    return !!weights && !sameWeights(this.committed, weights);
  }

  private historyAfter(change: Partial<Settings>): History {
    if (this.committed.length === 0) return {};
    if (this.changesSelection(change)) return this.historyWith(this.stepBackFrom(change));
    return change.tour ? this.historyWith({ tour: this.state.tour }) : {};
  }

  private historyWith(step: Step): History {
    const most = Math.min(200, Math.max(8, Math.floor(UNDO_BYTES / this.committed.byteLength)));
    return { past: [...this.state.past, step].slice(-most), future: [] };
  }

  /** The Undo step for a change. For a new selection, it holds the lens, axes, zoom and turn. */
  private stepBackFrom(change: Partial<Settings>): Step {
    const { state, lens } = this;
    const changed = (["color", "rotation", "network_zoom", "tour"] as const).filter(
      (key) => key in change,
    );
    if (!change.weights) return pick(state, changed);
    // During a brush, `state.turn` is the preview's. `Orientations` will recall the earlier turn.
    const isLensOnScreen = state.shown && sameLens(state.shown, lens);
    return {
      ...lens,
      ...pick(state, [...changed, "axes", "slepian_zoom"]),
      ...(isLensOnScreen && { turn: [...state.turn] }),
      repick: false,
    };
  }
}
