import { mix, type Rgb } from "./colors";

const OPAQUE = 0xff << 24;
/** A disc's centre is placed to a quarter of a pixel, and its radius to an eighth. */
const PLACES = 4;
const RADII = 8;

/** The pixels that a disc touches, from the one that holds its centre: dx, dy and 256ths covered. */
function stamp(radius: number, x: number, y: number): Int32Array {
  const reach = Math.ceil(radius + 1);
  const cells: number[] = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const covered = Math.min(1, radius + 0.5 - Math.hypot(dx + 0.5 - x, dy + 0.5 - y));
      if (covered > 0.06) cells.push(dx, dy, 256 * covered);
    }
  }
  return Int32Array.from(cells);
}

const stamps: (Int32Array | undefined)[] = new Array(PLACES * PLACES * RADII * 32);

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
    if (radius >= 0.75) this.stamp(x, y, radius, color, (256 * alpha) | 0);
    else if (x >= 0 && x < this.width && y >= 0 && y < this.height) {
      const at = (y | 0) * this.width + (x | 0);
      const covered = Math.min(1, Math.PI * radius * radius);
      this.pixels[at] = mix(this.pixels[at], color, (256 * alpha * covered) | 0) | OPAQUE;
    }
  }

  private stamp(x: number, y: number, radius: number, color: Rgb, amount: number): void {
    const { pixels, width, height } = this;
    if (!(x > -radius && x < width + radius && y > -radius && y < height + radius)) return;
    const column = Math.floor(x) | 0;
    const row = Math.floor(y) | 0;
    const across = ((x - column) * PLACES) | 0;
    const down = ((y - row) * PLACES) | 0;
    // Large discs come in half pixels, or zooming would fill the memory with stamps.
    const size = radius < 4 ? (radius * RADII + 0.5) | 0 : (radius * RADII + 2) & ~3;
    const key = (size * PLACES + down) * PLACES + across;
    stamps[key] ??= stamp(size / RADII, (across + 0.5) / PLACES, (down + 0.5) / PLACES);
    const cells = stamps[key];
    for (let k = 0; k < cells.length; k += 3) {
      const cellX = column + cells[k];
      const cellY = row + cells[k + 1];
      if (cellX < 0 || cellX >= width || cellY < 0 || cellY >= height) continue;
      const at = cellY * width + cellX;
      pixels[at] = mix(pixels[at], color, (amount * cells[k + 2]) >> 8) | OPAQUE;
    }
  }
}
