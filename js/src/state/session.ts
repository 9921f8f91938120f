import { DEFAULTS, KEPT_SETTINGS, LIMITS } from "../shared";
import type { ChanceBand, Frame } from "../solver/types";
import type { BasisPart, GraphPart, LayerParts, Part, Parts } from "../wire/parts";
import type { Points } from "./alignment";
import {
  awaitsSelection,
  BASIS_KEYS,
  bandwidthsOf,
  cutsOf,
  keepsBandwidth,
  sourceOf,
  withFocus,
} from "./bases";
import { type Choice, type Chosen, keyOf, LAYER_KEYS, partsOf, sameLayers } from "./layers";
import {
  isShowing,
  type Lens,
  type LensRequest,
  lensOf,
  type NamedSelection,
  sameLens,
  settingsOf,
} from "./lens";
import { sameWeights } from "./selection";
import { type Arrangement, EMPTY_SETTINGS, type Settings, type Turn } from "./settings";
import { memoized, pick, Store } from "./store";

export interface Solved extends Chosen {
  frame: Frame;
  request: LensRequest;
  /** False if it only stands in for a picture that takes Python. */
  isFinal: boolean;
}

/** The frame on screen, with the lens that it was solved to. */
export interface Shown extends Solved, Lens {
  /** Null unless this is the branch view. */
  arrangement: Arrangement | null;
  turn: Turn;
  /** The nodes' places before the turn, and after it. */
  unturned: Points;
  points: Points;
  /** With layers on show: the picture of their sum, and the places in those they are held against. */
  whole?: Shown;
  before?: Points;
}

/** A node that is marked in both views. */
export interface Mark {
  node: number;
  neighbours: number[];
}

/** The earlier values of what one action changed. */
export type Step = Partial<Settings>;

export interface State extends Settings, Parts {
  shown: Shown | null;
  /** The widest bandwidth that has been shown for this selection. */
  reach: number;
  /** The concentrations at each bandwidth solved so far, for the current selection. */
  sweep: ReadonlyMap<number, Float64Array>;
  chanceBand: ChanceBand | null;
  hover: Mark | null;
  /** The branch that is pointed at. */
  litBranch: number | null;
  /** The match that Find nodes points out. With `reveal`, the views move until it is in sight. */
  found: (Mark & { reveal: boolean }) | null;
  /** A lasso or a box is being drawn. */
  brushing: boolean;
  /** The steps of Undo and Redo. A change of the selection, the layers or the tour makes one. */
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

/** The keys of the state that decide the knob's bandwidths. */
export const KNOB_KEYS = [...BASIS_KEYS, "span", "reach"] as const;

/** Undo keeps as many selections as fit in this memory, but at least 8 and at most 200. */
const UNDO_BYTES = 64e6;

/** One explorer's state and the things that a user can do to it. All its views share it. */
export class Session extends Store<State> {
  /** `firstFrame`, even after a change has outdated it. */
  private sentFrame: State["firstFrame"] = null;

  /** The selection, apart from any brush that is being drawn. */
  private committed = EMPTY_SETTINGS.weights;
  private readonly graphWith = memoized((graph: GraphPart, facts: LayerParts["facts"]) => {
    return { ...graph, ...facts };
  });

  /** `kernel` is null in an exported page, and in a notebook once the kernel has gone. */
  constructor(public kernel: Kernel | null) {
    super({
      ...EMPTY_SETTINGS,
      whole: { graph: null, edges: null },
      graph: null,
      edgeList: null,
      layerList: null,
      layerParts: new Map(),
      heldFrames: [],
      positions: null,
      catalog: { columns: [], positions: [] },
      columns: new Map(),
      bases: {},
      focused: [],
      span: null,
      firstFrame: null,
      shown: null,
      reach: 0,
      sweep: new Map(),
      chanceBand: null,
      hover: null,
      litBranch: null,
      found: null,
      brushing: false,
      past: [],
      future: [],
      work: null,
      notice: null,
      outcome: null,
    });
  }

  get request(): LensRequest {
    return { ...lensOf(this.state), weights: this.committed };
  }

  /** Whether the picture on screen is of the settings as they are now. */
  get isShown(): boolean {
    const { state } = this;
    return !!state.shown && sameLens(state.shown.request, state) && sameLayers(state.shown, state);
  }

  /** The lens as it is solved or, while that is awaited, as it was asked for. */
  get lens(): LensRequest {
    const { shown, brushing } = this.state;
    const isSolved = shown && this.isShown && !brushing && (shown.isFinal || !this.kernel);
    return isSolved ? lensOf(shown) : this.request;
  }

