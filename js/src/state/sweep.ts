// Solves the selection's concentrations at every bandwidth, for the concentration map.
import type { BasisPart } from "../wire/parts";
import { tally } from "./selection";
import { KNOB_KEYS, type Session } from "./session";
import type { Solvers } from "./solvers";

/** The results arrive one bandwidth at a time, and are shown at most this often. */
const PUBLISH_MS = 60;
/** A basis gets about this many of the map's columns, which are then two or three pixels wide. */
const EXACT_COLUMNS = 256;
/** A focused basis is slower to solve, and the map may hold several. */
const FOCUSED_COLUMNS = 48;

/** Keeps `sweep` in step with the selection. */
export function trackSweep(
  session: Session,
  signal: AbortSignal,
  solversOf: (basis: BasisPart | undefined, bandwidth: number) => Solvers | undefined,
): void {
  let stop = () => {};
  signal.addEventListener("abort", () => stop());
  let swept: unknown[] = [];
  session.watch(
    ["graph", "edgeList", "layers", "layerParts", ...KNOB_KEYS, "brushing"],
    signal,
    () => {
      const { weights, brushing, layers } = session.state;
      const cuts = session.knobCuts;
      const key = [
        weights,
        brushing,
        cuts.length,
        ...cuts.flatMap(({ basis, ends }) => [solversOf(basis, ends.at(-1) ?? 1), ends.length]),
      ];
      if (key.every((part, at) => part === swept[at])) return;
      swept = key;
      stop();
      session.set({ sweep: new Map() });
      if (brushing || tally(weights).count === 0) return;
      const found = new Map<number, Float64Array>();
      let timer = 0;
      const publish = () => {
        timer = 0;
        session.set({ sweep: new Map(found) });
      };
      const stops = [...new Set(cuts.map(({ basis }) => basis))].map((basis) => {
        const ends = cuts.flatMap((cut) => (cut.basis === basis ? cut.ends : []));
        const step = Math.ceil(ends.length / (basis?.focus ? FOCUSED_COLUMNS : EXACT_COLUMNS));
        const solvers = solversOf(basis, ends.at(-1) ?? 1);
        // A layer's map ends where its vectors do.
        const widest = layers ? (solvers?.widest ?? 0) : Number.POSITIVE_INFINITY;
        const some = ends.filter((end, at) => end <= widest && (ends.length - 1 - at) % step === 0);
        const solver = some.length ? solvers?.at(Math.max(...some)) : null;
        return solver?.sweep(weights, some, (bandwidth, concentrations) => {
          found.set(bandwidth, concentrations);
          timer ||= window.setTimeout(publish, PUBLISH_MS);
        });
      });
      stop = () => {
        for (const stopOne of stops) stopOne?.();
        clearTimeout(timer);
      };
    },
  );
}
