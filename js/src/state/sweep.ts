// Solves the selection's concentrations at every bandwidth, for the concentration map.
import { BASIS_KEYS } from "./bases";
import { tally } from "./selection";
import type { Session } from "./session";
import type { Solvers } from "./solvers";

/** The results arrive one bandwidth at a time, and are shown at most this often. */
const PUBLISH_MS = 60;

/** Keeps `sweep` in step with the selection. `solversInUse` has an entry for each basis. */
export function trackSweep(
  session: Session,
  signal: AbortSignal,
  solversInUse: () => (Solvers | null | undefined)[],
): void {
  let stop = () => {};
  signal.addEventListener("abort", () => stop());
  session.watch(["graph", ...BASIS_KEYS, "brushing"], signal, () => {
    const { weights, brushing } = session.state;
    stop();
    session.set({ sweep: new Map() });
    if (brushing || tally(weights).count === 0) return;
    const found = new Map<number, Float64Array>();
    let timer = 0;
    const publish = () => {
      timer = 0;
      session.set({ sweep: new Map(found) });
    };
    const lastExact = session.exactBandwidths.at(-1) ?? 0;
    const stops = solversInUse().map((solvers) => {
      const widest = solvers && session.usableBandwidths(solvers.basis).at(-1);
      return solvers?.at(widest ?? 0)?.sweep(weights, (bandwidth, concentrations) => {
        if (solvers.basis.focus && bandwidth <= lastExact) return;
        found.set(bandwidth, concentrations);
        timer ||= window.setTimeout(publish, PUBLISH_MS);
      });
    });
    stop = () => {
      for (const stopOne of stops) stopOne?.();
      clearTimeout(timer);
    };
  });
}
