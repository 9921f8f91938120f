/** The first columns of a basis, each scaled by its gain, as in community/branches/__init__.py. */
import { operators as OPERATORS } from "../../../slepwidget/scene/shared.json";
import type { Basis } from "../solver/types";
import { memoizedPerObject } from "../state/store";
import { Rows } from "./rows";

// An eigenvalue counts as zero below this share of the largest degree, which bounds the norm.
const ZERO_EIGENVALUE = 1e-10;

const largest = memoizedPerObject((all: Float64Array) => all.reduce((a, b) => Math.max(a, b)));

export class Band {
  /** The nodes that have a row, or null if all have. */
  readonly nodes: Int32Array | null;
  readonly size: number;
  readonly gains: Float64Array;

  constructor(
    private readonly basis: Basis,
    columns: number,
  ) {
    this.nodes = basis.focus?.rows ?? null;
    this.size = this.nodes?.length ?? basis.nodes;
    const values = basis.values.subarray(0, columns);
    if (OPERATORS[basis.operator].largest_first) {
      const zero = ZERO_EIGENVALUE * largest(basis.degrees);
      // Later eigenvectors hold more noise, and those past the last positive one no community.
      this.gains = values
        .filter((value) => value > zero)
        .map((value) => Math.sqrt(value / values[0]));
    } else this.gains = values.map(() => 1);
  }

  /** Copies a row of the basis into a row of `out`. */
  copy(row: number, out: Rows, outRow: number): void {
    const { gains } = this;
    const { vectors, values } = this.basis;
    const { data, width } = out;
    const from = row * values.length;
    const to = outRow * width;
    for (let k = 0; k < width; k++) data[to + k] = vectors[from + k] * gains[k];
  }

  /** The rows of some nodes, which are in rising order. */
  rowsOf(nodes: Int32Array): Rows {
    const rows = new Rows(nodes.length, this.gains.length);
    let row = 0;
    for (let i = 0; i < nodes.length; i++) {
      if (this.nodes) while (row < this.size && this.nodes[row] < nodes[i]) row++;
      else row = nodes[i];
      if (!this.nodes || this.nodes[row] === nodes[i]) this.copy(row, rows, i);
    }
    return rows;
  }
}
