import type { Picture } from "../render/picture";
import type { Brush, Pixel } from "./brush";

/** What the pointer and the keyboard can do to a view. `Panel` implements it. */
export interface Viewport {
  readonly canvas: HTMLCanvasElement;
  readonly picture: Picture | null;
  readonly brush: Brush | null;
  /** The nodes to label, most prominent first. */
  readonly prominent: number[];
  setBrush(brush: Brush | null): void;
  /** The node under a pixel, or within `slack` pixels of its edge. */
  nodeAt(pixel: Pixel, slack: number): number | null;
  /** The branch whose name is under a pixel. */
  branchAt(pixel: Pixel): number | null;
  hover(node: number | null): void;
  /** Magnify about a pixel, by default the middle, and then pan by (dx, dy). */
  zoom(factor: number, at?: Pixel, dx?: number, dy?: number): void;
  /** Pan, or rotate a view of three dimensions. */
  drag(dx: number, dy: number, alwaysPan: boolean): void;
  reset(): void;
}
