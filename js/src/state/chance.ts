// When the view shows the chance band, as in slepwidget/scene/chance.py.
import { CHANCE } from "../shared";
import type { Solver } from "../solver/types";
import { isUniform, tally } from "./selection";
import type { Session, State } from "./session";

/** The band waits until the knob has rested, because its work would delay the next step. */
const DELAY_MS = 600;

/** Whether the band is turned on. By default it is on if the browser can compute it quickly. */
export function chanceIsOn({ chance, shown, bases }: State): boolean {
  if (chance !== null || !shown) return chance ?? false;
  if (!shown.exact) return false;
  const size = shown.frame.concentrations.length;
  const { weights, operator } = shown;
  // The cost of one random selection: shuffle, sum over the selected rows, find the eigenvalues.
  const { count } = tally(weights);
  // One node has no branches for chance to explain.
  if (count === 1) return false;
  const order = Math.min(count, size);
  const work = CHANCE.work_per_node * weights.length + (count * size * order) / 2 + order ** 3;
  return size <= (bases[operator]?.values.length ?? 0) && work <= CHANCE.cheap_work;
}

export function isLikeChance({ chanceBand }: State): boolean {
  return !!chanceBand && chanceBand.p > CHANCE.level;
}

/** Whether a band is drawn, or will be. Shuffling equal weights changes nothing, so they have none. */
export function showsChance(state: State): boolean {
  const weights = state.shown?.weights;
  return !!weights && chanceIsOn(state) && !isUniform(weights);
}

/** Keeps `chanceBand` in step with the picture, and stops its work as soon as the lens moves. */
export function trackChance(
  session: Session,
  signal: AbortSignal,
  solverFor: (bandwidth: number) => Solver | null,
): void {
  let asked: unknown[] = [];
  let work = new AbortController();
  session.watch(
    ["chance", "shown", "brushing", "bandwidth", "layers", "bases", "focused"],
    signal,
    () => {
      const { state } = session;
      const { shown } = state;
      const isAtRest =
        shown && !state.brushing && session.isShown && (shown.isFinal || !session.kernel);
      const solver = isAtRest && showsChance(state) ? solverFor(shown.bandwidth) : null;
      const wanted = [solver, shown?.weights, shown?.bandwidth, shown?.operator];
      if (wanted.every((part, i) => part === asked[i])) return;
      asked = wanted;
      work.abort();
      work = new AbortController();
      session.set({ chanceBand: null });
      if (!solver || !shown || shown.operator !== state.operator) return;
      const stop = work.signal;
      const timer = setTimeout(() => {
        solver.chance(shown.weights, shown.bandwidth, stop).then(
          (chanceBand) => stop.aborted || session.set({ chanceBand }),
          (error) => stop.aborted || session.fail(error),
        );
      }, DELAY_MS);
      stop.addEventListener("abort", () => clearTimeout(timer));
    },
  );
  signal.addEventListener("abort", () => work.abort());
}
