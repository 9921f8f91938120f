// Turning and mirroring the Slepian view, whose axes have no fixed sign or direction.
import type { Turn } from "./settings";

export interface Points {
  x: Float32Array;
  y: Float32Array;
  /** If this is given, all other nodes lie at the origin, and loops can leave them out. */
  rows?: Int32Array;
}

/** Visit the nodes that may lie off the origin. */
export function eachRow({ x, rows }: Points, visit: (node: number) => void): void {
  if (rows) for (let k = 0; k < rows.length; k++) visit(rows[k]);
  else for (let node = 0; node < x.length; node++) visit(node);
}

/** New points with the same rows. `move` sets the place of each. */
export function movedPoints(points: Points, move: (node: number, moved: Points) => void): Points {
  const { x, rows } = points;
  const moved = { x: new Float32Array(x.length), y: new Float32Array(x.length), rows };
  eachRow(points, (node) => move(node, moved));
  return moved;
}

/** Where the frame's two axes point on screen, with y up. Mirroring comes before turning. */
export function axisDirections([degrees, mirrored]: Turn): [number, number][] {
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  return [[cos, sin], mirrored ? [sin, -cos] : [-sin, cos]];
}

export function turned({ x: a, y: b, rows }: Points, turn: Turn): Points {
  const [[ax, ay], [bx, by]] = axisDirections(turn);
  const x = new Float32Array(a.length);
  const y = new Float32Array(a.length);
  for (let k = 0, count = (rows ?? a).length; k < count; k++) {
    const i = rows ? rows[k] : k;
    x[i] = ax * a[i] + bx * b[i];
    y[i] = ay * a[i] + by * b[i];
  }
  return { x, y, rows };
}

/** The turn that brings the points closest to the last picture (orthogonal Procrustes). */
export function alignedTurn({ x: a, y: b, rows }: Points, last: Points, fallback: Turn): Turn {
  let [ax, ay, bx, by] = [0, 0, 0, 0];
  for (let k = 0, count = (rows ?? a).length; k < count; k++) {
    const i = rows ? rows[k] : k;
    ax += a[i] * last.x[i];
    ay += a[i] * last.y[i];
    bx += b[i] * last.x[i];
    by += b[i] * last.y[i];
  }
  const plain = Math.hypot(ax + by, ay - bx);
  const mirror = Math.hypot(ax - by, ay + bx);
  // The two pictures are uncorrelated, so no turn is better than another.
  if (Math.max(plain, mirror) < 1e-4) return fallback;
  const mirrored = Math.abs(mirror - plain) < 1e-6 ? fallback[1] : mirror > plain;
  const angle = mirrored ? Math.atan2(ay + bx, ax - by) : Math.atan2(ay - bx, ax + by);
  const degrees = Math.round((angle * 1800) / Math.PI) / 10 || 0;
  return degrees === fallback[0] && mirrored === fallback[1] ? fallback : [degrees, mirrored];
}
