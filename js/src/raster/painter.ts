// Paints a picture on a canvas.
import { css } from "../render/colors";
import { closeUpEdges, eachEdge, edgeStroke, isDense, withLinesOnly } from "../render/edge-lines";
import { eachNode } from "../render/node-discs";
import type { Picture } from "../render/picture";
import { backdropOf, FONT } from "../render/picture-text";
import { trailPath } from "../render/trails";
import { GUIDES, LABELS, NODES, TRAILS } from "../shared";
import type { Points } from "../state/alignment";
import { memoized } from "../state/store";
import { shadeEdges } from "./edge-density";
import { PixelDiscs } from "./pixel-discs";

/** Size a canvas for the screen's density, and give its context in CSS pixels. */
export function hiDpiContext(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  options?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const pixels = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width !== pixels[0]) canvas.width = pixels[0];
  if (canvas.height !== pixels[1]) canvas.height = pixels[1];
  const context = canvas.getContext("2d", options) as CanvasRenderingContext2D;
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  return context;
}

function drawLand(context: CanvasRenderingContext2D, { land, camera, theme }: Picture): void {
  context.beginPath();
  for (const ring of land) {
    let [lastX, lastY] = [camera.x(ring[0]), camera.y(ring[1])];
    context.moveTo(lastX, lastY);
    for (let k = 2; k < ring.length; k += 2) {
      const [x, y] = [camera.x(ring[k]), camera.y(ring[k + 1])];
      // Points that would fall on nearly the same pixel are left out, for speed.
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < 1.5) continue;
      context.lineTo(x, y);
      [lastX, lastY] = [x, y];
    }
    context.closePath();
  }
  context.fillStyle = css(theme.land);
  context.fill("evenodd");
  context.lineWidth = 1 / devicePixelRatio;
  context.strokeStyle = css(theme.coast);
  context.stroke();
}

/** Edges of one strength share a path, which is quicker than a stroke for each. */
function strokeEdges(context: CanvasRenderingContext2D, picture: Picture): void {
  const paths = new Map<number, Path2D>();
  eachEdge(picture, 1, (x0, y0, x1, y1, strength) => {
    const path = paths.get(strength) ?? new Path2D();
    paths.set(strength, path);
    path.moveTo(x0, y0);
    path.lineTo(x1, y1);
  });
  for (const [strength, path] of paths) {
    const { width, color, opacity, dashes } = edgeStroke(picture, strength);
    context.lineWidth = width;
    context.strokeStyle = css(color, opacity);
    context.setLineDash(dashes);
    context.stroke(path);
  }
  context.setLineDash([]);
}

/** Of many nodes on one spot only this many are drawn, since more would not change its colour. */
const MOST_STACKED = 100;

/** The nodes that are not among the sorted `rows`. */
const otherNodes = memoized((rows: Int32Array, nodes: number) => {
  const others = new Int32Array(nodes - rows.length);
  for (let node = 0, k = 0; node < nodes; node++) {
    if (rows[k] === node) k++;
    else others[node - k] = node;
  }
  return others;
});

function drawNodes(image: ImageData, picture: Picture, some?: Int32Array): void {
  const { screen, camera } = picture;
  const ratio = image.width / camera.width;
  const discs = new PixelDiscs(image);
  eachNode(
    picture,
    (i, radius, opacity, outline, fill) => {
      const x = screen.x[i] * ratio;
      const y = screen.y[i] * ratio;
      if (outline !== null)
        discs.draw(x, y, (radius + NODES.outline_width) * ratio, outline, NODES.outline_opacity);
      discs.draw(x, y, radius * ratio, fill, opacity);
    },
    some,
  );
}

function drawTrails(context: CanvasRenderingContext2D, { trails, coloring }: Picture): void {
  context.lineWidth = TRAILS.width;
  for (const { node, line } of trails ?? []) {
    context.strokeStyle = css(coloring.colors[node], TRAILS.opacity);
    context.stroke(new Path2D(trailPath(line)));
  }
}

