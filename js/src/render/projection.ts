// The nodes' positions as points in a plane.
import { BRANCHES, CAMERA, forGraphSize, UNPLACED } from "../shared";
import type { Points } from "../state/alignment";
import { selectedNodes } from "../state/selection";
import type { Positions } from "../wire/parts";

export interface Extent {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** The box around the points that have a position and pass the test. */
export function extentOf({ x, y, rows }: Points, wanted?: (node: number) => boolean): Extent {
  const visited = wanted ? undefined : rows;
  // The nodes outside `rows` lie at the origin, so the box then starts there.
  const start = visited ? 0 : Number.POSITIVE_INFINITY;
  let [left, right, bottom, top] = [start, -start, start, -start];
  for (let k = 0, count = (visited ?? x).length; k < count; k++) {
    const i = visited ? visited[k] : k;
    if (wanted && !wanted(i)) continue;
    if (x[i] < left) left = x[i];
    if (x[i] > right) right = x[i];
    if (y[i] < bottom) bottom = y[i];
    if (y[i] > top) top = y[i];
  }
  return left <= right ? { left, right, bottom, top } : { left: -1, right: 1, bottom: -1, top: 1 };
}

/** A stray's distance from the selection's median is over this many times the 90th percentile. */
const STRAY_FACTOR = 3;

/** A test for the selected nodes, apart from any few that lie far from the others. */
export function withoutStrays({ x, y }: Points, weights: Float64Array): (node: number) => boolean {
  const nodes = selectedNodes(weights);
  const quantile = (value: (node: number) => number, share: number) =>
    Float64Array.from(nodes, value).sort()[Math.floor(share * nodes.length)];
  const [middleX, middleY] = [x, y].map((axis) => quantile((node) => axis[node], 0.5));
  const distance = (node: number) => Math.hypot(x[node] - middleX, y[node] - middleY);
  const limit = STRAY_FACTOR * quantile(distance, 0.9);
  return (node) => weights[node] > 0 && distance(node) <= limit;
}

/** The largest distance of a point from the origin, or 1 if all lie on it. */
export function farthest({ x, y, rows }: Points): number {
  let maxSquare = 0;
  for (let k = 0, count = (rows ?? x).length; k < count; k++) {
    const i = rows ? rows[k] : k;
    maxSquare = Math.max(maxSquare, x[i] * x[i] + y[i] * y[i]);
  }
  return Math.sqrt(maxSquare) || 1;
}

/** Points with y up, and the box that a view shows. */
export interface Projection {
  points: Points;
  extent: Extent;
  depthOrder: Int32Array | null;
  /** How many nodes have no position, and the top left of the grid that holds them. */
  unplaced: { count: number; left: number; top: number } | null;
}

const DEPTH_STEPS = 512;

/** Points in space, z up, as seen from a direction. The box holds them at any rotation. */
function rotated(
  [px, py, pz]: Float32Array[],
  yaw: number,
  pitch: number,
): Omit<Projection, "unplaced"> {
  const xy = extentOf({ x: px, y: py });
  const xz = extentOf({ x: px, y: pz });
  const middle = [xy.left + xy.right, xy.bottom + xy.top, xz.bottom + xz.top].map((v) => v / 2);
  const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
  const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
  const [x, y, depth] = [px, px, px].map(({ length }) => new Float32Array(length));
  let maxSquare = 0;
  for (let i = 0; i < px.length; i++) {
    const dx = px[i] - middle[0];
    const dy = py[i] - middle[1];
    const dz = pz[i] - middle[2];
    const away = dy * cosA - dx * sinA;
    x[i] = dx * cosA + dy * sinA;
    y[i] = dz * cosB + away * sinB;
    depth[i] = away * cosB - dz * sinB;
    maxSquare = Math.max(maxSquare, dx * dx + dy * dy + dz * dz || 0);
  }
  const radius = Math.sqrt(maxSquare) || 1;
  // A counting sort is quick enough to keep rotation smooth on large meshes.
  const step = (i: number) => ((1 - depth[i] / radius) * (DEPTH_STEPS / 2 - 1)) | 0;
  const next = new Int32Array(DEPTH_STEPS + 1);
  for (let i = 0; i < x.length; i++) next[step(i) + 1]++;
  for (let k = 1; k < next.length; k++) next[k] += next[k - 1];
  const depthOrder = new Int32Array(x.length);
  for (let i = 0; i < x.length; i++) depthOrder[next[step(i)]++] = i;
  const reach = CAMERA.space_reach * radius;
  const extent = { left: -reach, right: reach, bottom: -reach, top: reach };
  return { points: { x, y }, extent, depthOrder };
}

/** The network view's points. Those with no position are put in rows beneath the others. */
export function projectPositions({ axes }: Positions, yaw: number, pitch: number): Projection {
  const flat = { x: axes[0].slice(), y: axes[1].slice() };
  const { points, extent, depthOrder } =
    axes.length === 3
      ? rotated(axes, yaw, pitch)
      : { points: flat, extent: extentOf(flat), depthOrder: null };
  let count = 0;
  for (let i = 0; i < points.x.length; i++) if (Number.isNaN(points.x[i])) count++;
  if (count === 0) return { points, extent, depthOrder, unplaced: null };

  const side = Math.max(extent.right - extent.left, extent.top - extent.bottom) || 1;
  const fewest = forGraphSize(points.x.length).unplaced_per_row;
  const perRow = Math.max(fewest, Math.ceil(Math.sqrt(UNPLACED.aspect * count)));
  const gap = side / perRow;
  const unplaced = { count, left: extent.left, top: extent.bottom - UNPLACED.gap * side };
  for (let i = 0, k = 0; i < points.x.length; i++) {
    if (!Number.isNaN(points.x[i])) continue;
    points.x[i] = unplaced.left + ((k % perRow) + 0.5) * gap;
    points.y[i] = unplaced.top - (Math.floor(k / perRow) + UNPLACED.first_row) * gap;
    k++;
  }
  const bottom = unplaced.top - Math.ceil(count / perRow) * gap;
  const right = Math.max(extent.right, unplaced.left + Math.min(count, perRow) * gap);
  return { points, extent: { ...extent, bottom, right }, depthOrder, unplaced };
}

const { half_width, half_height } = BRANCHES;
const BRANCH_BOX = { left: -half_width, right: half_width, bottom: -half_height, top: half_height };

/** The points round a circle of branches, in a box that never changes and has room for names. */
export function aroundBranches(points: Points): Projection {
  return { points, extent: BRANCH_BOX, depthOrder: null, unplaced: null };
}

/** The Slepian view's points, whose box always holds the origin. */
export function aroundOrigin(points: Points, ...others: (Points | undefined)[]): Projection {
  const extents = [points, ...others].flatMap((each) => (each ? extentOf(each) : []));
  const sides = (side: keyof Extent) => [0, ...extents.map((extent) => extent[side])];
  const extent = {
    left: Math.min(...sides("left")),
    right: Math.max(...sides("right")),
    bottom: Math.min(...sides("bottom")),
    top: Math.max(...sides("top")),
  };
  return { points, extent, depthOrder: null, unplaced: null };
}
