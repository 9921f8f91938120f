/** The weighted Gram matrix of a basis's columns, updated as the weights change. */
import { addProducts, axpy, leadingBlock, tiled } from "./dense";
import type { Steps } from "./steps";
import type { Basis } from "./types";

// A panel is this many rows of the basis, transposed. It fits in the processor's cache.
const PANEL = 64;
// Each update adds about one rounding error; this many stay far below `EQUAL_CONCENTRATION`.
const UPDATES_BEFORE_REBUILD = 256;
// An update with more multiplications than this drops the columns beyond the bandwidth in use.
const CHEAP_UPDATE = 2e6;

/**
 * Σ wᵢ uᵢuᵢᵀ over the rows uᵢ of a basis. Only the leading block in use is built: a wider one
 * extends it, and other weights update it by the rows that changed.
 */
export class Gram {
  /** `built` × `built`. */
  private sum: Float64Array = new Float64Array();
  private built = 0;
  private updates = 0;

  constructor(
    private readonly basis: Basis,
    private weights: Float64Array,
  ) {}

  copy(): Gram {
    const { sum, built, updates } = this;
    return Object.assign(new Gram(this.basis, this.weights), { sum: sum.slice(), built, updates });
  }

  /** The lower triangle of the leading block. `reweigh` must not be called while it pauses. */
  *block(size: number): Steps<Float64Array> {
    const end = tiled(size);
    const wider = end > this.built && (yield* this.products(this.weights, this.built, end));
    // Another caller may have extended the block during a pause.
    const { sum, built } = this;
    if (wider && end > built) {
      for (let i = 0; i < built; i++) wider.set(sum.subarray(i * built, (i + 1) * built), i * end);
      [this.sum, this.built] = [wider, end];
    }
    return leadingBlock(this.sum, this.built, size);
  }

  /** Move to other weights, knowing that a block of `size` is wanted next. */
  *reweigh(weights: Float64Array, size: number): Steps<void> {
    const { change, changed, support } = difference(weights, this.weights);
    this.weights = weights;
    if (changed === 0) return;
    if (changed >= support || ++this.updates > UPDATES_BEFORE_REBUILD) {
      this.built = this.updates = 0;
      return;
    }
    if ((changed * this.built ** 2) / 2 > CHEAP_UPDATE && tiled(size) < this.built) {
      [this.sum, this.built] = [leadingBlock(this.sum, this.built, tiled(size)), tiled(size)];
    }
    const update = yield* this.products(change, 0, this.built);
    axpy(1, update, 0, this.sum, 0, update.length);
  }

  /** The leading `to` × `to` block for `weights`. The rows before `from` are left as zeros. */
  private *products(weights: Float64Array, from: number, to: number): Steps<Float64Array> {
    const out = new Float64Array(to * to);
    const plain = new Float64Array(to * PANEL);
    const weighted = new Float64Array(to * PANEL);
    const rows = new Int32Array(PANEL);
    for (let node = 0; node < weights.length; ) {
      let count = 0;
      for (; node < weights.length && count < PANEL; node++) {
        if (weights[node] !== 0) rows[count++] = node;
      }
      gather(this.basis, rows, count, to, plain);
      weigh(plain, weights, rows, count, from, to, weighted);
      addProducts(weighted, plain, count, from, to, out, to);
      yield;
    }
    return out;
  }
}

function difference(next: Float64Array, last: Float64Array) {
  const change = new Float64Array(next.length);
  let changed = 0;
  let support = 0;
  for (let node = 0; node < next.length; node++) {
    change[node] = next[node] - last[node];
    if (change[node] !== 0) changed++;
    if (next[node] !== 0) support++;
  }
  return { change, changed, support };
}

/** The first `columns` entries of some rows, transposed. Columns past the basis are zero. */
function gather(
  basis: Basis,
  rows: Int32Array,
  count: number,
  columns: number,
  panel: Float64Array,
): void {
  const { vectors } = basis;
  const stride = basis.values.length;
  const held = Math.min(columns, stride);
  for (let k = 0; k < count; k++) {
    const start = rows[k] * stride;
    for (let j = 0, at = k; j < held; j++, at += count) panel[at] = vectors[start + j];
  }
  panel.fill(0, held * count, columns * count);
}

/** The panel's columns `from` to `to`, with each node's entry multiplied by its weight. */
function weigh(
  panel: Float64Array,
  weights: Float64Array,
  rows: Int32Array,
  count: number,
  from: number,
  to: number,
  out: Float64Array,
): void {
  for (let k = 0; k < count; k++) {
    const weight = weights[rows[k]];
    for (let at = from * count + k; at < to * count; at += count) out[at] = weight * panel[at];
  }
}
