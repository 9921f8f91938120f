// The solvers of the layers that are here. They start ahead of need, so that a step never waits.
import type { Frame } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { type Choice, keyOf, partsOf, sidesOf, sideTask, sourceIn, wideningOf } from "./layers";
import type { Session, State } from "./session";
import { Solvers } from "./solvers";

/** Each has a worker. This many serve a month of days. */
const MOST_RUNNING = 32;

export class LayerSolvers {
  /** The latest in use comes last. */
  private readonly running = new Map<BasisPart, Solvers>();

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.watch(["layerParts", "whole", "bases", "focused", "operator"], signal, () => {
      const { state } = session;
      const choices: Choice[] = [...state.layerParts.keys()].map((key) => JSON.parse(key));
      const held = [null, ...choices].flatMap((choice) => {
        const { bases = {}, focused = [] } = partsOf(state, choice) ?? {};
        return [bases[state.operator], ...focused.flatMap(({ rungs }) => rungs)];
      });
      this.close([...this.running.keys()].filter((basis) => !held.includes(basis)));
      for (const choice of choices) {
        const basis = partsOf(state, choice)?.bases[state.operator];
        if (basis && this.running.size < MOST_RUNNING) this.of(choice, basis);
      }
    });
    signal.addEventListener("abort", () => this.close([...this.running.keys()]));
  }

  /** The solvers of the layers on show, where the sum has this W. */
  onShow(cut: Pick<Frame, "bandwidth" | "exact">): Solvers | undefined {
    const { state } = this.session;
    const parts = partsOf(state, state.layers);
    const source = parts && sourceIn(state, parts, cut);
    return source ? this.of(state.layers, source.basis) : undefined;
  }

  /** The frame of each side, or null if Python has yet to send one, or a newer request came. */
  async frames(state: State, whole: Frame) {
    const { kernel } = this.session;
    let isFinal = true;
    const solve = (choice: Choice) => {
      const task = sideTask(state, choice, whole);
      if (!task || task.frame) return task?.frame;
      const { basis, bandwidth, isOwn } = task.source;
      const last = this.session.usableBandwidths(basis).at(-1) ?? 0;
      isFinal &&= isOwn;
      // A narrower band would not be the layer at the W on the knob.
      if ((bandwidth ?? 0) > last || (!isOwn && kernel && !state.brushing)) return null;
      const request = { ...task.request, bandwidth: whole.bandwidth };
      return this.of(choice, basis)?.at(whole.bandwidth)?.frame(request);
    };
    // A worker drops the first of two waiting requests, so equal sides share one.
    const asked = new Map<string, ReturnType<typeof solve>>();
    const sides = await Promise.all(
      sidesOf(state).map((choice) => {
        if (!asked.has(keyOf(choice))) asked.set(keyOf(choice), solve(choice));
        return asked.get(keyOf(choice));
      }),
    );
    return sides.every(Boolean) ? { sides: sides as Frame[], isFinal } : null;
  }

  private of(layers: Choice, basis: BasisPart): Solvers | undefined {
    const { state, kernel } = this.session;
    const [parts, { graph }] = [partsOf(state, layers), state.whole];
    if (!parts || !graph) return;
    const layer = { layers, widening: wideningOf(parts, basis.operator) };
    const solvers =
      this.running.get(basis) ??
      new Solvers(basis, { ...graph, ...parts.facts }, parts.edges, kernel, layer);
    this.running.delete(basis);
    this.running.set(basis, solvers);
    this.close([...this.running.keys()].slice(0, -MOST_RUNNING));
    return solvers;
  }

  private close(bases: BasisPart[]): void {
    for (const basis of bases) {
      this.running.get(basis)?.close();
      this.running.delete(basis);
    }
  }
}
