import { beforePaint, button, h, iconButton, setText } from "../controls/dom";
import { concentratedCount, statusLine } from "../render/text";
import { CONCENTRATED } from "../solver/criteria";
import { sameLens } from "../state/lens";
import { subscripted } from "../state/names";
import { colorVectorOf } from "../state/scheduler";
import { tally } from "../state/selection";
import type { Session, Shown, State } from "../state/session";
import type { Context } from "./context";

/** A wait is explained only once it is long enough to be noticed. */
const NOTICEABLE_WAIT_MS = 1000;

/** The same cases as Python's `spectral.advice`, whose sentences come with the basis. */
function adviceFor(shown: Shown, { session }: Context): string | null {
  const basis = session.state.bases[shown.operator];
  if (!basis) return null;
  if (shown.frame.bandwidth > (basis.lastPositive ?? Number.POSITIVE_INFINITY)) {
    return basis.advice.pastPositive;
  }
  if (tally(shown.weights).count === 0 || concentratedCount(shown.frame) > 0) return null;
  const heavy = shown.weights.some((weight) => weight > CONCENTRATED);
  return heavy ? basis.advice.unconcentrated : basis.advice.lightWeights;
}

/** A Slepian vector that was asked for and lies past the bandwidth is drawn as zero. */
function absentVector({ frame }: Shown, state: State): string | null {
  const absent = [...(state.axes ?? []), colorVectorOf(state)].find(
    (name) => name?.startsWith("s") && Number(name.slice(1)) > frame.bandwidth,
  );
  if (!absent) return null;
  return `There is no ${subscripted(absent)} below W = ${absent.slice(1)}: raise the bandwidth, or choose another vector.`;
}

/** What the picture on screen is still waiting for, if anything. */
function awaited({ state, bandwidths }: Session, overdue: boolean): string | null {
  const { shown, bandwidth, operator, brushing } = state;
  if (!shown) return null;
  if (shown.operator !== operator || bandwidth > (bandwidths.at(-1) ?? bandwidth)) {
    const hint = overdue ? ". If the kernel has restarted, run the cell again." : "";
    return `Waiting for Python to solve the basis${hint}`;
  }
  const behind = !sameLens(shown, state);
  return behind && overdue && !brushing ? `Solving at W = ${bandwidth}` : null;
}

/** A hint on reading the picture, shown when there is no warning. */
function hintFor({ frame, weights }: Shown): string {
  if (tally(weights).count === 0)
    return "Nothing is selected. Draw around nodes in either view, or find them by name.";
  if (frame.unstableAxes)
    return "The leading concentrations are nearly equal, so a small change can swap the axes.";
  return "Lower W to see where the selection sits in the whole graph; raise it to open up its own communities.";
}

/** The line that describes the frame on screen, and under it advice, progress or an error. */
export function statusArea(context: Context): HTMLElement {
  const { session, signal } = context;
  const line = h("div", { class: "sw-status", role: "status" });
  const sentence = h("span");
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const local = button("Use local modes", () => session.change({ criterion: "local" }), "sw-link");
  const dismiss = iconButton("close", "Dismiss", () => session.set({ notice: null }));
  const note = h("div", { class: "sw-note", "aria-live": "polite" }, bar, sentence, local, dismiss);

  let timer = 0;
  const update = (overdue: boolean) => {
    const { shown, work, notice } = session.state;
    clearTimeout(timer);
    if (!overdue) timer = window.setTimeout(() => update(true), NOTICEABLE_WAIT_MS);
    setText(line, shown ? statusLine(shown) : "Loading…");
    const waiting = work?.task ?? awaited(session, overdue);
    const advice = shown && (absentVector(shown, session.state) ?? adviceFor(shown, context));
    const unstableAxes = shown?.frame.unstableAxes && !waiting && !notice && !advice;
    setText(sentence, notice ?? waiting ?? advice ?? (shown ? hintFor(shown) : ""));
    note.classList.toggle("sw-error", notice !== null);
    local.hidden = !unstableAxes;
    dismiss.hidden = notice === null;
    bar.hidden = !waiting || notice !== null;
    if (work?.fraction) bar.value = work.fraction;
    else bar.removeAttribute("value");
  };
  // The line is updated when the panels paint, so that it always describes the picture.
  const keys = [
    "shown",
    "work",
    "notice",
    "bandwidth",
    "operator",
    "bases",
    "weights",
    "criterion",
  ] as const;
  session.watch(
    [...keys],
    signal,
    beforePaint(signal, () => update(false)),
  );
  signal.addEventListener("abort", () => clearTimeout(timer));
  return h("div", "sw-footer", line, note);
}
