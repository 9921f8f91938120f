/** The branches of a selection, and each node's place, as in slepwidget/community/branches/. */
import type { Basis, Branches } from "../solver/types";
import { Band } from "./band";
import { divide, rayCount } from "./groups";
import { place } from "./places";
import type { Selected } from "./selected";

export { Selected } from "./selected";

// A third vector adds little to the plane if its μ is below this share of the first's.
const FAINT_THIRD = 0.25;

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
  const groups = divide(selected, rows, directions, rayCount(mu, rows.count));
  const places = place(selected, rows, directions, groups, band, basis.nodes);
  return { ...places, fitsPlane: groups.count === 1 || (mu[2] ?? 0) < FAINT_THIRD * mu[0] };
}
