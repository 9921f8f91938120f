import type { Points } from "../state/steady";
import type { Positions } from "../wire/parts";
import { type Extent, extentOf } from "./camera";

export interface Placing {
  points: Points;
  extent: Extent;
  depthOrder: Int32Array | null;
  /** Where the nodes with no position are lined up, beneath the others. */
  shelf: { count: number; left: number; top: number } | null;
}

const DEPTH_STEPS = 512;

/** Points in space, z up, as seen from a direction. The frame holds them at any turn. */
function viewed([px, py, pz]: Float32Array[], yaw: number, pitch: number): Omit<Placing, "shelf"> {
  const flat = extentOf({ x: px, y: py });
  const upright = extentOf({ x: px, y: pz });
  const middle = [flat.left + flat.right, flat.bottom + flat.top, upright.bottom + upright.top];
  const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
  const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
  const [x, y, depth] = [px, px, px].map(({ length }) => new Float32Array(length));
  let square = 0;
  for (let i = 0; i < px.length; i++) {
    const dx = px[i] - middle[0] / 2;
    const dy = py[i] - middle[1] / 2;
    const dz = pz[i] - middle[2] / 2;
    const away = dy * cosA - dx * sinA;
    x[i] = dx * cosA + dy * sinA;
    y[i] = dz * cosB + away * sinB;
    depth[i] = away * cosB - dz * sinB;
    square = Math.max(square, dx * dx + dy * dy + dz * dz || 0);
  }
  const radius = Math.sqrt(square) || 1;
  // A counting sort keeps turning smooth on large meshes.
  const step = (i: number) => ((1 - depth[i] / radius) * (DEPTH_STEPS / 2 - 1)) | 0;
  const next = new Int32Array(DEPTH_STEPS + 1);
  for (let i = 0; i < x.length; i++) next[step(i) + 1]++;
  for (let k = 1; k < next.length; k++) next[k] += next[k - 1];
  const depthOrder = new Int32Array(x.length);
  for (let i = 0; i < x.length; i++) depthOrder[next[step(i)]++] = i;
  const reach = 0.9 * radius;
  const extent = { left: -reach, right: reach, bottom: -reach, top: reach };
  return { points: { x, y }, extent, depthOrder };
}

export function place({ axes }: Positions, yaw: number, pitch: number): Placing {
  const flat = { x: axes[0].slice(), y: axes[1].slice() };
  const { points, extent, depthOrder } =
    axes.length === 3
      ? viewed(axes, yaw, pitch)
      : { points: flat, extent: extentOf(flat), depthOrder: null };
  let count = 0;
  for (let i = 0; i < points.x.length; i++) if (Number.isNaN(points.x[i])) count++;
  if (count === 0) return { points, extent, depthOrder, shelf: null };

  const side = Math.max(extent.right - extent.left, extent.top - extent.bottom) || 1;
  const perRow = Math.max(points.x.length > 400 ? 50 : 12, Math.ceil(Math.sqrt(6 * count)));
  const gap = side / perRow;
  const shelf = { count, left: extent.left, top: extent.bottom - 0.1 * side };
  for (let i = 0, k = 0; i < points.x.length; i++) {
    if (!Number.isNaN(points.x[i])) continue;
    points.x[i] = shelf.left + ((k % perRow) + 0.5) * gap;
    points.y[i] = shelf.top - (Math.floor(k / perRow) + 0.7) * gap;
    k++;
  }
  const bottom = shelf.top - Math.ceil(count / perRow) * gap;
  const right = Math.max(extent.right, shelf.left + Math.min(count, perRow) * gap);
  return { points, extent: { ...extent, bottom, right }, depthOrder, shelf };
}
