import { beforePaint, h, iconButton, onResize } from "../controls/dom";
import { Camera, type Extent, extentOf } from "../render/camera";
import { type Box, boxOf, placeLabels } from "../render/labels";
import { Painter } from "../render/painter";
import type { Line, Picture, Text } from "../render/picture";
import { displayName, shortened } from "../state/names";
import { neighbours, tally } from "../state/selection";
import type { State } from "../state/session";
import { UNZOOMED, type Zoom } from "../state/settings";
import type { Points } from "../state/steady";
import { remembered } from "../state/store";
import type { Brush, Pixel } from "./brush";
import type { Context } from "./context";
import { listenToPointers } from "./gestures";
import { listenToKeys } from "./keys";
import { Overlay } from "./overlay";

/** Up to this many nodes, every one is labelled that has room. */
export const FEW_NODES = 120;

/** The corner that the zoom buttons take. */
export const ZOOMER = { width: 24, height: 102 };

const REST_MS = 160;

/** What a panel has to draw, in the picture's own units. */
export interface Content {
  points: Points;
  weights: Float64Array;
  extent: Extent;
  land: Float32Array[];
  depthOrder: Int32Array | null;
  edges: boolean;
  /** It is on its way somewhere, and wants another paint. */
  animating: boolean;
}

/** What tells the network view from the Slepian view. */
export interface Subject {
  name: string;
  zoomKey: "network_zoom" | "slepian_zoom";
  /** The keys of the state that `content` reads. */
  keys: (keyof State)[];
  content(now: number): Content | null;
  guides(camera: Camera): { lines: Line[]; texts: Text[] };
  /** The nodes that most deserve a label. */
  prominent(screen: Points, camera: Camera, weights: Float64Array): number[];
  /** How many labels a large graph gets for each 100,000 px². */
  labelDensity: { names: number; numbers: number };
  /** Take a drag for itself, as a view in space does to turn. */
  turn?(dx: number, dy: number): boolean;
  reset?(): void;
}

/** One of the two large views: its canvas, its camera and what the pointer does there. */
export class Panel {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  picture: Picture | null = null;
  prominent: number[] = [];
  brush: Brush | null = null;

  private readonly overlay = new Overlay();
  private readonly painter: Painter;
  private readonly repaint: () => void;
  private readonly repaintOverlay: () => void;
  private content: Content | null = null;
  private size: Pixel = [0, 0];
  private pointed = false;
  private stale = false;
  private restTimer = 0;
  private readonly camera = remembered((extent: Extent, zoom: Zoom, size: Pixel) => {
    return new Camera(extent, zoom, ...size);
  });
  private readonly project = remembered((camera: Camera, points: Points) => camera.project(points));

  constructor(
    private readonly subject: Subject,
    private readonly context: Context,
  ) {
    const { session, look, signal } = context;
    const { name, zoomKey, keys } = subject;
    this.canvas = h("canvas", { role: "img", "aria-label": name, tabindex: 0 });
    this.painter = new Painter(this.canvas);
    const frame = iconButton("target", "Zoom to the selection", () => this.frameSelection());
    const zoomer = h(
      "div",
      "sw-zoomer",
      frame,
      iconButton("plus", "Zoom in", () => this.zoom(1.5), "Zoom in (Ctrl+scroll or pinch)"),
      iconButton("minus", "Zoom out", () => this.zoom(1 / 1.5)),
      iconButton("reset", "Reset the view", () => this.reset()),
    );
    const { canvas, tooltip } = this.overlay;
    this.element = h("div", "sw-stage", this.canvas, canvas, zoomer, tooltip);
    const paintIfStale = () => this.stale && this.paint(performance.now());
    const beforeNextFrame = beforePaint(signal, paintIfStale);
    this.repaint = () => {
      this.stale = true;
      beforeNextFrame();
    };
    this.repaintOverlay = beforePaint(signal, () => this.paintOverlay());

    onResize(this.element, signal, (width, height) => {
      this.size = [width, height];
      // This runs just before the browser paints, so the picture is never a frame late.
      this.paint(performance.now());
    });
    const drawn: (keyof State)[] = [zoomKey, "label", "columns", "edges", "edgeList"];
    session.watch([...drawn, ...keys], signal, this.repaint);
    look.watch(["theme", "coloring", "sizing"], signal, this.repaint);
    // A solution comes between the browser's frames, so it is drawn in the wait for the next.
    session.watch(["shown"], signal, () => queueMicrotask(paintIfStale));
    session.watch(["hover"], signal, this.repaintOverlay);
    session.watch(["weights"], signal, () => {
      frame.disabled = tally(session.state.weights).count === 0;
    });
    session.watch(["tool"], signal, () => {
      this.canvas.style.cursor = session.state.tool === "move" ? "grab" : "crosshair";
    });
    listenToPointers(this, context);
    listenToKeys(this, context);
  }

  setBrush(brush: Brush | null): void {
    if (!brush && this.brush) this.repaint();
    this.brush = brush;
    this.repaintOverlay();
  }

