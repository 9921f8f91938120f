import { h, setText } from "../controls/dom";
import type { Camera } from "../render/camera";
import { ABOVE_ZERO, highest, textWidth } from "../render/labels";
import { place } from "../render/placing";
import { formatCount } from "../state/names";
import { tally } from "../state/selection";
import type { Points } from "../state/steady";
import { remembered } from "../state/store";
import type { Context } from "./context";
import { FEW_NODES, inView, Panel } from "./panel";

const DEGREES_PER_PIXEL = 0.5;
const FIRST_ROTATION: [number, number] = [20, 15];

/** The graph where it lies: on a map, in a plane or in space. */
export function networkView(context: Context): { element: HTMLElement; panel: Panel } {
  const { session, signal } = context;
  const placed = remembered(place);
  const placing = () => {
    const { positions, rotation } = session.state;
    return positions && placed(positions, ...rotation);
  };
  const inSpace = () => session.state.positions?.kind === "space";

  const hubs = remembered((screen: Points, camera: Camera, weights: Float64Array) => {
    const degrees = session.state.graph?.degrees ?? weights;
    // On a large graph with a selection, its own hubs are the ones worth naming.
    const only = weights.length > FEW_NODES && tally(weights).count > 0;
    const scores = new Float32Array(weights.length);
    for (let node = 0; node < scores.length; node++) {
      if (only && weights[node] === 0) continue;
      if (inView(screen, camera, node)) scores[node] = degrees[node] + ABOVE_ZERO;
    }
    return highest(scores, FEW_NODES);
  });

  const panel = new Panel(
    {
      name: "Network",
      zoomKey: "network_zoom",
      keys: ["graph", "positions", "rotation", "weights"],
      content() {
        const { positions, weights } = session.state;
        const where = placing();
        if (!where || !positions) return null;
        return { ...where, weights, land: positions.land, edges: true, animating: false };
      },
      guides(camera) {
        const shelf = placing()?.shelf;
        if (!shelf) return { lines: [], texts: [] };
        const text = `${formatCount(shelf.count)} with no position`;
        const [x, y] = [camera.x(shelf.left), camera.y(shelf.top)];
        const caption = { text, x, y: y - 9, width: textWidth(text), strong: false };
        return { lines: [[x, y, camera.width - x, y]], texts: [caption] };
      },
      prominent: hubs,
      labelDensity: { names: 3, numbers: 0 },
      turn(dx, dy) {
        if (!inSpace()) return false;
        const [yaw, pitch] = session.state.rotation;
        const tilted = Math.max(-90, Math.min(90, pitch + dy * DEGREES_PER_PIXEL));
        const spun = (yaw - dx * DEGREES_PER_PIXEL) % 360;
        session.change({ rotation: [Math.round(spun * 10) / 10, Math.round(tilted * 10) / 10] });
        return true;
      },
      reset: () => session.change({ rotation: FIRST_ROTATION }),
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
    hint.classList.toggle("sw-inviting", !selecting && tool !== "move");
  });
  const header = h("header", {}, h("span", "sw-title", "Network"), hint);
  return { element: h("section", "sw-view", header, panel.element), panel };
}
