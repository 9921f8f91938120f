import { CRITERION_NAMES, DEFAULTS, OPERATOR_NAMES } from "../shared";
import { isDefinedFor } from "../solver/criteria";
import type { Criterion, Operator } from "../solver/types";
import type { Context } from "../views/context";
import { bars } from "./bars";
import { checkbox, h, picker, setChoices } from "./dom";
import { knob } from "./knob";

const OPERATORS = Object.entries(OPERATOR_NAMES) as [Operator, string][];
const CRITERIA = Object.entries(CRITERION_NAMES) as [Criterion, string][];

function methodPickers({ session, signal }: Context): HTMLElement {
  const operators = picker("Operator", (value) => {
    const operator = value as Operator;
    const keepsCriterion = isDefinedFor(session.state.criterion, operator);
    session.change({ operator, ...(!keepsCriterion && { criterion: DEFAULTS.criterion }) });
    // With no Python to do it, a bandwidth that now cuts a tie is rounded here.
    const { bandwidth } = session.state;
    if (!session.kernel && !session.bandwidths.includes(bandwidth)) session.setBandwidth(bandwidth);
  });
  operators.title = "The matrix whose eigenvectors make the band";
  const criteria = picker("Criterion", (value) =>
    session.change({ criterion: value as Criterion }),
  );
  criteria.title = "How the vectors are chosen within the band";
  const onlyOperator = h("span", "sw-hint");
  session.watch(["operator", "criterion", "bases"], signal, () => {
    const { operator, criterion, bases } = session.state;
    const available = OPERATORS.filter(([name]) => session.kernel || name in bases);
    setChoices(operators, { "": available });
    setChoices(criteria, { "": CRITERIA.filter(([name]) => isDefinedFor(name, operator)) });
    operators.value = operator;
    criteria.value = criterion;
    operators.hidden = available.length < 2;
    onlyOperator.textContent = operators.hidden ? (available[0]?.[1] ?? "") : "";
  });
  return h("span", "sw-end", onlyOperator, operators, criteria);
}

/** The strip beneath the views: the knob on its map, and the current concentrations. */
export function strip(context: Context): HTMLElement {
  const { session, signal } = context;
  const { controls, track } = knob(context);
  const chance = checkbox("Chance", (on) => session.change({ chance: on }));
  chance.element.title =
    "Show the range of μ for random selections of the same size and similar degrees";
  chance.element.classList.add("sw-end", "sw-chance");
  session.watch(["chance"], signal, () => {
    chance.input.checked = session.state.chance;
  });
  const title = h("span", "sw-title", "Concentration μ");
  return h(
    "div",
    "sw-strip",
    h("section", {}, h("header", {}, ...controls, methodPickers(context)), track),
    h("section", {}, h("header", {}, title, chance.element), bars(context)),
  );
}
