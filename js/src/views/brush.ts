// A lasso or a box, tested against where the nodes were when it began.
import type { Points } from "../state/alignment";

export type Pixel = [x: number, y: number];

export class Brush {
  private readonly path: Pixel[];
  /** How often the open path winds round each node. Each new point adds one side to it. */
  private readonly winding: Int16Array;

  constructor(
    readonly shape: "lasso" | "box",
    readonly screen: Points,
    start: Pixel,
  ) {
    this.path = [start];
    this.winding = new Int16Array(screen.x.length);
  }

  get outline(): Pixel[] {
    if (this.shape === "lasso") return this.path;
    const [[x0, y0], [x1, y1]] = [this.path[0], this.last];
    return [this.path[0], [x1, y0], this.last, [x0, y1]];
  }

  extend(point: Pixel): void {
    if (this.shape === "lasso") this.wind(this.winding, this.last, point);
    this.path.push(point);
  }

  inside(): (node: number) => boolean {
    const winding = this.winding.slice();
    const { outline } = this;
    const from = this.shape === "lasso" ? outline.length - 1 : 0;
    for (let k = from; k < outline.length; k++) {
      this.wind(winding, outline[k], outline[(k + 1) % outline.length]);
    }
    return (node) => winding[node] !== 0;
  }

  private get last(): Pixel {
    return this.path[this.path.length - 1];
  }

  private wind(winding: Int16Array, [x0, y0]: Pixel, [x1, y1]: Pixel): void {
    const { x, y } = this.screen;
    const [low, high] = [Math.min(y0, y1), Math.max(y0, y1)];
    const slope = (x1 - x0) / (y1 - y0);
    const direction = y1 > y0 ? 1 : -1;
    for (let i = 0; i < x.length; i++) {
      if (y[i] >= low && y[i] < high && x[i] < x0 + (y[i] - y0) * slope) winding[i] += direction;
    }
  }
}
