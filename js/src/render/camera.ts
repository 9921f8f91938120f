import type { Zoom } from "../state/settings";
import type { Points } from "../state/steady";

export interface Extent {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

const MARGIN = 30;
const LARGEST_ZOOM = 500;

/** The box around the points that have a position and pass the test. */
export function extentOf({ x, y }: Points, wanted?: (node: number) => boolean): Extent {
  const far = Number.POSITIVE_INFINITY;
  let [left, right, bottom, top] = [far, -far, far, -far];
  for (let i = 0; i < x.length; i++) {
    if (wanted && !wanted(i)) continue;
    if (x[i] < left) left = x[i];
    if (x[i] > right) right = x[i];
    if (y[i] < bottom) bottom = y[i];
    if (y[i] > top) top = y[i];
  }
  return left <= right ? { left, right, bottom, top } : { left: -1, right: 1, bottom: -1, top: 1 };
}

/** Maps a picture's own units, y up, to a view's CSS pixels, with both axes at one scale. */
export class Camera {
  /** Pixels for each unit. */
  readonly scale: number;
  private readonly unit: number;
  private readonly middle: [number, number];
  private readonly centre: [number, number];

  constructor(
    extent: Extent,
    readonly zoom: Zoom,
    readonly width: number,
    readonly height: number,
  ) {
    this.unit = Math.max(extent.right - extent.left, extent.top - extent.bottom) / 2 || 1;
    this.middle = [(extent.left + extent.right) / 2, (extent.bottom + extent.top) / 2];
    this.centre = [this.middle[0] + zoom[1] * this.unit, this.middle[1] + zoom[2] * this.unit];
    this.scale = zoom[0] * (this.fit(extent) ?? 1);
  }

  x(x: number): number {
    return this.width / 2 + (x - this.centre[0]) * this.scale;
  }

  y(y: number): number {
    return this.height / 2 - (y - this.centre[1]) * this.scale;
  }

  project({ x, y }: Points): Points {
    const screen = { x: new Float32Array(x.length), y: new Float32Array(x.length) };
    const [left, top, { scale }] = [this.x(0), this.y(0), this];
    for (let i = 0; i < x.length; i++) {
      screen.x[i] = left + x[i] * scale;
      screen.y[i] = top - y[i] * scale;
    }
    return screen;
  }

  /** The zoom after magnifying about a pixel and then dragging by (dx, dy). */
  moved(factor: number, [atX, atY]: [number, number], dx = 0, dy = 0): Zoom {
    const [before, x, y] = this.zoom;
    const after = Math.min(LARGEST_ZOOM, Math.max(0.5, before * factor));
    const step = 1 / (this.scale * this.unit);
    const kept = before / after;
    return rounded([
      after,
      x + step * ((atX - this.width / 2) * (1 - kept) - dx * kept),
      y - step * ((atY - this.height / 2) * (1 - kept) - dy * kept),
    ]);
  }

  /** The zoom that fills the view with a part of the picture. */
  framing(part: Extent): Zoom {
    const whole = this.scale / this.zoom[0];
    const factor = Math.min(40, Math.max(1, (0.9 * (this.fit(part) ?? 8 * whole)) / whole));
    const x = ((part.left + part.right) / 2 - this.middle[0]) / this.unit;
    const y = ((part.bottom + part.top) / 2 - this.middle[1]) / this.unit;
    return rounded([factor, x, y]);
  }

  private fit({ left, right, bottom, top }: Extent): number | null {
    const room = (side: number) => side - 2 * Math.min(MARGIN, 0.09 * side);
    const scale = Math.min(room(this.width) / (right - left), room(this.height) / (top - bottom));
    return Number.isFinite(scale) ? scale : null;
  }
}

function rounded(zoom: Zoom): Zoom {
  return zoom.map((value) => Math.round(value * 1e5) / 1e5 || 0) as Zoom;
}
