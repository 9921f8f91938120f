import { mix, type Rgb } from "./colors";

const OPAQUE = 0xff << 24;

/**
 * Smooth discs written straight into opaque pixels. Without a GPU this is several times
 * faster than canvas arcs, and it stays usable at a million nodes.
 */
export class Discs {
  private readonly pixels: Int32Array;
  private readonly width: number;
  private readonly height: number;

  constructor(image: ImageData) {
    this.pixels = new Int32Array(image.data.buffer);
    this.width = image.width;
    this.height = image.height;
  }

  draw(x: number, y: number, radius: number, color: Rgb, alpha: number): void {
    const { pixels, width, height } = this;
    if (radius < 0.75) {
      if (!(x >= 0 && x < width && y >= 0 && y < height)) return;
      const at = (y | 0) * width + (x | 0);
      const covered = Math.min(1, Math.PI * radius * radius);
      pixels[at] = mix(pixels[at], color, (256 * alpha * covered) | 0) | OPAQUE;
      return;
    }
    const outer = radius + 0.5;
    const outerSquare = outer * outer;
    const innerSquare = (radius - 0.5) ** 2;
    const amount = 256 * alpha;
    const left = Math.max(0, Math.ceil(x - outer - 0.5));
    const right = Math.min(width - 1, Math.floor(x + outer - 0.5));
    const bottom = Math.min(height - 1, Math.floor(y + outer - 0.5));
    for (let row = Math.max(0, Math.ceil(y - outer - 0.5)); row <= bottom; row++) {
      const dy = row + 0.5 - y;
      for (let column = left, at = row * width + left; column <= right; column++, at++) {
        const dx = column + 0.5 - x;
        const square = dx * dx + dy * dy;
        if (square >= outerSquare) continue;
        const covered = square <= innerSquare ? amount : amount * (outer - Math.sqrt(square));
        pixels[at] = mix(pixels[at], color, covered | 0) | OPAQUE;
      }
    }
  }
}