  /** The W on the knob: the picture's or, while that is awaited, the one that was asked for. */
  get bandwidth(): number {
    const { shown, bandwidth } = this.state;
    return (this.isShown ? shown?.bandwidth : (bandwidth ?? shown?.bandwidth)) ?? 1;
  }

  /** Python has yet to pick the bandwidth, so the picture only stands in for the lens's own. */
  get isPicking(): boolean {
    const { shown, bandwidth, brushing } = this.state;
    if (!this.kernel || bandwidth !== null || brushing || awaitsSelection(this.state)) return false;
    if (this.isShown) return !shown?.isFinal;
    // Python's first frame stays for a while after the basis has come, until the worker starts.
    return !!shown && (!sourceOf(this.state)?.isOwn || shown.frame === this.sentFrame);
  }

  get basis(): BasisPart | undefined {
    return sourceOf(this.state)?.basis;
  }

  /**
   * The bandwidths on the knob, by basis. An earlier selection may have left a far longer global
   * basis here, so its part of the knob doubles from the span only until it holds `reach`.
   */
  get knobCuts(): ReturnType<typeof cutsOf> {
    const { span, operator, reach, graph } = this.state;
    const least = span?.operator === operator ? span.ends.at(-1) : Number.POSITIVE_INFINITY;
    const unit = graph?.defaultSize ?? 1;
    const doubled = unit * 2 ** Math.max(0, Math.ceil(Math.log2(reach / unit)));
    const end = reach <= (least ?? 0) ? (least ?? 0) : doubled;
    return cutsOf(this.state, (basis) =>
      this.usableBandwidths(basis).filter((_, at, all) => basis.focus || (all[at - 1] ?? 0) < end),
    );
  }

  get bandwidths(): number[] {
    return this.knobCuts.flatMap(({ ends }) => ends);
  }

  /** The bandwidths of a basis that can be shown, with the kernel's help if there is one. */
  usableBandwidths(basis: BasisPart): number[] {
    return this.kernel ? basis.kernelEnds : bandwidthsOf(basis);
  }

  /** Take parts from Python, all as one change of the state. */
  receive(parts: Part[]): void {
    const patch: Parts = { ...this.state };
    const [columns, layerParts] = [new Map(patch.columns), new Map(patch.layerParts)];
    // With a kernel, old focused bases can be dropped, because it sends them again.
    const most = this.kernel ? LIMITS.recent_focused_bases : Number.POSITIVE_INFINITY;
    for (const { kind, body } of parts) {
      if (kind === "column") patch.columns = columns.set(body.name, body);
      else if (kind === "focus" || kind === "basis") {
        const layer = body.layers && layerParts.get(keyOf(body.layers));
        const { bases, focused } = layer ?? patch;
        const added =
          kind === "focus"
            ? { focused: withFocus(focused, body, most) }
            : { bases: { ...bases, [body.operator]: body } };
        if (!body.layers) Object.assign(patch, added);
        else if (layer)
          patch.layerParts = layerParts.set(keyOf(body.layers), { ...layer, ...added });
      } else if (kind === "layer") {
        const key = keyOf(body.layers);
        const earlier = layerParts.get(key) ?? { bases: {}, focused: [] };
        patch.layerParts = layerParts.set(key, { ...earlier, ...body });
      } else if (kind === "frame") patch.firstFrame = this.sentFrame = body;
      else if (kind === "heldFrame") patch.heldFrames = [...patch.heldFrames, body];
      else if (kind === "bandwidths") patch.span = body;
      else if (kind === "graph" || kind === "edges") patch.whole = { ...patch.whole, [kind]: body };
      else Object.assign(patch, { [kind]: body });
    }
    if (patch.layerList !== this.state.layerList) {
      const held = patch.layerList?.held.map(keyOf) ?? [];
      patch.layerParts = new Map([...layerParts].filter(([key]) => held.includes(key)));
    }
    if (patch.catalog !== this.state.catalog) {
      const kept = patch.catalog.columns.flatMap(({ name }) => columns.get(name) ?? []);
      patch.columns = new Map(kept.map((column) => [column.name, column]));
      // It may describe communities that have now been replaced.
      Object.assign(patch, { outcome: null });
    }
    this.set({ ...patch, ...this.network(patch, this.state.layers) });
  }

  /** Apply settings from Python, without reporting them back. */
  receiveSettings(change: Partial<Settings>): void {
    this.apply(change, this.historyAfter(change));
  }

