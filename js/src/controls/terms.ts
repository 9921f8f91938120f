// A plain explanation of each term on screen, for a reader who has never met an eigenvector.
import { CRITERIA, OPERATORS } from "../shared";
import type { Criterion, Operator } from "../solver/types";

export const TERMS = {
  slepianView:
    "A Slepian vector is a pattern: a number for each node, as large as possible on your selection. Nodes that belong together have like numbers, and lie along one branch. The branch view shows every branch at once, and the plane shows just two of the patterns.",
  layers:
    "Click a layer to show it, or drag along several to add them up. Shift adds and Alt subtracts. The arrow keys step, and with Shift they extend.",
  against:
    "Compare the layers on show with others. An arrow then follows each selected node that changed branch. If the others come just before, they step along too.",
  absent:
    "The layers on show. A node with no edge in them is absent: it is drawn as an empty ring, and has no branch.",
  branches:
    "A branch is a group of selected nodes that belong together. The nodes most typical of it lie farthest out, and a node leans towards another branch that it is tied to. Unselected nodes lie near the centre, unless they reach into a branch.",
  axes: "The pattern along this axis. s₁ is the one that fits the selection best, s₂ the next, and so on. u₁, u₂, … are the network’s own patterns, its eigenvectors, which take no notice of the selection.",
  bandwidth:
    "The bandwidth W is the focus of the lens. A network has patterns of its own, ranked from broad to fine, and the lens may mix only the first W of them. A small W shows the large groups, and a large W shows detail.",
  focused:
    "This selection is too small for the network's broad patterns, so the lens has focused on it: it uses only those fine patterns that touch the selection. The picture is approximate, and W is an estimate.",
  map: "The map shows what each bandwidth would give; drag along it to change W. Each column is one W, with a cell for each pattern from the bottom up. Blue patterns lie mostly inside the selection. The dashed line is the Shannon number.",
  concentration:
    "The concentration μ (mu) is the share of a pattern that lies inside the selection, from 0 for none to 1 for all. Each bar is one pattern, and μ₁ belongs to the first.",
  concentrated:
    "How many patterns lie more than half inside the selection. It is roughly the number of parts that the lens can tell apart there.",
  shannon:
    "The Shannon number is W times the selection’s share of the nodes. It is a rule of thumb for how many patterns can fit inside the selection.",
  chance:
    "The amber band is the range of μ in 95% of random selections with the same size and similarly connected nodes. A bar above it is more than chance would give. That counts only if the nodes were chosen without looking at the edges.",
  globalView: "With nothing selected, the view shows the broadest patterns of the whole network.",
  signs:
    "Negative edges are drawn in red. If they repel, they push nodes into different groups, as enmity does. If they count as positive, they tie nodes like any other edge, which suits reversed items.",
  weighted: "Some nodes are only partly selected. Σ is the sum of their shares.",
};

export function explainOperator(operator: Operator): string {
  const general = "The operator decides which of the network’s patterns count as broad.";
  return `${general} ${OPERATORS[operator].explanation}`;
}

export function explainCriterion(criterion: Criterion): string {
  const general = "The criterion decides how the W patterns are mixed and ranked.";
  return `${general} ${CRITERIA[criterion].explanation}`;
}
