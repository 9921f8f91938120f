// The network view: the graph at its positions on a map, in a plane or in space.
import { beforePaint, type Choice, h, link, picker, setChoices, setText } from "../controls/dom";
import { unplacedGuide } from "../render/guides";
import { hubs } from "../render/label-placement";
import { projectPositions } from "../render/projection";
import { DEFAULTS, VIEWPOINTS } from "../shared";
import { connectedPieces, stackOf } from "../state/front-piece";
import { tally } from "../state/selection";
import { memoized } from "../state/store";
import type { ViewContext } from "./context";
import { Panel } from "./panel";

const DEGREES_PER_PIXEL = 0.5;

function viewpointPicker({ session, signal }: ViewContext): HTMLElement {
  const select = picker("Viewpoint", (name) => {
    const [yaw, pitch] = VIEWPOINTS[name] ?? DEFAULTS.rotation;
    session.change({ rotation: [yaw, pitch] });
  });
  const names = Object.keys(VIEWPOINTS);
  const choices = names.map(
    (name): Choice => [name, `${name[0].toUpperCase()}${name.slice(1)} view`],
  );
  setChoices(select, { "": [["", "At an angle"], ...choices] });
  select.classList.add("sw-viewpoint");
  session.watch(["positions", "rotation"], signal, () => {
    const { positions, rotation } = session.state;
    select.hidden = positions?.kind !== "space";
    select.value = names.find((name) => `${VIEWPOINTS[name]}` === `${rotation}`) ?? "";
  });
  return select;
}

export function networkView(context: ViewContext): { element: HTMLElement; panel: Panel } {
  const { session, signal } = context;
  const projected = memoized(projectPositions);
  const knownHubs = memoized(hubs);
  const inSpace = () => session.state.positions?.kind === "space";

  const panel = new Panel(
    {
      name: "Network",
      kind: "network",
      keys: ["graph", "positions", "rotation", "weights"],
      content() {
        const { positions, rotation, weights } = session.state;
        if (!positions) return null;
        const projection = projected(positions, ...rotation);
        return { ...projection, weights, land: positions.land, edges: true, animating: false };
      },
      guides: (camera, content) => unplacedGuide(content, camera),
      prominent: (screen, camera, weights) =>
        knownHubs(session.state.graph?.degrees ?? weights, screen, camera, weights),
      rotate(dx, dy) {
        if (!inSpace()) return false;
        const [yaw, pitch] = session.state.rotation;
        const tilted = Math.max(-90, Math.min(90, pitch + dy * DEGREES_PER_PIXEL));
        const spun = (yaw - dx * DEGREES_PER_PIXEL) % 360;
        session.change({ rotation: [Math.round(spun * 10) / 10, Math.round(tilted * 10) / 10] });
        return true;
      },
      reset: () => session.change({ rotation: DEFAULTS.rotation }),
    },
    context,
  );

  const pieces = memoized(connectedPieces);
  const stack = () => {
    const { positions, rotation, weights, edgeList, brushing } = session.state;
    if (!positions || !inSpace() || !edgeList || brushing) return null;
    const apart = pieces(weights, edgeList);
    const { points, depthOrder } = projected(positions, ...rotation);
    return apart.length > 1 && depthOrder ? stackOf(apart, points, depthOrder) : null;
  };
  const takeFront = () => {
    const weights = session.state.weights.slice();
    for (const node of stack()?.behind ?? []) weights[node] = 0;
    session.select(weights);
    panel.canvas.focus();
  };
  const front = link("Front only", takeFront);
  front.title = "Keep only the piece of the selection that is nearest to you";

  const hint = h("span", "sw-hint");
  const describe = beforePaint(signal, () => {
    const { tool, weights } = session.state;
    const selecting = tally(weights).count > 0;
    const depth = stack()?.count ?? 1;
    const brush = selecting ? "Shift adds, Alt subtracts" : "Draw around nodes to aim the lens";
    const move = inSpace() ? "Drag to turn, Shift+drag to pan" : "Drag to pan";
    const usage = tool === "move" ? move : inSpace() ? `${brush} · right-drag turns` : brush;
    setText(hint, depth > 1 ? `${depth} pieces deep` : usage);
    hint.classList.toggle("sw-highlighted", !selecting && tool !== "move");
    hint.classList.toggle("sw-pieces", depth > 1);
    front.hidden = depth === 1;
  });
  front.hidden = true;
  session.watch(
    ["tool", "positions", "weights", "brushing", "rotation", "edgeList"],
    signal,
    describe,
  );
  const title = h("span", "sw-title", "Network");
  const header = h("header", {}, title, hint, front, viewpointPicker(context));
  return { element: h("section", "sw-view", header, panel.element), panel };
}