  /** The node under a pixel, or within `slack` pixels of its rim. */
  nodeAt([atX, atY]: Pixel, slack: number): number | null {
    if (!this.picture) return null;
    const { screen, sizing, magnify } = this.picture;
    let best: number | null = null;
    let least = Number.POSITIVE_INFINITY;
    for (let i = 0; i < screen.x.length; i++) {
      const square = (screen.x[i] - atX) ** 2 + (screen.y[i] - atY) ** 2;
      if (square < least && square <= (sizing.radii[i] * magnify + slack) ** 2) {
        best = i;
        least = square;
      }
    }
    return best;
  }

  point(node: number | null): void {
    const { session } = this.context;
    const { hover, edgeList } = session.state;
    this.pointed = node !== null;
    if (node === (hover?.node ?? null)) return;
    const near = node !== null && edgeList ? neighbours(edgeList, node) : [];
    session.set({ hover: node === null ? null : { node, neighbours: near } });
  }

  zoom(factor: number, at: Pixel = [this.size[0] / 2, this.size[1] / 2], dx = 0, dy = 0): void {
    const camera = this.currentCamera();
    if (camera) this.moveTo(camera.moved(factor, at, dx, dy));
  }

  drag(dx: number, dy: number, alwaysPan: boolean): void {
    if (!alwaysPan && this.subject.turn?.(dx, dy)) this.keepMoving();
    else this.zoom(1, undefined, dx, dy);
  }

  reset(): void {
    this.subject.reset?.();
    this.moveTo(UNZOOMED);
  }

  private frameSelection(): void {
    const { weights } = this.context.session.state;
    const part = this.content && extentOf(this.content.points, (node) => weights[node] > 0);
    const zoom = part && this.currentCamera()?.framing(part);
    if (zoom) this.moveTo(zoom);
  }

  private moveTo(zoom: Zoom): void {
    this.keepMoving();
    this.context.session.change({ [this.subject.zoomKey]: zoom });
  }

  /** Edges are thinned until the view has been still for a moment. */
  private keepMoving(): void {
    clearTimeout(this.restTimer);
    this.restTimer = window.setTimeout(() => {
      this.restTimer = 0;
      this.repaint();
    }, REST_MS);
  }

  private currentCamera(): Camera | null {
    const zoom = this.context.session.state[this.subject.zoomKey];
    return this.content && this.camera(this.content.extent, zoom, this.size);
  }

  private paint(now: number): void {
    this.stale = false;
    if (this.size[0] === 0 || this.size[1] === 0) return;
    const { state } = this.context.session;
    const { theme, coloring, sizing } = this.context.look.state;
    this.content = this.subject.content(now);
    const { content } = this;
    const camera = this.currentCamera();
    if (!content || !camera) return;
    const screen = this.project(camera, content.points);
    // A map leaves much of the view to the sea, so its nodes lie closer.
    const roominess =
      Math.sqrt(Math.sqrt(camera.width * camera.height) / 470) *
      (content.land.length && state.weights.length > 400 ? 0.78 : 1);
    const { lines, texts } = this.subject.guides(camera);
    this.picture = {
      camera,
      theme,
      screen,
      sizing,
      colors: coloring.colors,
      magnify:
        roominess * Math.min(2.2, camera.zoom[0] ** (state.weights.length > 400 ? 0.3 : 0.1)),
      depthOrder: content.depthOrder,
      weights: content.weights,
      edges: content.edges && state.edges ? state.edgeList : null,
      land: content.land,
      guides: lines,
      texts,
    };
    texts.push(...this.labels(this.picture));
    const ghost = this.brush && this.brush.screen !== screen ? this.brush.screen : null;
    this.painter.paint(this.picture, this.restTimer !== 0, ghost);
    this.paintOverlay();
    if (content.animating) this.repaint();
  }

  private labels({ screen, camera, sizing, magnify, weights, texts }: Picture): Text[] {
    const { state } = this.context.session;
    const { width, height } = camera;
    const few = weights.length <= FEW_NODES;
    const selecting = tally(weights).count > 0;
    const zoomer: Box = [width - ZOOMER.width, height - ZOOMER.height, width, height];
    // On a large graph, bare node numbers tell little.
    const numbered = state.label === null && !Array.isArray(state.graph?.labels);
    const density = this.subject.labelDensity[numbered ? "numbers" : "names"];
    this.prominent = this.subject.prominent(screen, camera, weights);
    return placeLabels({
      screen,
      candidates: this.prominent,
      most: few ? FEW_NODES : Math.round((density * width * height) / 1e5),
      spacing: few ? 11 : 20,
      away: this.subject.zoomKey === "slepian_zoom" ? [camera.x(0), camera.y(0)] : [0, height],
      frame: [0, 0, width, height],
      taken: [zoomer, ...texts.map(boxOf)],
      radius: (node) => sizing.radii[node] * magnify * (weights[node] > 0 ? 1.25 : 1),
      name: (node) => shortened(displayName(state, node), 22),
      strong: (node) => !selecting || weights[node] > 0,
    });
  }

  private paintOverlay(): void {
    const { state } = this.context.session;
    if (this.picture) this.overlay.paint(state, this.picture, this.brush, this.pointed);
  }
}

/** Whether a node lies within the camera's view. */
export function inView({ x, y }: Points, { width, height }: Camera, node: number): boolean {
  return x[node] >= 0 && x[node] <= width && y[node] >= 0 && y[node] <= height;
}
