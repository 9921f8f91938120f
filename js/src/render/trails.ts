// The trail of each node that changed branch, as in slepwidget/render/trails.py.
import { TRAILS } from "../shared";
import type { Points } from "../state/alignment";
import { moversOf } from "../state/layers";
import type { Shown } from "../state/session";
import type { Camera } from "./camera";
import type { Line, Trail } from "./picture";

export function trailsOf(shown: Shown | null, { x, y }: Points, camera: Camera): Trail[] {
  const before = shown?.before;
  if (!before) return [];
  return moversOf(shown.frame, shown.weights).map((node) => ({
    node,
    line: [camera.x(before.x[node]), camera.y(before.y[node]), x[node], y[node]],
  }));
}

/** An SVG path: the line, with an arrowhead that stops just short of the node. */
export function trailPath([x0, y0, x1, y1]: Line): string {
  const back = Math.atan2(y0 - y1, x0 - x1);
  const [x, y] = [x1 + TRAILS.gap * Math.cos(back), y1 + TRAILS.gap * Math.sin(back)];
  const at = (...pair: number[]) => pair.map((value) => value.toFixed(1)).join(" ");
  const [left, right] = [back - TRAILS.head_angle, back + TRAILS.head_angle].map((angle) =>
    at(x + TRAILS.head * Math.cos(angle), y + TRAILS.head * Math.sin(angle)),
  );
  return `M${at(x0, y0)} ${at(x, y)}M${left} ${at(x, y)} ${right}`;
}
