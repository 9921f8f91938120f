import { css, mix, type Rgb } from "./colors";
import { eachEdge, edgeStroke, type Picture } from "./picture";

/** Up to this many edges are stroked one by one; more are shown as a density. */
export const STROKED_EDGES = 1200;

/** How many pixels the lines of one picture may cover. The edges are thinned to fit. */
const BUDGET = { moving: 600_000, resting: 5_000_000 };

export function strokeEdges(context: CanvasRenderingContext2D, picture: Picture): void {
  const { theme } = picture;
  const count = picture.edges?.targets.length ?? 0;
  const paths = new Map<number, Path2D>();
  eachEdge(picture, 1, (x0, y0, x1, y1, strength) => {
    const level = Math.sign(strength) * Math.min(127, Math.ceil(Math.abs(strength) / 12) * 12);
    const path = paths.get(level) ?? new Path2D();
    paths.set(level, path);
    path.moveTo(x0, y0);
    path.lineTo(x1, y1);
  });
  for (const [level, path] of paths) {
    const { width, alpha } = edgeStroke(level, count);
    context.lineWidth = width;
    context.strokeStyle = level < 0 ? css(theme.negative, alpha + 0.15) : css(theme.edge, alpha);
    context.setLineDash(level < 0 ? [4, 3] : []);
    context.stroke(path);
  }
  context.setLineDash([]);
}

/** Add a smooth line's ink, clipped to the image. */
function addLine(ink: Float32Array, width: number, line: number[], amount: number): void {
  const height = ink.length / width;
  const steep = Math.abs(line[3] - line[1]) > Math.abs(line[2] - line[0]);
  // u runs along the line's longer side, and v across it.
  const u0 = line[steep ? 1 : 0];
  const v0 = line[steep ? 0 : 1] - 0.5;
  const u1 = line[steep ? 3 : 2];
  const slope = (line[steep ? 2 : 3] - 0.5 - v0) / (u1 - u0);
  const uStep = steep ? width : 1;
  const vStep = steep ? 1 : width;
  const vEnd = (steep ? width : height) - 1;
  let from = Math.max(0, Math.min(u0, u1));
  let to = Math.min((steep ? height : width) - 1, Math.max(u0, u1));
  if (slope !== 0) {
    const enters = u0 - v0 / slope;
    const leaves = u0 + (vEnd - v0) / slope;
    from = Math.max(from, Math.min(enters, leaves));
    to = Math.min(to, Math.max(enters, leaves));
  }
  const each = amount * Math.sqrt(1 + slope * slope);
  for (let u = Math.ceil(from); u <= to; u++) {
    const v = v0 + (u - u0) * slope;
    if (v < 0 || v >= vEnd) continue;
    const whole = v | 0;
    const at = u * uStep + whole * vStep;
    ink[at] += each * (1 - v + whole);
    ink[at + vStep] += each * (v - whole);
  }
}

function tint(pixels: Int32Array, ink: Float32Array, color: Rgb, half: number, most: number): void {
  for (let at = 0; at < ink.length; at++) {
    if (ink[at] === 0) continue;
    const amount = ((most * ink[at]) / (ink[at] + half)) | 0;
    const opaque = pixels[at] >>> 24 === 0xff;
    pixels[at] = opaque ? mix(pixels[at], color, amount) | (0xff << 24) : color | (amount << 24);
  }
}

/** Shade an opaque or an empty image by how much edge weight crosses each pixel. */
export function shadeEdges(image: ImageData, picture: Picture, moving: boolean): void {
  const count = picture.edges?.targets.length ?? 0;
  const { width, height } = image;
  const ratio = width / picture.camera.width;
  const probe = Math.max(1, count / 500);
  let length = 0;
  eachEdge(picture, probe, (x0, y0, x1, y1) => {
    length += Math.min(width, ratio * Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0))) + 8;
  });
  const stride = Math.max(1, (length * probe) / (moving ? BUDGET.moving : BUDGET.resting));
  const ink = new Float32Array(width * height);
  let negativeInk: Float32Array | undefined;
  const line = [0, 0, 0, 0];
  eachEdge(picture, stride, (x0, y0, x1, y1, strength) => {
    line[0] = x0 * ratio;
    line[1] = y0 * ratio;
    line[2] = x1 * ratio;
    line[3] = y1 * ratio;
    if (strength < 0) negativeInk ??= new Float32Array(ink.length);
    addLine(strength < 0 ? (negativeInk ?? ink) : ink, width, line, Math.abs(strength) / 127);
  });
  // Exposure follows the ink, so that sparse and dense graphs both stay in the background.
  let [total, inked] = [0, 1];
  for (let at = 0; at < ink.length; at += 7) {
    total += ink[at];
    if (ink[at] > 0) inked++;
  }
  const half = Math.max(1.2 / ratio / stride, (3.5 * total) / inked);
  const pixels = new Int32Array(image.data.buffer);
  tint(pixels, ink, picture.theme.edge, half, picture.theme.dark ? 85 : 125);
  if (negativeInk) tint(pixels, negativeInk, picture.theme.negative, half, 170);
}
