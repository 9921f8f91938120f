// The choice between the branch view and a plane, and the pickers of the plane's two vectors.
import { DEFAULTS } from "../shared";
import { namedAxes, wantsBranches } from "../solver/frame";
import type { Axes } from "../solver/types";
import { focusOf } from "../state/bases";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Session } from "../state/session";
import type { ViewContext } from "../views/context";
import { button, type Choice, h, link, picker, setChoices, setPressed } from "./dom";
import { explained } from "./explain";
import { TERMS } from "./terms";

/** The vectors that a menu offers. A focused basis adds Slepian vectors, but no eigenvectors. */
export function vectorChoices(session: Session): Record<string, Choice[]> {
  const { span, bases, operator } = session.state;
  const eigenvectors =
    (span?.operator === operator ? span.ends : bases[operator]?.tieEnds)?.at(-1) ?? 0;
  const focused = focusOf(session.state)?.rungs.at(-1)?.values.length ?? 0;
  const slepians = Math.max(3, eigenvectors, focused);
  const named = (letter: string, count: number) => {
    const names = Array.from({ length: count }, (_, k) => `${letter}${k + 1}`);
    return names.map((name): Choice => [name, subscripted(name)]);
  };
  return {
    "Slepian vectors": named("s", slepians),
    Eigenvectors: named("u", eigenvectors && Math.max(3, eigenvectors)),
  };
}

export function axesPickers({ session, signal }: ViewContext): HTMLElement {
  const choose = (axes: Axes) => session.change({ axes, turn: [...DEFAULTS.turn] });
  const pickers: HTMLSelectElement[] = ["First axis", "Second axis"].map((label) => {
    const select = picker(label, () => choose([pickers[0].value, pickers[1].value]));
    return explained(select, TERMS.axes);
  });
  const reset = link("Default", () => choose(null), "Go back to the default axes");
  const byDefault = () => {
    const { weights, operator, criterion } = session.state;
    return wantsBranches(null, weights, operator, criterion);
  };
  const branches = button("Branches", () => choose(byDefault() ? null : "branches"), "");
  const plane = button(
    "Plane",
    () => choose(byDefault() ? [pickers[0].value, pickers[1].value] : null),
    "",
  );
  branches.title = "Show every branch of the selection";
  plane.title = "Show the nodes' values in two vectors";
  const toggle = h("span", "sw-toggle", branches, plane);

  const showAxes = () => {
    const { axes, shown, weights, operator, criterion } = session.state;
    const names = namedAxes(axes) ?? [shown?.frame.x.name ?? "s1", shown?.frame.y.name ?? "s2"];
    toggle.hidden = tally(weights).count === 0;
    const isBranchView = wantsBranches(axes, weights, operator, criterion);
    pickers.forEach((select, axis) => {
      if (select.value !== names[axis]) select.value = names[axis];
      select.hidden = isBranchView;
    });
    setPressed(branches, isBranchView);
    setPressed(plane, !isBranchView);
    // Where the branch view is the default, its button leads back.
    reset.hidden = !namedAxes(axes) || byDefault();
  };
  session.watch(["bases", "span", "focused", "operator"], signal, () => {
    for (const select of pickers) setChoices(select, vectorChoices(session));
    showAxes();
  });
  session.watch(["axes", "shown", "weights", "criterion"], signal, showAxes);
  return h("span", "sw-axes", reset, ...pickers, toggle);
}