function drawGuidesAndLabels(
  context: CanvasRenderingContext2D,
  { guides, labels, theme }: Picture,
): void {
  context.lineWidth = 1;
  context.strokeStyle = css(theme.muted, GUIDES.opacity);
  for (const [x0, y0, x1, y1] of guides) {
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.stroke();
  }
  context.font = FONT;
  context.textBaseline = "middle";
  context.fillStyle = css(theme.paper, LABELS.background_opacity);
  for (const { x, y, width, height } of labels.map(backdropOf))
    context.fillRect(x, y, width, height);
  for (const { text, x, y, emphasised, branch } of labels) {
    context.font = branch === undefined ? FONT : `600 ${FONT}`;
    context.fillStyle = css(emphasised ? theme.ink : theme.muted);
    context.fillText(text, x, y);
  }
}

/** Caches pixels until any item of the key changes. */
class KeptPixels {
  private kept: { key: unknown[]; pixels: Uint8ClampedArray } | null = null;

  pixels(key: unknown[], draw: () => Uint8ClampedArray): Uint8ClampedArray {
    if (!this.kept || key.some((part, i) => part !== this.kept?.key[i])) {
      this.kept = { key, pixels: draw() };
    }
    return this.kept.pixels;
  }
}

/**
 * Paints pictures on one canvas. The land, the edges and the nodes outside a focused basis are
 * drawn again only if they change.
 */
export class Painter {
  private image: ImageData | null = null;
  private readonly background = new KeptPixels();
  private readonly others = new KeptPixels();

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** `before` is where the nodes were when a brush began, if they have moved. It is drawn faint. */
  paint(picture: Picture, moving: boolean, before: Points | null): void {
    const { camera, theme } = picture;
    const options = { alpha: false, willReadFrequently: true };
    const context = hiDpiContext(this.canvas, camera.width, camera.height, options);
    const image = this.backgroundImage(context, picture, moving);
    if (before) {
      const ratio = image.width / camera.width;
      const discs = new PixelDiscs(image);
      eachNode(picture, (i, radius) => {
        const color = picture.weights[i] > 0 ? theme.accent : theme.guide;
        discs.draw(before.x[i] * ratio, before.y[i] * ratio, radius * ratio, color, 0.45);
      });
    }
    const rows = before || picture.depthOrder ? undefined : picture.rows;
    if (rows) this.drawOthers(image, picture, rows, moving);
    drawNodes(image, picture, rows);
    context.putImageData(image, 0, 0);
    drawTrails(context, picture);
    drawGuidesAndLabels(context, picture);
  }

  /** The nodes that a focused basis does not cover, which do not change with the knob. */
  private drawOthers(image: ImageData, picture: Picture, rows: Int32Array, moving: boolean): void {
    const { screen, weights, coloring, sizing, theme, edges, land } = picture;
    const others = otherNodes(rows, weights.length);
    if (picture.othersAtOrigin) {
      drawNodes(image, picture, others.subarray(-MOST_STACKED));
      return;
    }
    const style = [coloring.ofUncovered ?? coloring, sizing.ofUncovered ?? sizing, theme];
    const key = [image, edges, land, screen, moving, weights, rows, ...style];
    image.data.set(
      this.others.pixels(key, () => {
        drawNodes(image, picture, others);
        return image.data.slice();
      }),
    );
  }

  private backgroundImage(
    context: CanvasRenderingContext2D,
    picture: Picture,
    moving: boolean,
  ): ImageData {
    const { width, height } = this.canvas;
    const { theme, edges, land, screen, camera } = picture;
    if (this.image?.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
    }
    const { image } = this;
    if (!edges && land.length === 0) {
      new Int32Array(image.data.buffer).fill(theme.paper | (0xff << 24));
      return image;
    }
    const closeUp = closeUpEdges(picture);
    const key = [image, theme, edges, land, screen, moving, closeUp];
    const pixels = this.background.pixels(key, () => {
      context.fillStyle = css(theme.paper);
      context.fillRect(0, 0, camera.width, camera.height);
      drawLand(context, picture);
      if (isDense(edges)) {
        const shaded = context.getImageData(0, 0, width, height);
        shadeEdges(shaded, picture, moving);
        if (!closeUp) return shaded.data;
        context.putImageData(shaded, 0, 0);
      }
      strokeEdges(context, withLinesOnly(picture));
      return context.getImageData(0, 0, width, height).data;
    });
    image.data.set(pixels);
    return image;
  }
}
