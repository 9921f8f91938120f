// The strip beneath the views: the knob on its map, and the current concentrations.
import { CRITERIA, DEFAULTS, OPERATORS } from "../shared";
import { isDefinedFor } from "../solver/criteria";
import type { Criterion, Operator } from "../solver/types";
import { chanceIsOn } from "../state/chance";
import type { Context } from "../views/context";
import { bars } from "./bars";
import { checkbox, h, picker, setChoices } from "./dom";
import { explained, term } from "./explain";
import { knob } from "./knob";
import { explainCriterion, explainOperator, TERMS } from "./terms";

function namesOf<Key extends string>(entries: Record<Key, { name: string }>): [Key, string][] {
  return (Object.keys(entries) as Key[]).map((key) => [key, entries[key].name]);
}

function methodPickers({ session, signal }: Context): HTMLElement {
  const operators = picker("Operator", (value) => {
    const operator = value as Operator;
    const keepsCriterion = isDefinedFor(session.state.criterion, operator);
    session.change({
      operator,
      exact: false,
      ...(!keepsCriterion && { criterion: DEFAULTS.criterion }),
    });
  });
  const criteria = picker("Criterion", (value) =>
    session.change({ criterion: value as Criterion }),
  );
  const onlyOperator = h("span", "sw-hint");
  session.watch(["operator", "criterion", "bases"], signal, () => {
    const { operator, criterion, bases } = session.state;
    const available = namesOf(OPERATORS).filter(
      ([name]) => session.kernel || name in bases || name === operator,
    );
    setChoices(operators, { "": available });
    setChoices(criteria, {
      "": namesOf(CRITERIA).filter(([name]) => isDefinedFor(name, operator)),
    });
    operators.value = operator;
    criteria.value = criterion;
    explained(operators, explainOperator(operator));
    explained(criteria, explainCriterion(criterion));
    term(onlyOperator, explainOperator(operator));
    operators.hidden = available.length < 2;
    onlyOperator.hidden = !operators.hidden;
    onlyOperator.textContent = OPERATORS[operator].name;
  });
  return h("span", "sw-end", onlyOperator, operators, criteria);
}

export function strip(context: Context): HTMLElement {
  const { session, signal } = context;
  const { controls, track } = knob(context);
  const chance = checkbox("Chance", (on) => session.change({ chance: on }));
  explained(chance.element, TERMS.chance);
  chance.element.classList.add("sw-end", "sw-chance");
  session.watch(["chance", "shown", "bases"], signal, () => {
    chance.input.checked = chanceIsOn(session.state);
  });
  const title = term(h("span", "sw-title", "Concentration μ"), TERMS.concentration);
  return h(
    "div",
    "sw-strip",
    h("section", {}, h("header", {}, ...controls, methodPickers(context)), track),
    h("section", {}, h("header", {}, title, chance.element), bars(context)),
  );
}
