// The Slepian view's axes, and the line above the network's nodes that have no position.
import { GUIDES } from "../shared";
import { axisDirections } from "../state/alignment";
import { formatCount } from "../state/names";
import type { Shown } from "../state/session";
import type { Camera } from "./camera";
import type { Line } from "./picture";
import { axisName, type Label, textWidth } from "./picture-text";
import type { Projection } from "./projection";

export interface Guides {
  lines: Line[];
  labels: Label[];
}

export function unplacedGuide({ unplaced, extent }: Projection, camera: Camera): Guides {
  if (!unplaced) return { lines: [], labels: [] };
  const text = `${formatCount(unplaced.count)} with no position`;
  const [x, y, width] = [camera.x(unplaced.left), camera.y(unplaced.top), textWidth(text)];
  const inside = x >= 0 && x <= camera.width - width && y >= GUIDES.lift && y <= camera.height;
  const label = { text, x, y: y - GUIDES.caption_lift, width, strong: false };
  return { lines: [[x, y, camera.x(extent.right), y]], labels: inside ? [label] : [] };
}

/**
 * The two axes through the origin, each named at the end that it points to. The names keep out
 * of the bottom right corner, where buttons cover an area of the size `corner`.
 */
export function axisGuides(
  shown: Shown,
  compressed: boolean,
  camera: Camera,
  corner: { width: number; height: number },
): Guides {
  const { width, height } = camera;
  const { inset_x: insetX, inset_y: insetY, line_height: line } = GUIDES;
  const [x, y] = [camera.x(0), camera.y(0)];
  const far = Math.hypot(x, y) + Math.hypot(width, height);
  const lines: Line[] = [];
  const labels: Label[] = [];
  axisDirections(shown.turn).forEach(([dx, up], axis) => {
    const dy = -up;
    lines.push([x - far * dx, y - far * dy, x + far * dx, y + far * dy]);
    const text = axisName(shown, axis ? "y" : "x", compressed);
    const half = textWidth(text) / 2 + insetX;
    const reach = Math.min(
      Math.abs(((dx > 0 ? width - half : half) - x) / dx),
      Math.abs(((dy > 0 ? height - insetY : insetY) - y) / dy),
    );
    // The name of a level axis stands above it.
    const lift = Math.abs(dy) < 0.2 ? GUIDES.lift : 0;
    const label = {
      text,
      width: textWidth(text),
      x: Math.max(half, Math.min(width - half, x + reach * dx)) - half + insetX,
      y: Math.max(insetY, Math.min(height - insetY, y + reach * dy - lift)),
      strong: false,
    };
    if (label.y > height - corner.height - 8) {
      label.x = Math.min(label.x, width - corner.width - label.width - 4);
    }
    const [other] = labels;
    if (other && Math.abs(other.y - label.y) < line && Math.abs(other.x - label.x) < 2 * half) {
      label.y = other.y + (other.y > height / 2 ? -line : line);
    }
    labels.push(label);
  });
  return { lines, labels };
}
