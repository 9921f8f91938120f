// The Slepian view: the selection's branches, or the nodes at their values in two vectors.
import { axesPickers } from "../controls/axes";
import { button, h } from "../controls/dom";
import { term } from "../controls/explain";
import { TERMS } from "../controls/terms";
import { drawnPoints } from "../render/compression";
import { isDense } from "../render/edge-lines";
import { slepianGuides } from "../render/guides";
import { outermost } from "../render/label-placement";
import { aroundBranches, aroundOrigin, farthest } from "../render/projection";
import { DEFAULTS, LIMITS } from "../shared";
import { isRadial } from "../solver/frame";
import type { Points } from "../state/alignment";
import { awaitsSelection } from "../state/bases";
import type { Shown } from "../state/session";
import { memoized } from "../state/store";
import type { ViewContext } from "./context";
import { Panel } from "./panel";

const TRANSITION_MS = 170;
/** Beyond this many nodes a paint takes too long for an animation to be smooth. */
const ANIMATED_NODES = 30_000;
const NO_LAND: Float32Array[] = [];

/** The branches' circle and a plane have different units, and a move between them must not jump. */
function scaled({ x, y }: Points, factor: number): Points {
  return { x: x.map((value) => value * factor), y: y.map((value) => value * factor) };
}

/** Moves the nodes smoothly to each new solution, starting from wherever they are. */
class Transition {
  private from: Points | null = null;
  private to: Points | null = null;
  private at: Points | null = null;
  private began = 0;

  private wasRadial = false;

  toward(target: Points, now: number, radial: boolean): Points {
    if (target !== this.to) {
      if (this.at && radial !== this.wasRadial)
        this.at = scaled(this.at, farthest(target) / farthest(this.at));
      this.wasRadial = radial;
      const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.from = reducedMotion || target.x.length > ANIMATED_NODES ? null : this.at;
      this.to = target;
      // Start 25 ms in, so that the first paint already moves and the knob feels direct.
      this.began = now - 25;
    }
    const remaining = (1 - (now - this.began) / TRANSITION_MS) ** 3;
    const { from } = this;
    if (!from || remaining <= 0) this.at = target;
    else {
      this.at = {
        x: target.x.map((x, i) => x + (from.x[i] - x) * remaining),
        y: target.y.map((y, i) => y + (from.y[i] - y) * remaining),
      };
    }
    return this.at;
  }
}

/** Covers the view of a huge graph until there is something to show in it. */
function invitation({ session, signal }: ViewContext): HTMLElement {
  const solve = button("Solve the global view", () => {
    session.kernel?.ask("more", {}).catch((error) => session.fail(error));
  });
  solve.title = "Solve for the whole graph's eigenvectors, which can take minutes";
  const text = h("p", {}, "Select a few nodes, and the lens will focus on them.");
  const element = h("div", "sw-invitation", text, solve);
  session.watch(["shown", "weights", "bandwidth", "bases", "operator", "work"], signal, () => {
    const { state, kernel } = session;
    element.hidden = !!state.shown || state.weights.length <= LIMITS.huge_graph;
    text.hidden = !kernel || !awaitsSelection(state) || !!state.work;
    solve.hidden = text.hidden;
  });
  return element;
}

export function slepianView(context: ViewContext): { element: HTMLElement; panel: Panel } {
  const { session } = context;
  const transition = new Transition();
  const projected = memoized((points: Points, radial: boolean, whole?: Points, before?: Points) =>
    radial ? aroundBranches(points) : aroundOrigin(points, whole, before),
  );
  const drawn = () => drawnPoints(session.state.shown as Shown, session.state.compress);

  const panel = new Panel(
    {
      name: "Slepian view",
      kind: "slepian",
      keys: ["shown", "brushing", "compress"],
      content(now) {
        const { shown, edgeList } = session.state;
        if (!shown) return null;
        const points = transition.toward(drawn(), now, isRadial(shown.frame));
        return {
          ...projected(points, isRadial(shown.frame), shown.whole?.points, shown.before),
          // Draw the solved selection. Repainting for a newer one would delay that one's solve.
          weights: shown.weights,
          land: NO_LAND,
          edges: !isDense(edgeList),
          animating: points !== drawn(),
        };
      },
      guides: (camera) => slepianGuides(session.state, drawn(), camera),
      prominent: (screen, camera) => outermost(drawn(), screen, camera),
      reset: () => session.change({ turn: [...DEFAULTS.turn] }),
    },
    context,
  );

  panel.element.append(invitation(context));

  const title = term(h("span", "sw-title", "Slepian view"), TERMS.slepianView);
  const header = h("header", {}, title, axesPickers(context));
  return { element: h("section", "sw-view", header, panel.element), panel };
}
