import type { Points } from "../state/steady";
import { css } from "./colors";
import { Discs } from "./discs";
import { STROKED_EDGES, shadeEdges, strokeEdges } from "./edges";
import { FONT } from "./labels";
import { eachNode, type Picture } from "./picture";

/** Size a canvas for the screen's density, and give its context in CSS pixels. */
export function sharpContext(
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

/** Paints pictures on one canvas, and keeps what lies under the nodes while it holds still. */
export class Painter {
  private image: ImageData | null = null;
  private ground: { key: unknown[]; pixels: Uint8ClampedArray } | null = null;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** `ghost` is where the nodes were when a brush began, if they have moved since. */
  paint(picture: Picture, moving: boolean, ghost: Points | null): void {
    const { camera, theme, screen, colors } = picture;
    const options = { alpha: false, willReadFrequently: true };
    const context = sharpContext(this.canvas, camera.width, camera.height, options);
    const image = this.groundImage(context, picture, moving);
    const ratio = image.width / camera.width;
    const discs = new Discs(image);
    if (ghost) {
      eachNode(picture, (i, radius) => {
        const color = picture.weights[i] > 0 ? theme.accent : theme.guide;
        discs.draw(ghost.x[i] * ratio, ghost.y[i] * ratio, radius * ratio, color, 0.45);
      });
    }
    eachNode(picture, (i, radius, alpha, outline) => {
      const x = screen.x[i] * ratio;
      const y = screen.y[i] * ratio;
      if (outline !== null) discs.draw(x, y, (radius + 0.7) * ratio, outline, 0.8 * alpha);
      discs.draw(x, y, radius * ratio, colors[i], outline === null ? alpha : 1);
    });
    context.putImageData(image, 0, 0);
    this.drawNotes(context, picture);
  }

  private groundImage(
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
    const key = [image, theme, edges, land, screen, moving];
    if (!this.ground || key.some((part, i) => part !== this.ground?.key[i])) {
      const stroked = (edges?.targets.length ?? 0) <= STROKED_EDGES;
      context.fillStyle = css(theme.paper);
      context.fillRect(0, 0, camera.width, camera.height);
      drawLand(context, picture);
      if (stroked) strokeEdges(context, picture);
      const ground = context.getImageData(0, 0, width, height);
      if (!stroked) shadeEdges(ground, picture, moving);
      this.ground = { key, pixels: ground.data };
    }
    image.data.set(this.ground.pixels);
    return image;
  }

  private drawNotes(context: CanvasRenderingContext2D, { guides, texts, theme }: Picture): void {
    context.lineWidth = 1;
    context.strokeStyle = css(theme.muted, 0.3);
    for (const [x0, y0, x1, y1] of guides) {
      context.beginPath();
      context.moveTo(x0, y0);
      context.lineTo(x1, y1);
      context.stroke();
    }
    context.font = FONT;
    context.textBaseline = "middle";
    context.fillStyle = css(theme.paper, 0.72);
    for (const { x, y, width } of texts) context.fillRect(x - 1, y - 6, width + 2, 11);
    for (const { text, x, y, strong } of texts) {
      context.fillStyle = css(strong ? theme.ink : theme.muted);
      context.fillText(text, x, y);
    }
  }
}
