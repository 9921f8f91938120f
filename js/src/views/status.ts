// The line that describes the frame on screen, and under it a hint, progress or an error.
import { beforePaint, h, iconButton, link, setText } from "../controls/dom";
import { term } from "../controls/explain";
import { explainCriterion, TERMS } from "../controls/terms";
import { layerFacts, statusLine } from "../render/picture-text";
import { CRITERIA, LIMITS } from "../shared";
import { isLikeChance } from "../state/chance";
import { LAYER_KEYS, sameLayers } from "../state/layers";
import { LENS_KEYS } from "../state/lens";
import { formatCount } from "../state/names";
import { tally } from "../state/selection";
import type { Session, Shown } from "../state/session";
import type { Context } from "./context";
import { awaited, hintFor, warningFor } from "./status-note";

/** A wait is explained only once it is long enough to be noticed. */
const NOTICEABLE_WAIT_MS = 1000;

const LIKE_CHANCE = "no more concentrated than chance";

function explanationOf(fact: string, { criterion }: Shown): string | undefined {
  if (/: [\d,]+ edges?(, [\d,]+ absent)?$/.test(fact)) return TERMS.absent;
  const terms: [part: string, text: string][] = [
    ["weighted", TERMS.weighted],
    ["W ≈", TERMS.focused],
    ["W ", TERMS.bandwidth],
    ["global", TERMS.globalView],
    [LIKE_CHANCE, TERMS.chance],
    ["negative", TERMS.signs],
    ["concentrated", TERMS.concentrated],
    ["branch", TERMS.branches],
    ["Shannon", TERMS.shannon],
    ["μ₁", TERMS.concentration],
    [CRITERIA[criterion].name.toLowerCase(), explainCriterion(criterion)],
  ];
  return terms.find(([part]) => fact.includes(part))?.[1];
}

/** A fact is one item of the line. Its element is reused, so that it keeps the keyboard focus. */
function showFacts(line: HTMLElement, { state, isPicking }: Session): void {
  const { shown, weights } = state;
  const nodes = `${formatCount(tally(weights).count)} of ${formatCount(weights.length)} nodes`;
  const unsolved = weights.length > LIMITS.huge_graph ? nodes : "Loading…";
  const solved = shown ? statusLine(shown).split(" · ") : [unsolved];
  const facts = isPicking ? [nodes, "W is being picked"] : solved;
  // While the layers are awaited, the counts are still those of the last ones.
  if (!shown || sameLayers(shown, state)) facts.push(...layerFacts(state));
  if (state.graph?.signs) facts.push(state.graph.signs);
  if (isLikeChance(state)) facts.push(LIKE_CHANCE);
  // The line holds an element for each fact, and a separator between each two.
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

export function statusArea(context: Context): HTMLElement {
  const { session, signal } = context;
  const line = h("div", { class: "sw-status", role: "status" });
  const sentence = h("span");
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const useLocalModes = link("Use local modes", () => session.change({ criterion: "local" }));
  const dismiss = iconButton("close", "Dismiss", () =>
    session.set({ notice: null, outcome: null }),
  );
  const note = h("div", { class: "sw-note", "aria-live": "polite" });
  note.append(bar, sentence, useLocalModes, dismiss);

  let timer = 0;
  const update = (overdue: boolean) => {
    const { shown, work, notice, outcome } = session.state;
    clearTimeout(timer);
    if (!overdue) timer = window.setTimeout(() => update(true), NOTICEABLE_WAIT_MS);
    showFacts(line, session);
    const waiting = work?.task ?? awaited(session, overdue);
    // The picture stays while Python works. If it is of another lens for long, it is faded.
    const isStale = Boolean(waiting && shown && (!session.isShown || session.isPicking));
    if (overdue || !isStale) note.closest(".slepwidget")?.classList.toggle("sw-stale", isStale);
    const warning = shown && warningFor(shown, session);
    const unstableAxes =
      shown?.frame.unstableAxes &&
      !shown.frame.branches &&
      !waiting &&
      !notice &&
      !outcome &&
      !warning;
    setText(sentence, notice ?? waiting ?? outcome ?? warning ?? (shown ? hintFor(shown) : ""));
    note.classList.toggle("sw-error", notice !== null);
    note.classList.toggle("sw-outcome", outcome !== null && !waiting);
    useLocalModes.hidden = !unstableAxes;
    dismiss.hidden = notice === null && outcome === null;
    bar.hidden = !waiting || notice !== null;
    if (work?.fraction) bar.value = work.fraction;
    else bar.removeAttribute("value");
  };
  // The line is updated when the panels paint, so that it always describes the picture.
  const updateSoon = beforePaint(signal, () => update(false));
  session.watch(
    [
      ...LENS_KEYS,
      ...LAYER_KEYS,
      "edgeList",
      "bases",
      "focused",
      "shown",
      "chanceBand",
      "brushing",
    ],
    signal,
    updateSoon,
  );
  session.watch(["work", "notice", "outcome"], signal, updateSoon);
  signal.addEventListener("abort", () => clearTimeout(timer));
  return h("div", "sw-footer", line, note);
}
