// One of the two large views: its canvas, its camera and what the pointer does there.
import { beforePaint, h, iconButton, onResize } from "../controls/dom";
import { Painter } from "../raster/painter";
import { Camera } from "../render/camera";
import type { Guides } from "../render/guides";
import { placeLabels, type ViewKind } from "../render/label-placement";
import { nodeScale } from "../render/node-discs";
import type { Picture } from "../render/picture";
import type { Label } from "../render/picture-text";
import { type Extent, extentOf, type Projection, withoutStrays } from "../render/projection";
import { trailsOf } from "../render/trails";
import { DEFAULTS, LIMITS } from "../shared";
import type { Points } from "../state/alignment";
import { neighbours, tally } from "../state/selection";
import type { State } from "../state/session";
import type { Zoom } from "../state/settings";
import { memoized } from "../state/store";
import type { Brush, Pixel } from "./brush";
import type { ViewContext } from "./context";
import { listenToPointers } from "./gestures";
import { listenToKeys } from "./keys";
import { Overlay } from "./overlay";
import type { Viewport } from "./viewport";

/** The size of the corner that the zoom buttons cover. */
const ZOOM_BUTTONS = { width: 24, height: 102 };

/** How far above or below the middle of a branch's name the pointer is on it. */
const NAME_REACH = 9;

/** A view counts as still once it has not moved for this long. */
const REST_MS = 160;

/** What a panel has to draw, in data coordinates. */
interface Content extends Projection {
  weights: Float64Array;
  land: Float32Array[];
  edges: boolean;
  /** The nodes are still moving, so the panel has to paint again. */
  animating: boolean;
}

/** What differs between the network view and the Slepian view. */
interface PanelSpec {
  name: string;
  kind: ViewKind;
  /** The keys of the state that `content` reads. */
  keys: (keyof State)[];
  content(now: number): Content | null;
  guides(camera: Camera, content: Content): Guides;
  /** The nodes to label, most prominent first. */
  prominent(screen: Points, camera: Camera, weights: Float64Array): number[];
  /** Rotates the view for a drag, if it can be rotated, and returns whether it did. */
  rotate?(dx: number, dy: number): boolean;
  reset?(): void;
}

export class Panel implements Viewport {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  picture: Picture | null = null;
  prominent: number[] = [];
  brush: Brush | null = null;

  private readonly zoomKey: `${ViewKind}_zoom`;
  private readonly overlay = new Overlay();
  private readonly painter: Painter;
  private readonly repaint: () => void;
  private readonly repaintOverlay: () => void;
  private content: Content | null = null;
  private size: Pixel = [0, 0];
  private underPointer = false;
  private stale = false;
  private restTimer = 0;
  private readonly camera = memoized((extent: Extent, zoom: Zoom, size: Pixel) => {
    return new Camera(extent, zoom, ...size);
  });
  private readonly toPixels = memoized((camera: Camera, points: Points) => camera.toPixels(points));

  constructor(
    private readonly spec: PanelSpec,
    private readonly context: ViewContext,
  ) {
    const { session, style, signal } = context;
    const { name, kind, keys } = spec;
    this.zoomKey = `${kind}_zoom`;
    this.canvas = h("canvas", { role: "img", "aria-label": name, tabindex: 0 });
    this.painter = new Painter(this.canvas);
    const toSelection = iconButton("target", "Zoom to the selection", () => this.zoomToSelection());
    const zoomButtons = h(
      "div",
      "sw-zoom-buttons",
      toSelection,
      iconButton("plus", "Zoom in", () => this.zoom(1.5), "Zoom in (Ctrl+scroll or pinch)"),
      iconButton("minus", "Zoom out", () => this.zoom(1 / 1.5)),
      iconButton("reset", "Reset the view", () => this.reset()),
    );
    const { canvas, tooltip } = this.overlay;
    this.element = h("div", "sw-panel", this.canvas, canvas, zoomButtons, tooltip);
    const paintIfStale = () => this.stale && this.paint(performance.now());
    const beforeNextFrame = beforePaint(signal, paintIfStale);
    this.repaint = () => {
      this.stale = true;
      beforeNextFrame();
    };
    this.repaintOverlay = beforePaint(signal, () => this.paintOverlay());

    // A resize is reported just before the browser paints, so the picture is never a frame late.
    onResize(this.element, signal, (width, height) => this.paintAt(width, height));
    const drawn: (keyof State)[] = [this.zoomKey, "label", "columns", "edges", "edgeList"];
    session.watch([...drawn, ...keys], signal, this.repaint);
    style.watch(["theme", "coloring", "sizing", "absent"], signal, this.repaint);
    // A solution arrives between animation frames. Painting it at once saves waiting for the next.
    session.watch(["shown"], signal, () => queueMicrotask(paintIfStale));
    session.watch(["hover", "found", "litBranch"], signal, this.repaintOverlay);
    session.watch(["found"], signal, () => this.revealFound());
    session.watch(["weights"], signal, () => {
      toSelection.disabled = tally(session.state.weights).count === 0;
    });
    session.watch(["tool", "litBranch"], signal, () => {
      const { tool, litBranch } = session.state;
      this.canvas.style.cursor =
        litBranch !== null ? "pointer" : tool === "move" ? "grab" : "crosshair";
    });
    listenToPointers(this, context);
    listenToKeys(this, context);
  }

  paintAt(width: number, height: number): void {
    this.size = [width, height];
    this.paint(performance.now());
  }

