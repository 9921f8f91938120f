/** Finds and describes the branches for tests/parity. Each line of standard input is a job. */
import { createInterface } from "node:readline";
import { findBranches, followBranches, Selected } from "../../src/branches";
import { describeBranches, markText } from "../../src/branches/description";
import type { Basis, Edges } from "../../src/solver/types";
import { decode, encode } from "../arrays";

interface Lens {
  weights: Float64Array;
  size: number;
  mu: Float64Array;
  /** Another graph on the same nodes, in which the branches are followed. */
  layer?: { basis: Basis; edges: Edges; size: number };
}

createInterface(process.stdin).on("line", (line) => {
  const { basis, edges, columns, names, lenses } = JSON.parse(line, decode);
  const answers = lenses.map(({ weights, size, mu, layer }: Lens) => {
    const branches = findBranches(basis, size, mu, new Selected(weights, edges));
    if (layer)
      return followBranches(branches, layer.basis, layer.size, new Selected(weights, layer.edges));
    const rows = describeBranches(
      branches,
      weights,
      columns,
      (node) => names[node],
      basis.components,
    );
    return { ...branches, rows: rows.map((row) => ({ ...row, marks: row.marks.map(markText) })) };
  });
  console.log(JSON.stringify(answers, encode));
});
