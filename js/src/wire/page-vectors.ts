// The reverse of slepwidget/scene/page_vectors.py, whose arithmetic this must follow to the bit.

export interface PageVectors {
  type: "float64" | "float32";
  /** The node of each row. The forest comes first, and rows past these belong to no node. */
  order: Int32Array;
  places: Int8Array;
  eigenvalues: Float64Array;
  forest: Record<"diagonal" | "links" | "entries", Float64Array> &
    Record<"parents" | "rows" | "columns", Int32Array>;
  /** In steps, vector by vector: what to add to the forest's solution, and the other rows. */
  misses: Uint8Array;
  counts: Uint8Array;
}

export function fromPageVectors(packed: PageVectors): Float64Array | Float32Array {
  const { order, eigenvalues, forest } = packed;
  const [width, size] = [eigenvalues.length, forest.parents.length];
  const steps = Float64Array.from(packed.places, (places) => 2 ** -places);
  const vector = new Float64Array(steps.length);
  const vectors = new (packed.type === "float64" ? Float64Array : Float32Array)(
    order.length * width,
  );
  for (let k = 0; k < width; k++) {
    readCounts(packed.misses, k, width, vector.subarray(0, size));
    readCounts(packed.counts, k, width, vector.subarray(size));
    solveForest(forest, eigenvalues[k], steps, vector);
    for (let row = 0; row < order.length; row++) vectors[order[row] * width + k] = vector[row];
  }
  return vectors;
}

/** The whole numbers of vector `k`, from the bytes of all `width` vectors. */
function readCounts(bytes: Uint8Array, k: number, width: number, out: Float64Array): void {
  const length = out.length * width;
  for (let row = 0, i = k * out.length; row < out.length; row++, i++) {
    let count = 0;
    for (let at = bytes.length - length + i; at >= 0; at -= length) count = 256 * count + bytes[at];
    const sign = bytes[i] & 1;
    out[row] = (0.5 - sign) * (count + sign);
  }
}

/** Turns the misses and the counts in `vector` into its entries. */
function solveForest(
  { diagonal, parents, links, rows, columns, entries }: PageVectors["forest"],
  eigenvalue: number,
  steps: Float64Array,
  vector: Float64Array,
): void {
  const size = parents.length;
  const [pivots, sums] = [new Float64Array(size), new Float64Array(size)];
  for (let row = size; row < vector.length; row++) vector[row] *= steps[row];
  for (let row = 0; row < size; row++) pivots[row] = eigenvalue - diagonal[row];
  for (let i = 0; i < rows.length; i++) sums[rows[i]] += entries[i] * vector[columns[i]];
  for (let row = 0; row < size; row++) {
    const share = links[row] / pivots[row];
    pivots[parents[row]] -= share * links[row];
    sums[parents[row]] += share * sums[row];
  }
  for (let row = size - 1; row >= 0; row--) {
    const solved = (sums[row] + links[row] * vector[parents[row]]) / pivots[row];
    const count = Math.abs(solved) <= 1 ? Math.floor(solved / steps[row] + 0.5) : 0;
    vector[row] = (vector[row] + count) * steps[row];
  }
}
