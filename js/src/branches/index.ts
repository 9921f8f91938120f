/** The branches of a selection, and each node's place, as in slepwidget/community/branches/. */
import type { Basis, Branches } from "../solver/types";
import { Band } from "./band";
import { divide, moved, rayCount, withStraysApart } from "./groups";
import { place, roundTheCircle } from "./places";
import type { Selected } from "./selected";

export { Selected } from "./selected";

// A third vector adds little to the plane if its μ is below this share of the first's.
const FAINT_THIRD = 0.25;
// In another graph, a node leaves its branch only for one that has this much more of its edges.
const STAY = 0.1;

/**
 * The branches of a selection that is not empty, in the first `columns` of the basis.
 * `mu` has the eigenvalues of C, falling. Those that are zero may be left out.
 */
export function findBranches(
  basis: Basis,
  columns: number,
  mu: Float64Array,
  selected: Selected,
): Branches {
  const band = new Band(basis, columns);
  const rows = band.rowsOf(selected.nodes);
  const directions = selected.directions(rows);
  const found = divide(selected, rows, directions, rayCount(mu, rows.count));
  const components = selected.nodes.map((node) => basis.components[node]);
  const groups = roundTheCircle(selected, withStraysApart(found, components));
  const places = place(selected, rows, directions, groups, band, basis.components);
  return { ...places, fitsPlane: groups.count === 1 || (mu[2] ?? 0) < FAINT_THIRD * mu[0] };
}

/**
 * The nodes of another graph, such as a layer, assigned to and placed among given branches.
 * `basis` and the edges of `selected` are that graph's. The selection is the one of `branches`.
 * A node with no edge there has no branch, and lies at the centre.
 */
export function followBranches(
  branches: Branches,
  basis: Basis,
  columns: number,
  selected: Selected,
): Branches {
  const band = new Band(basis, columns);
  const rows = band.rowsOf(selected.nodes);
  for (const [i, node] of selected.nodes.entries())
    if (!basis.degrees[node]) rows.data.fill(0, i * rows.width, (i + 1) * rows.width);
  const directions = selected.directions(rows);
  const start = { of: selected.nodes.map((node) => branches.branch[node]), count: branches.count };
  const groups = moved(selected, directions, start, STAY);
  const places = place(selected, rows, directions, groups, band, basis.components);
  for (const node of selected.nodes) {
    if (basis.degrees[node]) continue;
    places.branch[node] = places.second[node] = -1;
    places.lean[node] = places.reach[node] = places.x[node] = places.y[node] = 0;
  }
  return { ...places, fitsPlane: branches.fitsPlane };
}
