import { h, setText } from "../controls/dom";
import { unplacedGuide } from "../render/guides";
import { hubs } from "../render/labels";
import { project } from "../render/projection";
import { DEFAULTS } from "../shared";
import { tally } from "../state/selection";
import { memoized } from "../state/store";
import type { Context } from "./context";
import { Panel } from "./panel";

const DEGREES_PER_PIXEL = 0.5;

/** The graph at its positions: on a map, in a plane or in space. */
export function networkView(context: Context): { element: HTMLElement; panel: Panel } {
  const { session, signal } = context;
  const projected = memoized(project);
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

  const hint = h("span", "sw-hint");
  session.watch(["tool", "positions", "weights"], signal, () => {
    const { tool, weights } = session.state;
    const selecting = tally(weights).count > 0;
    const brush = selecting ? "Shift adds, Alt subtracts" : "Draw around nodes to aim the lens";
    const move = inSpace() ? "Drag to turn, Shift+drag to pan" : "Drag to pan";
    setText(hint, tool === "move" ? move : inSpace() ? `${brush} · right-drag turns` : brush);
    hint.classList.toggle("sw-highlighted", !selecting && tool !== "move");
  });
  const header = h("header", {}, h("span", "sw-title", "Network"), hint);
  return { element: h("section", "sw-view", header, panel.element), panel };
}
