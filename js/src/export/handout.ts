// On paper, a page's explorer becomes figures: one of its view, and one of each named selection.
// A browser does not wait for a worker before it prints, so they are solved synchronously here.
import { h } from "../controls/dom";
import { THEMES } from "../render/colors";
import { memoizedStyle } from "../render/node-style";
import { BranchFrames } from "../solver/branch-frames";
import { engineFor } from "../solver/focused";
import type { Frame, FrameRequest } from "../solver/types";
import { forSolver, frameRequest, type Source, sourceOf } from "../state/bases";
import { heldFrame, layered, partsOf, sidesOf, sideTask } from "../state/layers";
import { isShowing, lensOf, settingsOf } from "../state/lens";
import { shownOf } from "../state/presenter";
import { Session, type State } from "../state/session";
import { Store } from "../state/store";
import { networkView } from "../views/network";
import { slepianView } from "../views/slepian";
import type { BasisPart, GraphPart, LayerParts } from "../wire/parts";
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

/** The state with its frame. `engines` keeps each basis's engine for the next figure. */
function solved(state: State, engines: Map<BasisPart, BranchFrames>): State {
  const frameOf = (part: BasisPart, { facts, edges }: LayerParts, request: FrameRequest) => {
    if (!engines.has(part)) {
      const basis = forSolver(part, { ...(state.graph as GraphPart), ...facts }, edges);
      engines.set(part, new BranchFrames(basis, engineFor(basis)));
    }
    return engines.get(part)?.frame(request) as Frame;
  };
  const [sum, onShow] = [null, state.layers].map((each) => partsOf(state, each) as LayerParts);
  const source = sourceOf(state) as Source;
  const whole =
    heldFrame(state) ?? frameOf(source.basis, sum, frameRequest(state, source.bandwidth));
  const sides = sidesOf(state).flatMap((choice) => {
    const task = sideTask(state, choice, whole);
    return task ? (task.frame ?? frameOf(task.source.basis, task.parts, task.request)) : [];
  });
  const result = { ...state, frame: layered(whole, sides), request: lensOf(state), isFinal: true };
  const graph = { ...(state.graph as GraphPart), ...onShow.facts };
  return { ...state, graph, edgeList: onShow.edges, shown: shownOf(result, state) };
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