  setBrush(brush: Brush | null): void {
    if (!brush && this.brush) this.repaint();
    this.brush = brush;
    this.repaintOverlay();
  }

  nodeAt([atX, atY]: Pixel, slack: number): number | null {
    if (!this.picture) return null;
    const { screen, sizing, nodeScale } = this.picture;
    let best: number | null = null;
    let least = Number.POSITIVE_INFINITY;
    for (let i = 0; i < screen.x.length; i++) {
      const square = (screen.x[i] - atX) ** 2 + (screen.y[i] - atY) ** 2;
      if (square < least && square <= (sizing.radii[i] * nodeScale + slack) ** 2) {
        best = i;
        least = square;
      }
    }
    return best;
  }

  branchAt([x, y]: Pixel): number | null {
    const isUnder = (at: Label) =>
      x >= at.x && x <= at.x + at.width && Math.abs(y - at.y) <= NAME_REACH;
    return (
      this.picture?.labels.find((at) => at.branch !== undefined && isUnder(at))?.branch ?? null
    );
  }

  hover(node: number | null): void {
    const { session } = this.context;
    const { hover, edgeList } = session.state;
    this.underPointer = node !== null;
    if (node === (hover?.node ?? null)) return;
    const near = node !== null && edgeList ? neighbours(edgeList, node) : [];
    session.set({ hover: node === null ? null : { node, neighbours: near } });
  }

  zoom(factor: number, at: Pixel = [this.size[0] / 2, this.size[1] / 2], dx = 0, dy = 0): void {
    const camera = this.currentCamera();
    if (camera) this.moveTo(camera.moved(factor, at, dx, dy));
  }

  drag(dx: number, dy: number, alwaysPan: boolean): void {
    if (!alwaysPan && this.spec.rotate?.(dx, dy)) this.markMoving();
    else this.pan(dx, dy);
  }

  reset(): void {
    this.spec.reset?.();
    this.moveTo(DEFAULTS[this.zoomKey]);
  }

  private pan(dx: number, dy: number): void {
    this.zoom(1, undefined, dx, dy);
  }

  private revealFound(): void {
    const { found } = this.context.session.state;
    if (!found?.reveal || !this.picture) return;
    const { camera, screen } = this.picture;
    if (camera.inView(screen, found.node)) return;
    this.pan(camera.width / 2 - screen.x[found.node], camera.height / 2 - screen.y[found.node]);
  }

  private zoomToSelection(): void {
    const { weights, positions } = this.context.session.state;
    const points = this.content?.points;
    // In a large force layout, a selection often has a stray node or two far from the rest.
    const isLayout = this.spec.kind === "network" && positions?.columns.length === 0;
    const skipsStrays = points && isLayout && weights.length > LIMITS.small_graph;
    const wanted = skipsStrays
      ? withoutStrays(points, weights)
      : (node: number) => weights[node] > 0;
    const part = points && extentOf(points, wanted);
    const zoom = part && this.currentCamera()?.framing(part);
    if (zoom) this.moveTo(zoom);
  }

  private moveTo(zoom: Zoom): void {
    this.markMoving();
    this.context.session.change({ [this.zoomKey]: zoom });
  }

  /** Only a sample of the edges is drawn until the view has been still for a moment. */
  private markMoving(): void {
    clearTimeout(this.restTimer);
    this.restTimer = window.setTimeout(() => {
      this.restTimer = 0;
      this.repaint();
    }, REST_MS);
  }

  private currentCamera(): Camera | null {
    const { state } = this.context.session;
    // A new selection resets the Slepian view's zoom. Show it reset during a brush in the network.
    const isReset = this.spec.kind === "slepian" && state.brushing && !this.brush;
    const zoom = (isReset ? DEFAULTS : state)[this.zoomKey];
    return this.content && this.camera(this.content.extent, zoom, this.size);
  }

  private paint(now: number): void {
    this.stale = false;
    if (this.size[0] === 0 || this.size[1] === 0) return;
    const { state } = this.context.session;
    this.content = this.spec.content(now);
    const { content } = this;
    const camera = this.currentCamera();
    if (!content || !camera) return;
    const { depthOrder, weights, land } = content;
    const screen = this.toPixels(camera, content.points);
    const { lines, captions } = this.spec.guides(camera, content);
    this.picture = {
      ...this.context.style.state,
      camera,
      screen,
      nodeScale: nodeScale(camera, weights.length, land.length > 0),
      depthOrder,
      weights,
      rows: this.spec.kind === "slepian" ? content.points.rows : state.shown?.points.rows,
      othersAtOrigin: !!content.points.rows,
      edges: content.edges && state.edges ? state.edgeList : null,
      land,
      guides: lines,
      trails: this.spec.kind === "slepian" ? trailsOf(state.shown, screen, camera) : [],
      labels: [],
    };
    this.prominent = this.spec.prominent(screen, camera, weights);
    this.picture.labels = placeLabels(
      this.picture,
      state,
      this.spec.kind,
      captions,
      this.prominent,
      ZOOM_BUTTONS,
    );
    const before = this.brush && this.brush.screen !== screen ? this.brush.screen : null;
    this.painter.paint(this.picture, this.restTimer !== 0, before);
    this.paintOverlay();
    if (content.animating) this.repaint();
  }

  private paintOverlay(): void {
    const { state } = this.context.session;
    if (this.picture) this.overlay.paint(state, this.picture, this.brush, this.underPointer);
  }
}
