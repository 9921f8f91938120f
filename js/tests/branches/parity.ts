/** Finds and describes the branches for tests/parity. Each line of standard input is a job. */
import { createInterface } from "node:readline";
import { findBranches, Selected } from "../../src/branches";
import { describeBranches, markText } from "../../src/branches/description";
import { decode, encode } from "../arrays";

interface Lens {
  weights: Float64Array;
  size: number;
  mu: Float64Array;
}

createInterface(process.stdin).on("line", (line) => {
  const { basis, edges, columns, names, lenses } = JSON.parse(line, decode);
  const answers = lenses.map(({ weights, size, mu }: Lens) => {
    const branches = findBranches(basis, size, mu, new Selected(weights, edges));
    const rows = describeBranches(branches, weights, columns, (node) => names[node]);
    return { ...branches, rows: rows.map((row) => ({ ...row, marks: row.marks.map(markText) })) };
  });
  console.log(JSON.stringify(answers, encode));
});
