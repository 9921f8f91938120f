// The Slepian view's axes, and the line above the network's nodes that have no position.
import { GUIDES } from "../shared";
import { axisDirections } from "../state/alignment";
import { formatCount } from "../state/names";
import type { Shown } from "../state/session";
import type { Camera } from "./camera";
import type { Line } from "./picture";
import { axisName, type Label, textWidth } from "./picture-text";
import type { Projection } from "./projection";

const STEPS = [0, -1, 1, -2, 2, -3, 3];

export interface Guides {
  lines: Line[];
  /** For each caption, the places where it can stand, the best first. */
  captions: Label[][];
}

export function unplacedGuide({ unplaced, extent }: Projection, camera: Camera): Guides {
  if (!unplaced) return { lines: [], captions: [] };
  const text = `${formatCount(unplaced.count)} with no position`;
  const [x, y, width] = [camera.x(unplaced.left), camera.y(unplaced.top), textWidth(text)];
  const inside = x >= 0 && x <= camera.width - width && y >= GUIDES.lift && y <= camera.height;
  const label = { text, x, y: y - GUIDES.caption_lift, width, strong: false };
  return { lines: [[x, y, camera.x(extent.right), y]], captions: inside ? [[label]] : [] };
}

/** The two axes through the origin, each named at the end that it points to. */
export function axisGuides(shown: Shown, compressed: boolean, camera: Camera): Guides {
  const [x, y] = [camera.x(0), camera.y(0)];
  const far = Math.hypot(x, y) + Math.hypot(camera.width, camera.height);
  const directions = axisDirections(shown.turn);
  return {
    lines: directions.map(([dx, up]) => [x - far * dx, y + far * up, x + far * dx, y - far * up]),
    captions: directions.map(([dx, up], axis) =>
      axisPlaces(axisName(shown, axis ? "y" : "x", compressed), dx, -up, camera),
    ),
  };
}

/** An axis is named where it leaves the view, or a few steps to either side of there. */
function axisPlaces(text: string, dx: number, dy: number, camera: Camera): Label[] {
  const [x, y, width] = [camera.x(0), camera.y(0), textWidth(text)];
  const [left, top] = [width / 2 + GUIDES.inset_x, GUIDES.inset_y];
  const [right, bottom] = [camera.width - left, camera.height - top];
  const reach = Math.min(
    Math.abs(((dx > 0 ? right : left) - x) / dx),
    Math.abs(((dy > 0 ? bottom : top) - y) / dy),
  );
  // The steps go across the axis. A diagonal one counts as upright, however it was rounded.
  const [stepX, stepY] = Math.abs(dx) > Math.abs(dy) + 1e-9 ? [0, GUIDES.lift] : [left, 0];
  // A level axis would strike through a name that stood on it.
  const steps = Math.abs(dy) < GUIDES.level_slope ? STEPS.slice(1) : STEPS;
  return steps.map((step) => ({
    text,
    width,
    x: Math.max(left, Math.min(right, x + reach * dx + step * stepX)) - width / 2,
    y: Math.max(top, Math.min(bottom, y + reach * dy + step * stepY)),
    strong: false,
  }));
}
