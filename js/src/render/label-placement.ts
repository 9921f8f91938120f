// Which nodes are named, and where their names go so that none overlap.
import { LABEL_DENSITY, LABELS, LIMITS } from "../shared";
import type { Points } from "../state/alignment";
import { tally } from "../state/selection";
import type { State } from "../state/session";
import type { Camera } from "./camera";
import type { Picture } from "./picture";
import { type Label, nodeName, textWidth } from "./picture-text";
import { farthest } from "./projection";

type Box = [left: number, top: number, right: number, bottom: number];
export type ViewKind = keyof typeof LABEL_DENSITY;

/** How many nodes are tried for a name. A graph with more counts as large here. */
const MOST_CANDIDATES = LIMITS.labelled_nodes;
const SCORE_STEPS = 100_000;
const HALF_HEIGHT = LABELS.font_size / 2 + 1;
/** `topNodes` skips a score of zero, so a candidate's score gets this added. */
const ABOVE_ZERO = 1e-30;
/** The eight directions from a node to its label. Of two equally good, the earlier is used. */
const SIDES = [0, 4, 2, 6, 1, 3, 5, 7].map((eighth) => [
  Math.cos((eighth * Math.PI) / 4),
  Math.sin((eighth * Math.PI) / 4),
]);

/** The nodes with the `count` highest scores above zero, highest first. */
export function topNodes(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let least = 0;
  // Sorting now and then is quicker than keeping the list in order.
  const trim = () => best.sort((a, b) => scores[b] - scores[a]).splice(count);
  for (let node = 0; node < scores.length; node++) {
    if (!(scores[node] > least) || best.push(node) < 3 * count) continue;
    trim();
    least = scores[best[count - 1]];
  }
  trim();
  return best;
}

/** The highest-degree nodes in view. In a large graph with a selection, only selected ones. */
export function hubs(
  degrees: Float64Array,
  screen: Points,
  camera: Camera,
  weights: Float64Array,
): number[] {
  const onlySelected = weights.length > MOST_CANDIDATES && tally(weights).count > 0;
  const scores = new Float32Array(weights.length);
  for (let node = 0; node < scores.length; node++) {
    if (onlySelected && weights[node] === 0) continue;
    if (camera.inView(screen, node)) scores[node] = degrees[node] + ABOVE_ZERO;
  }
  return topNodes(scores, MOST_CANDIDATES);
}

/**
 * The nodes in view that lie farthest from the centre. The farthest in each direction is
 * favoured, so that short branches get a name too.
 */
export function outermost(points: Points, screen: Points, camera: Camera): number[] {
  const { x, y, rows } = points;
  const nearest = (LABELS.min_distance * farthest(points)) / camera.zoom[0];
  const least = x.length <= MOST_CANDIDATES ? -1 : nearest ** 2;
  const squares = new Float32Array((rows ?? x).length);
  for (let k = 0; k < squares.length; k++) {
    const node = rows ? rows[k] : k;
    const square = x[node] * x[node] + y[node] * y[node];
    if (square > least && camera.inView(screen, node)) squares[k] = square + ABOVE_ZERO;
  }
  const { sectors } = LABELS;
  const tips = new Map<number, number>();
  const scored = topNodes(squares, LABELS.outer_candidates).map((k) => {
    const node = rows ? rows[k] : k;
    const radius = Math.hypot(x[node], y[node]);
    const turns = Math.atan2(y[node], x[node]) / (2 * Math.PI);
    const sector = (Math.round(turns * sectors) + sectors) % sectors;
    if (!tips.has(sector)) tips.set(sector, radius);
    return { node, score: radius * (radius / (tips.get(sector) || 1)) ** 2 };
  });
  // In the branch view all tips are equally far out, but for rounding.
  const unit = Math.max(...tips.values()) / SCORE_STEPS || 1;
  return scored
    .sort((a, b) => Math.round(b.score / unit) - Math.round(a.score / unit) || a.node - b.node)
    .slice(0, MOST_CANDIDATES)
    .map(({ node }) => node);
}

/** The most names to show. For a large graph, LABEL_DENSITY gives them per 100,000 px². */
function labelCount({ camera, weights }: Picture, state: State, kind: ViewKind): number {
  if (state.label === null && state.graph?.opaqueCodes) return 0;
  if (weights.length <= MOST_CANDIDATES) return MOST_CANDIDATES;
  const numbered = state.label === null && !Array.isArray(state.graph?.labels);
  const density = LABEL_DENSITY[kind][numbered ? "numbers" : "names"];
  return Math.round((density * camera.width * camera.height) / 1e5);
}

function boxOf({ x, y, width }: Label): Box {
  return [x - LABELS.padding, y - HALF_HEIGHT, x + width + LABELS.padding, y + HALF_HEIGHT];
}

