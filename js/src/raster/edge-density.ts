// Shows many edges as a density: how much edge weight crosses each pixel.

import { mix, type Rgb } from "../render/colors";
import { closeUpEdges, eachEdge } from "../render/edge-lines";
import type { Picture } from "../render/picture";
import { CLOSE_UP, EDGES } from "../shared";

/** The total length of lines, in pixels, beyond which only a sample of the edges is drawn. */
const PIXEL_BUDGET = { moving: 600_000, still: 5_000_000 };
/** The opacity, in 256ths, that the densest pixels approach: by theme, and for negative edges. */
const MAX_OPACITY = { light: 125, dark: 85, negative: 170 };

/** Add an antialiased line to the density, clipped to the image (Wu's algorithm). */
function addLine(density: Float32Array, width: number, line: number[], amount: number): void {
  const height = density.length / width;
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
  const perStep = amount * Math.sqrt(1 + slope * slope);
  for (let u = Math.ceil(from); u <= to; u++) {
    const v = v0 + (u - u0) * slope;
    if (v < 0 || v >= vEnd) continue;
    const whole = v | 0;
    const at = u * uStep + whole * vStep;
    density[at] += perStep * (1 - v + whole);
    density[at + vStep] += perStep * (v - whole);
  }
}

/** Blend `color` in. At the density `half`, a pixel gets half of the opacity `most`. */
function tint(
  pixels: Int32Array,
  density: Float32Array,
  color: Rgb,
  half: number,
  most: number,
): void {
  for (let at = 0; at < density.length; at++) {
    if (density[at] === 0) continue;
    const amount = ((most * density[at]) / (density[at] + half)) | 0;
    const opaque = pixels[at] >>> 24 === 0xff;
    pixels[at] = opaque ? mix(pixels[at], color, amount) | (0xff << 24) : color | (amount << 24);
  }
}

/** Shade an opaque or an empty image by how much edge weight crosses each pixel. */
export function shadeEdges(image: ImageData, picture: Picture, moving: boolean): void {
  const count = picture.edges?.targets.length ?? 0;
  const { width, height } = image;
  const ratio = width / picture.camera.width;
  // The total length is estimated from about 500 edges. Setting up a line costs about 8 pixels.
  const sampleStride = Math.max(1, count / 500);
  let length = 0;
  eachEdge(picture, sampleStride, (x0, y0, x1, y1) => {
    length += Math.min(width, ratio * Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0))) + 8;
  });
  const budget = moving ? PIXEL_BUDGET.moving : PIXEL_BUDGET.still;
  const stride = Math.max(1, (length * sampleStride) / budget);
  const density = new Float32Array(width * height);
  let negativeDensity: Float32Array | undefined;
  const line = [0, 0, 0, 0];
  eachEdge(picture, stride, (x0, y0, x1, y1, strength) => {
    line[0] = x0 * ratio;
    line[1] = y0 * ratio;
    line[2] = x1 * ratio;
    line[3] = y1 * ratio;
    if (strength < 0) negativeDensity ??= new Float32Array(density.length);
    const target = strength < 0 && negativeDensity ? negativeDensity : density;
    addLine(target, width, line, Math.abs(strength) / EDGES.max_strength);
  });
  // Opacity is relative to the mean density, so that the edges never hide the nodes. The mean
  // is estimated from every seventh pixel.
  let [total, crossed] = [0, 1];
  for (let at = 0; at < density.length; at += 7) {
    total += density[at];
    if (density[at] > 0) crossed++;
  }
  const half = Math.max(1.2 / ratio / stride, (3.5 * total) / crossed);
  const pixels = new Int32Array(image.data.buffer);
  const fading = closeUpEdges(picture) ? CLOSE_UP.other_edges : 1;
  tint(pixels, density, picture.theme.edge, half, fading * MAX_OPACITY[picture.theme.name]);
  if (negativeDensity)
    tint(pixels, negativeDensity, picture.theme.negative, half, fading * MAX_OPACITY.negative);
}
