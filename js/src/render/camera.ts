// Where a view looks, and how a zoom or a drag moves it.
import { CAMERA, ZOOM } from "../shared";
import type { Points } from "../state/alignment";
import type { Zoom } from "../state/settings";
import type { Extent } from "./projection";

/** Maps data coordinates, y up, to a view's CSS pixels, y down, with one scale for both axes. */
export class Camera {
  /** Pixels for each unit. */
  readonly scale: number;
  /** Half of the picture's longer side, which is the unit of a zoom's x and y. */
  private readonly unit: number;
  /** The middle of the whole picture, and the point at the centre of the view. */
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

  toPixels({ x, y, rows }: Points): Points {
    const screen = { x: new Float32Array(x.length), y: new Float32Array(x.length) };
    const [left, top, { scale }] = [this.x(0), this.y(0), this];
    if (rows) {
      screen.x.fill(left);
      screen.y.fill(top);
    }
    for (let k = 0, count = (rows ?? x).length; k < count; k++) {
      const i = rows ? rows[k] : k;
      screen.x[i] = left + x[i] * scale;
      screen.y[i] = top - y[i] * scale;
    }
    return screen;
  }

  inView({ x, y }: Points, node: number): boolean {
    return x[node] >= 0 && x[node] <= this.width && y[node] >= 0 && y[node] <= this.height;
  }

  /** The zoom after magnifying about a pixel and then dragging by (dx, dy). */
  moved(factor: number, [atX, atY]: [number, number], dx = 0, dy = 0): Zoom {
    const [before, x, y] = this.zoom;
    const after = Math.min(ZOOM.max, Math.max(ZOOM.min, before * factor));
    const step = 1 / (this.scale * this.unit);
    const scaleRatio = before / after;
    return rounded([
      after,
      x + step * ((atX - this.width / 2) * (1 - scaleRatio) - dx * scaleRatio),
      y - step * ((atY - this.height / 2) * (1 - scaleRatio) - dy * scaleRatio),
    ]);
  }

  /** The zoom, from 1 to 40, at which `part` fills 90% of the view. A point gets about 7. */
  framing(part: Extent): Zoom {
    const unzoomed = this.scale / this.zoom[0];
    const factor = Math.min(40, Math.max(1, (0.9 * (this.fit(part) ?? 8 * unzoomed)) / unzoomed));
    const x = ((part.left + part.right) / 2 - this.middle[0]) / this.unit;
    const y = ((part.bottom + part.top) / 2 - this.middle[1]) / this.unit;
    return rounded([factor, x, y]);
  }

  /** The scale at which a box just fits the view, or null if the box is a point. */
  private fit({ left, right, bottom, top }: Extent): number | null {
    const room = (side: number) => side - 2 * Math.min(CAMERA.margin, CAMERA.margin_share * side);
    const scale = Math.min(room(this.width) / (right - left), room(this.height) / (top - bottom));
    return Number.isFinite(scale) ? scale : null;
  }
}

function rounded(zoom: Zoom): Zoom {
  return zoom.map((value) => Math.round(value * 1e5) / 1e5 || 0) as Zoom;
}
