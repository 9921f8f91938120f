// The pickers of the two vectors that the Slepian view is drawn in.
import { DEFAULTS } from "../shared";
import { focusOf } from "../state/bases";
import { subscripted } from "../state/names";
import type { Session } from "../state/session";
import type { ViewContext } from "../views/context";
import { type Choice, h, link, picker, setChoices } from "./dom";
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
  const choose = (axes: [string, string] | null) =>
    session.change({ axes, turn: [...DEFAULTS.turn] });
  const pickers: HTMLSelectElement[] = ["First axis", "Second axis"].map((label) => {
    const select = picker(label, () => choose([pickers[0].value, pickers[1].value]));
    return explained(select, TERMS.axes);
  });
  const reset = link("Default", () => choose(null), "Go back to the default axes");

  const showAxes = () => {
    const { axes, shown } = session.state;
    const names = axes ?? [shown?.frame.x.name ?? "s1", shown?.frame.y.name ?? "s2"];
    pickers.forEach((select, axis) => {
      if (select.value !== names[axis]) select.value = names[axis];
    });
    reset.hidden = axes === null;
  };
  session.watch(["bases", "span", "focused", "operator"], signal, () => {
    for (const select of pickers) setChoices(select, vectorChoices(session));
    showAxes();
  });
  session.watch(["axes", "shown"], signal, showAxes);
  return h("span", "sw-axes", reset, ...pickers);
}