  /** Go back to Python's settings after it refused a change, which Undo then does not repeat. */
  revert(change: Partial<Settings>): void {
    const { past } = this.state;
    const { weights } = change;
    const at = past.findLastIndex(
      (step) => weights && step.weights && sameWeights(step.weights, weights),
    );
    this.apply(change, at < 0 ? {} : { past: past.slice(0, at) });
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
    const { weights: current, bandwidth, exact } = this.state;
    const isNew = this.changesSelection({ weights });
    const picks =
      isNew && bandwidth !== null && !keepsBandwidth(this.state, this.committed, weights);
    this.change({
      weights: sameWeights(weights, current) ? current : weights,
      ...(isNew && exact && { exact: false }),
      ...(picks && { bandwidth: null }),
    });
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
    const cuts = cutsOf(this.state, (basis) => this.usableBandwidths(basis));
    const ends = cuts.flatMap((cut) => cut.ends);
    const last = this.kernel ? Math.min(wanted, this.state.weights.length) : ends.at(-1);
    const bandwidth = ends.find((end) => end >= wanted) ?? last;
    if (!bandwidth) return;
    // Past the eigenvectors that are here, `exact` could take hours.
    this.change({ bandwidth, exact: this.state.exact && cuts[0].ends.includes(bandwidth) });
  }

  /** Have W picked, for this selection and each later one. */
  pickBandwidth(): void {
    this.change({ bandwidth: null, exact: false });
    this.kernel?.flush();
  }

  /** Go to a named selection, as it was shown when it was kept. */
  recall(named: NamedSelection): void {
    const change = settingsOf(named);
    const isAlreadyThere = isShowing(named, this.lens, this.state);
    this.change(change, isAlreadyThere ? {} : this.historyWith(this.stepBackFrom(change)));
  }

  keep(name: string, caption: string): void {
    const { tour } = this.state;
    const named = { name, caption, lens: this.lens, view: pick(this.state, KEPT_SETTINGS) };
    const at = tour.findIndex((other) => other.name === name);
    this.change({ tour: at < 0 ? [...tour, named] : tour.with(at, named), stop: name });
  }

  /** Show why something that the user asked for could not be done. */
  fail(error: unknown): void {
    this.set({ notice: error instanceof Error ? error.message : String(error), work: null });
  }

  private apply(change: Partial<Settings>, history: History): void {
    const { weights } = change;
    this.committed = weights ?? this.committed;
    const endOfBrush = weights && { brushing: false, found: null };
    const network = "layers" in change && this.network(this.state, change.layers ?? null);
    this.set({ ...change, ...history, ...endOfBrush, ...network, firstFrame: null });
  }

  /** The graph and the edges of some layers. Until those arrive, the ones on show stay. */
  private network(parts: Parts, layers: Choice): Partial<Parts> {
    const { graph, edges } = parts.whole;
    if (!layers || !graph) return { graph, edgeList: edges };
    const layer = partsOf(parts, layers);
    if (!layer) return { graph: parts.graph ?? graph };
    return { graph: this.graphWith(graph, layer.facts), edgeList: layer.edges };
  }

  private changesSelection({ weights }: Partial<Settings>): boolean {
    return !!weights && !sameWeights(this.committed, weights);
  }

  private historyAfter(change: Partial<Settings>): History {
    if (this.committed.length === 0) return {};
    if (this.changesSelection(change) || !sameLayers(this.state, { ...this.state, ...change }))
      return this.historyWith(this.stepBackFrom(change));
    return change.tour ? this.historyWith(pick(this.state, ["tour", "stop"])) : {};
  }

  private historyWith(step: Step): History {
    const most = Math.min(200, Math.max(8, Math.floor(UNDO_BYTES / this.committed.byteLength)));
    return { past: [...this.state.past, step].slice(-most), future: [] };
  }

  /** The Undo step for a change. For a new selection, it holds the lens, axes, zoom and turn. */
  stepBackFrom(change: Partial<Settings>): Step {
    const { state, request } = this;
    const changed = (
      ["color", "categorical", "rotation", "network_zoom", "tour", "stop", ...LAYER_KEYS] as const
    ).filter((key) => key in change);
    if (!change.weights) return pick(state, changed);
    // During a brush, `state.turn` is the preview's. `Orientations` will recall the earlier turn.
    const isLensOnScreen = state.shown && sameLens(state.shown.request, request);
    return {
      ...request,
      ...pick(state, [...changed, "axes", "slepian_zoom"]),
      ...(isLensOnScreen && { turn: [...state.turn] }),
    };
  }
}
