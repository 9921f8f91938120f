import { axesPickers } from "../controls/axes";
import { h, setText } from "../controls/dom";
import { type Camera, extentOf } from "../render/camera";
import { farthest } from "../render/coloring";
import { STROKED_EDGES } from "../render/edges";
import { ABOVE_ZERO, highest, textWidth } from "../render/labels";
import type { Line, Text } from "../render/picture";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Shown } from "../state/session";
import { type Turn, UNTURNED } from "../state/settings";
import { axisDirections, type Points } from "../state/steady";
import { remembered } from "../state/store";
import type { Context } from "./context";
import { FEW_NODES, inView, Panel, ZOOMER } from "./panel";

const GLIDE_MS = 170;
/** Beyond this many nodes a paint takes too long for a glide to look smooth. */
const GLIDING_NODES = 30_000;
const SECTORS = 16;
const NO_LAND: Float32Array[] = [];

/** Eases the picture to each new frame, starting from wherever it is. */
class Glide {
  private from: Points | null = null;
  private to: Points | null = null;
  private at: Points | null = null;
  private began = 0;

  toward(target: Points, now: number): Points {
    if (target !== this.to) {
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.from = calm || target.x.length > GLIDING_NODES ? null : this.at;
      this.to = target;
      // The first paint already moves a good part of the way, so that the knob feels direct.
      this.began = now - 25;
    }
    const left = (1 - (now - this.began) / GLIDE_MS) ** 3;
    const { from } = this;
    if (!from || left <= 0) this.at = target;
    else {
      this.at = {
        x: target.x.map((x, i) => x + (from.x[i] - x) * left),
        y: target.y.map((y, i) => y + (from.y[i] - y) * left),
      };
    }
    return this.at;
  }
}

/** The two axes through the origin, each named at the end that it points to. */
function axisGuides({ frame, weights }: Shown, turn: Turn, camera: Camera) {
  const { width, height } = camera;
  const [x, y] = [camera.x(0), camera.y(0)];
  const far = Math.hypot(x, y) + Math.hypot(width, height);
  const lines: Line[] = [];
  const texts: Text[] = [];
  axisDirections(turn).forEach(([dx, up], axis) => {
    const { name, concentration } = axis ? frame.y : frame.x;
    const dy = -up;
    lines.push([x - far * dx, y - far * dy, x + far * dx, y + far * dy]);
    const mu = tally(weights).count > 0 ? `  μ = ${concentration.toFixed(3)}` : "";
    const text = subscripted(name) + mu;
    const half = textWidth(text) / 2 + 6;
    const reach = Math.min(
      Math.abs(((dx > 0 ? width - half : half) - x) / dx),
      Math.abs(((dy > 0 ? height - 10 : 10) - y) / dy),
    );
    const label = {
      text,
      width: textWidth(text),
      x: Math.max(half, Math.min(width - half, x + reach * dx)) - half + 6,
      y: Math.max(10, Math.min(height - 10, y + reach * dy - (Math.abs(dy) < 0.2 ? 16 : 0))),
      strong: false,
    };
    // Keep clear of the zoom buttons, and of the other axis's name.
    if (label.y > height - ZOOMER.height - 8) {
      label.x = Math.min(label.x, width - ZOOMER.width - label.width - 4);
    }
    const [other] = texts;
    if (other && Math.abs(other.y - label.y) < 13 && Math.abs(other.x - label.x) < 2 * half) {
      label.y = other.y + (other.y > height / 2 ? -14 : 14);
    }
    texts.push(label);
  });
  return { lines, texts };
}

/** The nodes in view that lie farthest out, with the tip of each branch ahead of any flank. */
function outermost(points: Points, screen: Points, camera: Camera): number[] {
  const { x, y } = points;
  const least = x.length <= FEW_NODES ? -1 : ((0.12 * farthest(points)) / camera.zoom[0]) ** 2;
  const squares = new Float32Array(x.length);
  for (let node = 0; node < x.length; node++) {
    const square = x[node] * x[node] + y[node] * y[node];
    if (square > least && inView(screen, camera, node)) squares[node] = square + ABOVE_ZERO;
  }
  const outer = highest(squares, 8 * FEW_NODES);
  const tips = new Map<number, number>();
  const scored = outer.map((node) => {
    const radius = Math.hypot(x[node], y[node]);
    const sector =
      Math.round((Math.atan2(y[node], x[node]) * SECTORS) / (2 * Math.PI)) & (SECTORS - 1);
    if (!tips.has(sector)) tips.set(sector, radius);
    return { node, score: radius * (radius / (tips.get(sector) || 1)) ** 2 };
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, FEW_NODES)
    .map(({ node }) => node);
}

/** The nodes at their values in two vectors. */
export function slepianView(context: Context): { element: HTMLElement; panel: Panel } {
  const { session, signal } = context;
  const glide = new Glide();
  const framed = remembered((points: Points) => {
    const { left, right, bottom, top } = extentOf(points);
    const [low, high] = [Math.min, Math.max];
    return { left: low(left, 0), right: high(right, 0), bottom: low(bottom, 0), top: high(top, 0) };
  });

  const panel = new Panel(
    {
      name: "Slepian view",
      zoomKey: "slepian_zoom",
      keys: ["shown"],
      content(now) {
        const { shown, edgeList } = session.state;
        if (!shown) return null;
        const points = glide.toward(shown.points, now);
        const edges = (edgeList?.targets.length ?? 0) <= STROKED_EDGES;
        const animating = points !== shown.points;
        return {
          points,
          // The frame's own selection: a paint for the newer one would only hold up its frame.
          weights: shown.weights,
          extent: framed(points),
          land: NO_LAND,
          depthOrder: null,
          edges,
          animating,
        };
      },
      guides: (camera) => axisGuides(session.state.shown as Shown, session.state.turn, camera),
      prominent: (screen, camera) =>
        outermost((session.state.shown as Shown).points, screen, camera),
      labelDensity: { names: 11, numbers: 3 },
      reset: () => session.change({ turn: UNTURNED }),
    },
    context,
  );

  const hint = h("span", "sw-hint");
  session.watch(["operator"], signal, () => {
    const branching = session.state.operator === "modularity";
    setText(hint, branching ? "Branches are communities" : "Neighbours stay close");
  });
  const header = h("header", {}, h("span", "sw-title", "Slepian view"), hint, axesPickers(context));
  return { element: h("section", "sw-view", header, panel.element), panel };
}