/** How many of the `others` the label overlaps. */
function overlapCount(label: Label, others: Box[]): number {
  const [left, top, right, bottom] = boxOf(label);
  let count = 0;
  for (const box of others) {
    if (left < box[2] && box[0] < right && top < box[3] && box[1] < bottom) count++;
  }
  return count;
}

function radiusOf({ sizing, nodeScale, weights }: Picture, node: number): number {
  return sizing.radii[node] * nodeScale * (weights[node] > 0 ? LABELS.selected_scale : 1);
}

/** The box around a node that labels avoid. */
function discBox(picture: Picture, node: number): Box {
  const reach = LABELS.node_clearance * radiusOf(picture, node);
  const [x, y] = [picture.screen.x[node], picture.screen.y[node]];
  return [x - reach, y - reach, x + reach, y + reach];
}

/** The places around a node where its name lies inside the view, the best first. */
function placesAround(picture: Picture, kind: ViewKind, node: number, text: string): Label[] {
  const { screen, camera, weights } = picture;
  const [x, y, width] = [screen.x[node], screen.y[node], textWidth(text)];
  const gap = radiusOf(picture, node) + LABELS.gap;
  const emphasised = weights[node] > 0 || tally(weights).count === 0;
  // A label prefers the side of its node that faces away from this pixel.
  const away = kind === "slepian" ? [camera.x(0), camera.y(0)] : [0, camera.height];
  const outward = ([dx, dy]: number[]) => dx * (x - away[0]) + dy * (y - away[1]);
  return SIDES.toSorted((a, b) => outward(b) - outward(a))
    .map(([dx, dy]) => ({
      text,
      width,
      x: x + dx * gap + ((Math.round(dx) - 1) * width) / 2,
      y: y + dy * gap + Math.round(dy) * (HALF_HEIGHT - LABELS.padding),
      emphasised,
    }))
    .filter((place) => {
      const [left, top, right, bottom] = boxOf(place);
      return left > 0 && top > 0 && right < camera.width && bottom < camera.height;
    });
}

/** A caption avoids the `taken` boxes, and then covers as few nodes as it can. */
function bestPlace(places: Label[], taken: Box[], discs: Box[]): Label {
  const costs = places.map(
    (place) => overlapCount(place, taken) * (discs.length + 1) + overlapCount(place, discs),
  );
  return places[costs.indexOf(Math.min(...costs))];
}

/**
 * The guides' captions, then as many names of the `prominent` nodes as fit, in their order. All
 * keep out of the bottom right corner, where buttons cover an area of the size `corner`.
 */
export function placeLabels(
  picture: Picture,
  state: State,
  kind: ViewKind,
  captionPlaces: Label[][],
  prominent: number[],
  corner: { width: number; height: number },
): Label[] {
  const { screen, weights } = picture;
  const { width, height } = picture.camera;
  const discs = prominent.map((node) => discBox(picture, node));
  const buttons: Box = [width - corner.width, height - corner.height, width, height];
  const besideButtons = (place: Label) =>
    overlapCount(place, [buttons]) ? { ...place, x: buttons[0] - place.width - 4 } : place;
  const taken = [buttons];
  const captions = captionPlaces.flatMap((places) => {
    const caption = bestPlace(places.map(besideButtons), taken, discs);
    // A branch whose name has no room still has it in the list and the legend.
    if (caption.branch !== undefined && overlapCount(caption, taken)) return [];
    taken.push(boxOf(caption));
    return caption;
  });

  const most = labelCount(picture, state, kind);
  // Named nodes keep a distance, so that it is clear whose name each is.
  const usualSpacing = weights.length <= MOST_CANDIDATES ? LABELS.spacing_small : LABELS.spacing;
  // Long names would hide the picture, so the labels' total width is limited.
  let widthLeft = LABELS.width_per_area * width * height;
  const named: [number, number][] = [];
  const labels: Label[] = [];
  for (const [rank, node] of prominent.entries()) {
    if (labels.length >= most || widthLeft < 0) break;
    const [x, y] = [screen.x[node], screen.y[node]];
    const spacing = rank < LABELS.top_ranks ? LABELS.top_rank_spacing : usualSpacing;
    if (named.some(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y) < spacing)) continue;
    const text = nodeName(state, node);
    if (!text.trim()) continue;
    const free = placesAround(picture, kind, node, text).filter((at) => !overlapCount(at, taken));
    const otherDiscs = discs.toSpliced(rank, 1);
    const offNodes = free.find((place) => !overlapCount(place, otherDiscs));
    // The first few labels may cover another node if they have no other place.
    const chosen = offNodes ?? (labels.length < LABELS.may_cover_nodes ? free[0] : undefined);
    if (!chosen) continue;
    // The branches' names come first, so the nodes' are grey beside them.
    chosen.emphasised &&= captions.every(({ branch }) => branch === undefined);
    labels.push(chosen);
    widthLeft -= chosen.width;
    taken.push(boxOf(chosen));
    named.push([x, y]);
  }
  return [...captions, ...labels];
}
