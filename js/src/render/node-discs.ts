// Each node's disc: its order, radius, opacity and outline.
import { CLOSE_UP, forGraphSize, NODES } from "../shared";
import { tally } from "../state/selection";
import type { Camera } from "./camera";
import { mix, type Rgb } from "./colors";
import type { Picture } from "./picture";
import { baseRadius } from "./sizing";

/** The factor on every radius. It grows with the view's size and its zoom. */
export function nodeScale(camera: Camera, nodes: number, isMap: boolean): number {
  const constants = forGraphSize(nodes);
  const view = Math.sqrt(Math.sqrt(camera.width * camera.height) / NODES.reference_view);
  const zoom = Math.min(NODES.max_zoom_scale, camera.zoom[0] ** constants.zoom_power);
  // Much of a map is sea, so its nodes lie closer together.
  return view * zoom * (isMap ? constants.map_scale : 1);
}

/** A small selection's nodes grow with the zoom, up to the radius in CLOSE_UP. */
function selectedGrowth({ weights, camera, nodeScale }: Picture): number {
  if (tally(weights).count > CLOSE_UP.nodes) return 1;
  const mostGrowth = CLOSE_UP.radius / (baseRadius(weights.length) * nodeScale);
  const growth = forGraphSize(weights.length).few_selected_growth * Math.sqrt(camera.zoom[0]);
  return Math.max(1, Math.min(growth, mostGrowth));
}

type DrawNode = (
  node: number,
  radius: number,
  opacity: number,
  outline: Rgb | null,
  fill: Rgb,
) => void;

/** Visit all nodes, or `some`, in order. The selected ones come last, larger, opaque and outlined. */
export function eachNode(picture: Picture, draw: DrawNode, some?: Int32Array): void {
  const { weights, sizing, nodeScale: scale, theme, absent } = picture;
  const [{ radii }, { colors }] = [sizing, picture.coloring];
  const order = some ?? picture.depthOrder ?? sizing.order;
  const nodes = (some ?? weights).length;
  const constants = forGraphSize(weights.length);
  const hasSelection = tally(weights).count > 0;
  const faint = hasSelection ? constants.unselected_opacity : constants.opacity;
  const shrink = hasSelection ? NODES.unselected_scale : 1;
  const outlinedFrom = hasSelection ? Number.POSITIVE_INFINITY : NODES.outline_from_radius;
  // An absent node is an empty ring, beneath all others. One too small for that is left out.
  for (let k = 0; absent && k < nodes; k++) {
    const i = order ? order[k] : k;
    const radius = radii[i] * scale;
    if (absent[i] && radius > NODES.ring_from_radius) draw(i, radius, 1, theme.muted, theme.paper);
  }
  for (let k = 0; k < nodes; k++) {
    const i = order ? order[k] : k;
    if (weights[i] > 0 || absent?.[i]) continue;
    const radius = radii[i] * scale * shrink;
    if (radius > outlinedFrom) draw(i, radius, 1, theme.paper, colors[i]);
    else draw(i, radius, faint, null, colors[i]);
  }
  const grown = scale * selectedGrowth(picture);
  const ink = Math.round(256 * constants.outline_ink);
  for (let k = 0; hasSelection && k < nodes; k++) {
    const i = order ? order[k] : k;
    const weight = weights[i];
    if (weight === 0 || absent?.[i]) continue;
    const radius = radii[i] * grown * (shrink + constants.selected_growth * weight);
    if (weight > 0.5 && radius > NODES.selected_outline_from_radius) {
      draw(i, radius, 1, mix(colors[i], theme.ink, ink), colors[i]);
    } else draw(i, radius, faint + (constants.selected_opacity - faint) * weight, null, colors[i]);
  }
}
