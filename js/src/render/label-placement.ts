// Which nodes are named, and where their names go so that none overlap.
import { LABEL_DENSITY, LABELS, LIMITS } from "../shared";
import type { Points } from "../state/alignment";
import { tally } from "../state/selection";
import type { State } from "../state/session";
import type { Camera } from "./camera";
import type { Picture } from "./picture";
import { type Label, nodeName, textWidth } from "./picture-text";
import { farthest } from "./projection";

export type Box = [left: number, top: number, right: number, bottom: number];
export type ViewKind = keyof typeof LABEL_DENSITY;

const FEW_NODES = LIMITS.labelled_nodes;
const HALF_HEIGHT = LABELS.font_size / 2 + 1;
/** `highest` skips a score of zero, so a candidate's score gets this added. */
const ABOVE_ZERO = 1e-30;
/** The eight directions in which a label can stand from its node. */
const SIDES = [0, 4, 2, 6, 1, 3, 5, 7].map((eighth) => [
  Math.cos((eighth * Math.PI) / 4),
  Math.sin((eighth * Math.PI) / 4),
]);

/** The nodes with the `count` highest scores above zero, highest first. */
export function highest(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let least = 0;
  const trim = () => best.sort((a, b) => scores[b] - scores[a]).splice(count);
  for (let node = 0; node < scores.length; node++) {
    if (!(scores[node] > least) || best.push(node) < 3 * count) continue;
    trim();
    least = scores[best[count - 1]];
  }
  trim();
  return best;
}

/** The nodes in view with the highest degrees. In a large graph, only selected ones if any are. */
export function hubs(
  degrees: Float64Array,
  screen: Points,
  camera: Camera,
  weights: Float64Array,
): number[] {
  const onlySelected = weights.length > FEW_NODES && tally(weights).count > 0;
  const scores = new Float32Array(weights.length);
  for (let node = 0; node < scores.length; node++) {
    if (onlySelected && weights[node] === 0) continue;
    if (camera.inView(screen, node)) scores[node] = degrees[node] + ABOVE_ZERO;
  }
  return highest(scores, FEW_NODES);
}

/**
 * The nodes in view that lie farthest from the centre. The farthest in each direction is
 * favoured, so that short branches get a name too.
 */
export function outermost(points: Points, screen: Points, camera: Camera): number[] {
  const { x, y, rows } = points;
  const nearest = (LABELS.min_distance * farthest(points)) / camera.zoom[0];
  const least = x.length <= FEW_NODES ? -1 : nearest ** 2;
  const squares = new Float32Array((rows ?? x).length);
  for (let k = 0; k < squares.length; k++) {
    const node = rows ? rows[k] : k;
    const square = x[node] * x[node] + y[node] * y[node];
    if (square > least && camera.inView(screen, node)) squares[k] = square + ABOVE_ZERO;
  }
  const { sectors } = LABELS;
  const tips = new Map<number, number>();
  const scored = highest(squares, LABELS.outer_candidates).map((k) => {
    const node = rows ? rows[k] : k;
    const radius = Math.hypot(x[node], y[node]);
    const turns = Math.atan2(y[node], x[node]) / (2 * Math.PI);
    const sector = (Math.round(turns * sectors) + sectors) % sectors;
    if (!tips.has(sector)) tips.set(sector, radius);
    return { node, score: radius * (radius / (tips.get(sector) || 1)) ** 2 };
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, FEW_NODES)
    .map(({ node }) => node);
}

/** A large graph gets a number of labels for each 100,000 px², and fewer if they are numbers. */
function labelCount({ camera, weights }: Picture, state: State, kind: ViewKind): number {
  if (state.label === null && state.graph?.identifiers) return 0;
  if (weights.length <= FEW_NODES) return FEW_NODES;
  const numbered = state.label === null && !Array.isArray(state.graph?.labels);
  const density = LABEL_DENSITY[kind][numbered ? "numbers" : "names"];
  return Math.round((density * camera.width * camera.height) / 1e5);
}

function boxOf({ x, y, width }: Label): Box {
  return [x - LABELS.padding, y - HALF_HEIGHT, x + width + LABELS.padding, y + HALF_HEIGHT];
}

function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** Name as many candidates as fit, in their order, outside the `covered` boxes and other labels. */
export function placeLabels(
  picture: Picture,
  state: State,
  kind: ViewKind,
  candidates: number[],
  covered: Box[],
): Label[] {
  const { screen, camera, sizing, nodeScale, weights } = picture;
  const most = labelCount(picture, state, kind);
  const selecting = tally(weights).count > 0;
  const radiusOf = (node: number) =>
    sizing.radii[node] * nodeScale * (weights[node] > 0 ? LABELS.selected_scale : 1);
  const discs = candidates.map((node): Box => {
    const clearance = LABELS.node_clearance * radiusOf(node);
    const [x, y] = [screen.x[node], screen.y[node]];
    return [x - clearance, y - clearance, x + clearance, y + clearance];
  });
  // A label prefers the side of its node that faces away from this pixel.
  const away = kind === "slepian" ? [camera.x(0), camera.y(0)] : [0, camera.height];
  // Named nodes keep a distance, so that it is clear whose name each is.
  const usualSpacing = weights.length <= FEW_NODES ? LABELS.spacing_small : LABELS.spacing;
  // Long names would hide the picture, so the labels' total width is limited.
  let room = LABELS.width_per_area * camera.width * camera.height;

  const taken = [...covered, ...picture.labels.map(boxOf)];
  const named: [number, number][] = [];
  const labels: Label[] = [];
  for (const [rank, node] of candidates.entries()) {
    if (labels.length >= most || room < 0) break;
    const [x, y] = [screen.x[node], screen.y[node]];
    const spacing = rank < LABELS.leading ? LABELS.spacing_leading : usualSpacing;
    if (named.some(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y) < spacing)) continue;
    const text = nodeName(state, node);
    if (!text.trim()) continue;
    const width = textWidth(text);
    const gap = radiusOf(node) + LABELS.gap;
    const outward = ([dx, dy]: number[]) => dx * (x - away[0]) + dy * (y - away[1]);
    const options = SIDES.toSorted((a, b) => outward(b) - outward(a))
      .map(([dx, dy]) => ({
        text,
        width,
        x: x + dx * gap + ((Math.round(dx) - 1) * width) / 2,
        y: y + dy * gap + Math.round(dy) * (HALF_HEIGHT - LABELS.padding),
        strong: !selecting || weights[node] > 0,
      }))
      .filter((option) => {
        const box = boxOf(option);
        const inside = box[0] > 0 && box[1] > 0 && box[2] < camera.width && box[3] < camera.height;
        return inside && !taken.some((other) => overlap(box, other));
      });
    const clear = options.find((option) => {
      const box = boxOf(option);
      return !discs.some((disc, other) => other !== rank && overlap(box, disc));
    });
    // The first few labels may cover another node if they have no other place.
    const chosen = clear ?? (labels.length < LABELS.may_cover_nodes ? options[0] : undefined);
    if (!chosen) continue;
    labels.push(chosen);
    room -= width;
    taken.push(boxOf(chosen));
    named.push([x, y]);
  }
  return labels;
}
