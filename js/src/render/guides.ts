// Guides: the Slepian view's axes, and the line above the network's nodes with no position.
import { GUIDES } from "../shared";
import { axisDirections } from "../state/alignment";
import { formatCount } from "../state/names";
import type { Shown } from "../state/session";
import type { Camera } from "./camera";
import type { Line } from "./picture";
import { axisName, type Label, textWidth } from "./picture-text";
import type { Projection } from "./projection";

const NAME_SHIFTS = [0, -1, 1, -2, 2, -3, 3];

export interface Guides {
  lines: Line[];
  /** For each caption, the places where it can stand, the best first. */
  captions: Label[][];
}

export function unplacedGuide({ unplaced, extent }: Projection, camera: Camera): Guides {
  if (!unplaced) return { lines: [], captions: [] };
  const text = `${formatCount(unplaced.count)} with no position`;
  const [x, y, width] = [camera.x(unplaced.left), camera.y(unplaced.top), textWidth(text)];
  const inside =
    x >= 0 && x <= camera.width - width && y >= GUIDES.name_offset && y <= camera.height;
  const label = { text, x, y: y - GUIDES.caption_offset, width, emphasised: false };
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

/** The places for an axis's name: where the axis leaves the view, and to either side. */
function axisPlaces(text: string, dx: number, dy: number, camera: Camera): Label[] {
  const [x, y, width] = [camera.x(0), camera.y(0), textWidth(text)];
  const [left, top] = [width / 2 + GUIDES.inset_x, GUIDES.inset_y];
  const [right, bottom] = [camera.width - left, camera.height - top];
  const reach = Math.min(
    Math.abs(((dx > 0 ? right : left) - x) / dx),
    Math.abs(((dy > 0 ? bottom : top) - y) / dy),
  );
  // The name is shifted across the axis. An axis at 45° counts as vertical despite rounding.
  const [stepX, stepY] = Math.abs(dx) > Math.abs(dy) + 1e-9 ? [0, GUIDES.name_offset] : [left, 0];
  // A horizontal axis would strike through its name, so the shift 0 is left out.
  const shifts = Math.abs(dy) < GUIDES.level_slope ? NAME_SHIFTS.slice(1) : NAME_SHIFTS;
  return shifts.map((shift) => ({
    text,
    width,
    x: Math.max(left, Math.min(right, x + reach * dx + shift * stepX)) - width / 2,
    y: Math.max(top, Math.min(bottom, y + reach * dy + shift * stepY)),
    emphasised: false,
  }));
}
