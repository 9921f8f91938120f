// Draws the nodes' discs pixel by pixel.
import { mix, type Rgb } from "../render/colors";

const OPAQUE = 0xff << 24;
/** A disc's centre is placed to a quarter of a pixel, and its radius to an eighth. */
const SUBPIXELS = 4;
const RADIUS_STEPS = 8;

/** A triple for each pixel of a disc: dx and dy from the centre's pixel, and coverage, 0–256. */
function coverageMask(radius: number, x: number, y: number): Int32Array {
  const reach = Math.ceil(radius + 1);
  const cells: number[] = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const covered = Math.min(
        1,
        radius + 0.5 - Math.sqrt((dx + 0.5 - x) ** 2 + (dy + 0.5 - y) ** 2),
      );
      if (covered > 0.06) cells.push(dx, dy, 256 * covered);
    }
  }
  return Int32Array.from(cells);
}

/** The masks made so far, by radius and by the centre's place within its pixel. */
const masks: (Int32Array | undefined)[] = new Array(SUBPIXELS * SUBPIXELS * RADIUS_STEPS * 32);

/**
 * Antialiased discs written straight into opaque pixels. Without a GPU this is several times
 * faster than canvas arcs, and it stays usable at a million nodes.
 */
export class PixelDiscs {
  private readonly pixels: Int32Array;
  private readonly width: number;
  private readonly height: number;

  constructor(image: ImageData) {
    this.pixels = new Int32Array(image.data.buffer);
    this.width = image.width;
    this.height = image.height;
  }

  draw(x: number, y: number, radius: number, color: Rgb, opacity: number): void {
    // A disc smaller than about a pixel only tints the pixel that it lies in.
    if (radius >= 0.75) this.drawMask(x, y, radius, color, (256 * opacity) | 0);
    else if (x >= 0 && x < this.width && y >= 0 && y < this.height) {
      const at = (y | 0) * this.width + (x | 0);
      const covered = Math.min(1, Math.PI * radius * radius);
      this.pixels[at] = mix(this.pixels[at], color, (256 * opacity * covered) | 0) | OPAQUE;
    }
  }

  private drawMask(x: number, y: number, radius: number, color: Rgb, amount: number): void {
    const { pixels, width, height } = this;
    if (!(x > -radius && x < width + radius && y > -radius && y < height + radius)) return;
    const column = Math.floor(x) | 0;
    const row = Math.floor(y) | 0;
    const across = ((x - column) * SUBPIXELS) | 0;
    const down = ((y - row) * SUBPIXELS) | 0;
    // Large radii are rounded to half a pixel, or zooming would fill the memory with masks.
    const size = radius < 4 ? (radius * RADIUS_STEPS + 0.5) | 0 : (radius * RADIUS_STEPS + 2) & ~3;
    const key = (size * SUBPIXELS + down) * SUBPIXELS + across;
    masks[key] ??= coverageMask(
      size / RADIUS_STEPS,
      (across + 0.5) / SUBPIXELS,
      (down + 0.5) / SUBPIXELS,
    );
    const cells = masks[key];
    for (let k = 0; k < cells.length; k += 3) {
      const cellX = column + cells[k];
      const cellY = row + cells[k + 1];
      if (cellX < 0 || cellX >= width || cellY < 0 || cellY >= height) continue;
      const at = cellY * width + cellX;
      pixels[at] = mix(pixels[at], color, (amount * cells[k + 2]) >> 8) | OPAQUE;
    }
  }
}
