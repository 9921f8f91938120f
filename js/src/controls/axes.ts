import { DEFAULTS } from "../shared";
import { subscripted } from "../state/names";
import type { ViewContext } from "../views/context";
import { button, type Choice, h, picker, setChoices } from "./dom";
import { explained } from "./explain";
import { TERMS } from "./terms";

export function vectorChoices(count: number): Record<string, Choice[]> {
  const named = (letter: string) => {
    return Array.from({ length: count }, (_, k): Choice => {
      return [`${letter}${k + 1}`, subscripted(`${letter}${k + 1}`)];
    });
  };
  return { "Slepian vectors": named("s"), Eigenvectors: named("u") };
}

/** The two vectors that the Slepian view is drawn in. */
export function axesPickers({ session, signal }: ViewContext): HTMLElement {
  const choose = (axes: [string, string] | null) =>
    session.change({ axes, turn: [...DEFAULTS.turn] });
  const pickers: HTMLSelectElement[] = ["First axis", "Second axis"].map((label) => {
    const select = picker(label, () => choose([pickers[0].value, pickers[1].value]));
    return explained(select, TERMS.axes);
  });
  const reset = button("Default", () => choose(null), "sw-link");
  reset.title = "Go back to the default axes";

  const showAxes = () => {
    const { axes, shown } = session.state;
    const names = axes ?? [shown?.frame.x.name ?? "s1", shown?.frame.y.name ?? "s2"];
    pickers.forEach((select, axis) => {
      if (select.value !== names[axis]) select.value = names[axis];
    });
    reset.hidden = axes === null;
  };
  session.watch(["bases", "operator"], signal, () => {
    const count = Math.max(3, session.bandwidths.at(-1) ?? 0);
    for (const select of pickers) setChoices(select, vectorChoices(count));
    showAxes();
  });
  session.watch(["axes", "shown"], signal, showAxes);
  return h("span", "sw-axes", reset, ...pickers);
}
