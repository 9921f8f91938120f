import { beforePaint, button, h, iconButton, setText } from "../controls/dom";
import { term } from "../controls/explain";
import { explainCriterion, TERMS } from "../controls/terms";
import { concentratedCount, statusLine } from "../render/picture-text";
import { CRITERIA, LIMITS } from "../shared";
import { targetTrace } from "../solver/bandwidth";
import { CONCENTRATED } from "../solver/criteria";
import { awaitsSelection, ownFocus } from "../state/bases";
import { sameLens } from "../state/lens";
import { formatCount, subscripted } from "../state/names";
import { colorVectorOf } from "../state/scheduler";
import { tally } from "../state/selection";
import type { Session, Shown, State } from "../state/session";
import type { Context } from "./context";

/** A wait is explained only once it is long enough to be noticed. */
const NOTICEABLE_WAIT_MS = 1000;

const LIKE_CHANCE = "no more concentrated than chance";
const NO_BASIS = "The picture is of the last selection. To show this one takes Python.";
const CANNOT_FOCUS =
  "This selection is too small for the bandwidths here. To focus the lens on it takes Python.";
const BORROWED_FOCUS =
  "The lens is still focused on a larger selection. Each μ is true, but to focus on this one takes Python.";

function explanationOf(fact: string, { criterion }: Shown): string | undefined {
  const terms: [part: string, text: string][] = [
    ["weighted", TERMS.weighted],
    ["W ≈", TERMS.focused],
    ["W ", TERMS.bandwidth],
    ["global", TERMS.globalView],
    [LIKE_CHANCE, TERMS.chance],
    ["concentrated", TERMS.concentrated],
    ["Shannon", TERMS.shannon],
    ["μ₁", TERMS.concentration],
    [CRITERIA[criterion].name.toLowerCase(), explainCriterion(criterion)],
  ];
  return terms.find(([part]) => fact.includes(part))?.[1];
}

/** Each fact keeps its element while the knob moves, so that it keeps the focus too. */
function showFacts(line: HTMLElement, state: State): void {
  const { shown, band, weights } = state;
  const nodes = `${formatCount(tally(weights).count)} of ${formatCount(weights.length)} nodes`;
  const unsolved = weights.length > LIMITS.huge_graph ? nodes : "Loading…";
  const facts = shown ? statusLine(shown).split(" · ") : [unsolved];
  if (band?.likeChance) facts.push(LIKE_CHANCE);
  while (line.childNodes.length > 2 * facts.length - 1) line.lastChild?.remove();
  facts.forEach((fact, at) => {
    if (!line.children[at]) line.append(...(at ? [" · "] : []), h("span"));
    const element = line.children[at] as HTMLElement;
    if (element.textContent === fact) return;
    element.textContent = fact;
    const text = shown && explanationOf(fact, shown);
    if (text) term(element, text);
    else if (element.className) element.replaceWith(h("span", {}, fact));
    element.classList.toggle("sw-verdict", fact === LIKE_CHANCE);
  });
}

function chanceWarning({ band }: State): string | null {
  if (!band?.likeChance) return null;
  return `Random selections like this one are as concentrated (p = ${band.p.toFixed(2)} for μ₁), so its branches need not mean anything.`;
}

/** The same cases as Python's `spectral.advice`, whose sentences come with the basis. */
function adviceFor(shown: Shown, { session }: Context): string | null {
  const { basis, kernel, state } = session;
  if (!kernel && !basis) return NO_BASIS;
  if (basis?.operator !== shown.operator) return null;
  if (!kernel && basis.focus && basis !== ownFocus(state)) return BORROWED_FOCUS;
  if (shown.frame.bandwidth <= basis.lastFlat) return basis.advice.onlyComponents;
  if (shown.frame.bandwidth > (basis.lastPositive ?? Number.POSITIVE_INFINITY)) {
    return basis.advice.pastPositive;
  }
  if (!kernel && basis.goesDeeper && shown.bandwidth === session.bandwidths.at(-1)) {
    const trace = shown.frame.concentrations.reduce((a, b) => a + b);
    if (trace < targetTrace(tally(shown.weights).total)) return CANNOT_FOCUS;
  }
  if (tally(shown.weights).count === 0 || concentratedCount(shown.frame) > 0) return null;
  const heavy = shown.weights.some((weight) => weight > CONCENTRATED);
  return heavy ? basis.advice.unconcentrated : basis.advice.lightWeights;
}

/** A Slepian vector that was asked for and lies past the bandwidth is drawn as zero. */
function absentVector({ frame, exact }: Shown, state: State): string | null {
  const absent = [...(state.axes ?? []), colorVectorOf(state)].find((name) =>
    name?.startsWith("s") ? Number(name.slice(1)) > frame.concentrations.length : name && !exact,
  );
  if (!absent) return null;
  if (!exact) return `This focused lens has no ${subscripted(absent)}: choose another vector.`;
  return `There is no ${subscripted(absent)} below W = ${absent.slice(1)}: raise the bandwidth, or choose another vector.`;
}

/** What the picture on screen is still waiting for, if anything. */
function awaited({ state, bandwidths, kernel, basis }: Session, overdue: boolean): string | null {
  const { shown, bandwidth, operator, brushing, weights } = state;
  const isUnsolved = !basis && weights.length > LIMITS.huge_graph && !awaitsSelection(state);
  if (kernel && (isUnsolved || (!state.exact && !ownFocus(state)))) {
    return brushing ? null : "Waiting for Python to focus the lens";
  }
  if (!shown || (!kernel && !state.exact)) return null;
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
  const dismiss = iconButton("close", "Dismiss", () =>
    session.set({ notice: null, outcome: null }),
  );
  const note = h("div", { class: "sw-note", "aria-live": "polite" }, bar, sentence, local, dismiss);

  let timer = 0;
  const update = (overdue: boolean) => {
    const { shown, work, notice, outcome } = session.state;
    clearTimeout(timer);
    if (!overdue) timer = window.setTimeout(() => update(true), NOTICEABLE_WAIT_MS);
    showFacts(line, session.state);
    const waiting = work?.task ?? awaited(session, overdue);
    const advice =
      shown &&
      (absentVector(shown, session.state) ??
        adviceFor(shown, context) ??
        chanceWarning(session.state));
    const unstableAxes = shown?.frame.unstableAxes && !waiting && !notice && !outcome && !advice;
    setText(sentence, notice ?? waiting ?? outcome ?? advice ?? (shown ? hintFor(shown) : ""));
    note.classList.toggle("sw-error", notice !== null);
    note.classList.toggle("sw-outcome", outcome !== null && !waiting);
    local.hidden = !unstableAxes;
    dismiss.hidden = notice === null && outcome === null;
    bar.hidden = !waiting || notice !== null;
    if (work?.fraction) bar.value = work.fraction;
    else bar.removeAttribute("value");
  };
  // The line is updated when the panels paint, so that it always describes the picture.
  const keys = [
    "shown",
    "work",
    "notice",
    "outcome",
    "band",
    "bandwidth",
    "operator",
    "bases",
    "focused",
    "exact",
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
