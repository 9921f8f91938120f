// On paper, an explorer without a kernel becomes figures: its view, and each stop of its tour.
// A browser waits for nothing before it prints, so they are solved and drawn in one go.
import { h } from "../controls/dom";
import { THEMES } from "../render/colors";
import { styleRule } from "../render/node-style";
import { type AnyEngine, engineFor } from "../solver/focused";
import { AUTOMATIC } from "../solver/types";
import { turned } from "../state/alignment";
import { basisOf, forSolver } from "../state/bases";
import { lensOf, type NamedSelection, sameLens, settingsOf } from "../state/lens";
import { colorVectorOf } from "../state/scheduler";
import { Session, type State } from "../state/session";
import { Store } from "../state/store";
import { networkView } from "../views/network";
import { slepianView } from "../views/slepian";
import type { BasisPart, GraphPart } from "../wire/parts";
import { figureElement } from "./figure";

/** At this width, scaled to A4, the labels are about 7 points. */
const WIDTH = 780;
const HEIGHT = 330;

function figureOf(state: State): Element {
  const session = new Session(null);
  session.set({ ...state, hover: null, brushing: false });
  const drawing = new AbortController();
  const style = new Store(styleRule()(session.state, THEMES.light));
  const context = { session, style, signal: drawing.signal };
  const panels = [networkView(context).panel, slepianView(context).panel];
  const networkWidth = Math.round(WIDTH * (state.positions?.kind === "map" ? 0.55 : 0.5));
  panels[0].paintAt(networkWidth, HEIGHT);
  panels[1].paintAt(WIDTH - networkWidth, HEIGHT);
  drawing.abort();
  return figureElement(context, panels);
}

function solver(): (state: State) => State {
  const engines = new Map<BasisPart, AnyEngine>();
  return (state) => {
    const { weights, bandwidth, criterion, axes, turn } = state;
    const basis = basisOf(state) as BasisPart;
    const engine = engines.get(basis) ?? engineFor(forSolver(basis, state.graph as GraphPart));
    engines.set(basis, engine);
    const colorVector = state.color === null ? AUTOMATIC : colorVectorOf(state);
    const frame = engine.frame({ weights, bandwidth, criterion, axes, colorVector });
    return { ...state, shown: { ...lensOf(state), frame, turn, points: turned(frame, turn) } };
  };
}

function isAt(state: State, { lens, view }: NamedSelection): boolean {
  const same = ([key, value]: [string, unknown]) => `${state[key as keyof State]}` === `${value}`;
  return sameLens(lens, state) && Object.entries(view).every(same);
}

function figures(state: State): HTMLElement[] {
  const solved = solver();
  const stops = state.tour.map((named, at) =>
    h(
      "figure",
      {},
      h("figcaption", {}, h("b", {}, `${at + 1}. ${named.name}`), named.caption),
      figureOf(solved({ ...state, ...settingsOf(named) })),
    ),
  );
  if (state.tour.some((named) => isAt(state, named))) return stops;
  return [h("figure", {}, figureOf(state.shown ? state : solved(state))), ...stops];
}

/** style/print.css shows the handout in place of the explorer in `host`. */
export function printAsHandout(host: HTMLElement, session: Session): void {
  const handout = h("div", "sw-handout");
  addEventListener("beforeprint", () => {
    if (!host.isConnected) return;
    handout.replaceChildren(...figures(session.state));
    host.append(handout);
  });
  addEventListener("afterprint", () => {
    handout.replaceChildren();
    handout.remove();
  });
}
