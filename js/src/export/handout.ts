// On paper, a page's explorer becomes figures: one of its view, and one of each named selection.
// A browser does not wait for a worker before it prints, so they are solved synchronously here.
import { h } from "../controls/dom";
import { THEMES } from "../render/colors";
import { memoizedStyle } from "../render/node-style";
import { BranchFrames } from "../solver/branch-frames";
import { engineFor } from "../solver/focused";
import { forSolver, frameRequest, type Source, sourceOf } from "../state/bases";
import { isShowing, lensOf, settingsOf } from "../state/lens";
import { shownOf } from "../state/presenter";
import { Session, type State } from "../state/session";
import { Store } from "../state/store";
import { networkView } from "../views/network";
import { slepianView } from "../views/slepian";
import type { BasisPart, Edges, GraphPart } from "../wire/parts";
import { figureElement } from "./figure";

/** At this width, scaled to A4, the labels are about 7 points. */
const WIDTH = 780;
const HEIGHT = 330;

/** Both views of a solved state as an SVG, in the light theme. */
function figureOf(state: State): Element {
  const session = new Session(null);
  session.set({ ...state, hover: null, litBranch: null, brushing: false });
  const drawing = new AbortController();
  const style = new Store(memoizedStyle()(session.state, THEMES.light));
  const context = { session, style, signal: drawing.signal };
  const panels = [networkView(context).panel, slepianView(context).panel];
  const networkWidth = Math.round(WIDTH * (state.positions?.kind === "map" ? 0.55 : 0.5));
  panels[0].paintAt(networkWidth, HEIGHT);
  panels[1].paintAt(WIDTH - networkWidth, HEIGHT);
  drawing.abort();
  return figureElement(context, panels);
}

function framesOf(part: BasisPart, { graph, edgeList }: State): BranchFrames {
  const basis = forSolver(part, graph as GraphPart, edgeList as Edges);
  return new BranchFrames(basis, engineFor(basis));
}

/** The state with its frame. `engines` keeps each basis's engine for the next figure. */
function solved(state: State, engines: Map<BasisPart, BranchFrames>): State {
  const { basis, bandwidth } = sourceOf(state) as Source;
  const engine = engines.get(basis) ?? framesOf(basis, state);
  engines.set(basis, engine);
  const frame = engine.frame(frameRequest(state, bandwidth));
  return { ...state, shown: shownOf({ frame, request: lensOf(state), isFinal: true }, state) };
}

function figures(state: State): HTMLElement[] {
  const engines = new Map<BasisPart, BranchFrames>();
  const tour = state.tour.map((named, at) => {
    const caption = h("figcaption", {}, h("b", {}, `${at + 1}. ${named.name}`), named.caption);
    return h("figure", {}, caption, figureOf(solved({ ...state, ...settingsOf(named) }, engines)));
  });
  if (state.tour.some((named) => isShowing(named, state.shown ?? state, state))) return tour;
  return [h("figure", {}, figureOf(state.shown ? state : solved(state, engines))), ...tour];
}

/** style/print.css shows the handout in place of the explorer in `host`. */
export function printAsHandout(host: HTMLElement, session: Session): void {
  const removeHandout = () => host.querySelector(".sw-handout")?.remove();
  addEventListener("afterprint", removeHandout);
  addEventListener("beforeprint", () => {
    removeHandout();
    if (host.isConnected) host.append(h("div", "sw-handout", ...figures(session.state)));
  });
}
